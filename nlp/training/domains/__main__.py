"""Trains beauty, then fashion, then general from both, and prints their scores."""

from argparse import ArgumentParser
from pathlib import Path

from nlp.bundle import MANIFEST
from nlp.presets import Schedule
from nlp.tagger import Tagger
from nlp.training.domains.data import BEAUTY, FASHION, GENERAL, Domain
from nlp.training.domains.ensemble import distil_mean
from nlp.training.domains.general import TERMS, general_reviews, narrowed
from nlp.training.domains.scoring import scores
from nlp.training.domains.writing import writer
from nlp.training.job import Job
from nlp.training.weak import learn_from_labels


def is_missing(folder: Path) -> bool:
    return not (folder / MANIFEST).exists() or (folder / "unfinished").exists()


def job_for(domain: Domain, data: Path, out: Path) -> Job:
    training, held_out = domain.read(data)
    return Job(training, out, aspects=domain.aspects, dev=held_out, terms=domain.terms)


def learn(domain: Domain, data: Path, base: str | Path, out: Path, schedule: Schedule) -> Path:
    if is_missing(out):
        job = job_for(domain, data, out)
        marked = domain.spans("seed", job.reviews)
        learn_from_labels(job, base, schedule, marked=marked, write=writer(domain.aspects))
    return out


def train_beauty(data: Path, runs: Path, phones: str | Path) -> None:
    distil_mean(
        job_for(BEAUTY, data, runs / "beauty"),
        [
            learn(BEAUTY, data, phones, runs / f"beauty-{i}", Schedule(epochs))
            for i, epochs in enumerate((12, 7))
        ],
        [review.text for review in FASHION.read(data)[0][::10]],
        Schedule(epochs=3, learning_rate=1.5e-3),
        writer(BEAUTY.aspects),
    )


def train_fashion(data: Path, runs: Path, phones: str | Path) -> None:
    """Teachers that start from different places make different mistakes."""
    beauty = runs / "beauty-0"
    starts = [(beauty, 2e-3), (phones, 3e-3), (beauty, 3e-3), (phones, 4e-3)]
    teachers = [
        learn(FASHION, data, base, runs / f"fashion-{i}", Schedule(7, 600, rate, seed=i))
        for i, (base, rate) in enumerate(starts)
    ]
    distil_mean(
        job_for(FASHION, data, runs / "fashion"),
        teachers,
        [review.text for review in BEAUTY.read(data)[0][::10]],
        Schedule(epochs=6, learning_rate=2e-3),
        writer(FASHION.aspects),
    )


def train_general(data: Path, runs: Path) -> None:
    reviews = general_reviews(data, Tagger.load(runs / "fashion"), Tagger.load(runs / "beauty-0"))
    seeds = [one for d in (FASHION, BEAUTY) for one in d.spans("seed", d.read(data)[0])]
    learn_from_labels(
        Job(reviews, runs / "general", aspects=GENERAL, terms=TERMS),
        runs / "fashion",
        Schedule(epochs=4, learning_rate=2e-3),
        marked=list(map(narrowed, seeds)),
        write=writer(GENERAL, others_are_silent=True),
    )


def main() -> None:
    parser = ArgumentParser("python -m nlp.training.domains", description=__doc__)
    parser.add_argument("data", type=Path, help="holds other-domains/, unlabelled/ and visd4sa/")
    parser.add_argument("runs", type=Path, help="for the bundles; one that is there is only scored")
    parser.add_argument("--from-bundle", default="phones", metavar="NAME_OR_DIR")
    options = parser.parse_args()
    data, runs = options.data, options.runs

    if is_missing(runs / "beauty"):
        train_beauty(data, runs, options.from_bundle)
    if is_missing(runs / "fashion"):
        train_fashion(data, runs, options.from_bundle)
    if is_missing(runs / "general"):
        train_general(data, runs)
    for domain in (FASHION, BEAUTY):
        for name in (domain.name, "general"):
            print(f"{name} on {domain.file}")
            for figure, value in scores(Tagger.load(runs / name), domain, data).items():
                print(f"  {figure:32}{value:6.1f}")


if __name__ == "__main__":
    main()
