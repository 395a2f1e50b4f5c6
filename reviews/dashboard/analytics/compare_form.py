"""What the comparison page is asked to put side by side."""

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.translation import gettext as _

from reviews.catalog.selection import Selection
from reviews.dashboard import filters
from reviews.dashboard.analytics.comparison import MOST_SIDES, Side
from reviews.dashboard.templatetags.dashboard_filters import Menu, period
from reviews.insights import periods

SHOP, PREVIOUS, DATES = "shop", "previous", "dates"


class _OtherDates(forms.Form):
    other_start = filters.DayField(required=False)
    other_end = filters.DayField(required=False)


class Choice:
    """The filter bar picks the first side, and each `against` parameter one more."""

    def __init__(self, query: QueryDict, selection: Selection) -> None:
        products = selection.shop.products.order_by("name").values_list("pk", "name")
        self._products = {str(pk): name for pk, name in products}
        asked = list(dict.fromkeys(query.getlist("against")))
        if not selection.products and (first := next(filter(self._products.get, asked), None)):
            selection = selection.but(products=(int(first),))  # ticked in the list of products
        self.selection = selection

        self._options = {}
        if selection.products or selection.category:
            self._options[SHOP] = _("The shop’s average")
        if periods.previous(selection):
            self._options[PREVIOUS] = _("Previous period")
        self._options[DATES] = _("Another period")
        self._options |= self._products
        self._options.pop(str(selection.only_product), None)

        known = [key for key in asked if key in self._options]
        self.is_cut_short = len(known) >= MOST_SIDES
        self.against = known[: MOST_SIDES - 1] or [next(iter(self._options))]
        self.other_period = self._read_other_period(query) if DATES in self.against else None

    def menus(self) -> list[Menu]:
        """One for each side, and an empty one while there is room."""
        options = {"": _("Add one more…")} | self._options
        chosen = [*self.against, ""][: MOST_SIDES - 1]
        return [Menu("against", _("Compare with"), options, key) for key in chosen]

    def sides(self) -> list[Side]:
        selection = self.selection
        name = self._products.get(str(selection.only_product), _("These reviews"))
        if {PREVIOUS, DATES} >= set(self.against):
            name = period(selection)
        return [Side(name, selection), *map(self._side, self.against)]

    def _side(self, key: str) -> Side:
        whole_shop = self.selection.but(products=(), category=None)
        if key == SHOP:
            return Side(self._options[key], whole_shop, holds_the_first=True)
        if key in self._products:
            return Side(self._products[key], whole_shop.but(products=(int(key),)))
        other = self.other_period if key == DATES else periods.previous(self.selection)
        assert other
        return Side(period(other), other)

    def _read_other_period(self, query: QueryDict) -> Selection:
        form = _OtherDates(query)
        if not form.is_valid():
            raise BadRequest("The other period cannot be read.")
        start, end = form.cleaned_data["other_start"], form.cleaned_data["other_end"]
        if start or end:
            return filters.between(self.selection, start, end)
        return periods.previous(self.selection) or periods.latest(self.selection, 30)
