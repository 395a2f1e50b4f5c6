import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.reviews.dashboard.accounts.conftest import NEW_PASSWORD, client_of, link_in


def resets(path, user):
    client = Client()
    form_url = client.get(path).get("Location", path)
    client.post(form_url, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    user.refresh_from_db()
    return user.check_password(NEW_PASSWORD)


def ask_for_link(client, user):
    member = user.memberships.get(shop__slug="main")
    return client.post(f"/dashboard/main/settings/people/{member.pk}/password/")


def test_a_reset_by_mail(client, people, settings, mailoutbox):
    settings.EMAIL_ENABLED = True
    asked = ["VIEWER@example.com", "viewer@example.com", "nobody@example.com"]
    assert {client.post("/password/", {"email": email}).url for email in asked} == {"/login/"}
    [mail] = mailoutbox
    assert resets(link_in(mail.body), people.viewer)
    assert client.get(link_in(mail.body)).status_code == 404


def test_without_mail_the_page_says_what_to_do(client, people, mailoutbox):
    assert "changepassword" in client.post("/password/", {"email": "viewer@example.com"}).text
    assert not mailoutbox


def test_an_owners_link_works_once(owner, people, client):
    link = link_in(ask_for_link(owner, people.viewer).text)
    assert resets(link, people.viewer)
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("change", ["another shop", "is_superuser", "is_staff"])
def test_an_owner_cannot_reach_beyond_the_shop(owner, people, other_shop, change):
    earlier = link_in(ask_for_link(owner, people.viewer).text)
    if change == "another shop":
        other_shop.members.create(user=people.viewer, role="viewer")
    else:
        User.objects.filter(pk=people.viewer.pk).update(**{change: True})
    assert ask_for_link(owner, people.viewer).status_code == 403
    assert not resets(earlier, people.viewer)


def test_a_link_cannot_pass_as_someone_elses(owner, people, other_shop, admin_user):
    link = link_in(ask_for_link(owner, people.viewer).text)
    other_shop.members.create(user=people.viewer, role="viewer")
    mine = f"/password/{people.owner.pk}/"
    for prefix in ("/password/", f"/password/{admin_user.pk}/"):
        assert not resets(link.replace(mine, prefix), people.viewer)
    assert resets(link_in(ask_for_link(client_of(admin_user), people.viewer).text), people.viewer)


@pytest.mark.parametrize("leaver", ["owner", "viewer"])
def test_a_link_dies_when_either_leaves(owner, people, leaver):
    link = link_in(ask_for_link(owner, people.viewer).text)
    getattr(people, leaver).memberships.all().delete()
    assert not resets(link, people.viewer)
