from django.test import Client
from django.utils import timezone

from tests.reviews.dashboard.accounts.conftest import client_of, link_in, signing_up
from tests.support.services import free_port

PAGE = "/dashboard/main/settings/people/"


def invite(owner, role="editor", **more):
    return link_in(owner.post(PAGE, {"role": role, **more}).text)


def roles(shop):
    return dict(shop.members.values_list("user__username", "role"))


def test_an_invitation_makes_one_account(owner, shop, client, mailoutbox):
    link = invite(owner, email="hoa@example.com")
    assert not mailoutbox and link not in owner.get(PAGE).text
    owner.post(link)  # trying it out does not spend it
    assert client.post(link, signing_up("OWNER")).status_code == 200
    assert client.post(link, signing_up("hoa", is_superuser="on")).url == "/dashboard/main/"
    assert roles(shop)["hoa"] == "editor"
    assert client.get("/dashboard/main/settings/products/").status_code == 200
    assert client.get(PAGE).status_code == 403
    assert Client().post(link, signing_up("late")).status_code == 404


def test_an_existing_account_joins_only_by_its_own_click(owner, shop, people):
    link, rival = invite(owner, "viewer"), client_of(people.rival)
    assert rival.get(link).status_code == 200 and "rival" not in roles(shop)
    rival.post(link)
    assert roles(shop)["rival"] == "viewer"


def test_invitations_expire_and_are_withdrawn_or_replaced(owner, shop, client):
    withdrawn = invite(owner)
    owner.post(f"{PAGE}invitations/{shop.invitations.get().pk}/withdraw/")
    replaced, latest = (invite(owner, email="hoa@example.com") for _ in range(2))
    assert [client.get(link).status_code for link in (withdrawn, replaced, latest)] == [
        404,
        404,
        200,
    ]
    shop.invitations.update(expires_at=timezone.now())
    assert client.get(latest).status_code == 404


def test_no_one_is_invited_as_an_owner(owner):
    assert "role" in owner.post(PAGE, {"role": "owner"}).context["form"].errors


def test_an_invitation_is_mailed(owner, shop, settings, mailoutbox):
    settings.EMAIL_ENABLED = True
    shop.name = "Sen &\nMai"
    shop.save()
    link = invite(owner, email="hoa@example.com")
    [mail] = mailoutbox
    assert (mail.to, link_in(mail.body)) == (["hoa@example.com"], link)
    assert "Sen & Mai" in mail.subject and "&amp;" not in mail.body


def test_the_link_survives_a_mail_server_that_is_down(owner, client, settings):
    settings.EMAIL_ENABLED = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    response = owner.post(PAGE, {"role": "viewer", "email": "hoa@example.com"})
    assert "notice error" in response.text
    assert client.get(link_in(response.text)).status_code == 200


def test_the_last_owner_stays(owner, shop, people, client):
    me, editor, viewer = (
        f"{PAGE}{user.memberships.get().pk}/"
        for user in (people.owner, people.editor, people.viewer)
    )
    link = invite(owner)
    owner.post(me + "remove/")
    owner.post(me + "role/", {"role": "viewer"})
    assert roles(shop)["owner"] == "owner"

    owner.post(viewer + "remove/")
    owner.post(editor + "role/", {"role": "owner"})
    assert owner.post(me + "remove/").url == "/"
    assert roles(shop) == {"editor": "owner"}
    assert client.get(link).status_code == 404  # no way back in


def test_the_page_takes_a_fixed_number_of_queries(owner, django_assert_max_num_queries):
    with django_assert_max_num_queries(7):
        assert "viewer@example.com" in owner.get(PAGE).text
