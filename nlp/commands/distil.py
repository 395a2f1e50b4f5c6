from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from nlp.commands.job_options import add_job, announce, read_job, read_schedule
from nlp.files import read_reviews
from nlp.presets import LATER_ROUND, STUDENT


def weighted(value: str) -> tuple[str, float]:
    model, _, weight = value.partition("=")
    if not 0 < float(weight or 1) < 1e6:
        raise ArgumentTypeError("a teacher's weight must be above 0")
    return model, float(weight or 1)


def arguments(parser: ArgumentParser) -> None:
    add_job(parser, holdout=0.12)
    add = parser.add_argument
    add("--teachers", type=weighted, nargs="+", required=True, metavar="NAME_OR_DIR[=WEIGHT]")
    add("--unlabelled", type=Path, nargs="+", default=[], metavar="FILE", help='lines of {"text"}')
    add("--phrases", type=Path, metavar="FILE", help="such as nlp/training/phones.toml")
    add("--from-bundle", metavar="NAME_OR_DIR", help="a student to give another round")


def run(options: Namespace) -> None:
    job = read_job(options)

    from nlp.training.distillation import distil
    from nlp.training.teaching import Teacher
    from nlp.training.vectors import read_vectors

    architecture, schedule = STUDENT
    manifest = distil(
        job,
        [Teacher(*teacher) for teacher in options.teachers],
        [[review.text for review in read_reviews(path)] for path in options.unlabelled],
        architecture,
        read_schedule(options, LATER_ROUND if options.from_bundle else schedule),
        phrases=options.phrases,
        vectors=read_vectors(options.vectors) if options.vectors else None,
        base=options.from_bundle,
    )
    announce(manifest, job.out)
