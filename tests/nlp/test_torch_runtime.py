"""The code that serves a GPU, run on the CPU."""

import pytest
import torch

from nlp import Tagger
from nlp.bundle import locate
from nlp.torch_runtime import TorchRuntime
from tests.nlp.samples import REVIEWS, agreement


@pytest.fixture
def on_torch():
    tagger = Tagger.load(device="cpu")
    tagger._runtime = TorchRuntime.load(locate("phones"), "cpu", 1)
    return tagger


def test_torch_agrees_with_onnx(on_torch, tagger):
    assert agreement(on_torch.tag(REVIEWS), tagger.tag(REVIEWS)) >= 0.98


def test_torch_agrees_with_onnx_on_real_reviews(on_torch, tagger, dev):
    texts = [review.text for review in dev]
    assert agreement(on_torch.tag(texts), tagger.tag(texts)) >= 0.99


def test_torch_running_out_of_memory_halves_the_batch(on_torch):
    expected = on_torch.tag(REVIEWS)

    def cramped(module, inputs):
        if inputs[0].padding.numel() > 300:
            raise torch.OutOfMemoryError

    on_torch._runtime._network.register_forward_pre_hook(cramped)
    assert agreement(on_torch.tag(REVIEWS), expected) == 1
    assert on_torch._runtime.batch_tokens <= 512
