"""Figures in rows and columns. The same table is shown on the page and written to the workbook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from reviews.catalog.counting import Count
from reviews.catalog.models import Polarity
from reviews.catalog.selection import Selection
from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.filters import reviews_url
from reviews.insights import estimates
from reviews.insights.estimates import Estimate

ALL_STARS = (1, 2, 3, 4, 5)


class Cell(NamedTuple):
    text: str = ""
    url: str = ""
    value: float | None = None  # what a spreadsheet gets in place of the text
    note: str = ""  # small print under the text; a column of its own in a spreadsheet
    tone: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def signed(value: float, decimals: int = 0) -> str:
    rounded = round(value, decimals)
    return ("+" if rounded > 0 else "−" if rounded < 0 else "") + number(abs(rounded), decimals)


def percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.0f}%"


def count_cell(reviews: int, selection: Selection) -> Cell:
    return Cell(number(reviews), reviews_url(selection) if reviews else "", reviews)


def stars_cell(stars: Estimate | None, selection: Selection) -> Cell:
    if stars is None:
        return Cell()
    rated = selection.but(ratings=selection.ratings or ALL_STARS)
    interval = f"{number(stars.low, 2)}…{number(stars.high, 2)}"
    return _estimate_cell(stars, number(stars.value, 2), interval, rated)


def net_cell(net: Estimate | None, selection: Selection) -> Cell:
    if net is None:
        return Cell()
    interval = f"{signed(net.low)}…{signed(net.high)}"
    return _estimate_cell(net, signed(net.value), interval, selection)


def opinions_table(
    title: str, head: list[str], rows: Iterable[tuple[str, Count, Selection]]
) -> Table:
    """`head` names the labels and the totals. No reviews leave a row blank."""
    cells = [[Cell(label), *_opinion_cells(count, selection)] for label, count, selection in rows]
    return Table(title, [*head, *map(str, Polarity.labels), _("Net sentiment")], cells)


def _opinion_cells(count: Count, selection: Selection) -> list[Cell]:
    if not count.reviews:
        return [Cell()] * 5
    return [
        count_cell(count.reviews, selection),
        *(count_cell(getattr(count, p), selection.but(polarity=p)) for p in Polarity.values),
        net_cell(estimates.net_sentiment(count), selection),
    ]


def _estimate_cell(estimate: Estimate, text: str, interval: str, selection: Selection) -> Cell:
    note = f"{interval} · n={number(estimate.n)}"
    tone = "thin" if estimate.is_thin else ""
    return Cell(text, reviews_url(selection), round(estimate.value, 2), note, tone)
