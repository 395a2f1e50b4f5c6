"""Walks every URL under /dashboard/<shop>/, as each kind of visitor."""

import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from reviews.catalog import keys, shops
from reviews.catalog.models import Role
from reviews.dashboard.accounts import invitations
from reviews.tagging.models import RetagJob
from reviews.transfer.models import Import
from tests.support.store import add_review

ROOT = "dashboard/<slug:shop>/"
# Its first page is the owners', and it sends editors on to the next.
OWNERS_MAY_POST = {"settings/"}
OWN_ROWS = re.compile("django_session|insights_optout")


def routes(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern), pattern.callback


VIEWS = {
    route.removeprefix(ROOT): view
    for route, view in routes(get_resolver().url_patterns)
    if route.lstrip("^").startswith("dashboard")
}


@pytest.fixture
def fill(shop, people):
    """Turns a route into a path to the shop's own rows."""
    review = add_review(shop, "[pin trâu|BATTERY+]", rating=5)
    keys.issue(shop, "test")
    invitations.invite(shop, sender=people.owner, role=Role.VIEWER)
    values = {
        "product": review.product.slug,
        "review": review.pk,
        "member": people.viewer.memberships.get().pk,
        "invitation": shop.invitations.get().pk,
        "category": shops.create_category(shop, "cases").pk,
        "key": shop.keys.get().pk,
        "imports": Import.objects.create(shop=shop, file_name="a.csv", state="done").pk,
        "tags": RetagJob.objects.create(shop=shop).pk,
    }

    def path(route):
        fallback = values.get(route.split("/")[0], 1)
        return re.sub(r"<(?:\w+:)?(\w+)>", lambda m: str(values.get(m[1], fallback)), route)

    return path


def visit(user, method, url):
    """The response, and what was written beyond the visitor's own rows. All is then undone."""
    client = Client()
    if user:
        client.force_login(user)
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(url)
        transaction.set_rollback(True)
    writes = [q["sql"] for q in queries if re.match("INSERT|UPDATE|DELETE", q["sql"])]
    return response, [sql for sql in writes if not OWN_ROWS.search(sql)]


def test_the_walk_finds_the_pages():
    assert {"", "reviews/", "imports/", "settings/people/", "settings/keys/"} <= set(VIEWS)


@pytest.mark.parametrize("route", VIEWS)
def test_a_page_admits_only_its_roles(route, shop, other_shop, people, fill):
    least = getattr(VIEWS[route], "least_role", None)
    assert least, "Every dashboard view must be under @shop_view."
    url = f"/dashboard/{shop.slug}/{fill(route)}"
    for method in ("get", "post"):
        response, writes = visit(None, method, url)
        assert response.status_code == 302 and response.url.startswith("/login/") and not writes
        for stranger in (people.rival, people.outsider):
            response, writes = visit(stranger, method, url)
            assert response.status_code == 404 and not writes

        response, writes = visit(people.viewer, method, url)
        assert not writes
        assert response.status_code == 403 or least == Role.VIEWER
        assert response.status_code != 403 or least != Role.VIEWER or method == "post"

        for_owners = least == Role.OWNER or (method == "post" and route in OWNERS_MAY_POST)
        assert (visit(people.editor, method, url)[0].status_code == 403) == for_owners

        response, writes = visit(people.owner, method, url)
        assert response.status_code != 403 and response.status_code < 500
        assert method == "post" or not writes

        if "<" in route:  # the rival's own shop in the path, and this shop's ids
            theirs = f"/dashboard/{other_shop.slug}/{fill(route)}"
            response, writes = visit(people.rival, method, theirs)
            assert response.status_code in (400, 404, 405) and not writes


@pytest.mark.parametrize("route", [r for r in VIEWS if re.match("settings/(people|keys|back)", r)])
def test_people_keys_and_backups_are_the_owners(route):
    assert VIEWS[route].least_role == Role.OWNER
