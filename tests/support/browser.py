from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client


def log_in(page, url, user):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": url}])


def assert_accessible(page):
    """Axe finds nothing, and the page is no wider than the screen."""
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
