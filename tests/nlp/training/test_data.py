from pathlib import Path
from random import Random

import numpy as np
import pytest

import nlp.training
from nlp import TaggerError
from nlp.bundle import read_manifest
from nlp.files import Review
from nlp.metrics import calibration_error
from nlp.training.corpus import repair, to_example, to_labels
from nlp.training.distillation import Lessons, new_sentences
from nlp.training.phrases import Phrases
from nlp.training.tuning import fit_calibration
from nlp.training.vectors import learn_vectors, read_vectors, write_vectors
from tests.nlp.samples import labelled

TASK = "aspect#polarity"
LABELS = read_manifest("phones").labels
PHRASES = Path(nlp.training.__file__).parent / "phones.toml"


def spans(text, example):
    return [text[a:b] for a, b, _ in to_labels(text, example.targets.argmax(1), LABELS)]


def test_spans_snap_to_words():
    text = "Pin trâu , loa toCam mờ."
    labels = [
        (1, 10, "BATTERY#POSITIVE"),
        (10, 17, "FEATURES#POSITIVE"),
        (17, 30, "CAMERA#NEGATIVE"),
    ]
    assert spans(text, to_example(Review(text, labels), TASK, LABELS)) == [
        "Pin trâu",
        "loa to",
        "Cam mờ",
    ]


def test_shifted_spans_are_moved_back():
    text, right = "màn hình đẹp, chụp ảnh xấu", [(0, 12, "A"), (14, 26, "B")]
    assert repair(Review(text, [(0, 12, "A"), (16, 28, "B")])).labels == right
    assert repair(Review(text, right)).labels == right


def test_drawn_examples_keep_valid_tags():
    examples = [to_example(review, TASK, LABELS) for review in labelled()] * 10
    for tokens, targets, _ in Lessons(examples, examples, Phrases(PHRASES, LABELS)).draw(Random(0)):
        assert len(tokens) == len(targets) and all(tokens)
        assert not set("{|}$") & set("".join(tokens))
        tags = targets.argmax(1).tolist()
        for before, tag in zip([0, *tags], tags, strict=False):
            assert tag <= len(LABELS) or before in (tag, tag - len(LABELS))


def test_hints_stay_with_their_tokens():
    examples = [to_example(review, TASK, LABELS) for review in labelled()] * 10
    examples = [example._replace(hints=example.targets.copy()) for example in examples]
    drawn = Lessons(examples, examples, Phrases(PHRASES, LABELS)).draw(Random(0))
    hinted = [example for example in drawn if example.hints is not None]
    assert len(examples) * 3 < len(hinted) < len(drawn)
    for _, targets, hints in hinted:
        known = hints.any(1)
        assert (hints[known] == targets[known]).all()


def test_filler_is_cut_out_of_a_teachers_span():
    text = "Hình ảnh mang tính chất nhận xu máy tốt"
    example = to_example(Review(text, [(0, len(text), "GENERAL#POSITIVE")]), TASK, LABELS)
    assert spans(text, Phrases(PHRASES, LABELS).mute(example)) == ["máy tốt"]


def test_copies_of_scored_reviews_are_not_taught():
    sources = [["PIN TRAU!!", "loa to", ""], ["Loa to.", "cam mờ"]]
    assert new_sentences(sources, ["pin trâu"]) == [[["loa", "to"]], [["cam", "mờ"]]]


def test_calibration_mends_overconfidence():
    rng = np.random.default_rng(0)
    odds = rng.normal(size=5000) * 2
    confidence, right = 1 / (1 + np.exp(-odds)), rng.random(5000) < 1 / (1 + np.exp(0.5 - odds / 2))
    assert calibration_error(confidence, right) > 0.1
    assert fit_calibration(confidence, right) == pytest.approx((0.5, -0.5), abs=0.07)


def test_syllables_used_alike_get_like_vectors(tmp_path):
    texts = ["pin rất trâu", "pin rất khỏe", "màn hơi tối", "màn hơi mờ"] * 3
    write_vectors(learn_vectors(texts, 6), tmp_path / "vectors.txt")
    vectors = read_vectors(tmp_path / "vectors.txt")
    near, far = (np.linalg.norm(vectors["trâu"] - vectors[word]) for word in ("khỏe", "tối"))
    assert near < far / 2


def test_word2vec_files_are_read_in_both_forms(tmp_path):
    row = np.array([0.5, -2], "<f4")
    entries = b"".join(
        f"{word} ".encode() + row.tobytes() + b"\n" for word in ("Hoà", "điện_thoại")
    )
    (tmp_path / "a.bin").write_bytes(b"2 2\n" + entries)
    (tmp_path / "a.vec").write_bytes("2 2\r\nHoà 0.5 -2 \r\nđiện_thoại 1 1\r\n".encode())
    for name in ("a.bin", "a.vec"):
        assert {k: list(v) for k, v in read_vectors(tmp_path / name).items()} == {"hòa": [0.5, -2]}
    (tmp_path / "a.vec").write_text("3 2\npin 1 1\n")
    with pytest.raises(TaggerError, match="not a word2vec file"):
        read_vectors(tmp_path / "a.vec")
