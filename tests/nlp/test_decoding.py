from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.bundle import Decoding
from nlp.chain import forward_backward, length_batches
from nlp.decoding import FLOOR, Candidates, choose_spans, find_candidates
from nlp.reading import Tokens

LABELS = [("PIN", "POSITIVE"), ("PIN", "NEGATIVE")]


def every_span(emissions, transitions):
    """Each span's probability, by listing every tag sequence."""
    found, total = Counter(), 0
    for path in product(range(5), repeat=len(emissions)):
        moves = sum(transitions[pair] for pair in pairwise((0, *path, 0)))
        weight = np.exp(moves + emissions[range(len(path)), path].sum())
        total += weight
        for first, tag in enumerate(path):
            if tag in (1, 2):
                last = first
                while path[last + 1 : last + 2] == (tag + 2,):
                    last += 1
                found[tag - 1, first, last] += weight
    return {span: weight / total for span, weight in found.items()}


@pytest.mark.parametrize("seed", range(5))
def test_span_probabilities_are_exact_whatever_the_padding(seed):
    rng = np.random.default_rng(seed)
    source = np.array([0, 1, 2, 1, 2])
    transitions = rng.normal(size=(3, 5))[source]
    transitions[0, 0] = 0
    transitions[:, 3:][source[:, None] != source[3:]] = -1e4
    emissions, lengths = rng.normal(size=(5, 2, 5)) * 2, np.array([4, 2])
    places = np.zeros((5, 2), int)
    tokens = Tokens(places, places, places, places == 0, lengths)
    found = find_candidates(forward_backward(np, emissions, transitions, tokens.padding)[0], tokens)
    for review, length in enumerate(lengths):
        exact = every_span(emissions[:length, review], transitions)
        got = {row[1:4]: row[6] for row in zip(*found, strict=True) if row[0] == review}
        assert got == pytest.approx({span: p for span, p in exact.items() if p >= FLOOR})


def choose(rows, **settings):
    """Each row is (label, first, last, probability, expected)."""
    columns = zip(*[(0, label, a, b, a, b + 1, p, n) for label, a, b, p, n in rows], strict=True)
    spans = choose_spans(Candidates(*map(np.array, columns)), 1, LABELS, Decoding(**settings))[0]
    return [(span.start, span.end, span.polarity) for span in spans]


def test_the_likelier_of_overlapping_spans_wins():
    rows = [(0, 0, 2, 0.4, 1), (1, 2, 3, 0.5, 1), (0, 5, 5, 0.9, 1)]
    assert choose(rows) == [(2, 4, "NEGATIVE"), (5, 6, "POSITIVE")]


def test_a_likely_label_keeps_one_span_though_none_is_sure():
    rows = [(0, 0, 1, 0.2, 0.9), (0, 3, 4, 0.1, 0.9), (1, 6, 7, 0.25, 0.3)]
    assert choose(rows) == [(0, 2, "POSITIVE")]
    assert choose(rows, label_scales={"PIN#NEGATIVE": 0.5})[1] == (6, 8, "NEGATIVE")


@given(st.lists(st.integers(0, 30)), st.integers(1, 60))
def test_batches_hold_each_sequence_once_within_the_budget(lengths, budget):
    batches = length_batches(lengths, budget)
    assert sorted(i for b in batches for i in b) == [i for i, n in enumerate(lengths) if n]
    assert all(len(b) == 1 or len(b) * max(lengths[i] for i in b) <= budget for b in batches)
