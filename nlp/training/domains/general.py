"""Review-level labels for the general model, which no public set has.

Each source knows some of its aspects, and the fashion and beauty models fill in the rest. Phone
and earphone reviews show it what other goods sound like: a battery that drains fast is no delivery.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from nlp.files import Review, read_reviews
from nlp.tagger import Tagger
from nlp.text import fold
from nlp.training.domains.data import BEAUTY, FASHION, GENERAL, SERVICE

CODES = {aspect.code for aspect in GENERAL}
# What ViSD4SA's "service and accessories" span is about. One that fits none is an accessory.
TOPICS = {
    "PACKAGING": re.compile(r"dong goi|goi hang"),
    "DELIVERY": re.compile(r"giao hang|\bship"),
    "SERVICE": re.compile(r"nhan vien|\bnv\b|phuc vu|tu van|bao hanh|dich vu|thai do|cham soc"),
}
TERMS = "Earphone reviews from public GitHub repositories: no licence is stated."
UNSEEN_EARPHONES = 1000  # the file's last, left for checking the model


def general_reviews(data: Path, fashion: Tagger, beauty: Tagger) -> list[Review]:
    rng = Random(0)
    clothes = FASHION.read(data)[0]
    lipsticks = rng.sample(BEAUTY.read(data)[0], 5000)
    phones = rng.sample(read_reviews(data / "visd4sa" / "train.jsonl", labelled=True), 2000)
    earphones = read_reviews(data / "unlabelled" / "earphones.jsonl")[:-UNSEEN_EARPHONES]
    return [
        # The fashion set's labellers passed over many remarks on price.
        *_completed(clothes, beauty, CODES),
        *_completed(lipsticks, fashion, {SERVICE.code}),
        *map(_from_phone, phones),
        *_agreed(rng.sample(earphones, 3500), fashion, beauty),
    ]


def narrowed(review: Review) -> Review:
    """Without the labels of other aspects."""
    return Review(review.text, [one for one in review.labels if _aspect(one[2]) in CODES])


def _completed(reviews: Sequence[Review], tagger: Tagger, codes: set[str]) -> Iterator[Review]:
    """Add what the tagger finds of `codes`, where the review has no label for the aspect."""
    for review, found in zip(reviews, _found(reviews, tagger), strict=True):
        given = {label for *_, label in narrowed(review).labels}
        lacking = codes - set(map(_aspect, given))
        yield _review(review.text, given | {one for one in found if _aspect(one) in lacking})


def _from_phone(review: Review) -> Review:
    labels = set()
    for start, end, label in review.labels:
        aspect, polarity = label.split("#")
        words = fold(review.text[start:end])
        if aspect == "PRICE":
            labels.add(label)
        elif aspect == "SER&ACC":
            labels |= {f"{code}#{polarity}" for code in TOPICS if TOPICS[code].search(words)}
    return _review(review.text, labels)


def _agreed(reviews: Sequence[Review], fashion: Tagger, beauty: Tagger) -> Iterator[Review]:
    sides = zip(reviews, _found(reviews, fashion), _found(reviews, beauty), strict=True)
    for review, by_fashion, by_beauty in sides:
        if by_beauty == {label for label in by_fashion if _aspect(label) != SERVICE.code}:
            yield _review(review.text, by_fashion)


def _found(reviews: Sequence[Review], tagger: Tagger) -> list[set[str]]:
    tagged = tagger.tag([review.text for review in reviews])
    return [{span.label for span in spans if span.aspect in CODES} for spans in tagged]


def _aspect(label: str) -> str:
    return label.split("#")[0]


def _review(text: str, labels: Iterable[str]) -> Review:
    return Review(text, [(0, 0, label) for label in sorted(labels)])
