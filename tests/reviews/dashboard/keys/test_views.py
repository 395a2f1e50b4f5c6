import re

PAGE = "/dashboard/main/settings/keys/"


def test_a_key_is_shown_once_stored_hashed_and_revoked(client, shop, people):
    client.force_login(people.owner)
    response = client.post(PAGE, {"name": "Website", "access": "read"})
    secret = re.search(r"<pre>(khenche_[\w-]+)</pre>", response.text)[1]
    assert "no-store" in response["Cache-Control"]
    assert secret not in client.get(PAGE).text
    assert secret[12:] not in str(list(shop.keys.values()))
    assert not shop.keys.get().can_write

    def call():
        headers = {"Authorization": f"Bearer {secret}"}
        return client.get("/api/v1/shops/main/reviews", headers=headers).status_code

    assert call() == 200
    client.post(f"{PAGE}{shop.keys.get().pk}/revoke/")
    assert call() == 401
