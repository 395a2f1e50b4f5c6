"""The three figures at the top of a page, and the sentences on what changed."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from reviews.catalog.counting import Count
from reviews.catalog.selection import Selection
from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.analytics import tables
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.dashboard.filters import reviews_url
from reviews.insights import estimates
from reviews.insights.changes import Change
from reviews.insights.estimates import Estimate
from reviews.insights.profiles import Profile

TONES = {1: "positive", 0: "", -1: "negative"}


class Measure(NamedTuple):
    label: str
    now: Cell
    before: Cell
    change: Cell


class Story(NamedTuple):
    subject: Cell
    verdict: Cell
    now: Cell
    before: Cell
    quotes: list[str]
    url: str


def measures(now: Profile, before: Profile | None) -> list[Measure]:
    """Reviews, stars and net sentiment."""
    before = before if before and before.by_rating else Profile(now.selection)
    sizes = [side.total.reviews for side in (now, before)]
    counts = [
        tables.count_cell(size, side.selection) if size else Cell()
        for size, side in zip(sizes, (now, before), strict=True)
    ]
    growth = Cell(tables.signed(sizes[0] - sizes[1])) if sizes[1] else Cell()
    stars = [tables.stars_cell(side.stars, side.selection) for side in (now, before)]
    nets = [tables.net_cell(side.net, side.selection) for side in (now, before)]
    return [
        Measure(_("Reviews"), counts[0], counts[1], growth),
        Measure(_("Average stars"), stars[0], stars[1], _change(now.stars, before.stars, 2)),
        Measure(_("Net sentiment"), nets[0], nets[1], _change(now.net, before.net, 0)),
    ]


def measures_table(found: list[Measure]) -> Table:
    head = ["", _("This period"), _("Previous period"), _("Change")]
    return Table(_("Overview"), head, [[Cell(label), *cells] for label, *cells in found])


def story(change: Change, product: Cell | None, aspect: str) -> Story:
    subject = Cell(f"{aspect} · {product.text}", product.url) if product else Cell(aspect)
    verdict = (
        Cell(_("More blame"), tone="negative")
        if change.is_worse
        else Cell(_("Less blame"), tone="positive")
    )
    now, before = (
        _blame_cell(count, side.selection.but(aspects=(change.aspect,)))
        for count, side in zip(change.counts, (change.now, change.before), strict=True)
    )
    return Story(subject, verdict, now, before, change.quotes(), reviews_url(change.evidence))


def stories_table(stories: list[Story]) -> Table:
    head = [_("Aspect"), _("Change"), _("This period"), _("Previous period"), _("In their words")]
    rows = [[s.subject, s.verdict, s.now, s.before, Cell(" | ".join(s.quotes))] for s in stories]
    return Table(_("What changed"), head, rows)


def _blame_cell(count: Count, selection: Selection) -> Cell:
    return Cell(
        tables.percent(count.negative, count.reviews),
        reviews_url(selection.but(polarity="negative")),
        note=f"{number(count.negative)}/{number(count.reviews)}",
    )


def _change(now: Estimate | None, before: Estimate | None, decimals: int) -> Cell:
    if not (now and before):
        return Cell()
    if now.is_thin or before.is_thin:
        return Cell(note=_("too few reviews to compare"))
    direction = estimates.direction(now, before)
    note = {1: _("a clear rise"), 0: _("may be chance"), -1: _("a clear fall")}[direction]
    # Of the rounded figures, so that the three numbers on the card add up.
    gap = round(now.value, decimals) - round(before.value, decimals)
    return Cell(tables.signed(gap, decimals), note=note, tone=TONES[direction])
