import numpy as np
import pytest
from scipy import linalg, stats

from reviews.catalog import products, shops
from reviews.catalog.selection import Selection
from reviews.insights import costs
from tests.support.store import add_reviews

BATTERY, CAMERA, PRICE = "[pin yếu|BATTERY-] ", "[ảnh mờ|CAMERA-] ", "[giá cao|PRICE-] "


def rated(text, rating, times):
    return [{"text": text, "rating": rating}] * times


def sample(rng, size):
    opinions = (rng.random((size, 3)) < [0.2, 0.1, 0.3]).astype(float)
    noise = rng.normal(0, 0.4 + opinions[:, 0])
    return 4.5 - opinions @ [1.5, 0.5, 0] + noise, opinions


def test_the_fit_equals_least_squares_with_jackknife_errors():
    stars, opinions = sample(np.random.default_rng(0), 150)
    design = np.column_stack([opinions, np.ones(150)])
    slopes = linalg.lstsq(design, stars)[0]
    # HC3 is the sum of the squared changes from leaving out each review in turn.
    left_out = [linalg.lstsq(np.delete(design, i, 0), np.delete(stars, i))[0] for i in range(150)]
    error = np.sqrt(((np.array(left_out) - slopes) ** 2).sum(axis=0))[0]
    margin = error * stats.t.ppf(0.975, opinions[:, 0].sum() - 1)

    found = costs.fit(stars, opinions)[0]

    assert found == pytest.approx((-slopes[0], -slopes[0] - margin, -slopes[0] + margin), abs=1e-3)


def test_the_intervals_cover_the_truth_95_times_in_100():
    rng = np.random.default_rng(1)
    fits = [costs.fit(*sample(rng, 120)) for _ in range(600)]

    assert 0.93 <= np.mean([fit[0].low <= 1.5 <= fit[0].high for fit in fits]) <= 0.98


def test_an_aspect_that_only_keeps_bad_company_costs_nothing(shop):
    rows = rated(BATTERY + CAMERA, 2, 30) + rated(BATTERY, 2, 10) + rated(CAMERA, 5, 15)
    add_reviews(shop, rows + rated(PRICE, 4, 45) + rated("", 5, 100))

    ranking = costs.rank(Selection(shop), {"BATTERY": "Pin"})

    battery, price = ranking.clear
    assert (battery.name, battery.count, ranking.reviews) == ("Pin", 40, 200)
    assert battery.each.value == pytest.approx(3, abs=1e-3)
    assert battery.overall.value == pytest.approx(3 * 40 / 200, abs=1e-3)
    assert price.overall.value == pytest.approx(1 * 45 / 200, abs=1e-3)
    assert [cost.aspect for cost in ranking.unclear] == ["CAMERA"]
    assert costs.rank(Selection(shop, ratings=(2,)), {"BATTERY": "Pin"}) == ranking


def test_blame_is_compared_with_silence_or_else_with_praise(shop):
    add_reviews(shop, rated(BATTERY, 2, 20) + rated("[pin trâu|BATTERY+]", 5, 20))
    assert costs.rank(Selection(shop), {}).clear[0].each.value == pytest.approx(3, abs=1e-3)

    add_reviews(shop, rated("", 4, 20))
    assert costs.rank(Selection(shop), {}).clear[0].each.value == pytest.approx(2, abs=1e-3)


def test_no_claim_comes_from_few_reviews_or_from_aspects_that_always_come_together(shop):
    add_reviews(shop, rated(PRICE, 1, 3) + rated(BATTERY + CAMERA, 1, 20) + rated("", 5, 50))

    ranking = costs.rank(Selection(shop), {})

    assert ranking.clear == []
    assert [(cost.aspect, cost.each is None) for cost in ranking.costs] == [
        ("BATTERY", False),
        ("CAMERA", False),
        ("PRICE", True),
    ]


def test_verdicts_and_untagged_or_unrated_reviews_stay_out_of_the_fit(shop, monkeypatch):
    add_reviews(shop, rated(BATTERY + "[quá tệ|GENERAL-]", 1, 20) + rated("", 5, 30))
    add_reviews(shop, rated(BATTERY, None, 5))
    add_reviews(shop, rated(BATTERY, 1, 30), tagged=False)

    ranking = costs.rank(Selection(shop), {})

    [cost] = ranking.costs
    assert (cost.count, ranking.reviews, ranking.is_partial) == (25, 50, False)
    assert cost.each.value == pytest.approx(4, abs=1e-3)
    monkeypatch.setattr(costs, "MAX_REVIEWS", 45)
    assert costs.rank(Selection(shop), {}).is_partial


def test_a_category_with_fewer_stars_does_not_make_its_aspects_dear(shop):
    shirt = products.find_or_create(shop, name="Áo", category=shops.create_category(shop, "shirts"))
    add_reviews(shop, rated(BATTERY, 3, 20) + rated("", 5, 100))
    add_reviews(shop, rated("[hơi chật|SIZE-]", 3, 30) + rated("", 3, 30), product=shirt)

    ranking = costs.rank(Selection(shop), {})

    [battery] = ranking.clear
    assert (battery.aspect, battery.each.value) == ("BATTERY", pytest.approx(2, abs=1e-3))
    assert ranking.unclear[0].each.value == pytest.approx(0, abs=1e-3)
