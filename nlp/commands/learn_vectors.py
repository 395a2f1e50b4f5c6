from argparse import ArgumentParser, Namespace
from pathlib import Path

from nlp.commands.options import positive
from nlp.devices import require_torch
from nlp.files import read_reviews
from nlp.terminal import progress


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", help='lines of {"text": "..."}')
    parser.add_argument("--out", type=Path, required=True, help="a word2vec text file to write")
    parser.add_argument("--width", type=positive, default=128, help="dimensions (default: 128)")


def run(options: Namespace) -> None:
    require_torch("Learning vectors")
    from nlp.training.vectors import learn_vectors, write_vectors

    texts = dict.fromkeys(review.text for path in options.files for review in read_reviews(path))
    write_vectors(learn_vectors(progress(texts, "Reading"), options.width), options.out)
    print(options.out)
