import re

import pytest
from django.core.cache import cache
from django.test import Client

NEW_PASSWORD = "bánh mì kẹp thịt"


def signing_up(name, **more):
    return {"username": name, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD, **more}


def link_in(text):
    """The path of the one-time link in a page or an e-mail."""
    return re.search(r"http://127\.0\.0\.1:8000(/(?:join|password)/[^\s<]+)", text)[1]


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture(autouse=True)
def _no_mail_sent_yet():
    cache.clear()


@pytest.fixture
def owner(people):
    return client_of(people.owner)
