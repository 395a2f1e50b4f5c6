import re

import pytest


@pytest.mark.parametrize(
    ("page", "tab"),
    [("", ""), ("compare/", ""), ("export/", "reviews/"), ("settings/keys/", "settings/")],
)
def test_a_page_lights_the_tab_that_it_belongs_to(client, people, page, tab):
    client.force_login(people.owner)
    html = client.get(f"/dashboard/main/{page}").text
    assert re.findall(r'href="/dashboard/main/([^"]*)"[^>]*aria-current', html)[0] == tab
