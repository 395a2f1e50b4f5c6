"""The shipped model on the public dev split."""

import pytest

from nlp import metrics, visd4sa
from nlp.bundle import checksum
from nlp.files import Review
from nlp.text import fold

TASK = "aspect#polarity"
PAPER = {TASK: (62.38, 45.70), "aspect": (65.89, 62.76), "polarity": (58.30, 49.77)}


def evaluate(tagger, reviews):
    return metrics.evaluate(reviews, tagger.tag([review.text for review in reviews]), TASK)


@pytest.fixture(scope="module")
def scores(tagger, dev):
    return evaluate(tagger, dev)


@pytest.mark.parametrize(
    ("level", "task", "least"),
    [*(("span", task, least) for task, least in PAPER.items()), ("review", TASK, (85.5, 66))],
)
def test_f1(scores, level, task, least):
    assert scores[level][task]["micro"]["f1"] >= least[0]
    assert scores[level][task]["macro"]["f1"] >= least[1]


def test_the_manifest_reports_what_the_model_scores(tagger, scores):
    for level in metrics.LEVELS:
        claimed = tagger.manifest.scores[level][TASK]["micro"]
        assert claimed == pytest.approx(scores[level][TASK]["micro"], abs=0.3)


def test_confidence_is_calibrated(scores):
    assert scores["calibration_error"] <= 0.05


@pytest.mark.parametrize(("style", "allowed"), [(fold, 1.5), (str.upper, 1)])
def test_other_typing_costs_little(tagger, dev, scores, style, allowed):
    retyped = evaluate(tagger, [Review(style(text), labels) for text, labels in dev])
    before, after = (one["review"][TASK]["micro"]["f1"] for one in (scores, retyped))
    assert before - after <= allowed


def test_real_reviews_get_the_same_spans_alone_and_together(tagger, dev):
    texts = [review.text for review in dev]
    assert [tagger.tag(text) for text in texts[::4]] == tagger.tag(texts)[::4]


def test_the_download_checksums_are_those_of_the_corpus(public_data):
    for name, expected in visd4sa.CHECKSUMS.items():
        assert checksum((public_data / "visd4sa" / name).read_bytes()) == expected
