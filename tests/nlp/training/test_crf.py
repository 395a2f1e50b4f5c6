import pytest
import torch
from torch.nn.functional import one_hot

from nlp.spans import label_parts
from nlp.training.crf import SpanCRF

TAGS = torch.tensor([[1, 7, 7, 0, 5], [0, 4, 4, 10, 0], [6, 0, 0, 0, 0]]).T
PADDING = torch.arange(5)[:, None] >= torch.tensor([5, 4, 1])


@pytest.fixture
def crf():
    torch.manual_seed(0)
    crf = SpanCRF(label_parts("aspect#polarity", ["A", "B"]))
    for weight in crf.parameters():
        torch.nn.init.normal_(weight)
    return crf


def test_the_fast_loss_and_its_gradient_are_those_of_pytorch_crf(crf):
    emissions = torch.randn(5, 3, 13, requires_grad=True)
    ours = crf.loss(emissions, one_hot(TAGS, 13).float(), PADDING)
    theirs = -crf(emissions, TAGS, ~PADDING)
    gradients = [torch.autograd.grad(x, [emissions, *crf.parameters()]) for x in (ours, theirs)]
    torch.testing.assert_close((ours, gradients[0]), (theirs, gradients[1]), atol=1e-4, rtol=1e-4)


def test_emissions_that_match_soft_targets_get_no_gradient(crf):
    emissions = torch.randn(5, 3, 13, requires_grad=True)
    crf.loss(emissions, crf.marginals(emissions, PADDING).float(), PADDING).backward()
    assert emissions.grad.abs().max() < 1e-5


def test_a_span_cannot_start_with_an_inside_tag(crf):
    emissions = torch.zeros(2, 1, 13)
    emissions[:, :, 7] = 30
    assert crf.decode(emissions) == [[1, 7]]
