from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path

from nlp.commands.job_options import _read_aspects
from nlp.commands.options import add_hardware, positive
from nlp.devices import choose_device, require_torch
from nlp.errors import TaggerError
from nlp.files import Review, read_reviews
from nlp.spans import POLARITIES, join_label
from nlp.terminal import log
from nlp.training.sheets import read_sheet

FEWEST = 20  # labelled reviews
FEWEST_OF_A_LABEL = 10


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="XLSX or CSV: a column of text, and one for each aspect")
    add("--aspects", type=Path, required=True, metavar="FILE", help='JSON: [{"code", "vi", "en"}]')
    add("--out", type=Path, required=True, metavar="DIR", help="the new bundle's folder")
    add("--name", help="the model's name (default: the folder's)")
    add("--text-column", metavar="HEADER", help="if it is not text, review or nội dung")
    add("--from-bundle", default="fashion", metavar="NAME_OR_DIR", help="default: fashion")
    add("--spans", type=Path, metavar="FILE", help="marked spans, which show where phrases end")
    add("--holdout", type=float, default=0.15, metavar="SHARE", help="only scored (default: 0.15)")
    add("--terms", default="", help="the data's terms of use, for the manifest")
    add("--epochs", type=positive, metavar="N", help="default: 8 to 30, more for a small file")
    add("--seed", type=int, default=0, metavar="N")
    add("--dry-run", action="store_true", help="count the labels, and train nothing")
    add_hardware(parser)


def run(options: Namespace) -> None:
    aspects = _read_aspects(options.aspects)
    headers = {"text": options.text_column} if options.text_column else {}
    reviews = _labelled_part(read_sheet(options.file, aspects, headers))
    counts = _counts(reviews, [aspect.code for aspect in aspects])
    if options.dry_run:
        print(counts)
        return
    log(counts)
    if sum(bool(review.labels) for review in reviews) < FEWEST:
        raise TaggerError(f"{options.file} has fewer than {FEWEST} reviews with a label")
    marked = read_reviews(options.spans, labelled=True) if options.spans else ()
    require_torch("Training")
    import torch

    from nlp.training.job import Job
    from nlp.training.weak import learn_from_labels, schedule_for

    if options.threads:
        torch.set_num_threads(options.threads)
    job = Job(
        reviews,
        options.out,
        name=options.name,
        aspects=aspects,
        holdout=options.holdout,
        terms=options.terms,
        device=choose_device(options.device),
    )
    schedule = schedule_for(len(reviews))
    schedule = replace(schedule, epochs=options.epochs or schedule.epochs, seed=options.seed)
    scores = learn_from_labels(job, options.from_bundle, schedule, marked=marked).scores
    if scores:
        f1 = scores["review"]["aspect#polarity"]["micro"]["f1"]
        log(f"Review F1 on the {scores['reviews']:,} reviews held out: {f1}")
    print(job.out)


def _labelled_part(reviews: list[Review]) -> list[Review]:
    """A row with no label teaches silence, so those that nobody has reached yet must go."""
    last = max((i for i, review in enumerate(reviews, 1) if review.labels), default=0)
    if last < len(reviews):
        log(f"Leaving out the {len(reviews) - last:,} reviews below the last label")
    return reviews[:last]


def _counts(reviews: list[Review], codes: list[str]) -> str:
    counts = Counter(label for review in reviews for *_, label in review.labels)
    lines = [f"{f'{len(reviews):,} reviews':24}" + "".join(f"{p.lower():>10}" for p in POLARITIES)]
    for code in codes:
        praise, neutral, blame = (counts[join_label(code, p)] for p in POLARITIES)
        remark = "  label more of these" if min(praise, blame) < FEWEST_OF_A_LABEL else ""
        lines.append(f"{code:24}{praise:10}{neutral:10}{blame:10}{remark}")
    return "\n".join(lines)
