"""Accuracy and speed on one core, beside the paper's best model, CRFsuite and spaCy.

    pip install python-crfsuite spacy
    taskset -c 0 python -m benchmarks.tagger.cpu CORPUS_DIR --paper runs/xlmr-large

The first run trains the two peers, which takes some minutes, and keeps them under --cache.
"""

import json
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

import torch

from benchmarks.tagger import peers
from nlp import Tagger, metrics
from nlp.bundle import locate
from nlp.files import read_reviews

PAPER_SAMPLE = 8  # the paper's model is timed on every eighth review
LOAD = """
import sys, time
began = time.perf_counter()
from nlp import Tagger
Tagger.load(sys.argv[1], device="cpu", threads=1).tag("pin trâu")
peak = next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
print(f"{time.perf_counter() - began:.2f} s, peak memory {int(peak) / 1024:.0f} MB")
"""


def timed(call, *arguments):
    began = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - began, result


def f1_cells(scores):
    tables = (scores[level]["aspect#polarity"] for level in metrics.LEVELS) if scores else ()
    return " | ".join(f"{t['micro']['f1']:.1f} / {t['macro']['f1']:.1f}" for t in tables) or " | "


def compare(options, dev):
    texts = [review.text for review in dev]
    rows = {}
    # A fresh tagger each time, so that its word cache has never seen these reviews.
    runs = [timed(load(options.model).tag, texts) for _ in range(5)]
    scores = metrics.evaluate(dev, runs[0][1], "aspect#polarity")
    rows[options.model] = scores, len(texts) / statistics.median(run[0] for run in runs)

    train = read_reviews(options.corpus / "train.jsonl", labelled=True)
    options.cache.mkdir(parents=True, exist_ok=True)
    for name, build in (("CRFsuite", peers.crfsuite), ("spaCy", peers.spacy_ner)):
        tag = build(train, options.cache)
        seconds, labels = min(timed(tag, texts) for _ in range(2))
        rows[name] = metrics.score(dev, labels), len(texts) / seconds

    paper, sample = load(options.paper), texts[::PAPER_SAMPLE]
    paper.tag(sample[:2])
    share = sum(map(len, sample)) / sum(map(len, texts))
    reference = len(texts) * share / timed(paper.tag, sample)[0]
    rows["The paper's model"] = paper.manifest.scores, reference
    if torch.cpu._is_avx512_bf16_supported():
        paper._runtime._network.encoder.bfloat16()
        rate = len(texts) * share / timed(paper.tag, sample)[0]
        rows["The same in bfloat16"] = None, rate

    print("| Model | Span F1 | Review F1 | Reviews/s | Ratio |\n|---|---|---|---|---|")
    for name, (scores, rate) in rows.items():
        print(f"| {name} | {f1_cells(scores)} | {rate:,.1f} | {rate / reference:,.0f}× |")


def load(model):
    return Tagger.load(model, device="cpu", threads=1)


def profile(options, dev):
    tagger = load(options.model)
    times = sorted(timed(tagger.tag, review.text)[0] * 1000 for review in dev)
    print(f"\nOne review: median {times[len(times) // 2]:.2f} ms, ", end="")
    print(f"99th percentile {times[len(times) * 99 // 100]:.2f} ms")
    everything = " ".join(review.text for review in dev) * 20
    for size in (20_000, 200_000, 2_000_000):
        print(f"One text of {size:,} characters: {timed(tagger.tag, everything[:size])[0]:.3f} s")
    loading = subprocess.check_output([sys.executable, "-c", LOAD, options.model], text=True)
    print("Import, load and first review:", loading.strip())
    size = sum(path.stat().st_size for path in locate(options.model).iterdir())
    print(f"Bundle: {size / 1e6:.1f} MB")
    for split in ("dev", "train"):
        path = options.corpus / f"{split}.jsonl"
        command = [sys.executable, "-m", "nlp", "tag", path, "--model", options.model]
        seconds, output = timed(subprocess.check_output, [*command, "--threads=1", "--device=cpu"])
        count = len(list(map(json.loads, output.splitlines())))
        print(f"The tag command on {count:,} reviews, start-up included: {count / seconds:,.0f}/s")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="folder with train.jsonl and dev.jsonl")
    parser.add_argument("--model", default="phones")
    parser.add_argument("--paper", help="a bundle trained with --embeddings xlmr-large")
    parser.add_argument("--cache", type=Path, default=Path("runs/peers"))
    options = parser.parse_args()
    dev = read_reviews(options.corpus / "dev.jsonl", labelled=True)
    if options.paper:
        compare(options, dev)
    profile(options, dev)
