"""Table cells, drawn in Python: a page has a thousand, too many for the template engine."""

from collections.abc import Sequence
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

from reviews.dashboard.analytics.tables import Cell

register = template.Library()


@register.filter
def row(cells: Sequence[Cell]) -> SafeString:
    """The first cell is the row's header."""
    rest = "".join(f"<td>{_content(cell)}</td>" for cell in cells[1:])
    return mark_safe(f'<th scope="row">{_content(cells[0])}</th>{rest}')


def _content(cell: Cell) -> str:
    text = escape(cell.text) or "–"
    if cell.url:
        text = f'<a href="{escape(cell.url)}" class="{escape(cell.tone)}">{text}</a>'
    return f"{text} <small>{escape(cell.note)}</small>" if cell.note else text
