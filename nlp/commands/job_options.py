"""Options that `train` and `distil` share. Importing this does not import torch."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nlp import visd4sa
from nlp.bundle import Aspect, Manifest, checksum
from nlp.commands.options import add_hardware, positive
from nlp.devices import choose_device, require_torch
from nlp.errors import TaggerError
from nlp.files import read_reviews
from nlp.presets import Schedule
from nlp.terminal import log

if TYPE_CHECKING:
    from nlp.training.job import Job


def add_job(parser: ArgumentParser, *, holdout: float) -> None:
    add = parser.add_argument
    add("file", type=Path, help='lines of {"text", "labels"} to learn from')
    add("--out", type=Path, required=True, metavar="DIR", help="the new bundle's folder")
    add("--name", help="the model's name (default: the folder's)")
    add("--dev", type=Path, metavar="FILE", help="labelled reviews to score, never to learn from")
    add("--aspects", type=Path, metavar="FILE", help='JSON: [{"code", "vi", "en"}, ...]')
    add("--vectors", type=Path, metavar="FILE", help="syllable vectors in word2vec format")
    add("--terms", help="the data's terms of use, for the manifest")
    add(
        "--holdout",
        type=float,
        default=holdout,
        metavar="SHARE",
        help=f"kept back to tune thresholds and confidence (default: {holdout})",
    )
    add("--epochs", type=positive, metavar="N")
    add("--batch-tokens", type=positive, metavar="N")
    add("--seed", type=int, default=0, metavar="N")
    add("--cache", type=Path, metavar="DIR", help="keeps slow steps' results between runs")
    add_hardware(parser)


def read_job(options: Namespace) -> "Job":
    require_torch("Training")
    import torch

    from nlp.training.job import Job

    if options.threads:
        torch.set_num_threads(options.threads)
    public = checksum(options.file.read_bytes()) == visd4sa.CHECKSUMS["train.jsonl"]
    return Job(
        read_reviews(options.file, labelled=True),
        options.out,
        name=options.name,
        aspects=_read_aspects(options.aspects) if options.aspects else None,
        dev=read_reviews(options.dev, labelled=True) if options.dev else (),
        holdout=options.holdout,
        terms=options.terms or (visd4sa.TERMS if public else ""),
        device=choose_device(options.device),
        cache=options.cache,
    )


def read_schedule(options: Namespace, default: Schedule) -> Schedule:
    return replace(
        default,
        epochs=options.epochs or default.epochs,
        batch_tokens=options.batch_tokens or default.batch_tokens,
        seed=options.seed,
    )


def announce(manifest: Manifest, folder: Path) -> None:
    if manifest.scores:
        for level in ("span", "review"):
            table = manifest.scores[level][manifest.task]
            log(f"Dev {level} F1: {table['micro']['f1']} micro, {table['macro']['f1']} macro")
    print(folder)


def _read_aspects(path: Path) -> list[Aspect]:
    try:
        aspects = [Aspect(**row) for row in json.loads(path.read_bytes())]
        if not all(name.strip() for aspect in aspects for name in aspect):
            raise ValueError("a name is empty")
        if len({aspect.code for aspect in aspects if "#" not in aspect.code}) < len(aspects):
            raise ValueError("a code is repeated or holds #")
    except (ValueError, TypeError, AttributeError) as error:
        raise TaggerError(f'{path} must be a list of {{"code", "vi", "en"}}: {error}') from error
    return aspects
