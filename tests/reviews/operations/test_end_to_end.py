"""A real file, from the command line to both pages in a browser, in both deployments."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.services import wait_until

PRODUCT = "dien-thoai-xiaomi-15t-pro-5g-12gb-256gb"
PASSWORD = "correct horse battery"


@pytest.mark.parametrize("deployment", ["embedded", "production"])
def test_reviews_in_and_aspects_out(request, deployment, installation, open_page, public_data):
    settings = {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
    if deployment == "production":
        settings["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        settings["REDIS_URL"] = request.getfixturevalue("redis").url
    khenche = installation(**settings)
    khenche.run("createsuperuser", "--no-input", "--username", "lan", "--email", "a@example.com")
    khenche.run("create_shop", "main", "--public")
    file = public_data / "imports/thegioididong.csv"
    done = khenche.run("import_reviews", file, "--shop", "main", "--json", "--no-wait")
    assert json.loads(done.stdout)["created"] == 2395

    url = khenche.serve().url
    if deployment == "production":
        assert "2395 reviews wait" in khenche.run("verify").stdout
        khenche.start("worker")
    wait_until(lambda: khenche.run("verify").stdout == "main: ok\n", what="the tags")
    assert sum(bool(row["labels"]) for row in khenche.exported("main")) > 2000

    page = open_page()
    page.goto(f"{url}/shops/main/products/{PRODUCT}/")
    page.locator("a.chip", has_text="Pin").first.click()
    expect(page).to_have_url(re.compile("aspect=BATTERY"))
    expect(page.locator(".review-text mark").first).to_have_attribute("title", re.compile("^Pin"))

    page.goto(f"{url}/dashboard/main/")
    page.fill("[name=username]", "lan")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("2.395")
    expect(page.locator(".js-plotly-plot .bars .point").first).to_be_attached(timeout=30_000)


def test_the_demo_keeps_its_data_and_its_login(installation, open_page):
    khenche = installation()
    first = khenche.serve("demo")
    before = khenche.exported("demo")
    khenche.stop()
    second = khenche.serve("demo")
    assert len(before) >= 3000
    assert khenche.exported("demo") == before

    [password] = {re.search(r"Password: +(\S+)", one.log.read_text())[1] for one in (first, second)}
    page = open_page()
    page.goto(f"{second.url}/dashboard/demo/alerts/")
    page.fill("[name=username]", "demo")
    page.fill("[name=password]", password)
    page.keyboard.press("Enter")
    expect(page.locator("header")).to_contain_text("Dữ liệu mẫu")
    expect(page.locator("main")).to_contain_text("Hải Âu 12")
