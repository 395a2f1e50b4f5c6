from django import template
from django.utils.safestring import SafeString, mark_safe

from reviews.catalog.counting import Count

register = template.Library()


@register.filter
def split_bar(count: Count) -> SafeString:
    """Praise from the left and blame from the right. The figures beside it say the same."""
    opinions = count.positive + count.neutral + count.negative or 1
    praise, blame = 100 * count.positive / opinions, 100 * count.negative / opinions
    return mark_safe(
        f'<svg class="bar" aria-hidden="true"><rect class="positive" width="{praise:.1f}%"'
        f' height="6"/><rect class="negative" x="{100 - blame:.1f}%" width="{blame:.1f}%"'
        ' height="6"/></svg>'
    )


@register.filter
def share_bar(part: int, whole: int) -> SafeString:
    width = f"{100 * part / (whole or 1):.1f}%"
    return mark_safe(
        f'<svg class="bar" aria-hidden="true"><rect width="{width}" height="6"/></svg>'
    )
