import re

import pytest
from playwright.sync_api import expect

from reviews.catalog.models import TagReport
from reviews.tagging import batches
from tests.reviews.storefront.conftest import MARKUP
from tests.reviews.storefront.pages import ALPHA, SHOP
from tests.support.browser import assert_accessible
from tests.support.store import add_reviews

WIDTHS = pytest.mark.parametrize("width", [390, 1280])


def visit(open_page, address, width, **options):
    page = open_page(width, **options)
    page.goto(address)
    return page


def expect_found(page, size):
    expect(page.locator("#found")).to_have_text(f"{size} đánh giá")
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


@WIDTHS
def test_filtering_without_a_reload_and_going_back(open_page, live_server, alpha, width):
    scheme = "dark" if width == 390 else "light"
    page = visit(open_page, live_server.url + ALPHA, width, color_scheme=scheme)
    page.evaluate("window.neverReloaded = true")

    page.locator("#chip-BATTERY").click()
    expect_found(page, 9)
    expect(page.locator("article").first).to_be_in_viewport()
    page.locator("#side-negative").click()
    expect_found(page, 8)
    expect(page).to_have_url(f"{live_server.url}{ALPHA}?aspect=BATTERY&polarity=negative")
    first, long = page.locator("article").all()[:2]
    expect(first.locator("mark")).to_have_text("pin tụt rất nhanh")
    expect(first).to_contain_text(MARKUP)
    expect(first).to_contain_text("Phản hồi của cửa hàng")
    assert_accessible(page)

    expect(long).not_to_contain_text("Hết rồi")
    long.get_by_text("Đọc toàn bộ").click()
    expect(long).to_contain_text("Hết rồi")
    expect(long.locator("mark")).to_have_text("sạc quá chậm")

    page.get_by_label("Phân loại").select_option("Đen")
    expect_found(page, 5)
    page.get_by_label("Tìm trong đánh giá").fill("dep")
    page.keyboard.press("Enter")
    expect_found(page, 1)
    expect(page.locator(".review-text b")).to_have_text("đẹp")
    assert page.evaluate("window.neverReloaded")

    with page.expect_event("load"):
        page.go_back()
    expect_found(page, 5)
    expect(page.get_by_label("Tìm trong đánh giá")).to_have_value("")
    page.get_by_role("link", name="Camera 12/13 khen").click()
    expect_found(page, 12)
    page.get_by_text("Xem thêm đánh giá").click()
    expect(page.locator("article")).to_have_count(12)
    expect(page.locator("article").nth(10)).to_be_focused()


@WIDTHS
def test_the_keyboard_filters_votes_and_reports(open_page, live_server, alpha, width):
    page = visit(open_page, live_server.url + ALPHA, width)

    def press(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab does not reach {selector}")

    press("#chip-BATTERY")
    expect_found(page, 9)
    expect(page.locator("#chip-BATTERY")).to_be_focused()
    expect(page.locator("#announcer")).to_have_text("9 đánh giá")
    press("summary")
    press("a[href*='BATTERY&aspect=CAMERA']")
    expect_found(page, 1)
    press("[formaction$='helpful/']")
    expect(page.get_by_text("Cảm ơn bạn đã bình chọn")).to_be_focused()
    press("[formaction$='report/']")
    expect(page.get_by_text("Cửa hàng sẽ kiểm tra lại nhãn")).to_be_focused()

    assert TagReport.objects.get().review.helpful_count == 8


@WIDTHS
def test_everything_works_without_scripts(open_page, live_server, alpha, width):
    page = visit(open_page, live_server.url + ALPHA, width, java_script_enabled=False)

    page.locator("#chip-BATTERY").click()
    page.get_by_text("Đọc toàn bộ").click()
    expect(page.locator("article")).to_contain_text("Hết rồi")
    page.get_by_text("Quay lại danh sách").click()
    page.locator("#stars").select_option("2")
    page.locator("#sort").select_option("helpful")
    page.locator("#find").click()
    expect_found(page, 6)
    page.get_by_role("button", name="Hữu ích (7)").click()
    expect(page.locator("article").first).to_contain_text("Hữu ích (8)")
    expect_found(page, 6)

    page.get_by_role("link", name="Viết đánh giá").click()
    page.get_by_label("4 sao").check()
    page.get_by_label("Nhận xét của bạn").fill("Dùng ổn")
    page.get_by_role("button", name="Gửi đánh giá").click()
    expect(page.get_by_text("Đánh giá sẽ hiện sau khi cửa hàng duyệt")).to_be_visible()
    assert alpha.reviews.get(text="Dùng ổn").rating == 4


@WIDTHS
def test_a_new_reviews_tags_appear_by_themselves(open_page, live_server, shop, alpha, width):
    shop.needs_approval = False
    shop.save()
    page = visit(open_page, f"{live_server.url}{ALPHA}write/", width)
    page.get_by_label("5 sao").check()
    page.get_by_label("Nhận xét của bạn").fill("😍😍 Pin rất trâu")
    assert_accessible(page)
    page.get_by_role("button", name="Gửi đánh giá").click()
    newest = page.locator("article").first
    expect(newest).to_contain_text("Đang gắn nhãn…")

    batches.finish(shop)

    expect(newest.locator("mark.positive")).to_contain_text("rất trâu")
    expect(page.locator("#chip-BATTERY .size")).to_have_text("10")


@WIDTHS
def test_from_the_shop_to_a_comparison(open_page, live_server, shop, alpha, width):
    names = ["Beta", "Gamma " + "rất dài " * 20, "Delta" + "x" * 80]
    for praise, name in zip((20, 9, 4), names, strict=True):
        add_reviews(shop, [{"text": "[pin trâu|BATTERY+]", "rating": 5}] * praise, product=name)
    page = visit(open_page, live_server.url + SHOP, width)
    titles = page.locator(".product h2")

    page.get_by_label("Tìm sản phẩm").fill("gam")
    page.keyboard.press("Enter")
    expect(titles).to_have_count(1)
    with page.expect_event("load"):
        page.go_back()
    expect(titles).to_have_count(4)
    page.get_by_label("Sắp xếp").select_option(label="Pin tốt nhất")
    expect(titles).to_have_text([*names, "Alpha"])
    for box in page.get_by_role("checkbox").all()[:3]:
        box.check()
    assert_accessible(page)
    page.get_by_role("button", name="So sánh các sản phẩm").click()
    page.get_by_label("Thêm sản phẩm").select_option("alpha")
    page.get_by_role("button", name="Thêm", exact=True).click()
    expect(page.locator("thead th")).to_have_text([*names, "Alpha"])
    assert_accessible(page)
    page.get_by_role("link", name=re.compile("Bỏ ra Beta")).click()
    expect(page.locator("thead th")).to_have_count(3)


def test_a_lost_connection_is_explained(open_page, live_server, alpha):
    page = visit(open_page, live_server.url + ALPHA, 390)
    page.context.set_offline(True)
    page.locator("#chip-BATTERY").click()
    expect(page.get_by_role("alert")).to_be_in_viewport()

    page.context.set_offline(False)
    page.locator("#chip-BATTERY").click()
    expect_found(page, 9)
    expect(page.get_by_role("alert")).to_have_count(0)
