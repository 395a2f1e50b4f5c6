from reviews.catalog import products
from reviews.insights import ranking
from tests.support.store import add_reviews

PRAISE, BLAME = "[pin trâu|BATTERY+]", "[pin yếu|BATTERY-]"


def ranked(shop, scores):
    names = dict(shop.products.order_by("pk").values_list("pk", "name"))
    return [names[pk] for pk in ranking.best_first(names, scores)]


def test_three_of_three_does_not_beat_180_of_200(shop):
    add_reviews(shop, ["[máy đẹp|DESIGN+]"] * 9, product="Unmentioned")
    add_reviews(shop, [BLAME] * 20, product="Bad")
    add_reviews(shop, [PRAISE] * 3, product="Lucky")
    add_reviews(shop, [PRAISE] * 180 + [BLAME] * 20, product="Proven")

    order = ranked(shop, ranking.by_aspect(shop, "BATTERY"))

    assert order == ["Proven", "Lucky", "Bad", "Unmentioned"]


def test_stars_are_ranked_with_their_number_in_mind(shop):
    add_reviews(shop, ["không chấm sao"] * 99, product="Unrated")
    add_reviews(shop, [{"rating": 2}] * 60, product="Poor")
    add_reviews(shop, [{"rating": 5}] * 3, product="Lucky")
    add_reviews(shop, [{"rating": 5}, {"rating": 4}] * 40, product="Proven")

    assert ranked(shop, ranking.by_stars(shop)) == ["Proven", "Lucky", "Poor", "Unrated"]
    assert ranked(shop, ranking.by_reviews(shop)) == ["Unrated", "Proven", "Poor", "Lucky"]


def test_only_the_shops_published_reviews_count(shop, other_shop):
    add_reviews(other_shop, [PRAISE] * 5)
    add_reviews(shop, [{"text": PRAISE, "status": "pending"}] * 5, product="Waiting")
    add_reviews(shop, [PRAISE], product="Shown")

    assert list(ranking.by_aspect(shop, "BATTERY")) == [products.find(shop, name="Shown").pk]
