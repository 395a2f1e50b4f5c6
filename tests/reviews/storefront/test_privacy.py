import pytest

from reviews.catalog import products
from tests.reviews.storefront.pages import ALPHA, SHOP, WIDGET, listed, marks
from tests.support.store import add_review, add_reviews

PUBLIC_PAGES = [SHOP, ALPHA, ALPHA + "write/", SHOP + "compare/?product=alpha"]


def test_no_page_shows_contacts_full_names_or_unpublished_reviews(client, shop, alpha):
    row = {
        "text": "[loa rè, gọi 0987654321 hoặc|FEATURES-] lan@example.com [màn đẹp|SCREEN+]",
        "author": "Trần Thị Lan",
        "variant": "Đỏ 0987654321",
        "reply": "x " * 157 + "0987654321 " + "y " * 200,
    }
    ids = add_reviews(shop, [row] * 5)
    addresses = [
        *PUBLIC_PAGES,
        ALPHA + "?aspect=FEATURES",
        ALPHA + "?aspect=BATTERY",
        f"{ALPHA}reviews/{ids[0]}/",
        WIDGET + "?id=1001&aspect=FEATURES",
        f"{WIDGET}products/alpha/reviews/{ids[0]}/",
    ]
    secrets = ["0987", "0912", "@example", "Trần Thị", "Phạm Quốc", "bí mật"]
    for address in addresses:
        response = client.get(address)
        assert response.status_code == 200
        assert [secret for secret in secrets if secret in response.text] == [], address

    html = client.get(f"{ALPHA}reviews/{ids[0]}/").text
    assert marks(html) == ["loa rè, gọi •••••••••• hoặc", "màn đẹp"]
    assert "T. T. Lan" in html


def test_filters_cannot_confirm_what_is_masked(client, shop, alpha):
    add_review(shop, "liên hệ lan.tran@example.com", variant="0987654321")
    for query in ("q=0912", "q=345", "q=example", "q=tran", "q=bi+mat", "variant=bí mật"):
        assert listed(client, f"{ALPHA}?{query}") == []
    for guess in ("0987654321", "0987654322"):
        assert client.get(ALPHA, {"variant": guess}).status_code == 400


def test_a_review_is_reached_only_if_published_and_through_its_own_product(
    client, shop, other_shop, alpha
):
    unpublished = alpha.reviews.exclude(status="published")
    elsewhere = [add_review(other_shop, "của shop khác"), add_review(shop, "khác", product="Beta")]
    for pk in [*(review.pk for review in [*unpublished, *elsewhere]), 10**30]:
        assert client.get(f"{ALPHA}reviews/{pk}/").status_code == 404
        assert client.get(f"{WIDGET}products/alpha/reviews/{pk}/").status_code == 404
        assert client.post(f"{ALPHA}reviews/{pk}/helpful/").status_code == 404
        assert client.post(f"{ALPHA}reviews/{pk}/report/").status_code == 404


@pytest.mark.parametrize(
    ("visitor", "status"), [(None, 404), ("outsider", 404), ("rival", 404), ("viewer", 200)]
)
def test_a_private_shop_is_a_404_to_outsiders(client, shop, people, visitor, status):
    review = f"{ALPHA}reviews/{add_review(shop, 'dùng tốt').pk}/"
    products.find_or_create(shop, name="Alpha", sku="AL-1")
    shop.is_public = False
    shop.save()
    if visitor:
        client.force_login(getattr(people, visitor))

    assert {client.get(address).status_code for address in [*PUBLIC_PAGES, review]} == {status}
    for action in (review + "helpful/", review + "report/", ALPHA + "write/"):
        assert client.post(action, follow=True).status_code == status
    # Other sites may frame the widget, so it shows a private shop to no one.
    for address in (WIDGET + "?sku=AL-1", WIDGET + "products/alpha/"):
        assert client.get(address).status_code == 404


def test_only_the_widget_may_be_framed(client, alpha):
    widget, page = client.get(WIDGET + "?id=1001"), client.get(ALPHA)

    assert "frame-ancestors *" in widget["Content-Security-Policy"]
    assert "X-Frame-Options" not in widget
    assert not widget.cookies
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    assert "unsafe" not in page["Content-Security-Policy"] + widget["Content-Security-Policy"]
