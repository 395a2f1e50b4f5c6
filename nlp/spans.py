"""Opinion spans and their labels."""

from collections.abc import Sequence
from typing import NamedTuple

POLARITIES = ("POSITIVE", "NEUTRAL", "NEGATIVE")
TASKS = ("aspect#polarity", "aspect", "polarity")


class Span(NamedTuple):
    """`text[start:end]` holds an opinion. A single-task model leaves the other field empty."""

    start: int
    end: int
    aspect: str
    polarity: str
    confidence: float

    @property
    def label(self) -> str:
        return join_label(self.aspect, self.polarity)


def join_label(aspect: str, polarity: str) -> str:
    return f"{aspect}#{polarity}" if aspect and polarity else aspect or polarity


def label_parts(task: str, aspects: Sequence[str]) -> list[tuple[str, str]]:
    """The (aspect, polarity) of each label of a task.

    Tag 0 is O. Of n labels, label i begins with tag 1 + i and goes on with tag 1 + n + i.
    """
    return [
        (aspect, polarity)
        for aspect in (aspects if "aspect" in task else [""])
        for polarity in (POLARITIES if "polarity" in task else [""])
    ]


def project_label(label: str, task: str) -> str:
    """What a task keeps of an `ASPECT#POLARITY` label."""
    if task == "aspect#polarity":
        return label
    return label.split("#")[0 if task == "aspect" else -1]
