from argparse import ArgumentParser, Namespace
from dataclasses import replace

from nlp.commands.job_options import add_job, announce, read_job, read_schedule
from nlp.errors import TaggerError
from nlp.presets import FINE_TUNING, PRESETS
from nlp.spans import TASKS


def arguments(parser: ArgumentParser) -> None:
    add_job(parser, holdout=0)
    add = parser.add_argument
    add(
        "--embeddings",
        choices=PRESETS,
        help="syllable, char, xlmr-base and xlmr-large are the paper's (default: small)",
    )
    add("--task", choices=TASKS, help="default: aspect#polarity, the only one that can serve")
    add("--encoder", metavar="NAME_OR_DIR", help="use this in place of XLM-R")
    add("--from-bundle", metavar="NAME_OR_DIR", help="fine-tune this model")


def run(options: Namespace) -> None:
    if options.from_bundle and any(
        (options.embeddings, options.task, options.encoder, options.vectors)
    ):
        raise TaggerError("--from-bundle excludes --embeddings, --task, --encoder and --vectors")
    architecture, schedule = PRESETS[options.embeddings or "small"]
    if options.encoder:
        if not architecture.encoder:
            raise TaggerError("--encoder needs one of the xlmr --embeddings")
        architecture = replace(architecture, encoder=options.encoder)
    job = read_job(options)

    from nlp.training.supervised import fine_tune, train
    from nlp.training.vectors import read_vectors

    if options.from_bundle:
        manifest = fine_tune(job, options.from_bundle, read_schedule(options, FINE_TUNING))
    else:
        manifest = train(
            job,
            architecture,
            read_schedule(options, schedule),
            task=options.task or "aspect#polarity",
            vectors=read_vectors(options.vectors) if options.vectors else None,
        )
    announce(manifest, job.out)
