"""Products by aspects, coloured by net sentiment."""

import textwrap

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.analytics import charts, tables
from reviews.dashboard.analytics.charts import Chart, Figure
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.insights.profiles import Profile

_SCALE = [[0, "var(--heat-low)"], [0.5, "var(--heat-middle)"], [1, "var(--heat-high)"]]
_BLANK = [[0, "var(--card)"], [1, "var(--card)"]]


def heat_map(products: list[tuple[Cell, Profile]], aspects: dict[str, str]) -> Chart:
    """Each product comes with the cell that names it. `aspects` are the columns' names by code."""
    grid = [
        [tables.net_cell(p.net_of(code), p.selection.but(aspects=(code,))) for code in aspects]
        for _name, p in products
    ]
    names = [name.text for name, _profile in products]
    shared = {
        "type": "heatmap",
        "x": list(range(len(aspects))),
        "y": list(range(len(products))),
        "zmin": -100,
        "zmax": 100,
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
        "hoverongaps": False,
        "hoverinfo": "text",
        "texttemplate": "%{text}",
        "customdata": [[cell.url for cell in row] for row in grid],
        "hovertext": [
            [
                charts.hover(_shorten(name, 40), f"{aspect}: {cell.text}", cell.note)
                for aspect, cell in zip(aspects.values(), row, strict=True)
            ]
            for name, row in zip(names, grid, strict=True)
        ],
    }
    # Too few reviews get no colour and no score, only their number.
    sizes = [
        [
            f"({number(p.by_aspect[code].reviews)})" if code in p.by_aspect else ""
            for code in aspects
        ]
        for _name, p in products
    ]
    scores = [[cell.text for cell in row] for row in grid]
    data = [
        shared | _layer(grid, sizes, "thin", _BLANK, "var(--muted)"),
        shared | _layer(grid, scores, "", _SCALE, "var(--ink)"),
    ]
    columns = [_wrap(name, 11, 2) for name in aspects.values()]
    drawn = charts.figure(
        data,
        height=50 + 40 * len(products),
        xaxis=charts.axis(
            side="top", tickvals=shared["x"], ticktext=columns, showgrid=False, zeroline=False
        ),
        yaxis=charts.rows_axis([_wrap(name, 32, 2) for name in names]),
    )
    drawn["phone"] = _on_a_phone(names)
    rows = [[name, *row] for (name, _profile), row in zip(products, grid, strict=True)]
    caption = _(
        "Net sentiment of the most reviewed products, from −100 (all blame, orange) to +100 "
        "(all praise, blue). Under 10 mentions, only their number is shown, in brackets."
    )
    table = Table(_("Products by aspect"), [_("Product"), *aspects.values()], rows)
    return Chart("heat", caption, drawn, table)


def _layer(
    grid: list[list[Cell]], texts: list[list[str]], tone: str, scale: object, ink: str
) -> Figure:
    return {
        "z": [[cell.value if cell.tone == tone else None for cell in row] for row in grid],
        "text": [
            [text if cell.tone == tone else "" for cell, text in zip(row, line, strict=True)]
            for row, line in zip(grid, texts, strict=True)
        ],
        "colorscale": scale,
        "textfont": {"color": ink, "size": 12},
    }


def _on_a_phone(names: list[str]) -> Figure:
    """Each name moves above its row, which leaves the whole width to the cells."""
    above = {"xref": "paper", "x": 0, "xanchor": "left", "yshift": 23, "showarrow": False}
    labels = [
        above
        | {"y": row, "text": charts.plain(_shorten(name, 44)), "font": {"color": "var(--ink)"}}
        for row, name in enumerate(names)
    ]
    return {
        "trace": {"xgap": 2, "ygap": 26, "textfont": {"size": 10}},
        "layout": {
            "height": 100 + 54 * len(names),
            "margin": {"l": 0, "r": 0},
            "annotations": labels,
            "xaxis": {"tickangle": -90, "tickfont": {"size": 11}},
            "yaxis": {"visible": False, "range": [len(names) - 0.5, -0.7]},
        },
    }


def _shorten(text: str, length: int) -> str:
    return Truncator(text).chars(length, truncate="…") if len(text) > length else text


def _wrap(text: str, width: int, lines: int) -> str:
    return charts.hover(*textwrap.wrap(text, width, max_lines=lines, placeholder="…"))
