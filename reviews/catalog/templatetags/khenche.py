"""Tags and filters that the storefront and the dashboard share."""

from collections.abc import Mapping, Sequence

from django import template
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from nlp import Span
from reviews.catalog.highlights import cut
from reviews.catalog.models import Polarity

register = template.Library()


@register.simple_tag
def highlight(text: str, spans: Sequence[Span], aspect_names: Mapping[str, str]) -> SafeString:
    parts = []
    for piece, span in cut(text, spans):
        if span is None:
            parts.append(conditional_escape(piece))
            continue
        polarity = Polarity[span.polarity]
        label = f"{aspect_names.get(span.aspect, span.aspect)}: {polarity.label}"
        parts.append(
            format_html('<mark class="{}" title="{}">{}</mark>', polarity.value, label, piece)
        )
    return mark_safe("".join(parts))


@register.simple_tag
def stars(rating: float | None) -> str:
    if not rating:
        return ""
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
    return text if get_language() == "en" else text.translate(str.maketrans(",.", ".,"))
