"""The inbox's ready-made views and its own filters."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from reviews.catalog import counting
from reviews.catalog.models import Polarity, Status
from reviews.catalog.selection import Selection
from reviews.dashboard.filters import ALL, reviews_url
from reviews.dashboard.templatetags.dashboard_filters import Menu, describe


class Tray(NamedTuple):
    label: str
    url: str
    is_current: bool
    waiting: int


def trays(selection: Selection) -> list[Tray]:
    """The usual jobs, within the period, product and source that are chosen."""
    plain = selection.but(
        aspects=(), polarity="", ratings=(), words="", answered=None, status=Status.PUBLISHED
    )
    pending = plain.but(status=Status.PENDING)
    blaming = plain.but(polarity=Polarity.NEGATIVE.value)
    views = {
        str(Status.PUBLISHED.label): plain,
        str(Status.PENDING.label): pending,
        _("Blames something, unanswered"): blaming.but(answered=False),
        _("Five stars but complains"): blaming.but(ratings=(5,)),
        str(Status.HIDDEN.label): plain.but(status=Status.HIDDEN),
    }
    return [
        Tray(
            label,
            reviews_url(view),
            view == selection,
            counting.size(view) if view is pending else 0,
        )
        for label, view in views.items()
    ]


def menus(selection: Selection, aspect_names: dict[str, str]) -> list[Menu]:
    aspects = {"": _("All aspects")} | aspect_names
    aspects |= {code: code for code in selection.aspects if code not in aspects}
    polarities = {"": _("Praise or blame")} | {p.value: str(p.label) for p in Polarity}
    answers = {"": _("Answered or not"), "no": _("Unanswered"), "yes": _("Answered")}
    answered = {None: "", False: "no", True: "yes"}[selection.answered]
    statuses = {"" if s == Status.PUBLISHED else s.value: str(s.label) for s in Status}
    status = "" if selection.status == Status.PUBLISHED else selection.status or ALL
    opinions = [
        *(Menu("aspect", _("Aspect"), aspects, code) for code in selection.aspects or [""]),
        Menu("polarity", _("Opinion"), polarities, selection.polarity),
    ]
    return [
        *(opinions if len(aspects) > 1 else []),
        Menu("answered", _("Reply"), answers, answered),
        Menu("status", _("Status"), statuses | {ALL: _("Any status")}, status),
    ]


def in_force(selection: Selection, own: list[Menu]) -> list[str]:
    """The filters in a few words, for when their controls are folded away."""
    chosen = [menu.options[menu.chosen] for menu in own if menu.chosen]
    words = [f"“{selection.words}”"] if selection.words else []
    return [*describe(selection).values(), *chosen, *words]
