"""Joins what a file shows and what its owner chose into a plan for reading it."""

import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviews.transfer.errors import NeedsAnswer, TransferError
from reviews.transfer.guessing import Mapping, guess_columns, holds_prose, holds_stars
from reviews.transfer.names import key
from reviews.transfer.sources import KNOWN, NESTED, Source, column_key, detect_source
from reviews.transfer.survey import Column, Survey
from reviews.transfer.values import clean, read_score

# The parts of a review that an owner can give a column to.
PARTS = {
    "text": gettext_lazy("Review text"),
    "rating": gettext_lazy("Stars"),
    "product": gettext_lazy("Product name"),
    "posted_at": gettext_lazy("Date"),
    "author": gettext_lazy("Author"),
    "variant": gettext_lazy("Variant bought"),
    "reply": gettext_lazy("Seller’s reply"),
    "status": gettext_lazy("Shown or hidden"),
    "id": gettext_lazy("Review id"),
    "title": gettext_lazy("Review title"),
    "product_id": gettext_lazy("Product id"),
    "sku": gettext_lazy("Product SKU"),
    "product_url": gettext_lazy("Product link"),
    "helpful": gettext_lazy("Helpful votes"),
}
SCALE_IN_HEADER = re.compile(r"(?:\b[01]\s*(?:-|–|to|đến)\s*|/\s*|thang (?:điểm )?)(10|100)\b")


@dataclass
class Choices:
    """What the owner says about a file. Whatever is left unset is guessed."""

    columns: Mapping = field(default_factory=dict)
    scale: int | None = None
    saved_on: date | None = None
    month_first: bool | None = None
    product: str = ""
    source: str = ""
    category: str = ""  # of new products; see categories.py
    earlier_scale: int | None = None  # remembered, and so trusted only if the ratings bear it out

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"saved_on": self.saved_on and self.saved_on.isoformat()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Choices":
        if saved_on := stored.get("saved_on"):
            stored = stored | {"saved_on": date.fromisoformat(saved_on)}
        return cls(**stored)


@dataclass
class Plan:
    survey: Survey
    choices: Choices
    source: Source
    guessed: Mapping  # as it would be with no choice made
    mapping: Mapping

    @classmethod
    def make(cls, survey: Survey, choices: Choices) -> "Plan":
        if not survey.columns:
            raise TransferError(_("No reviews were found in the file."))
        source = detect_source(list(survey.columns))
        guessed = guess_columns(survey, source, {})
        chosen = {
            part: [_find_column(survey, name) for name in names]
            for part, names in choices.columns.items()
        }
        mapping = guess_columns(survey, source, chosen) if chosen else guessed
        return cls(survey, choices, source, guessed, mapping)

    def columns(self, part: str) -> list[Column]:
        return [self.survey.columns[name] for name in self.mapping.get(part, [])]

    @property
    def source_name(self) -> str:
        return self.choices.source or self.source.name

    @property
    def stated_scale(self) -> int | None:
        in_header = SCALE_IN_HEADER.search(" ".join(self.mapping.get("rating", [])).lower())
        if stated := self.choices.scale or (int(in_header[1]) if in_header else None):
            return stated
        earlier = self.choices.earlier_scale
        return earlier if earlier and 5 < max(self._scores(), default=0) <= earlier else None

    @property
    def month_first(self) -> bool:
        """Day first, unless the file has dates that can only be month first, and no others."""
        if self.choices.month_first is not None:
            return self.choices.month_first
        columns = self.columns("posted_at")
        return sum(c.month_first for c in columns) > sum(c.day_first for c in columns)

    def check(self) -> None:
        """Raise NeedsAnswer where going on would mean a guess that could be wrong."""
        self._check_text()
        self._check_stars()
        self._check_scale()

    def _unused(self) -> list[Column]:
        used = {name for names in self.mapping.values() for name in names}
        return [
            column
            for name, column in self.survey.columns.items()
            if name not in used and column_key(name) not in KNOWN
        ]

    def _check_text(self) -> None:
        if "text" in self.mapping:
            return
        if ("rating" in self.mapping or "title" in self.mapping) and (
            "text" in self.choices.columns or not any(map(holds_prose, self._unused()))
        ):
            return
        if all(name.isdigit() for name in self.survey.columns):
            message = _("The file has no header row, so it needs a column mapping.")
        else:
            message = _("No column is clearly the review text, so the file needs a column mapping.")
        raise NeedsAnswer(message, option="text")

    def _check_stars(self) -> None:
        if "rating" in self.mapping or "rating" in self.choices.columns:
            return
        if likely := [
            c.name for c in self._unused() if holds_stars(c) and not NESTED.fullmatch(c.name)
        ]:
            raise NeedsAnswer(
                _("Say which column holds the stars, if any. It may be: %(columns)s.")
                % {"columns": ", ".join(likely)},
                option="rating",
            )

    def _check_scale(self) -> None:
        """A few scores above 5 are slips, rejected row by row. More mean another scale."""
        if self.stated_scale:
            return
        scores = self._scores()
        above = sum(count for score, count in scores.items() if score > 5)
        within = scores.total() - above
        if above > within or (above >= 3 and above > 0.25 * within):
            message = _("Ratings in the file go up to %(highest)g, so it needs a stated scale.")
            raise NeedsAnswer(message % {"highest": max(scores)}, option="scale")
        if scores and self.choices.earlier_scale not in (None, 5):
            message = _(
                "An earlier file with these columns rated out of %(scale)d and this one may not, "
                "so it needs a stated scale."
            )
            raise NeedsAnswer(message % {"scale": self.choices.earlier_scale}, option="scale")

    def _scores(self) -> Counter[float]:
        """How often each score occurs, among those that state no scale of their own."""
        scores: Counter[float] = Counter()
        for column in self.columns("rating"):
            for cell, count in column.counts.items():
                score, scale = read_score(clean(cell)) or (0, None)
                if 0 < score <= 100 and not scale:
                    scores[score] += count
        return scores


def _find_column(survey: Survey, wanted: str) -> str:
    """Find a column by its name, in any spelling, or by its position from 1."""
    names = list(survey.columns)
    if wanted in names:
        return wanted
    if wanted.isdecimal() and len(wanted) < 5 and 0 < int(wanted) <= len(names):
        return names[int(wanted) - 1]
    for name in names:
        if key(name) == key(wanted) != "":
            return name
    raise NeedsAnswer(_("The file has no column “%(name)s”.") % {"name": wanted}, option="columns")
