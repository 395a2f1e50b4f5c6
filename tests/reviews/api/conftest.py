import pytest
from django.core.cache import caches
from django.test import Client

from reviews.catalog import keys


class Caller(Client):
    """Calls paths under one shop, with JSON bodies."""

    def __init__(self, key=None, shop="main"):
        super().__init__(headers={"Authorization": f"Bearer {key}"} if key else None)
        self.root = f"/api/v1/shops/{shop}"

    def read(self, path, **query):
        return self.get(self.root + path, query)

    def items(self, path, **query):
        response = self.read(path, **query)
        assert response.status_code == 200, response.content
        return response.json()["items"]

    def send(self, method, path, body=""):
        return getattr(self, method)(self.root + path, body, content_type="application/json")


def refusal(response):
    """The status and the fields that it names."""
    assert all(error["message"] for error in response.json()["errors"])
    return response.status_code, *(error["field"] for error in response.json()["errors"])


@pytest.fixture(autouse=True)
def _fresh_counters():
    caches["api"].clear()


@pytest.fixture
def visitor(shop):
    return Caller()


@pytest.fixture
def reader(shop):
    return Caller(keys.issue(shop, "reader"))


@pytest.fixture
def writer(shop):
    return Caller(keys.issue(shop, "writer", can_write=True))
