from itertools import product

import numpy as np
import pytest
import torch

from nlp.spans import label_parts
from nlp.training.crf import SpanCRF
from nlp.training.latent import LatentCRF, lattice

LABELS = label_parts("aspect#polarity", ["FABRIC"])
TAGS = 1 + 2 * len(LABELS)


def random_crf(seed):
    torch.manual_seed(seed)
    crf = LatentCRF(LABELS)
    torch.nn.init.normal_(crf.part_transitions, std=0.2)
    return crf


def by_enumeration(crf, emissions, weights, labels):
    """Tag probabilities, summed over every path that holds exactly these labels."""
    moves, scores = crf.transitions.detach().double().numpy(), emissions.double().numpy()
    steps = np.arange(len(weights))
    sums = np.zeros(weights.shape)
    for path in product(*map(np.flatnonzero, weights)):
        if {tag - 1 for tag in path if 0 < tag <= len(LABELS)} == set(labels):
            score = scores[steps, path].sum() + moves[(0, *path), (*path, 0)].sum()
            sums[steps, path] += np.exp(score) * weights[steps, path].astype(float).prod()
    return sums / sums.sum(1, keepdims=True)


@pytest.mark.parametrize("seed", range(4))
def test_the_posterior_is_that_of_every_agreeing_tagging(seed, monkeypatch):
    monkeypatch.setattr("nlp.training.latent.LEAST_EXPECTED", 1e-30)
    crf, rng = random_crf(seed), np.random.default_rng(seed)
    cases = [(4, [0, 1, 2]), (3, [2]), (2, []), (4, [0, 2])]
    emissions = torch.randn(4, len(cases), TAGS)
    weights = torch.zeros_like(emissions)
    weights[..., 0] = 1
    for i, (length, labels) in enumerate(cases):
        guide = rng.dirichlet(np.ones(3), length)
        weights[:length, i] = torch.tensor(lattice(["vải"] * length, labels, 3, guide).targets)
    padding = torch.arange(4)[:, None] >= torch.tensor([length for length, _ in cases])
    found = crf.agreeing(emissions, weights, padding)
    for i, (length, labels) in enumerate(cases):
        expected = by_enumeration(crf, emissions[:length, i], weights[:length, i].numpy(), labels)
        np.testing.assert_allclose(found[:length, i], expected, atol=1e-4)


def test_marked_spans_get_the_ordinary_loss():
    crf = random_crf(0)
    emissions, padding = torch.randn(4, 1, TAGS), torch.zeros(4, 1, dtype=torch.bool)
    gold = torch.eye(TAGS)[[1, 4, 0, 3]][:, None]
    ordinary = SpanCRF.loss(crf, emissions, gold, padding)
    assert crf.loss(emissions, gold, padding).item() == pytest.approx(ordinary.item(), abs=1e-3)


def test_a_span_takes_the_edges_of_the_guide():
    tokens = ["mình", "thấy", "vải", "rất", "mát", "nha", "."]
    guide = np.eye(3)[[0, 0, 1, 2, 2, 0, 0]]
    weights = torch.tensor(lattice(tokens, [0], 3, guide).targets)[:, None]
    padding = torch.zeros(7, 1, dtype=torch.bool)
    found = LatentCRF(LABELS).agreeing(torch.zeros(7, 1, TAGS), weights, padding)
    assert found.argmax(2)[:, 0].tolist() == [0, 0, 1, 4, 4, 0, 0]


@pytest.mark.parametrize("words", [1, 6])
def test_labels_that_are_unlikely_or_have_no_room_keep_the_loss_finite(words):
    example = lattice(["vải"] * words, [0, 1, 2], 3, np.full((words, 3), 1 / 3))
    emissions = torch.zeros(words, 1, TAGS)
    emissions[..., 0] = 25
    weights, padding = torch.tensor(example.targets)[:, None], torch.zeros(words, 1).bool()
    found = random_crf(0).agreeing(emissions, weights, padding)
    np.testing.assert_allclose(found.sum(2), 1, atol=1e-3)
    if words > 3:
        assert (found[..., 1:4].sum(0) > 0.99).all()
