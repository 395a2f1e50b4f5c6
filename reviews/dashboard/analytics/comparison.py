"""One set of reviews beside others: other products, the whole shop, or another period."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import gettext as _

from reviews.catalog import bundles
from reviews.catalog.selection import Selection
from reviews.dashboard.analytics import charts, tables
from reviews.dashboard.analytics.charts import Chart, Figure
from reviews.dashboard.analytics.headline import TONES
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.insights import estimates, profiles
from reviews.insights.estimates import Estimate
from reviews.insights.profiles import Profile

_SYMBOLS = ("circle", "diamond", "square", "triangle-up")
MOST_SIDES = len(_SYMBOLS)


class Side(NamedTuple):
    label: str
    selection: Selection
    # The shop's average holds the first side's own reviews, which a test must leave out.
    holds_the_first: bool = False


class Verdict(NamedTuple):
    """The aspects on which the first side is clearly ahead of another, and clearly behind."""

    other: str
    ahead: list[str]
    behind: list[str]


class Comparison:
    def __init__(self, sides: list[Side]) -> None:
        self.labels = [side.label for side in sides]
        self.profiles = [profiles.profile(side.selection) for side in sides]
        self.rivals = [
            profile.without(self.profiles[0]) if side.holds_the_first else profile
            for side, profile in zip(sides[1:], self.profiles[1:], strict=True)
        ]
        names = bundles.aspect_names(sides[0].selection.shop)
        self.aspects = {code: names.get(code, code) for p in self.profiles for code in p.by_aspect}

    def verdicts(self) -> list[Verdict]:
        found = []
        for label, rival in zip(self.labels[1:], self.rivals, strict=True):
            leads = {name: self._lead(rival, code) for code, name in self.aspects.items()}
            ahead, behind = ([n for n, lead in leads.items() if lead == way] for way in (1, -1))
            found.append(Verdict(label, ahead, behind))
        return found

    def totals(self) -> Table:
        sizes = [tables.count_cell(p.total.reviews, p.selection) for p in self.profiles]
        rows = [
            [Cell(_("Reviews")), *sizes],
            [Cell(_("Average stars")), *self._row(lambda p: p.stars, tables.stars_cell)],
            [Cell(_("Net sentiment")), *self._row(lambda p: p.net, tables.net_cell)],
        ]
        return Table(_("Comparison"), ["", *self.labels], rows)

    def chart(self) -> Chart | None:
        if not self.aspects:
            return None
        columns = [
            [
                tables.net_cell(p.net_of(code), p.selection.but(aspects=(code,)))
                for code in self.aspects
            ]
            for p in self.profiles
        ]
        drawn = charts.figure(
            [self._dots(index, cells) for index, cells in enumerate(columns)],
            height=90 + (16 + 12 * len(columns)) * len(self.aspects),
            xaxis=charts.axis(range=[-106, 106], dtick=50),
            yaxis=charts.rows_axis([charts.plain(name) for name in self.aspects.values()]),
            shapes=[_stripe(row) for row in range(0, len(self.aspects), 2)],
        )
        names = [charts.wrap(name, 13) for name in self.aspects.values()]
        legend = {"orientation": "v", "font": {"size": 10}}
        drawn["phone"] = {"trace": {}, "layout": {"legend": legend, "yaxis": {"ticktext": names}}}
        rows = list(zip(map(Cell, self.aspects.values()), *columns, strict=True))
        table = Table(_("Net sentiment by aspect"), [_("Aspect"), *self.labels], rows)
        caption = _("Lines show the likely range; a hollow mark rests on fewer than 10 reviews.")
        return Chart("comparison", caption, drawn, table)

    def _lead(self, rival: Profile, aspect: str) -> int:
        ours, theirs = self.profiles[0].net_of(aspect), rival.net_of(aspect)
        return estimates.direction(ours, theirs, among=len(self.aspects) * len(self.rivals))

    def _row(
        self,
        measure: Callable[[Profile], Estimate | None],
        cell: Callable[[Estimate | None, Selection], Cell],
    ) -> list[Cell]:
        """The other sides are marked where they are clearly above or below the first."""
        cells = [cell(measure(profile), profile.selection) for profile in self.profiles]
        for index, rival in enumerate(self.rivals, start=1):
            ours = measure(self.profiles[0])
            if way := estimates.direction(measure(rival), ours, among=len(self.rivals)):
                text = f"{'▲' if way > 0 else '▼'} {cells[index].text}"
                cells[index] = cells[index]._replace(text=text, tone=TONES[way])
        return cells

    def _dots(self, index: int, cells: list[Cell]) -> Figure:
        nets = [self.profiles[index].net_of(code) for code in self.aspects]
        label, colour = charts.shorten(self.labels[index], 34), f"var(--side-{index + 1})"
        shift = 0.7 * ((index + 0.5) / len(self.profiles) - 0.5)
        texts = [
            charts.hover(label, f"{name}: {cell.text}", cell.note)
            for name, cell in zip(self.aspects.values(), cells, strict=True)
        ]
        return charts.marks(cells, texts) | {
            "type": "scatter",
            "mode": "markers",
            "cliponaxis": False,
            "name": charts.plain(label),
            "x": [cell.value for cell in cells],
            "y": [row + shift for row in range(len(cells))],
            "marker": {
                "symbol": _SYMBOLS[index],
                "size": 10,
                "color": ["var(--card)" if cell.tone else colour for cell in cells],
                "line": {"color": colour, "width": 1.5},
            },
            "error_x": {
                "array": [net and round(net.high - net.value, 1) for net in nets],
                "arrayminus": [net and round(net.value - net.low, 1) for net in nets],
                "color": colour,
                "thickness": 1.5,
                "width": 0,
            },
        }


def _stripe(row: int) -> Figure:
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.5, "y1": row + 0.5, "layer": "below"}
    return place | {"type": "rect", "fillcolor": "var(--neutral-haze)", "line": {"width": 0}}
