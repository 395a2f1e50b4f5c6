import html
from datetime import UTC, date, datetime

from reviews.catalog import products, shops
from reviews.catalog.models import Review
from tests.reviews.dashboard.accounts.conftest import client_of
from tests.support.store import add_review

SETTINGS = "/dashboard/main/settings/"
PRODUCTS, CATEGORIES = SETTINGS + "products/", SETTINGS + "categories/"


def test_shop_settings_are_saved_and_reviews_move_with_the_zone(owner, shop, people):
    review = add_review(shop, "Tốt", posted_at=datetime(2025, 3, 1, 20, tzinfo=UTC))
    assert owner.post(SETTINGS, {"name": "Sen", "time_zone": "Mars"}).status_code == 200
    owner.post(SETTINGS, {"name": "Sen", "time_zone": "Europe/Paris", "needs_approval": "on"})
    shop.refresh_from_db()
    review.refresh_from_db()
    assert (shop.name, shop.is_public, shop.needs_approval) == ("Sen", False, True)
    assert review.day == date(2025, 3, 1)
    assert client_of(people.editor).get(SETTINGS).url == PRODUCTS


def test_categories(owner, shop):
    phones = shop.categories.get()
    add_review(shop, "Tốt")
    owner.post(CATEGORIES, {"name": "Phụ kiện", "model": "other"})
    added = shop.categories.get(slug="phu-kien", bundle=None)
    owner.post(f"{CATEGORIES}{added.pk}/rename/", {"name": "Ốp"})
    owner.post(f"{CATEGORIES}{added.pk}/default/")
    assert products.find_or_create(shop, name="Mới").category.name == "Ốp"
    owner.post(f"{CATEGORIES}{phones.pk}/delete/")
    assert shop.categories.count() == 2

    owner.post(PRODUCTS + "categorise/", {"product": ["alpha"], "to": "phu-kien"})
    owner.post(f"{CATEGORIES}{phones.pk}/delete/")
    assert shop.categories.get() == added


def test_the_list_is_searched_and_paged(owner, shop, django_assert_max_num_queries):
    for number in range(260):
        products.find_or_create(shop, name=f"Điện thoại {number}", sku=f"SKU-{number}x")

    def names(**query):
        return [row["name"] for row, _reviews in owner.get(PRODUCTS, query).context["rows"]]

    with django_assert_max_num_queries(7):
        assert len(names()) == 250
    assert len(names(page=2)) == 10
    assert names(q="thoai DIEN 259") == names(q="sku-259x") == ["Điện thoại 259"]


def test_a_product_is_added_and_renamed(owner, shop):
    add_review(shop, "[pin trâu|BATTERY+]")
    form = {"category": shops.create_category(shop, "cases").pk, "name": "Beta"}
    assert [owner.post(PRODUCTS + "new/", form).status_code for _ in range(2)] == [302, 200]
    assert "name" in owner.post(PRODUCTS + "alpha/edit/", form).context["form"].errors
    response = owner.post(PRODUCTS + "alpha/edit/?q=al", form | {"name": "Gamma"})
    assert response.url == PRODUCTS + "?q=al"
    assert products.find(shop, name="Alpha").name == "Gamma"
    assert Review.objects.get().spans == []  # its new category has no model


def test_merging_and_deleting_ask_first_and_stay_in_the_shop(owner, shop, other_shop):
    add_review(shop, "Một")
    for status in ("published", "hidden"):
        add_review(shop, "Hai", product="Beta", status=status)
    add_review(other_shop, "Của họ")
    ticked = {"product": ["alpha", "beta"]}

    for action in ("merge/", "delete/"):
        rows = owner.post(PRODUCTS + action, ticked).context["rows"]
        assert [(product.slug, reviews) for product, reviews in rows] == [("beta", 2), ("alpha", 1)]
    owner.post(PRODUCTS + "merge/", ticked | {"keep": "alpha"})
    assert shop.products.get().reviews.count() == 3
    owner.post(PRODUCTS + "delete/", ticked | {"confirmed": "yes"})
    assert Review.objects.get().shop == other_shop


def test_the_widget_line_keeps_an_id_as_text(owner, shop):
    products.find_or_create(shop, name="Alpha")
    products.find_or_create(shop, name="Beta", sku='"><b>')
    assert PRODUCTS + "alpha/edit/" in owner.get(SETTINGS + "widget/").text
    copied = html.unescape(owner.get(SETTINGS + "widget/?product=beta").text)
    assert 'data-shop="main" data-sku="&quot;&gt;&lt;b&gt;"></script>' in copied
