"""The overview's notice of open alerts, and what the findings' pages share."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from reviews.catalog.models import Product, Shop
from reviews.catalog.selection import Selection
from reviews.dashboard.filters import parameters
from reviews.insights.models import Alert
from reviews.insights.phrases.recurring import Theme

register = template.Library()

ALERTS_IN_A_NOTICE = 1


@register.inclusion_tag("dashboard/findings/open_alerts.html")
def open_alerts(shop: Shop, product: Product | None = None) -> dict[str, Any]:
    unseen = Alert.objects.current(shop).filter(acknowledged_at=None)
    if product:
        unseen = unseen.filter(product=product)
    shown = list(unseen[:ALERTS_IN_A_NOTICE])
    more = unseen.count() - len(shown) if len(shown) == ALERTS_IN_A_NOTICE else 0
    return {"shop": shop, "alerts": shown, "more": more}


@register.simple_tag
def theme_url(selection: Selection, theme: Theme, half: str = "") -> str:
    query = [*parameters(selection), ("theme", theme.address), *([("half", half)] if half else [])]
    return f"{reverse('dashboard:theme_reviews', args=[selection.shop.slug])}?{urlencode(query)}"


@register.filter
def part_of(value: float, whole: float) -> str:
    """A length for an SVG attribute."""
    return f"{100 * value / whole:.1f}%"
