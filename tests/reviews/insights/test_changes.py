import numpy as np
import pytest

from reviews.catalog.counting import Count
from reviews.insights import changes
from reviews.insights.profiles import Profile


def product(blaming, of=60):
    return Profile(None, by_aspect={f"A{i}": Count(of, 0, 0, n) for i, n in enumerate(blaming)})


def test_the_clearest_changes_come_first():
    found = changes.find([(product([13, 2, 45]), product([12, 25, 10]))])
    assert [(change.aspect, change.is_worse) for change in found] == [("A2", True), ("A1", False)]


@pytest.mark.parametrize(("mentions", "rate"), [(60, 0.25), (14, 0.5)])
def test_a_steady_shop_is_seldom_told_of_a_change(mentions, rate):
    weeks = np.random.default_rng(3).binomial(mentions, rate, (150, 12, 2, 10)).tolist()
    told = [
        bool(changes.find([(product(a, mentions), product(b, mentions)) for a, b in week]))
        for week in weeks
    ]
    assert np.mean(told) < 0.08
