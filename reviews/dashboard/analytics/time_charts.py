"""Charts over time. A step without reviews is None, which Plotly leaves as a gap."""

from math import ceil

from django.utils.translation import gettext as _

from reviews.catalog.counting import Count
from reviews.catalog.models import Polarity
from reviews.dashboard.analytics import charts, tables
from reviews.dashboard.analytics.charts import Chart, Figure
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.dashboard.templatetags.dashboard_filters import period
from reviews.insights.estimates import FEWEST_FOR_A_CLAIM
from reviews.insights.intervals import wilson
from reviews.insights.trends import Trend

_MOST_TICKS = 5


def opinions_chart(trend: Trend, aspect: str, name: str) -> Chart:
    """The shares that praise and blame one aspect, or with no aspect, anything."""
    rows = [
        (
            period(point.selection),
            point.by_aspect.get(aspect, Count()) if aspect else point.total,
            point.selection.but(aspects=(aspect,) if aspect else ()),
        )
        for point in trend.points
    ]
    counted = f"{_('Mentions')}: {name}" if aspect else _("Reviews")
    table = tables.opinions_table(_("Praise and blame over time"), [_("Period"), counted], rows)
    counts = [count for _label, count, _selection in rows]
    sizes = [count.reviews for count in counts]
    data = []
    for polarity, column, symbol, shift in (
        ("positive", 2, "circle", -0.06),
        ("negative", 4, "diamond", 0.06),
    ):
        texts = [
            charts.hover(label, charts.share_in_words(count, polarity)) if count.reviews else ""
            for label, count, _selection in rows
        ]
        points = [_share(getattr(count, polarity), count.reviews) for count in counts]
        line = _line(points, sizes, polarity, symbol)
        line |= charts.marks([row[column] for row in table.rows], texts)
        line["x"] = [x + shift for x in line["x"]]  # so that neither interval hides the other
        data += [line, _firm_part(line, sizes, colour=polarity, name=Polarity(polarity).label)]
    drawn = charts.figure(
        data,
        height=300,
        xaxis=_time_axis(trend),
        yaxis=charts.axis(range=[-4, 104], ticksuffix="%", dtick=25, zeroline=False),
    )
    caption = (
        _("%(aspect)s: share of the reviews that mention it.") % {"aspect": name}
        if aspect
        else _("Share of all reviews that praise or blame anything.")
    )
    reading = _("Pale bars show the likely range; a hollow mark rests on fewer than 10 reviews.")
    return Chart("trend", f"{caption} {reading}", drawn, table)


def volume_chart(trend: Trend) -> Chart:
    """Mean stars above, and the number of reviews below."""
    labels = [period(point.selection) for point in trend.points]
    sizes = [point.total.reviews for point in trend.points]
    means = [point.stars for point in trend.points]
    counts = [
        tables.count_cell(size, point.selection) if size else Cell()
        for size, point in zip(sizes, trend.points, strict=True)
    ]
    stars = [tables.stars_cell(m, p.selection) for m, p in zip(means, trend.points, strict=True)]
    rows = list(zip(map(Cell, labels), counts, stars, strict=True))
    noun = _("Reviews")
    bars = charts.marks(counts, [charts.hover(a.text, f"{noun}: {b.text}") for a, b, _c in rows])
    bars |= {"type": "bar", "name": noun, "x": list(range(len(rows)))}
    partial = [trend.is_partial(point) for point in trend.points]
    look = {"color": "var(--neutral-mark)", "opacity": [0.4 if cut else 1 for cut in partial]}
    bars |= {"y": [size or None for size in sizes], "marker": look}
    data = [bars]
    layout = {"yaxis": charts.axis(nticks=3, tickformat=",d")}
    if any(means):
        points = [(mean.value, mean.low, mean.high) if mean else None for mean in means]
        texts = [charts.hover(a.text, f"{c.text} ★", c.note) for a, _b, c in rows]
        rated = [mean.n if mean else 0 for mean in means]
        line = _line(points, rated, "star", "circle") | charts.marks(stars, texts) | {"yaxis": "y2"}
        data += [line, _firm_part(line, rated, colour="star", name=_("Stars")) | {"yaxis": "y2"}]
        layout["yaxis"]["domain"] = [0, 0.33]
        layout["yaxis2"] = charts.axis(domain=[0.44, 1], range=[0.8, 5.2], dtick=1, ticksuffix=" ★")
    drawn = charts.figure(data, height=260, showlegend=False, xaxis=_time_axis(trend), **layout)
    table = Table(_("Reviews and stars over time"), [_("Period"), noun, _("Average stars")], rows)
    caption = _("A pale column covers only part of its week or month.") if any(partial) else ""
    return Chart("volume", caption, drawn, table)


def _share(part: int, whole: int) -> tuple[float, float, float] | None:
    if not whole:
        return None
    low, high = wilson(part, whole)
    return 100 * part / whole, 100 * low, 100 * high


def _line(
    points: list[tuple[float, float, float] | None], sizes: list[int], colour: str, symbol: str
) -> Figure:
    """Each point is a value, and the low and high ends of its interval."""
    is_crowded = len(points) > 35
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": list(range(len(points))),
        "y": [point and round(point[0], 2) for point in points],
        "connectgaps": False,
        "showlegend": False,
        "line": {"color": f"var(--{colour}-haze)", "width": 1.5},
        "marker": {
            "symbol": symbol,
            "size": 5 if is_crowded else 8,
            "color": [
                "var(--card)" if size < FEWEST_FOR_A_CLAIM else f"var(--{colour})" for size in sizes
            ],
            "line": {"color": f"var(--{colour})", "width": 1},
        },
        "error_y": {
            "array": [point and round(point[2] - point[0], 2) for point in points],
            "arrayminus": [point and round(point[0] - point[1], 2) for point in points],
            "color": f"var(--{colour}-haze)",
            "thickness": 2 if is_crowded else 5,
            "width": 0,
        },
    }


def _firm_part(line: Figure, sizes: list[int], *, colour: str, name: object) -> Figure:
    """The line in full colour where it has enough reviews, so that noise does not catch the eye."""
    return {
        "type": "scatter",
        "mode": "lines",
        "name": str(name),
        "x": line["x"],
        "y": [
            y if n >= FEWEST_FOR_A_CLAIM else None for y, n in zip(line["y"], sizes, strict=True)
        ],
        "line": {"color": f"var(--{colour})", "width": 2},
        "hoverinfo": "skip",
    }


def _time_axis(trend: Trend) -> Figure:
    """Steps by number, with our own labels, which need no Plotly locale file."""
    days = [point.selection.start for point in trend.points]
    form = "%m/%Y" if trend.step == "month" else "%d/%m"
    ticks = list(range(0, len(days), ceil(len(days) / _MOST_TICKS)))
    return charts.axis(
        tickvals=ticks,
        tickangle=0,
        tickfont={"size": 11},
        ticktext=[f"{days[tick]:{form}}" for tick in ticks],
        range=[-0.6, len(days) - 0.4],
        showgrid=False,
        zeroline=False,
    )
