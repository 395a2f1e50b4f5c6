import re

import pytest

from reviews.catalog import products, shops
from tests.reviews.storefront.pages import SHOP, links, listed, words
from tests.support.store import add_reviews

PRAISE, BLAME = "[pin trâu|BATTERY+]", "[pin yếu|BATTERY-]"


def shown(client, query=""):
    return re.findall(r"<h2><a [^>]*>(.*?)</a>", client.get(SHOP + query).text)


def test_products_show_their_most_praised_and_most_blamed_aspect(client, alpha):
    html = client.get(SHOP).text
    found = {words(inner): address for address, inner in links(html)}

    assert "3,8★★★★☆ 22 đánh giá" in words(html)
    assert len(listed(client, found["Camera 12/13 khen"])) == 12
    assert len(listed(client, found["Pin 8/9 chê"])) == 8


def test_sort_by_an_aspect(client, shop, other_shop):
    add_reviews(other_shop, [PRAISE] * 30, product="Rival")
    add_reviews(shop, [PRAISE] * 3, product="Lucky")
    add_reviews(shop, [PRAISE] * 18 + [BLAME] * 2, product="Proven")
    add_reviews(shop, ["tạm được"] * 30, product="Popular")

    assert shown(client) == ["Popular", "Proven", "Lucky"]
    assert shown(client, "?sort=BATTERY") == ["Proven", "Lucky", "Popular"]
    assert client.get(SHOP + "?sort=WINGS").status_code == 400


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("the", ["Thế Hệ Mới 128GB", "Đồng hồ thể thao"]),
        ("THỂ", ["Đồng hồ thể thao"]),
        ("moi 128", ["Thế Hệ Mới 128GB"]),
        ("dh-7", ["Đồng hồ thể thao"]),
        ("%", []),
    ],
)
def test_search(client, shop, query, names):
    products.find_or_create(shop, name="Thế Hệ Mới 128GB")
    products.find_or_create(shop, name="Đồng hồ thể thao", sku="DH-7")
    assert shown(client, f"?q={query}") == names


def test_categories_and_pages(client, shop, alpha):
    books = shops.create_category(shop, "books")
    for number in range(30):
        products.find_or_create(shop, name=f"Sách {number}", category=books)

    first, second = (shown(client, f"?category=books&sort=BATTERY&page={n}") for n in (1, 2))

    assert first + second == [f"Sách {number}" for number in range(30)]
    assert shown(client, "?category=phones") == ["Alpha"]


def test_an_empty_shop(client, shop):
    assert "Cửa hàng chưa có đánh giá nào" in client.get(SHOP).text


def test_compare_aspect_by_aspect(client, shop, alpha):
    add_reviews(shop, [PRAISE] * 9 + [BLAME], product="Beta")
    add_reviews(shop, [BLAME], product="Gamma")

    html = client.get(SHOP + "compare/?product=beta&product=alpha&product=gamma").text

    battery = "Pin 90% khen Nhỉnh hơn Khen 9Chê 1 11% khen Khen 1Chê 8 Ít đánh giá Khen 0Chê 1"
    assert battery in words(html)
    assert "Camera Chưa ai nhắc đến 92% khen Khen 12Chê 1 Chưa ai nhắc đến" in words(html)
    for address, inner in links(html):
        if "polarity=" in address:
            assert len(listed(client, address)) == int(words(inner).split()[-1])


def test_compare_takes_four_products_of_this_shop(client, shop, other_shop):
    for name in "abcde":
        products.find_or_create(shop, name=name)
    products.find_or_create(other_shop, name="rival")

    html = client.get(SHOP + "compare/", {"product": list("aabcde")}).text

    assert re.findall(r'<th scope="col"><a [^>]*>(\w)<', html) == list("abcd")
    assert "chỉ so sánh được 4 sản phẩm" in html
    assert client.get(SHOP + "compare/?product=a&product=rival").status_code == 404
