"""What only a real server shows."""

import json
from http.client import HTTPConnection

ISSUE_A_KEY = """
from reviews.catalog import keys, shops
print(keys.issue(shops.create_shop("main"), "test", can_write=True))
"""


def test_calls_and_limits_work_while_redis_is_down(installation, redis):
    site = installation(REDIS_URL=redis.url, KHENCHE_API_RATE="10")
    server = site.serve()
    key = site.run("shell", "-v0", "-c", ISSUE_A_KEY).stdout.strip()
    redis.stop()

    def call(path, body=None):
        connection = HTTPConnection(server.url.removeprefix("http://"))
        method, headers = "POST" if body else "GET", {"Authorization": f"Bearer {key}"}
        connection.request(method, f"/api/v1/shops/main{path}", body, headers)
        response = connection.getresponse()
        assert json.load(response)
        connection.close()
        return response.status

    assert call("/products", b'{"name": "Alpha"}') == 201
    assert call("/products/alpha/reviews", b'{"rating": 5}') == 201
    assert call("/products", b" " * 3_000_000) == 413
    assert call("/products", iter([b'{"name": "Beta"}'])) == 411
    # Twice the limit, in case a new minute begins on the way.
    assert {call("/products") for _ in range(21)} == {200, 429}
