import csv
import json
from random import Random

import pytest

from nlp.text import fold
from reviews.tagging.fitness import better_model

MODELS = ("phones", "fashion", "beauty", "general")
SHIRTS = ["Chất vải mát, mặc vừa lắm", "Giao hàng nhanh, đóng gói kỹ"] * 5
BOOKS = ["Sách in rõ, nội dung rất hay"] * 30


def column(path, name):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def lines(path):
    return [json.loads(line)["text"] for line in path.read_bytes().splitlines()]


def test_another_kind_of_goods_is_named_however_it_is_typed():
    for texts in (SHIRTS, map(fold, SHIRTS), map(str.upper, SHIRTS)):
        assert better_model(texts, "phones") == "fashion"
    assert better_model(SHIRTS, "fashion") is None
    assert better_model(BOOKS, "beauty") == "general"
    assert better_model(BOOKS, "general") is None


def test_nothing_is_said_on_little_or_mixed_evidence_or_of_an_own_model():
    assert better_model(SHIRTS[:6], "phones") is None
    assert better_model(BOOKS[:20], "phones") is None
    assert better_model(["ok", "", "Tốt lắm"] * 50, "phones") is None
    assert better_model(SHIRTS + ["Màn hình đẹp, camera nét"] * 5, "phones") is None
    assert better_model(SHIRTS, "earphones") is None


@pytest.mark.parametrize("kind", MODELS)
def test_real_files_of_up_to_100_reviews(public_data, kind):
    texts = {
        "phones": lambda: lines(public_data / "visd4sa/dev.jsonl"),
        "fashion": lambda: column(public_data / "other-domains/fashion.csv", "text"),
        "beauty": lambda: column(public_data / "other-domains/lipstick.csv", "data"),
        "general": lambda: column(public_data / "imports/tiki.csv", "content"),
    }[kind]()
    for seed in range(3):
        sample = Random(seed).sample(texts, min(100, len(texts)))
        found = [better_model(sample, model) for model in MODELS]
        assert found == [None if model == kind else kind for model in MODELS]
