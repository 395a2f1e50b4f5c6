"""What every chart shares, and the bar charts.

Figures are plain dicts, since plotly's own classes take longer to check one than a page may take
in all. Colours are CSS variables, which charts.js fills in. Each mark's `customdata` is the
address of its reviews.
"""

import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from reviews.catalog.counting import Count
from reviews.catalog.models import Polarity
from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.analytics import tables
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.insights.intervals import wilson
from reviews.insights.profiles import Profile

Figure = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    # Plotly's `data` and `layout`, and under `phone` what changes on a narrow screen.
    figure: Figure
    table: Table


def plain(text: str) -> str:
    """Plotly reads tags and %{…} in labels, and users' text must stay text."""
    return escape(text, quote=False).replace("%{", "%&#123;")


def hover(*lines: str) -> str:
    return "<br>".join(plain(line) for line in lines if line)


def shorten(text: str, length: int) -> str:
    """Cut in the middle: shops' product names begin alike, and differ at the end."""
    if len(text) <= length:
        return text
    head = length // 3
    return f"{text[:head].rstrip()}…{text[head + 1 - length :].lstrip()}"


def wrap(text: str, width: int) -> str:
    """A label of about two lines."""
    return hover(*textwrap.wrap(shorten(text, 2 * width - 4), width))


def marks(cells: list[Cell], texts: list[str]) -> Figure:
    """The part of a trace that explains each mark and opens its reviews."""
    return {"customdata": [cell.url for cell in cells], "hovertext": texts, "hoverinfo": "text"}


def axis(**settings: Any) -> Figure:
    colours = {"gridcolor": "var(--line)", "zerolinecolor": "var(--edge)"}
    labels = {"automargin": True, "ticks": "", "ticklabelstandoff": 6}
    return {"fixedrange": True, **labels, **colours, **settings}


def rows_axis(labels: list[str]) -> Figure:
    """Rows by number and not by name, since two of them may share a name."""
    return axis(
        tickvals=list(range(len(labels))),
        ticktext=labels,
        range=[len(labels) - 0.5, -0.5],
        tickfont={"color": "var(--ink)"},
        showgrid=False,
        zeroline=False,
    )


def figure(data: list[Figure], *, height: int, **layout: Any) -> Figure:
    shared = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": "var(--muted)"},
        "paper_bgcolor": "var(--card)",
        "plot_bgcolor": "var(--card)",
        "separators": ".," if get_language() == "en" else ",.",
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {
            "align": "left",
            "bgcolor": "var(--card)",
            "bordercolor": "var(--edge)",
            "font": {"color": "var(--ink)"},
        },
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }
    return {"data": data, "layout": shared | layout}


def share_in_words(count: Count, polarity: str) -> str:
    part = getattr(count, polarity)
    low, high = wilson(part, count.reviews)
    return (
        f"{Polarity(polarity).label}: {number(part)} / {number(count.reviews)}"
        f" = {tables.percent(part, count.reviews)} ({100 * low:.0f}–{100 * high:.0f}%)"
    )


def aspects_chart(profile: Profile, names: dict[str, str]) -> Chart:
    rows = [
        (names.get(aspect, aspect), count, profile.selection.but(aspects=(aspect,)))
        for aspect, count in profile.by_aspect.items()
    ]
    table = tables.opinions_table(
        _("Praise and blame by aspect"), [_("Aspect"), _("Mentions")], rows
    )
    data = []
    for column, polarity in enumerate(Polarity.values, start=2):
        cells = [row[column] for row in table.rows]
        side = -1 if polarity == Polarity.NEGATIVE else 1
        texts = [hover(name, share_in_words(count, polarity)) for name, count, _rest in rows]
        data.append(
            _bars(cells, texts, side)
            | {"name": str(Polarity(polarity).label), "legendrank": 10 - column}
            | {"marker": {"color": f"var(--{polarity}-mark)"}}
        )
    # Neutral goes next to the axis, so that the ends of the bars are free for their numbers.
    praise, neutral, blame = data
    neutral["textposition"] = "none"
    reach = max(count.reviews for count in profile.by_aspect.values())
    left = max(count.negative for count in profile.by_aspect.values())
    right = max(count.positive + count.neutral for count in profile.by_aspect.values())
    drawn = figure(
        [blame, neutral, praise],
        height=50 + 34 * len(rows),
        barmode="relative",
        bargap=0.35,
        xaxis=axis(visible=False, range=[-left - 0.12 * reach, right + 0.12 * reach]),
        yaxis=rows_axis([plain(name) for name, *_rest in rows]),
    )
    drawn["phone"] = {
        "trace": {"textfont": {"size": 11}},
        "layout": {
            "legend": {"font": {"size": 11}, "indentation": -10},
            "xaxis": {"range": [-left - 0.35 * reach, right + 0.35 * reach]},
            "yaxis": {
                "ticktext": [wrap(name, 13) for name, *_rest in rows],
                "tickfont": {"size": 12},
            },
        },
    }
    caption = _("Reviews that speak of each aspect. One that both praises and blames counts twice.")
    return Chart("aspects", caption, drawn, table)


def stars_chart(profile: Profile) -> Chart:
    stars = tables.ALL_STARS[::-1]
    counts = [profile.by_rating.get(star, Count()).reviews for star in stars]
    cells = [
        tables.count_cell(count, profile.selection.but(ratings=(star,)))
        for star, count in zip(stars, counts, strict=True)
    ]
    labels = [f"{star} ★" for star in stars]
    texts = [f"{number(count)} ({tables.percent(count, sum(counts))})" for count in counts]
    drawn = figure(
        [_bars(cells, texts) | {"text": texts, "marker": {"color": "var(--star-mark)"}}],
        height=220,
        bargap=0.4,
        xaxis=axis(visible=False, range=[0, 1.45 * max(counts)]),
        yaxis=rows_axis(labels),
    )
    rows = [[Cell(label), cell] for label, cell in zip(labels, cells, strict=True)]
    return Chart("stars", "", drawn, Table(_("Reviews by stars"), [_("Stars"), _("Reviews")], rows))


def _bars(cells: list[Cell], texts: list[str], side: int = 1) -> Figure:
    return marks(cells, texts) | {
        "type": "bar",
        "orientation": "h",
        "x": [side * (cell.value or 0) for cell in cells],
        "y": list(range(len(cells))),
        "text": [cell.text if cell.value else "" for cell in cells],
        "textposition": "outside",
        "textfont": {"color": "var(--ink)"},
        "cliponaxis": False,
        "constraintext": "none",
    }
