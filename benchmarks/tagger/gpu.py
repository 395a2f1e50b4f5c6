"""Reviews a second on a GPU, and agreement with the CPU. Needs only nlp/ and the torch extra.

    python -m benchmarks.tagger.gpu [REVIEWS.jsonl]

Without a file it makes up reviews of the corpus's average length from the training phrases.
"""

import sys
import time
from pathlib import Path
from random import Random

import nlp.training
from nlp import Tagger, TaggerError
from nlp.files import read_reviews
from nlp.training.phrases import Phrases

REVIEWS = 50_000


def made_up(labels):
    phrases, rng = Phrases(Path(nlp.training.__file__).parent / "phones.toml", labels), Random(0)
    pool = [" ".join(phrases.opinion(rng).tokens) for _ in range(2000)]
    return [", ".join(rng.sample(pool, rng.randint(1, 11))) for _ in range(REVIEWS)]


def measure(tagger, reference, texts):
    tagger.tag(texts[:5000])
    for size in (256, 4096, len(texts)):
        began = time.perf_counter()
        tagged = [s for i in range(0, len(texts), size) for s in tagger.tag(texts[i : i + size])]
        rate = len(texts) / (time.perf_counter() - began)
        print(f"{tagger.device}, {size:,} reviews a call: {rate:,.0f} reviews/s")
    ours, theirs = (
        {(i, span[:4]) for i, spans in enumerate(side) for span in spans}
        for side in (tagged[:5000], reference.tag(texts[:5000]))
    )
    print(f"Spans of the int8 CPU path that it also finds: {len(ours & theirs) / len(theirs):.2%}")


if __name__ == "__main__":
    try:
        gpu = Tagger.load(device="cuda")
        if len(sys.argv) > 1:
            texts = [review.text for review in read_reviews(Path(sys.argv[1]))]
            texts *= max(1, REVIEWS // len(texts))
        else:
            texts = made_up(gpu.manifest.labels)
    except TaggerError as error:
        sys.exit(str(error))
    measure(gpu, Tagger.load(device="cpu"), texts)
