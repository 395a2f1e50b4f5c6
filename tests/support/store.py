"""Puts reviews in a shop through the real write path, with spans that the test chooses."""

import re

from nlp import Span
from reviews.catalog import products, tags, writing
from reviews.catalog.inputs import ReviewInput
from reviews.catalog.models import Review

_MARK = re.compile(r"\[(.+?)\|([A-Z&_]+)([-+=])\]")
_POLARITIES = {"+": "POSITIVE", "=": "NEUTRAL", "-": "NEGATIVE"}


def parse(marked):
    """The text and spans of `Máy ổn, [pin rất trâu|BATTERY+]`. `=` is neutral, `-` negative."""
    spans = []
    for match in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: match.start()]))
        spans.append(Span(start, start + len(match[1]), match[2], _POLARITIES[match[3]], 0.9))
    return _MARK.sub(r"\1", marked), spans


def add_reviews(shop, rows, *, product="Alpha", tagged=True):
    """Each row is a marked text, or a dict of ReviewInput's fields whose `text` is one."""
    if isinstance(product, str):
        product = products.find_or_create(shop, name=product)
    inputs, found = [], []
    for row in rows:
        values = {"text": row} if isinstance(row, str) else dict(row)
        values["text"], spans = parse(values.get("text", ""))
        inputs.append(ReviewInput(**{"product_id": product.pk, "source": "test", **values}))
        found.append(spans)
    ids = writing.upsert_reviews(shop, inputs).ids
    if tagged:
        set_spans(shop, dict(zip(ids, found, strict=True)))
    return ids


def add_review(shop, text="", *, product="Alpha", tagged=True, **fields):
    [pk] = add_reviews(shop, [{"text": text, **fields}], product=product, tagged=tagged)
    return Review.objects.get(pk=pk)


def set_spans(shop, spans_by_review):
    subjects = tags.read_subjects(list(spans_by_review))
    return tags.save_predictions(
        shop, [tags.Prediction(s, spans_by_review[s.review_id]) for s in subjects]
    )
