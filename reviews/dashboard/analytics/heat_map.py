"""Products by aspects, coloured by net sentiment."""

from django.utils.translation import gettext as _

from reviews.dashboard.analytics import charts, tables
from reviews.dashboard.analytics.charts import Chart, Figure
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.insights.estimates import FEWEST_FOR_A_HINT, Estimate
from reviews.insights.profiles import Profile

_SCALE = [[0, "var(--heat-low)"], [0.5, "var(--heat-middle)"], [1, "var(--heat-high)"]]
_THIN_TINT = 0.3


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
        "colorscale": _SCALE,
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
                charts.hover(charts.shorten(name, 40), f"{aspect}: {cell.text}", cell.note)
                for aspect, cell in zip(aspects.values(), row, strict=True)
            ]
            for name, row in zip(names, grid, strict=True)
        ],
    }
    nets = [[profile.net_of(code) for code in aspects] for _name, profile in products]
    data = [shared | _layer(nets, thin=True), shared | _layer(nets, thin=False)]
    columns = [charts.wrap(name, 13) for name in aspects.values()]
    drawn = charts.figure(
        data,
        height=50 + 40 * len(products),
        xaxis=charts.axis(
            side="top", tickvals=shared["x"], ticktext=columns, showgrid=False, zeroline=False
        ),
        yaxis=charts.rows_axis([charts.wrap(name, 36) for name in names]),
    )
    drawn["phone"] = _on_a_phone(names)
    rows = [[name, *row] for (name, _profile), row in zip(products, grid, strict=True)]
    caption = _(
        "Net sentiment of the most reviewed products, from −100 (all blame, orange) to +100 "
        "(all praise, blue). A pale cell has under 10 mentions, counted in brackets."
    )
    table = Table(_("Products by aspect"), [_("Product"), *aspects.values()], rows)
    return Chart("heat", caption, drawn, table)


def _layer(nets: list[list[Estimate | None]], *, thin: bool) -> Figure:
    """Cells with few reviews are a layer of their own, since a trace has one colour of text."""
    own = [[net if net and net.is_thin == thin else None for net in row] for row in nets]
    return {
        "z": [[net and _shade(net) for net in row] for row in own],
        "text": [[_label(net) if net else "" for net in row] for row in own],
        "textfont": {"color": "var(--muted)" if thin else "var(--ink)", "size": 12},
    }


def _shade(net: Estimate) -> float:
    if net.n < FEWEST_FOR_A_HINT:
        return 0
    return round(net.value * (_THIN_TINT if net.is_thin else 1), 1)


def _label(net: Estimate) -> str:
    return f"({net.n})" if net.is_thin else tables.signed(net.value)


def _on_a_phone(names: list[str]) -> Figure:
    """Each name moves above its row, which leaves the whole width to the cells."""
    above = {"xref": "paper", "x": 0, "xanchor": "left", "yshift": 23, "showarrow": False}
    labels = [
        above
        | {
            "y": row,
            "text": charts.plain(charts.shorten(name, 44)),
            "font": {"color": "var(--ink)"},
        }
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
