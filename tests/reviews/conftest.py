import os
import shutil
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import translation

from reviews.catalog import shops
from reviews.catalog.models import Member
from tests.support.installation import Installation
from tests.support.services import Postgres, Redis

PASSWORD = "correct horse battery"
# Playwright runs an event loop in the test's thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


def pytest_collection_modifyitems(items):
    """The run on PostgreSQL repeats only the tests that reach Django's own database."""
    if connection.vendor == "postgresql":
        items[:] = [
            item
            for item in items
            if (
                {"db", "transactional_db"} & set(item.fixturenames)
                or item.get_closest_marker("django_db")
            )
            and not {"browser", "installation"} & set(item.fixturenames)
        ]


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def redis():
    server = Redis()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if connection.vendor == "postgresql":
        connection.settings_dict["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(autouse=True)
def _default_language():
    yield
    translation.deactivate()  # a request leaves its language active


@pytest.fixture
def shop(db):
    return shops.create_shop("main", name="Cửa hàng Sen", is_public=True)


@pytest.fixture
def other_shop(db):
    return shops.create_shop("other", name="Cửa hàng Mai", is_public=True)


@pytest.fixture
def people(shop, other_shop):
    """The shop's owner, editor and viewer, another shop's owner, and someone with no shop."""
    users = {
        name: User.objects.create_user(name, f"{name}@example.com", PASSWORD)
        for name in ("owner", "editor", "viewer", "rival", "outsider")
    }
    for role in ("owner", "editor", "viewer"):
        Member.objects.create(shop=shop, user=users[role], role=role)
    Member.objects.create(shop=other_shop, user=users["rival"], role="owner")
    return SimpleNamespace(**users)


@pytest.fixture
def installation(tmp_path):
    """Makes installations: `installation()` is the embedded default; pass settings for more."""
    made = []

    def make(**environment):
        made.append(Installation(tmp_path / f"home-{len(made)}", **environment))
        return made[-1]

    yield make
    for one in made:
        one.stop()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser):
    """Opens pages. The test fails if a script crashed or broke the content security policy."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def make(width=1280, **options):
        options = {"viewport": {"width": width, "height": 850}, "locale": "vi-VN", **options}
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        return page

    yield make
    for context in contexts:
        context.close()
    assert not faults
