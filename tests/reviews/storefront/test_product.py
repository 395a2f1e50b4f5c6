import gzip
import json
import random
import re

import pytest

from reviews.catalog import products, shops
from tests.reviews.storefront.pages import ALPHA, SHOP, WIDGET, links, listed, marks, words
from tests.support.store import add_review, add_reviews


@pytest.mark.parametrize(
    "query",
    [
        "",
        "?aspect=BATTERY&polarity=negative",
        "?polarity=positive&sort=helpful",
        "?aspect=BATTERY&aspect=CAMERA",
        "?stars=2&q=pin",
        "?aspect=SER%26ACC&variant=Xanh",
    ],
)
def test_every_number_is_the_length_of_the_list_behind_it(client, alpha, query):
    html = client.get(ALPHA + query).text
    numbered = {
        (address, int(size[1]))
        for address, inner in links(html)
        if (size := re.search(r'class="size">(\d+)<', inner))
    }
    heading = re.search(r'id="found"[^>]*>(\d+)', html)[1]

    assert len(numbered) >= 8
    for address, size in {*numbered, (ALPHA + query, int(heading))}:
        ids = listed(client, address)
        assert len(set(ids)) == len(ids) == size, address


@pytest.mark.parametrize(
    ("query", "size"),
    [
        ("", 22),
        ("aspect=BATTERY", 9),
        ("aspect=BATTERY&polarity=negative", 8),
        ("aspect=battery&polarity=POSITIVE", 1),
        ("aspect=BATTERY&aspect=CAMERA", 1),
        ("aspect=BATTERY&variant=Đen&stars=2", 4),
        ("q=DEP", 1),
        ("q=thể", 1),
        ("q=the", 2),
        ("q=%22%27*%00", 0),
        ("aspect=&polarity=&stars=&q=&sort=", 22),
    ],
)
def test_filters(client, alpha, query, size):
    assert len(listed(client, f"{ALPHA}?{query}")) == size


def test_chips_follow_the_other_filters(client, alpha):
    chips = [words(inner) for _, inner in links(client.get(ALPHA + "?stars=2").text)]
    assert "Pin 6 Khen 0 Chê 6" in chips
    assert "Camera 1 Khen 0 Chê 1" in chips


def test_most_helpful_first(client, alpha):
    assert listed(client, ALPHA + "?sort=helpful")[0] == alpha.reviews.get(helpful_count=7).pk


def test_only_the_matching_spans_are_highlighted(client, alpha):
    html = client.get(ALPHA + "?aspect=BATTERY&polarity=negative").text
    assert marks(html)[:4] == ["pin tụt rất nhanh", "sạc quá chậm", "pin yếu", "sạc nóng"]


def test_a_long_review_opens_at_its_match(client, alpha):
    assert "Mở đầu" in client.get(ALPHA).text
    for query in ("?aspect=BATTERY", "?q=sac+cham"):
        html = client.get(ALPHA + query).text
        assert "sạc quá chậm" in marks(html)
        assert "Mở đầu" not in html
        [whole] = [address for address, inner in links(html) if inner == "Đọc toàn bộ"]
        assert re.search("Mở đầu.*sạc quá chậm.*Hết rồi", words(client.get(whole).text))


def test_the_summary_quotes_buyers_and_links_to_them(client, alpha):
    html = client.get(ALPHA + "?stars=5").text
    claims = {words(inner): address for address, inner in links(html)}

    assert "Camera 12/13 khen “chụp ảnh rất nét”" in words(html)
    assert len(listed(client, claims["Pin 8/9 chê"])) == 8


def structured_data(response):
    return json.loads(re.search(r'application/ld\+json">(.*?)</script>', response.text)[1])


def test_structured_data(client, alpha, settings):
    name = "Alpha </script><!-- & co"
    products.update(alpha, name=name, external_id="", sku="AL-1")

    assert structured_data(client.get(ALPHA + "?stars=1")) == {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": name,
        "sku": "AL-1",
        "url": settings.KHENCHE_URL + ALPHA,
        "aggregateRating": {
            "@type": "AggregateRating",
            "ratingValue": 3.8,
            "ratingCount": 21,
            "bestRating": 5,
            "worstRating": 1,
        },
    }


def test_no_stars_means_no_aggregate_rating(client, shop):
    add_review(shop, "dùng được")
    assert "aggregateRating" not in structured_data(client.get(ALPHA))


@pytest.mark.parametrize(
    "query",
    ["aspect=WINGS", "polarity=x", "stars=6", "stars=²", "sort=x", "after=x", "q=" + "a" * 201],
)
def test_a_bad_filter_offers_the_way_back(client, alpha, query):
    response = client.get(f"{ALPHA}?{query}")
    assert response.status_code == 400
    assert (ALPHA, "Xem tất cả đánh giá") in links(response.text)


def test_empty_and_untagged_states(client, shop):
    products.find_or_create(shop, name="Alpha")
    assert "Chưa có đánh giá" in client.get(ALPHA).text

    add_review(shop, "pin trâu", tagged=False)
    assert "Đang gắn nhãn…" in client.get(ALPHA).text
    assert "Không có đánh giá nào khớp" in client.get(ALPHA + "?aspect=CAMERA").text


def test_a_category_without_a_model_has_stars_and_search_only(client, shop):
    books = shops.create_category(shop, "books")
    product = products.find_or_create(shop, name="Alpha", category=books)
    add_reviews(shop, [{"text": "giấy đẹp", "rating": 5}, "bìa rách"], product=product)

    html = client.get(ALPHA).text

    assert "5,0" in html
    assert not re.search("aspect=|polarity=|Báo nhãn sai|Chưa đủ đánh giá", html)
    assert len(listed(client, ALPHA + "?q=dep")) == 1


def test_a_sample_shop_says_so_and_keeps_search_engines_out(client, shop, alpha):
    assert "noindex" not in client.get(ALPHA).text
    shop.is_sample = True
    shop.save()
    for address in (SHOP, ALPHA, WIDGET + "?id=1001"):
        html = client.get(address).text
        assert "Dữ liệu mẫu" in html
        assert "noindex" in html


def test_the_page_and_all_it_loads_stay_under_60_kb(client, shop, alpha):
    chance = random.Random(1)
    essays = ["".join(chance.choices("aăâbcdđeêghiklmnoô  ", k=20_000)) for _ in range(10)]
    newest = alpha.reviews.latest("recency").posted_at
    add_reviews(shop, [{"text": text, "reply": text, "posted_at": newest} for text in essays])

    page = client.get(ALPHA)
    assets = re.findall(r'"(/static/[^"]+)"', page.text)
    bodies = [page.content, *(client.get(asset).getvalue() for asset in assets)]

    assert len(assets) >= 4
    assert sum(len(gzip.compress(body, 6)) for body in bodies) < 60_000


@pytest.mark.parametrize(
    ("address", "most"),
    [
        (ALPHA, 5),
        (ALPHA + "?aspect=BATTERY&polarity=negative", 5),
        (ALPHA + "?aspect=BATTERY&aspect=CAMERA&q=pin", 8),
        (WIDGET + "?sku=AL-1", 7),
        (SHOP + "?sort=BATTERY&q=a", 7),
        (SHOP + "compare/?product=alpha&product=beta", 5),
    ],
)
def test_query_counts(client, shop, alpha, django_assert_max_num_queries, address, most):
    add_review(shop, "[pin trâu|BATTERY+]", product="Beta")
    client.get(address)
    with django_assert_max_num_queries(most):
        assert client.get(address).status_code == 200
