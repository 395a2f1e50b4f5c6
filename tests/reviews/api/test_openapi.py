import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from reviews.catalog import keys
from tests.reviews.api.test_access import OPERATIONS
from tests.support.store import add_review

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def schema(db):
    # As Django's own test client does, or each request would close the test's connection.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    application = get_wsgi_application()
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application, config=config)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_generated_calls_get_documented_answers(schema, shop, method, path):
    review = add_review(shop, "[pin trâu|BATTERY+]", rating=5)
    key = keys.issue(shop, "test", can_write=True)
    headers = {"Authorization": f"Bearer {key}", "Accept-Encoding": "identity"}
    real = {"shop": shop.slug, "product": "alpha", "review": review.pk, "job": 1}
    in_path = {
        name: value for name, value in real.items() if name == "shop" or f"{{{name}}}" in path
    }
    operation = schema["/api/v1/shops/{shop}" + path][method]
    statuses = set()

    @settings(max_examples=15, phases=[Phase.generate])
    @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))
    def call(case):
        case.path_parameters = dict(in_path)
        with transaction.atomic():
            statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)
            transaction.set_rollback(True)

    call()
    assert statuses and not statuses & {401, 403}


def test_the_reference_works_offline(live_server, open_page, shop):
    add_review(shop, "Tốt")
    page, fetched = open_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{live_server.url}/api/")
    page.get_by_text("List Products", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("shop").fill(shop.slug)
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text('"Alpha"', exact=True).wait_for()
    assert all(url.startswith((live_server.url, "data:")) for url in fetched)
