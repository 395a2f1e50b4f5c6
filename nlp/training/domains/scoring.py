"""The figures of the model cards, on the tenth of each set that training leaves out."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from nlp import metrics
from nlp.files import Label, Review
from nlp.tagger import Tagger
from nlp.text import fold, is_word, tokenize
from nlp.training.distillation import TASK
from nlp.training.domains.data import Domain


def scores(tagger: Tagger, domain: Domain, data: Path) -> dict[str, float]:
    """Only the aspects that the model and the set share count."""
    codes = {a.code for a in tagger.manifest.aspects} & {a.code for a in domain.aspects}

    def kept(labels: Sequence[Label], ending: str = "") -> list[Label]:
        return [one for one in labels if one[2].split("#")[0] in codes and one[2].endswith(ending)]

    def found(texts: list[str]) -> list[list[Label]]:
        return [kept(metrics.as_labels(spans)) for spans in tagger.tag(texts)]

    def f1(gold: list[Review], labels: list[list[Label]], level: str, ending: str = "") -> float:
        gold = [Review(review.text, kept(review.labels, ending)) for review in gold]
        table = metrics.score(gold, [kept(one, ending) for one in labels])[level][TASK]
        return float(table["micro"]["f1"])

    held_out = domain.read(data)[1]
    plain = found([review.text for review in held_out])
    marked = [Review(text, kept(labels)) for text, labels in domain.spans("test", held_out)]
    spans = found([review.text for review in marked])
    return {
        "reviews": len(held_out),
        "negative labels": sum(len(kept(one.labels, "NEGATIVE")) for one in held_out),
        "review F1": f1(held_out, plain, "review"),
        "review F1, negative labels": f1(held_out, plain, "review", "NEGATIVE"),
        "review F1, no diacritics": f1(held_out, found([fold(r.text) for r in held_out]), "review"),
        "marked reviews": len(marked),
        "span F1, exact": f1(marked, spans, "span"),
        "span F1, half overlapping": overlap_f1(marked, spans),
        "words in a span": _length(marked, spans),
        "words in a marked span": _length(marked, [review.labels for review in marked]),
    }


def overlap_f1(gold: Sequence[Review], found: Sequence[Sequence[Label]]) -> float:
    """Two spans of one label match if they share over half of the characters of the two."""
    matches = sum(
        a[2] == b[2] and 2 * (min(a[1], b[1]) - max(a[0], b[0])) > max(a[1], b[1]) - min(a[0], b[0])
        for review, spans in zip(gold, found, strict=True)
        for a in review.labels
        for b in spans
    )
    return 200 * matches / (sum(len(one.labels) for one in gold) + sum(map(len, found)))


def _length(reviews: Sequence[Review], spans: Sequence[Sequence[Label]]) -> float:
    return mean(
        sum(map(is_word, tokenize(review.text[start:end])))
        for review, labels in zip(reviews, spans, strict=True)
        for start, end, _ in labels
    )
