"""A page's tables as a workbook."""

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from reviews.catalog.models import Polarity
from reviews.catalog.selection import Selection
from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.dashboard.templatetags.dashboard_filters import describe, period
from reviews.insights import costs, periods
from reviews.insights.phrases import recurring
from reviews.transfer.exporting import CONTENT_TYPES, download
from reviews.transfer.spreadsheets import Sheet, xlsx_chunks


def scope(selection: Selection) -> dict[str, str]:
    """What a report covers."""
    return {_("Shop"): selection.shop.name} | describe(selection)


def findings(selection: Selection, aspects: dict[str, str]) -> list[Table]:
    """The cards that the page loads by themselves."""
    found = [_costs_table(selection, aspects), _themes_table(selection, aspects)]
    return [table for table in found if table.rows]


def workbook(name: str, selection: Selection, tables: list[Table]) -> StreamingHttpResponse:
    about = scope(selection)
    if previous := periods.previous(selection):
        about[_("Previous period")] = period(previous)
    about[_("Time zone")] = selection.shop.time_zone
    about[_("Net sentiment")] = _("Praising reviews less blaming ones, per hundred.")
    cover = Sheet(_("Report"), {_("Report"): 24, "Khenche": 60}, list(about.items()))
    file_name = f"{selection.shop.slug}-{name}-{timezone.localdate()}.xlsx"
    return download(xlsx_chunks([cover, *map(_sheet, tables)]), file_name, CONTENT_TYPES["xlsx"])


def _costs_table(selection: Selection, aspects: dict[str, str]) -> Table:
    ranking = costs.rank(selection, aspects)
    rows = []
    for cost in ranking.costs:
        lost = Cell()
        if cost.overall:
            value, low, high = cost.overall
            note = f"{number(low, 2)}…{number(high, 2)} · n={number(ranking.reviews)}"
            lost = Cell(value=round(value, 2), note=note)
        rows.append([Cell(cost.name), Cell(value=cost.count), lost, Cell(cost.sentence)])
    return Table(_("Fix first"), [_("Aspect"), _("Blame"), _("Stars lost"), ""], rows)


def _themes_table(selection: Selection, aspects: dict[str, str]) -> Table:
    reading = recurring.read(selection, aspects)
    rows = [
        [
            Cell(theme.aspect_name),
            Cell(str(Polarity(theme.polarity).label)),
            Cell(theme.label),
            Cell(value=theme.count),
            Cell(" | ".join(theme.quotes)),
        ]
        for theme in reading.themes
    ]
    counted = _("Reviews, of the newest %(count)s") % {"count": number(reading.reviews)}
    head = [_("Aspect"), _("Opinion"), "", counted if reading.is_partial else _("Reviews")]
    return Table(_("In their words"), [*head, _("Quotes")], rows)


def _sheet(table: Table) -> Sheet:
    """A column's small print goes into a column of its own, so that its numbers stay numbers."""
    columns: dict[str, int] = {}
    values: list[list[str | float]] = []
    for index, header in enumerate(table.head):
        cells = [row[index] for row in table.rows]
        parts = [(header, [_value(cell) for cell in cells])]
        if any(cell.note for cell in cells):
            parts.append((f"{header}: {_('detail')}", [cell.note for cell in cells]))
        for title, column in parts:
            while title in columns:  # two products may share a name
                title += " "
            columns[title] = min(max(len(str(value)) for value in (title, *column)) + 2, 60)
            values.append(column)
    return Sheet(table.title, columns, list(zip(*values, strict=True)))


def _value(cell: Cell) -> str | float:
    return cell.text if cell.value is None else cell.value
