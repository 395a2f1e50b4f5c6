from datetime import date

import pytest
from django.core.exceptions import BadRequest
from django.test import RequestFactory
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.catalog.models import Polarity, Shop, Status
from reviews.catalog.selection import Selection
from reviews.dashboard.filters import query_for, read_filters

SHOP = Shop(pk=1, slug="main")
WORDS = st.text("aĐ&=+#%? <", max_size=8).map(str.strip)


def read(query):
    return read_filters(RequestFactory().get(f"/?{query}"), SHOP)


def some(values):
    return st.sets(values, max_size=3).map(sorted).map(tuple)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.builds(
        Selection,
        shop=st.just(SHOP),
        products=some(st.integers(1, 10**6)),
        category=st.none() | st.integers(1, 9),
        aspects=some(st.sampled_from(["BATTERY", "SER&ACC"])),
        polarity=st.sampled_from(["", *Polarity.values]),
        ratings=some(st.integers(1, 5)),
        variant=WORDS,
        source=WORDS,
        words=WORDS,
        start=st.none() | st.dates(date(1980, 1, 1), date(2020, 1, 1)),
        end=st.none() | st.dates(date(2020, 1, 1), date(2100, 1, 1)),
        answered=st.none() | st.booleans(),
        status=st.sampled_from([None, *Status.values]),
    )
)
def test_a_selection_survives_its_address(selection):
    assert read(query_for(selection)) == selection


def test_undated_reviews_have_an_address():
    assert read(query_for(Selection(SHOP, dated=False))).dated is False


def test_dates_typed_backwards_or_with_a_short_year_are_understood():
    selection = read("start=2024-03-01&end=0024-01-01")
    assert (selection.start, selection.end) == (date(1970, 1, 2), date(2024, 3, 1))


@pytest.mark.parametrize(
    "query",
    ["product=x", f"product={2**70}", "stars=6", "start=3/4/2024", "period=8", "source=%00"],
)
def test_unreadable_filters_are_refused_by_name(query):
    with pytest.raises(BadRequest, match=query.split("=")[0]):
        read(query)
