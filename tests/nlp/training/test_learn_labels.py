import csv
import json
from itertools import permutations

import pytest
import torch

from nlp import Tagger
from nlp.cli import main
from nlp.training.storage import load_model
from nlp.training.weak import widened

ASPECTS = [
    {"code": "TASTE", "vi": "Vị", "en": "Taste"},
    {"code": "AROMA", "vi": "Hương", "en": "Aroma"},
]
# Model-written: each clause, and what it says of the two aspects.
CLAUSES = {
    "vị rất ngon": ("khen", ""),
    "vị hơi chua": ("chê", ""),
    "hương thơm nồng nàn": ("", "khen"),
    "hương bị khét": ("", "chê"),
    "mua cho bố": ("", ""),
    "đã nhận hàng": ("", ""),
}


@pytest.fixture
def arguments(tmp_path):
    rows = []
    for clauses in (*permutations(CLAUSES, 2), *permutations(CLAUSES, 3)):
        cells = [{CLAUSES[one][i] for one in clauses} - {""} for i in (0, 1)]
        rows.append([", ".join(clauses), *(", ".join(sorted(cell)) for cell in cells)])
    with (tmp_path / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["Nội dung", "Vị", "Hương"], *rows, ["vị ngon", "", ""]])
    (tmp_path / "aspects.json").write_text(json.dumps(ASPECTS))
    return [
        *("learn_labels", str(tmp_path / "labels.csv")),
        *("--aspects", str(tmp_path / "aspects.json"), "--out", str(tmp_path / "coffee")),
    ]


def test_labels_of_whole_reviews_become_spans(arguments, tmp_path, capsys):
    assert main([*arguments, "--epochs", "6", "--terms", "Ours."]) == 0
    out, err = capsys.readouterr()
    assert out == f"{tmp_path / 'coffee'}\n"
    tagger = Tagger.load(tmp_path / "coffee")
    text = "đã nhận hàng, hương bị khét, mua cho bố, vị rất ngon"
    assert [(text[span.start : span.end], span.label) for span in tagger.tag(text)] == [
        ("hương bị khét", "AROMA#NEGATIVE"),
        ("vị rất ngon", "TASTE#POSITIVE"),
    ]
    manifest = tagger.manifest
    assert [aspect._asdict() for aspect in manifest.aspects] == ASPECTS
    assert manifest.training["terms"].endswith(" Ours.")
    assert manifest.training["reviews"] + manifest.scores["reviews"] == 150
    f1 = manifest.scores["review"]["aspect#polarity"]["micro"]["f1"]
    assert f1 > 90 and f"held out: {f1}" in err


def test_a_dry_run_counts_labels_and_leaves_out_rows_not_yet_reached(arguments, tmp_path, capsys):
    assert main([*arguments, "--dry-run"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[0].startswith("150 reviews")
    assert out.splitlines()[1].split() == ["TASTE", "70", "0", "70"]
    assert "Leaving out the 1 " in err
    assert not (tmp_path / "coffee").exists()


def test_too_few_labels_and_foreign_spans_are_refused(arguments, tmp_path, capsys):
    spans = tmp_path / "spans.jsonl"
    spans.write_text('{"text": "pin trâu", "labels": [[0, 8, "BATTERY#POSITIVE"]]}', "utf-8")
    assert main([*arguments, "--spans", str(spans)]) == 1
    assert "BATTERY#POSITIVE" in capsys.readouterr().err
    (tmp_path / "labels.csv").write_text("text,taste,aroma\nngon,khen,")
    assert main(arguments) == 1
    assert "fewer than 20" in capsys.readouterr().err


def test_a_wider_vocabulary_changes_nothing_until_training():
    network = load_model("phones").network
    wider = widened(network, ["rôbusta", "rôbusta"]).eval()
    assert "rôbusta" in wider.vocabulary.syllables.keys() - network.vocabulary.syllables.keys()
    sentence = [["pin", "rôbusta", "rất", "trâu"]]
    with torch.no_grad():
        torch.testing.assert_close(wider(wider.batch(sentence)), network(network.batch(sentence)))
