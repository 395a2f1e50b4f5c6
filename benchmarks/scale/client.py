"""Times requests over HTTP, as a browser makes them."""

import http.client
import time
from statistics import quantiles
from typing import Any


class Client:
    def __init__(self, url: str, facts: dict[str, Any]) -> None:
        self._connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=120)
        self._facts = facts

    def time(self, path: str, *, body: bytes | None = None) -> float:
        """Milliseconds to the last byte. Anything but a success is an error."""
        headers = {"Accept-Encoding": "gzip"}
        if path.startswith("/api/"):
            headers["Authorization"] = f"Bearer {self._facts['key']}"
        elif not path.startswith("/shops/"):
            headers["Cookie"] = f"sessionid={self._facts['session']}"
        began = time.perf_counter()
        self._connection.request("POST" if body else "GET", path, body, headers)
        response = self._connection.getresponse()
        self.body = response.read()
        if response.status >= 300:
            raise http.client.HTTPException(f"{response.status} from {path}")
        return (time.perf_counter() - began) * 1000


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]
