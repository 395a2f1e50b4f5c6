"""Reviews in JSON Lines: `{"text": "...", "labels": [[start, end, "ASPECT#POLARITY"]]}`."""

import json
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple

from nlp.errors import TaggerError
from nlp.spans import POLARITIES

Label = tuple[int, int, str]
LONGEST_LINE = 16 * 2**20  # bytes


class Review(NamedTuple):
    text: str
    labels: Sequence[Label] = ()


def stream_reviews(
    stream: BufferedIOBase, name: str, *, labelled: bool = False, block: int = 2**20
) -> Iterator[list[Review]]:
    """Reviews in groups, as soon as they arrive. Those before a bad line are still given."""
    number, rest = 0, b""
    while (data := stream.read1(block)) or rest:
        lines = (rest + data).splitlines(keepends=True)
        rest = lines.pop() if data and not data.endswith(b"\n") else b""
        reviews = []
        for line in lines:
            number += 1
            try:
                if (review := _parse(line, labelled)) is not None:
                    reviews.append(review)
            except ValueError as error:
                yield reviews
                raise TaggerError(f"{name}, line {number}: {error}") from error
        yield reviews
        if len(rest) > LONGEST_LINE:
            raise TaggerError(f"{name}, line {number + 1}: longer than the limit of 16 MB")


def read_reviews(path: Path, *, labelled: bool = False) -> list[Review]:
    with path.open("rb") as stream:
        groups = stream_reviews(stream, str(path), labelled=labelled)
        reviews = [review for group in groups for review in group]
    if not reviews:
        raise TaggerError(f"{path} holds no reviews")
    return reviews


def _parse(line: bytes, labelled: bool) -> Review | None:
    try:
        source = line.decode("utf-8-sig").strip()
        if not source:
            return None
        row = json.loads(source)
    except UnicodeDecodeError as error:
        raise ValueError("not UTF-8; save the file as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise ValueError('not JSON; each line must be one object like {"text": "..."}') from error
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise ValueError('expected an object with a string "text", like {"text": "..."}')
    if not labelled:
        return Review(row["text"])
    if not isinstance(row.get("labels"), list):
        raise ValueError('"labels" must be a list of [start, end, "ASPECT#POLARITY"]')
    return Review(row["text"], [_label(label) for label in row["labels"]])


def _label(label: Any) -> Label:
    match label:
        case [int(start), int(end), str(name)] if 0 <= start <= end:
            aspect, _, polarity = name.partition("#")
            if aspect and polarity in POLARITIES:
                return start, end, name
    raise ValueError(
        f'bad label {label!r:.60}; expected [start, end, "ASPECT#POLARITY"], '
        f"with polarity {', '.join(POLARITIES)}"
    )
