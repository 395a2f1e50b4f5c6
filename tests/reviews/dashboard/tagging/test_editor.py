import pytest

from reviews.catalog.models import Review
from tests.support.browser import assert_accessible, log_in
from tests.support.store import add_review

TEXT = "👨‍👩‍👧😍 pin trâu 👍🏽,\n[màn hình <b>xấu|CAMERA+] [giá rẻ|PRICE+]"


@pytest.fixture
def open_editor(live_server, shop, people, open_page):
    def make(**options):
        page = open_page(**options)
        log_in(page, live_server.url, people.editor)
        page.goto(f"{live_server.url}/dashboard/main/tags/{add_review(shop, TEXT).pk}/")
        page.wait_for_selector("#words .marked")
        return page

    return make


def saved(page):
    page.wait_for_url("**/tags/")
    review = Review.objects.get()
    assert review.is_corrected
    return [(review.text[start:end], label) for start, end, label in review.labels]


def word(page, text):
    return page.locator("#words [data-start]", has_text=text)


def test_by_keyboard_alone_after_emoji(open_editor):
    page = open_editor()
    assert_accessible(page)
    keys = ["ArrowRight"] * 3 + ["Shift+ArrowRight"] * 2 + ["1"]
    keys += ["Enter", "+"]  # half a label is not saved
    keys += ["ArrowDown", "8", "-", "Delete", "Control+z", "ArrowDown", "Delete", "Enter"]
    for key in keys:
        page.keyboard.press(key)
    assert saved(page) == [
        ("pin trâu 👍🏽", "BATTERY#POSITIVE"),
        ("màn hình <b>xấu", "SCREEN#NEGATIVE"),
    ]


def test_dragging_snaps_to_words_and_replaces_what_it_covers(open_editor):
    page = open_editor()
    word(page, "trâu").hover()
    page.mouse.down()
    word(page, "hình").hover()
    page.mouse.up()
    page.click("[data-aspect=DESIGN]")
    page.click("[data-polarity=NEUTRAL]")
    page.click("#save")
    assert saved(page) == [("trâu 👍🏽,\nmàn hình", "DESIGN#NEUTRAL"), ("giá rẻ", "PRICE#POSITIVE")]


def test_by_touch_on_a_phone(open_editor, live_server):
    page = open_editor(width=390, has_touch=True)
    word(page, "😍").tap()
    word(page, "trâu").tap()
    page.tap("[data-polarity=POSITIVE]")
    page.tap("[data-aspect=BATTERY]")
    word(page, "hình").tap()
    page.tap("#remove")
    assert_accessible(page)
    page.tap("#save")
    assert saved(page) == [("😍 pin trâu", "BATTERY#POSITIVE"), ("giá rẻ", "PRICE#POSITIVE")]


def test_the_queue_a_preview_and_a_job_fit_a_phone(open_editor, live_server):
    page = open_editor(width=390)
    page.goto(f"{live_server.url}/dashboard/main/tags/")
    assert_accessible(page)
    page.goto(f"{live_server.url}/dashboard/main/tags/jobs/")
    for button, result in [("preview", ".example"), ("start", "#progress")]:
        page.click(f"button[name={button}]")
        page.wait_for_selector(result)
        page.wait_for_load_state()
        assert_accessible(page)
