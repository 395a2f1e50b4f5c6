"""Words what an import noticed along the way."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from reviews.transfer.storing import UNNAMED_PRODUCT


def describe(remarks: dict[str, Any], number: Callable[[int], str] = str) -> list[str]:
    sentences = {
        "undated": _(
            "Reviews with no readable date: %(count)s. They count in totals but not in trends."
        ),
        "relative": _(
            "Of those, with dates such as “2 tuần trước”: %(count)s. To date them, import the "
            "file again with the day on which it was saved."
        ),
        "month_first": _("Dates were read month first, since some can be read no other way."),
        "not_public": _("Reviews hidden or unapproved at their source, not public: %(count)s."),
        "unknown_statuses": _("Reviews with an unknown status wait for approval: %(count)s."),
        "rounded": _("Ratings rounded to whole stars: %(count)s."),
        "repeated": _("Rows that repeat an earlier row, stored once: %(count)s."),
        "replies": _("Rows that are replies, not reviews: %(count)s."),
        "no_product": _("Reviews that name no product, filed under “%(product)s”: %(count)s."),
    }
    return [
        sentence % {"count": _shown(remarks[name], number), "product": UNNAMED_PRODUCT}
        for name, sentence in sentences.items()
        if remarks.get(name)
    ]


def _shown(value: int | list[str], number: Callable[[int], str]) -> str:
    return ", ".join(f"“{word}”" for word in value) if isinstance(value, list) else number(value)
