import pytest

from tests.support.browser import assert_accessible, log_in


@pytest.fixture
def visit(live_server, open_page, people, stocked):
    def open_as_owner(address, width=1280, **options):
        page = open_page(width, locale="en-GB", **options)
        log_in(page, live_server.url, people.owner)
        url = f"{live_server.url}/dashboard/main/{address}"
        assert page.goto(url, wait_until="networkidle").ok
        return page

    return open_as_owner


def click_mark(page, mark):
    """Plotly's own layer lies over the marks, so the click is by position."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    place = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.move(*place)
    page.locator(".hovertext").wait_for()
    page.mouse.click(*place)


def test_an_owner_filters_saves_a_picture_and_opens_a_marks_reviews(visit):
    page = visit("?period=90")
    page.get_by_label("Period", exact=True).select_option("30")
    page.wait_for_url("**/?period=30")
    page.locator("#trend").get_by_role("link", name="Camera").click()
    page.locator("#trend .caption", has_text="Camera").wait_for()
    page.locator("#trend .scatterlayer .point").first.wait_for()

    labels = page.locator("#heat .ytick").all_text_contents()
    assert "<b>Beta</b>" in labels[1]
    assert not page.locator("#heat .chart a").count()
    with page.expect_download() as saved:
        page.locator("#heat [data-picture]").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")

    click_mark(page, page.locator("#heat .heatmap-label").first)
    page.wait_for_url("**/reviews/?*aspect=BATTERY*")
    assert page.locator("#size").inner_text() == "46"


def test_charts_suit_a_dark_phone_and_turn_light_on_paper(visit):
    page = visit("", 390, color_scheme="dark")
    ground = page.locator("#aspects .main-svg").first
    assert ground.evaluate("svg => svg.style.background") == "rgb(29, 32, 38)"
    assert_accessible(page)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert ground.evaluate("svg => svg.style.background") == "rgb(255, 255, 255)"


def test_products_are_ticked_and_compared(visit):
    page = visit("products/", 390)
    assert_accessible(page)
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name="Compare the ticked products").click()
    page.locator("#comparison .scatterlayer .point").first.wait_for()
    assert page.locator("#comparison .legendtext").count() == 2
    assert_accessible(page)


def test_a_page_of_reviews_is_hidden_at_once(visit):
    page = visit("reviews/?period=7&polarity=negative&aspect=BATTERY")
    page.get_by_label("Tick this page").check()
    assert_accessible(page)
    page.locator("#bulk").get_by_role("button", name="Hide").click()
    page.get_by_text("Reviews hidden: 14.").wait_for()
