from tests.reviews.dashboard.analytics.conftest import ODD_NAME
from tests.support.store import add_reviews


def names(client, query):
    rows = client.get(f"/dashboard/main/products/?{query}").context["rows"]
    return [product.name for product, _cells in rows]


def compare(client, query):
    return client.get(f"/dashboard/main/compare/?{query}").context["comparison"]


def test_one_bad_review_does_not_make_the_worst_product(viewer, stocked):
    add_reviews(stocked, [{"rating": 1}], product="Điện thoại Lẻ")
    assert names(viewer, "order=worst") == ["Alpha", ODD_NAME, "Điện thoại Lẻ"]
    assert names(viewer, "order=best") == [ODD_NAME, "Alpha", "Điện thoại Lẻ"]
    assert names(viewer, "name=le+DIEN") == ["Điện thoại Lẻ"]


def test_ticked_products_are_compared_with_the_first(viewer, stocked):
    alpha, beta = stocked.products.order_by("pk")
    comparison = compare(viewer, f"period=30&against={alpha.pk}&against={beta.pk}")
    assert comparison.labels == ["Alpha", ODD_NAME]
    assert comparison.verdicts() == [(ODD_NAME, [], ["Battery"])]


def test_a_product_is_tested_against_the_rest_of_the_shop(viewer, shop):
    add_reviews(shop, ["[yếu|BATTERY-]"] * 200 + ["[trâu|BATTERY+]"] * 200)
    add_reviews(shop, ["[trâu|BATTERY+]"] * 15, product="Beta")
    comparison = compare(viewer, f"product={shop.products.get(slug='alpha').pk}")
    assert [cell.text for cell in comparison.totals().rows[0]] == ["Reviews", "400", "415"]
    assert comparison.verdicts() == [("The shop’s average", [], ["Battery"])]


def test_any_two_periods_can_be_compared(viewer, stocked):
    dates = "start=2024-03-25&end=2024-03-31&other_start=2024-02-05&other_end=2024-02-18"
    comparison = compare(viewer, f"{dates}&against=dates")
    assert comparison.labels == ["25/03/2024 – 31/03/2024", "05/02/2024 – 18/02/2024"]
    assert [profile.total.reviews for profile in comparison.profiles] == [28, 56]
