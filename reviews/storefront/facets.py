"""The links that narrow a product's reviews. Each one's number is the length of its list."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviews.catalog import counting
from reviews.catalog.counting import Count
from reviews.catalog.models import Polarity
from reviews.catalog.privacy import mask
from reviews.storefront.filters import Filters


class Choice(NamedTuple):
    code: str
    name: str
    link: str
    is_current: bool = False
    size: int | None = None
    split: Count | None = None


def star_label(rating: int) -> str:
    return ngettext("%(count)s star", "%(count)s stars", rating) % {"count": rating}


class Facets:
    def __init__(self, filters: Filters, names: Mapping[str, str]) -> None:
        self.filters, self.selection, self.names = filters, filters.selection, names
        # Chips switch from one aspect to another, so their counts follow every filter but that.
        self.scope = self.selection.but(aspects=(), polarity="")
        self.by_rating, self.by_aspect = counting.by_rating_and_by_aspect(self.scope)
        self.total = counting.add(self.by_rating.values())

    @cached_property
    def size(self) -> int:
        chosen = self._chosen
        return counting.size(self.selection) if chosen is None else self._listed(chosen)

    @property
    def _chosen(self) -> Count | None:
        """The chosen aspect's count. Several aspects have none: it would take a scan a polarity."""
        aspects = self.selection.aspects
        if len(aspects) > 1:
            return None
        return self.by_aspect.get(aspects[0], Count()) if aspects else self.total

    def _listed(self, count: Count) -> int:
        return int(getattr(count, self.selection.polarity or "reviews"))

    def chips(self) -> list[Choice]:
        """Every aspect first, and then the aspects by how much is said of them."""
        counts = {code: Count() for code in self.selection.aspects} | self.by_aspect
        codes = sorted(counts.keys() & self.names, key=lambda code: (-counts[code].reviews, code))
        if not codes:
            return []
        return [
            self._chip("", _("All topics"), self.total),
            *(self._chip(code, self.names[code], counts[code]) for code in codes),
        ]

    def _chip(self, code: str, name: str, count: Count) -> Choice:
        chosen = self.selection.aspects
        link = self.filters.link(aspects=[code])
        is_current = code in chosen if code else not chosen
        return Choice(code, name, link, is_current, self._listed(count), count)

    def polarities(self) -> list[Choice]:
        count = self._chosen
        return [
            Choice(
                value,
                str(label),
                self.filters.link(polarity=value),
                is_current=value == self.selection.polarity,
                size=None if count is None else getattr(count, value or "reviews"),
            )
            for value, label in [("", _("All")), *Polarity.choices]
        ]

    def further_aspects(self) -> list[Choice]:
        """Links that ask for one more aspect besides the chosen ones."""
        chosen = self.selection.aspects
        return [
            Choice(code, name, self.filters.link(aspects=(*chosen, code)))
            for code, name in self.names.items()
            if chosen and code not in chosen and code in self.by_aspect
        ]

    def active(self) -> list[Choice]:
        """The filters in force, each with the link that lifts it."""
        selection, link = self.selection, self.filters.link
        active = []
        for code in selection.aspects:
            others = [other for other in selection.aspects if other != code]
            active.append(Choice(code, self.names[code], link(aspects=others)))
        labels = {
            "polarity": selection.polarity and str(Polarity(selection.polarity).label),
            "ratings": ", ".join(map(star_label, selection.ratings)),
            "variant": selection.variant,
            "words": selection.words and f"“{selection.words}”",
        }
        return active + [
            Choice(key, name, link(**{key: ()})) for key, name in labels.items() if name
        ]

    def variants(self) -> list[str]:
        values = [*counting.facet_values(self.selection, "variant"), self.selection.variant]
        return sorted({value for value in values if value and mask(value) == value})
