"""Tags and filters that the storefront and the dashboard share."""

from functools import lru_cache

from django import template
from django.utils.html import format_html
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from reviews.catalog import highlights

_SWAP_SEPARATORS = str.maketrans(",.", ".,")

register = template.Library()
register.simple_tag(highlights.marked, name="highlight")


@register.simple_tag
def stars(rating: float | None) -> str:
    return _stars(rating, get_language()) if rating else ""


@lru_cache(maxsize=256)
def _stars(rating: float, language: str) -> str:
    filled = int(rating + 0.5)
    shown = number(rating, 0 if rating == filled else 1)
    return format_html(
        '<span class="stars" role="img" aria-label="{}">{}<span>{}</span></span>',
        _("%(rating)s out of 5 stars") % {"rating": shown},
        "★" * filled,
        "☆" * (5 - filled),
    )


@register.filter
def number(value: float, decimals: int = 0) -> str:
    """1.234,5 in Vietnamese and 1,234.5 in English."""
    text = f"{value:,.{decimals}f}"
    return text if text.isdigit() or get_language() == "en" else text.translate(_SWAP_SEPARATORS)
