"""A page's tables as a workbook."""

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from reviews.catalog.selection import Selection
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.dashboard.templatetags.dashboard_filters import describe, period
from reviews.insights import periods
from reviews.transfer.exporting import CONTENT_TYPES, download
from reviews.transfer.spreadsheets import Sheet, xlsx_chunks


def scope(selection: Selection) -> dict[str, str]:
    """What a report covers."""
    return {_("Shop"): selection.shop.name} | describe(selection)


def findings(selection: Selection) -> list[Table]:
    return []


def workbook(name: str, selection: Selection, tables: list[Table]) -> StreamingHttpResponse:
    about = scope(selection)
    if previous := periods.previous(selection):
        about[_("Previous period")] = period(previous)
    about[_("Time zone")] = selection.shop.time_zone
    about[_("Net sentiment")] = _("Praising reviews less blaming ones, per hundred.")
    cover = Sheet(_("Report"), {_("Report"): 24, "Khenche": 60}, list(about.items()))
    file_name = f"{selection.shop.slug}-{name}-{timezone.localdate()}.xlsx"
    return download(xlsx_chunks([cover, *map(_sheet, tables)]), file_name, CONTENT_TYPES["xlsx"])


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
