import pytest
from playwright.sync_api import expect

from reviews.catalog import keys, shops
from reviews.dashboard.accounts.setup import first_account_path
from tests.reviews.dashboard.accounts.conftest import NEW_PASSWORD
from tests.support.browser import assert_accessible, log_in
from tests.support.store import add_review


@pytest.fixture
def page(open_page, live_server, settings):
    settings.KHENCHE_URL = live_server.url
    permissions = ["clipboard-read", "clipboard-write"]
    return open_page(390, base_url=live_server.url, locale="en-GB", permissions=permissions)


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill(NEW_PASSWORD)
    page.get_by_role("button", name="Create the account").click()


def test_from_a_new_installation_to_a_colleague_in_the_shop(page):
    page.goto(first_account_path())
    assert_accessible(page)
    sign_up(page, "lan")
    page.get_by_label("Shop name").fill("Sen Mobile")
    page.get_by_role("button", name="Create a shop").click()
    expect(page.locator("[type=file]")).to_be_attached()

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="People").click()
    page.get_by_role("button", name="Invite").click()
    assert_accessible(page)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Log out").click()
    page.goto(link)
    sign_up(page, "hoa")
    expect(page).to_have_url("/dashboard/sen-mobile/")


def test_settings_on_a_phone(page, live_server, shop, people):
    for name in ("Alpha", "Alpha " + "x" * 90):
        add_review(shop, "Tốt", product=name)
    shops.create_category(shop, "cases")
    keys.issue(shop, "Website")
    log_in(page, live_server.url, people.owner)
    for path in ("", "keys/", "categories/", "widget/", "products/alpha/edit/", "products/"):
        page.goto(f"/dashboard/main/settings/{path}")
        assert_accessible(page)

    page.get_by_label("Tick all on this page").check()
    for _step in ("choose", "confirm"):
        page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("status")).to_contain_text("merged")
    assert shop.products.get().reviews.count() == 2
