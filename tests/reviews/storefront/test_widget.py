from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from reviews.catalog import products
from tests.reviews.storefront.conftest import MARKUP
from tests.reviews.storefront.pages import WIDGET
from tests.support.browser import assert_accessible
from tests.support.store import add_review

SCRIPT = "/static/storefront/widget.js"
LOUD_THEME = """<!doctype html><html lang="vi"><meta charset="utf-8"><title>Shop</title>
<style>html { font-size: 62.5% } mark, article { display: none !important } iframe { height: 9px }
</style><main><h1>Máy</h1><p class="chip card">Của shop</p>TAG</main>"""


@pytest.fixture
def embed(tmp_path, live_server, open_page):
    """Opens a shop's own site, on a second origin, with the script tag in it."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, daemon=True).start()

        def open_site(attributes, width=1280):
            tag = f'<script async src="{live_server.url}{SCRIPT}" {attributes}></script>'
            (tmp_path / "index.html").write_text(LOUD_THEME.replace("TAG", tag))
            page = open_page(width, color_scheme="dark")
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            return page, page.frame_locator("iframe")

        yield open_site
        site.shutdown()


def test_the_script_is_under_5_kb(client):
    response = client.get(SCRIPT)
    assert response.status_code == 200
    assert len(response.getvalue()) < 5000


@pytest.mark.parametrize(
    ("width", "key"), [(390, 'data-product-id="1001"'), (1280, 'data-sku="al-1"')]
)
def test_the_widget_on_another_site(embed, alpha, width, key):
    page, widget = embed(f'data-shop="main" {key}', width)
    expect(widget.get_by_role("link", name="Pin 8/9 chê")).to_be_visible()
    steps = page.evaluate("history.length")

    widget.get_by_role("link", name="Pin 8/9 chê").click()
    expect(widget.locator("article")).to_have_count(8)
    expect(widget.locator("mark").first).to_have_text("pin tụt rất nhanh")
    expect(widget.locator("mark").first).to_be_visible()
    expect(widget.locator("article").first).to_contain_text(MARKUP)
    widget.get_by_text("Đọc toàn bộ").click()
    expect(widget.get_by_text("Hết rồi")).to_be_visible()
    widget.locator("#stars").select_option("1")
    expect(widget.locator("article")).to_have_count(1)

    height = widget.locator("body").evaluate("body => body.offsetHeight")
    expect(page.locator("iframe")).to_have_css("height", f"{height + 1}px")
    expect(widget.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".card")).to_have_css("border-top-width", "0px")
    assert page.evaluate("history.length") == steps
    assert_accessible(page)
    with page.context.expect_page() as opened:
        widget.get_by_text("Viết đánh giá").click()
    expect(opened.value.get_by_label("Nhận xét của bạn")).to_be_visible()


def test_an_unknown_product_has_no_reviews_yet_in_the_sites_language(embed, shop):
    _, widget = embed('data-shop="main" data-sku="new" data-lang="en"')
    expect(widget.get_by_text("No reviews yet")).to_be_visible()
    expect(widget.locator("html")).to_have_attribute("lang", "en")


def test_keys_belong_to_one_shop_and_outlive_a_merge(client, shop, other_shop, alpha):
    products.find_or_create(other_shop, name="Rival", sku="R-1")
    products.merge(alpha, into=add_review(shop, "tốt", product="Beta").product)

    assert "23 đánh giá" in client.get(WIDGET + "?id=1001").text
    for query in ("?sku=R-1", "?id=" + "9" * 300, "?id=%00", ""):
        assert client.get(WIDGET + query).status_code == 404


def test_the_frame_is_accessible_in_itself(open_page, live_server, alpha):
    page = open_page(390)
    page.goto(f"{live_server.url}{WIDGET}?id=1001")
    assert_accessible(page)
