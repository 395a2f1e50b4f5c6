from django.contrib.auth.models import User
from django.test import Client

from reviews.catalog import shops
from reviews.catalog.models import Shop
from reviews.dashboard.accounts.setup import first_account_path
from tests.reviews.conftest import PASSWORD
from tests.reviews.dashboard.accounts.conftest import NEW_PASSWORD, client_of, signing_up


def test_the_first_account_link_works_once(db, client):
    path, other = first_account_path(), first_account_path()
    assert client.post("/setup/a-guess/", signing_up("thief")).status_code == 404
    assert path not in client.get("/").text
    assert client.post(path, signing_up("lan", password1="1", password2="1")).status_code == 200
    assert client.post(path, signing_up("lan")).url == "/new-shop/"
    assert client.get("/new-shop/").status_code == 200
    for spent in (path, other):
        assert Client().post(spent, signing_up("late")).status_code == 404
    admin = User.objects.get()
    assert admin.is_superuser and admin.is_staff
    assert first_account_path() is None


def test_a_first_account_link_dies_when_an_account_is_made_another_way(db, client):
    path = first_account_path()
    User.objects.create_user("lan")
    assert client.post(path, signing_up("late")).status_code == 404


def test_home_lists_own_shops_or_public_ones(client, owner, people):
    shops.create_shop("secret", name="Bí mật", owner=people.owner)
    public, own = client.get("/").text, owner.get("/").text
    assert "Cửa hàng Mai" in public and "Bí mật" not in public and "/login/" in public
    assert "Bí mật" in own and "Cửa hàng Mai" not in own


def test_a_new_shop_is_private_and_its_makers(owner, people):
    form = {"name": "Điện thoại Sen", "category": "phones"}
    assert owner.post("/new-shop/", form).url == "/dashboard/dien-thoai-sen/imports/"
    shop = Shop.objects.get(slug="dien-thoai-sen")
    assert not shop.is_public and shop.members.get(role="owner").user == people.owner
    assert shop.categories.get().bundle.name == "phones"
    assert owner.post("/new-shop/", form | {"category": "other"}).status_code == 302
    assert Shop.objects.latest("pk").categories.get().bundle is None
    for slug in ("MAIN", "cửa hàng"):
        assert "slug" in owner.post("/new-shop/", form | {"slug": slug}).context["form"].errors
    assert client_of(people.editor).post("/new-shop/", form).status_code == 403


def test_logins_are_rate_limited_by_address(people):
    def attempt(password, address, path="/login/", **headers):
        form = {"username": "owner", "password": password}
        return Client().post(path, form, REMOTE_ADDR=address, headers=headers).status_code

    # A forwarding header from anyone but our own proxy earns no fresh attempts.
    guesses = [attempt("wrong", "192.0.2.1", x_forwarded_for=f"192.0.2.{n}") for n in range(10)]
    assert guesses == [200] * 9 + [429]
    assert attempt(PASSWORD, "192.0.2.1") == attempt(PASSWORD, "192.0.2.1", "/admin/login/") == 429
    assert attempt(PASSWORD, "127.0.0.1", x_forwarded_for="192.0.2.1") == 429
    assert attempt(PASSWORD, "127.0.0.1", x_forwarded_for="192.0.2.2") == 302


def test_changing_the_password_logs_other_devices_out(owner, people):
    other = client_of(people.owner)
    form = {"form": "password", "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert owner.post("/account/", form | {"old_password": "wrong"}).status_code == 200
    assert owner.post("/account/", form | {"old_password": PASSWORD}).status_code == 302
    assert [client.get("/account/").status_code for client in (owner, other)] == [200, 302]


def test_changing_the_address_needs_the_password(owner):
    for password, expected in (("wrong", "owner@example.com"), (PASSWORD, "new@example.com")):
        owner.post("/account/", {"form": "email", "email": "new@example.com", "password": password})
        assert User.objects.get(username="owner").email == expected


def test_the_language_follows_the_account(owner, client):
    owner.post("/account/", {"form": "language", "language": "en"})
    client.post("/login/", {"username": "owner", "password": PASSWORD})
    assert "Your shops" in owner.get("/").text and "Your shops" in client.get("/").text
