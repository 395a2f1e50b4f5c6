"""Does fine-tuning on corrections help, and what does it forget?

A phone shop also sells earphones, under the phones model. earphone_labels.jsonl stands in for its
corrections: model-labelled spans for 170 real Shopee reviews, by line of the unlabelled corpus,
with sound under FEATURES and fit under DESIGN. Forgetting is measured on UIT-ViSD4SA's dev split,
which is only ever scored.

    python benchmarks/fine_tuning.py DATA_DIR
"""

import json
import time
import unicodedata
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from nlp import Tagger
from nlp.files import Review, read_reviews
from nlp.presets import FINE_TUNING
from nlp.training.job import Job
from nlp.training.supervised import fine_tune
from reviews.tagging import lessons


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="holds unlabelled/ and visd4sa/")
    data = parser.parse_args().data
    torch.set_num_threads(1)
    corpus = read_reviews(data / "unlabelled/earphones.jsonl")
    texts = [unicodedata.normalize("NFC", review.text).strip() for review in corpus]
    lines = Path(__file__).with_name("earphone_labels.jsonl").read_text().splitlines()
    marked = [
        Review(texts[row["line"] - 1], list(map(tuple, row["labels"])))
        for row in map(json.loads, lines)
    ]
    dev = read_reviews(data / "visd4sa/dev.jsonl", labelled=True)
    old = Tagger.load("phones", device="cpu", threads=1)
    phones = [review.text for review in read_reviews(data / "unlabelled/phones.jsonl")]
    lesson = lessons.plan(marked, texts + phones, old)
    print(f"{len(lesson.taught)} taught, {len(lesson.replayed)} replayed, ", end="")
    print(f"{len(lesson.held_out)} held out; {len(dev)} phone reviews\n")
    print("| Model | Earphones: review F1 | span F1 | Phones: review F1 | span F1 | CPU |")

    def show(name: str, tagger: Tagger, seconds: float) -> None:
        scores = [lessons.f1(tagger, gold) for gold in (lesson.held_out, dev)]
        cells = [f"{one[level]:.1f}" for one in scores for level in ("review", "span")]
        print(f"| {name} | {' | '.join(cells)} | {seconds:.0f} s |", flush=True)

    show(f"phones@{old.manifest.fingerprint[:8]}", old, 0)
    for name, plan in {"fine-tuned": lesson, "no replay": replace(lesson, replayed=[])}.items():
        with TemporaryDirectory() as folder:
            began = time.process_time()
            schedule = replace(FINE_TUNING, epochs=plan.epochs())
            fine_tune(Job(plan.examples(), Path(folder), device="cpu"), "phones", schedule)
            seconds = time.process_time() - began
            show(name, Tagger.load(folder, device="cpu", threads=1), seconds)


if __name__ == "__main__":
    main()
