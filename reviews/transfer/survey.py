"""A first pass over a file: which columns it has, and what they hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from reviews.transfer import limits
from reviews.transfer.dates import YEAR_LAST
from reviews.transfer.errors import TransferError
from reviews.transfer.reading.records import Record, check_columns
from reviews.transfer.values import clean, read_id

SAMPLE_VALUES = 200
SAMPLE_RECORDS = 1000
DISTINCT_VALUES = 128
COUNTING = re.compile(r"[0-9]{1,7}")


@dataclass
class Column:
    name: str
    sample: list[str] = field(default_factory=list)
    filled: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # of its first DISTINCT_VALUES values
    day_first: int = 0  # dates that can be read in only one order
    month_first: int = 0
    has_dates: bool = False
    only_counts: bool = True
    lowest: int = 10**7
    highest: int = 0

    def add(self, cells: list[str]) -> None:
        self.filled += len(cells)
        fresh = [clean(cell[:500]) for cell in cells[: SAMPLE_VALUES - len(self.sample)]]
        self.sample += filter(None, fresh)
        for cell, count in Counter(cells).items():
            if cell in self.counts or (len(self.counts) < DISTINCT_VALUES and len(cell) < 300):
                self.counts[cell] += count
        if self.only_counts:
            self._add_counting([read_id(cell.strip()) for cell in cells])
        self.has_dates = self.has_dates or any(len(c) < 80 and YEAR_LAST.search(c) for c in fresh)
        if self.has_dates:
            for match in filter(None, (YEAR_LAST.search(cell[:40]) for cell in cells)):
                first, second = int(match[1]), int(match[2])
                self.day_first += second <= 12 < first <= 31
                self.month_first += first <= 12 < second <= 31

    def _add_counting(self, cells: list[str]) -> None:
        numbers = [int(cell) for cell in cells if COUNTING.fullmatch(cell)]
        self.only_counts = len(numbers) > len(cells) / 2  # a totals row does not spoil it
        self.lowest = min([self.lowest, *numbers])
        self.highest = max([self.highest, *numbers])

    @property
    def numbers_rows(self) -> bool:
        """Whether it counts up from 0 or 1, with few gaps or none."""
        return self.only_counts and self.lowest <= 1 and self.highest <= 2 * self.filled

    def share(self, test: Callable[[str], object]) -> float:
        """The part of its sampled values that pass a test."""
        return sum(bool(test(value)) for value in self.sample) / max(len(self.sample), 1)


@dataclass
class Survey:
    columns: dict[str, Column] = field(default_factory=dict)
    sample: list[Record] = field(default_factory=list)
    shapes: set[tuple[str, ...]] = field(default_factory=set)  # columns seen side by side
    rows: int = 0

    def add(self, records: list[Record]) -> None:
        self.rows += len(records)
        if self.rows > limits.ROWS:
            raise TransferError(
                _("The file has more than %(limit)d rows. Split it and import each part.")
                % {"limit": limits.ROWS}
            )
        self.sample += records[: SAMPLE_RECORDS - len(self.sample)]
        by_shape: dict[tuple[str, ...], list[Iterable[str]]] = {}
        for record in records:
            if not record.problem:
                by_shape.setdefault(tuple(record.cells), []).append(record.cells.values())
        for shape, rows in by_shape.items():
            if len(self.shapes) < DISTINCT_VALUES:
                self.shapes.add(shape)
            for name, cells in zip(shape, zip(*rows, strict=True), strict=True):
                if name not in self.columns:
                    self.columns[name] = Column(name)
                    check_columns(len(self.columns))
                if filled := list(filter(None, cells)):
                    self.columns[name].add(filled)

    def side_by_side(self, one: str, other: str) -> bool:
        return any(one in shape and other in shape for shape in self.shapes)
