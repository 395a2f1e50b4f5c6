"""Needs only nlp/ and the torch extra: pytest --noconftest -p no:django tests/nlp/test_cuda.py"""

from random import Random

import pytest
import torch

from nlp import Tagger
from nlp.bundle import Architecture
from nlp.presets import Schedule
from nlp.training.job import Job
from nlp.training.supervised import train
from tests.nlp.samples import TEXTS, agreement, labelled

pytestmark = [
    pytest.mark.cuda,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device"),
]
MANY = [". ".join(Random(i).sample(TEXTS, 1 + i % 6)) for i in range(3000)]


def test_the_gpu_is_the_default_and_agrees_with_the_cpu():
    gpu = Tagger.load()
    assert gpu.device == "cuda"
    assert agreement(gpu.tag(MANY), Tagger.load(device="cpu").tag(MANY)) >= 0.99
    assert gpu.tag(["", "😍"]) == [(), ()]
    assert gpu.tag("pin rất trâu. " * 1500)[-1].end > 20_000


def test_the_batch_shrinks_to_fit_the_memory():
    gpu = Tagger.load(device="cuda")
    expected, before = gpu.tag(MANY), gpu._runtime.batch_tokens
    torch.cuda.empty_cache()
    room = torch.cuda.memory_reserved() + 150 * 2**20
    torch.cuda.set_per_process_memory_fraction(room / torch.cuda.mem_get_info()[1])
    try:
        assert agreement(gpu.tag(MANY), expected) >= 0.99
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert gpu._runtime.batch_tokens < before


def test_a_model_trained_on_the_gpu_serves_on_the_cpu(tmp_path):
    job = Job(labelled(), tmp_path, dev=labelled(), device="cuda")
    scores = train(job, Architecture(char_lstm=True), Schedule(epochs=20, batch_tokens=60)).scores
    assert scores["span"]["aspect#polarity"]["micro"]["f1"] > 95
