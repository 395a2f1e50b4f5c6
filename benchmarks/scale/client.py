"""Times requests over HTTP, as a browser makes them."""

import gzip
import http.client
import json
import time
from statistics import quantiles
from typing import Any
from urllib.parse import urlencode

METRICS_TOKEN = "benchmark"
_CSRF_TOKEN = "b" * 32


class Client:
    def __init__(self, url: str, facts: dict[str, Any]) -> None:
        self._connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=600)
        self._facts = facts

    def time(self, path: str, data: dict[str, Any] | None = None, method: str = "") -> float:
        """Milliseconds to the last byte. `data` goes to the API as JSON, and else as a form."""
        began = time.perf_counter()
        self._body = self.open(path, data, method).read()
        return (time.perf_counter() - began) * 1000

    def open(
        self, path: str, data: dict[str, Any] | None = None, method: str = ""
    ) -> http.client.HTTPResponse:
        """An error is raised, and so is being sent to log in."""
        headers, body = {"Accept-Encoding": "gzip"}, None
        if path.startswith(("/api/", "/metrics")):
            key = METRICS_TOKEN if path == "/metrics" else self._facts["key"]
            headers["Authorization"] = f"Bearer {key}"
            body = None if data is None else json.dumps(data)
        else:
            session = "" if path.startswith("/shops/") else f"; sessionid={self._facts['session']}"
            headers["Cookie"] = f"csrftoken={_CSRF_TOKEN}{session}"
            if data is not None:
                headers["Content-Type"] = "application/x-www-form-urlencoded"
                body = urlencode(data | {"csrfmiddlewaretoken": _CSRF_TOKEN}, doseq=True)
        self._connection.request(method or ("POST" if body else "GET"), path, body, headers)
        response = self._connection.getresponse()
        if response.status >= 400 or "/login/" in response.getheader("Location", ""):
            raise http.client.HTTPException(f"{response.status} from {path}")
        return response

    def answer(self) -> Any:
        """The JSON of the last timed response."""
        is_packed = self._body.startswith(b"\x1f\x8b")
        return json.loads(gzip.decompress(self._body) if is_packed else self._body)


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]
