"""Model-written reviews for the tests."""

import json
from itertools import product
from pathlib import Path

from nlp.files import Review

CLAUSES = {
    "pin rất trâu": "BATTERY#POSITIVE",
    "pin tụt nhanh": "BATTERY#NEGATIVE",
    "chụp ảnh đẹp": "CAMERA#POSITIVE",
    "chụp ảnh tạm được": "CAMERA#NEUTRAL",
}


def behaviour():
    """{group: [(text, labels)]}"""
    groups = {}
    for line in Path(__file__).with_name("behaviour.txt").read_text("utf-8").splitlines()[1:]:
        if line.startswith("["):
            cases = groups[line.strip("[]")] = []
        else:
            text, labels = line.split(" => ")
            cases.append((text, set(labels.split()) - {"-"}))
    return groups


TEXTS = [text for cases in behaviour().values() for text, _ in cases]
REVIEWS = [". ".join(TEXTS[i :: 7 + i % 13][: 1 + i % 6]) for i in range(len(TEXTS))] + TEXTS


def labelled(clauses=CLAUSES):
    reviews = []
    for opening, first, second in product(("", "mới mua, "), clauses, clauses):
        text, start = f"{opening}{first}, {second}", len(opening)
        labels = [
            (start, start + len(first), clauses[first]),
            (len(text) - len(second), len(text), clauses[second]),
        ]
        reviews.append(Review(text, labels))
    return reviews


def write(path, reviews):
    lines = (json.dumps(review._asdict(), ensure_ascii=False) + "\n" for review in reviews)
    path.write_text("".join(lines), encoding="utf-8")
    return str(path)


def agreement(one, other):
    """The share of spans, of whichever side has more, that both found."""
    left, right = (
        {(i, span[:4]) for i, spans in enumerate(side) for span in spans} for side in (one, other)
    )
    return len(left & right) / max(len(left), len(right))
