"""What happens around every call: the key, the limits, and JSON where Django would send HTML."""

import logging
from collections.abc import Callable
from functools import wraps
from time import time
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_cache_control, patch_vary_headers

from reviews.api.errors import Refusal
from reviews.catalog import keys
from reviews.catalog.models import ApiKey, Shop

logger = logging.getLogger(__name__)

View = Callable[..., HttpResponse]


class ApiRequest(HttpRequest):
    key: ApiKey | None
    # Set by access.py: the shop in the path, which this caller may read.
    auth: Shop


def gate(view: View) -> View:
    @wraps(view)
    def gated(request: ApiRequest, **kwargs: Any) -> HttpResponse:
        # Programs read the messages, so these do not follow the caller's language.
        with translation.override("en"):
            try:
                response = _answer(view, request, kwargs)
            except Refusal as refusal:
                response = refusal.response()
            except ObjectDoesNotExist:
                response = Refusal(404, "path", "This was deleted a moment ago.").response()
            except Exception:
                logger.exception("The API failed on %s.", request.path)
                response = Refusal(500, "server", "The fault is ours. Try again.").response()
        if response.status_code == 429:
            response["Retry-After"] = 60 - int(time()) % 60
        response["Content-Language"] = "en"
        patch_vary_headers(response, ["Authorization"])
        patch_cache_control(response, private=True, no_cache=True)
        if "Authorization" not in request.headers:
            # What needs no key is public, so any site's scripts may read it.
            response["Access-Control-Allow-Origin"] = "*"
        return response

    return gated


def _answer(view: View, request: ApiRequest, kwargs: dict[str, Any]) -> HttpResponse:
    header = request.headers.get("Authorization", "")
    scheme, _, secret = header.partition(" ")
    request.key = keys.find(secret.strip()) if scheme.lower() == "bearer" else None
    _check_rate(f"key:{request.key.pk}" if request.key else request.META.get("REMOTE_ADDR", ""))
    if header and request.key is None:
        message = "The key is unknown or revoked. Send it as `Authorization: Bearer KEY`."
        raise Refusal(401, "Authorization", message)
    _check_size(request)
    response = view(request, **kwargs)
    if response.status_code == 405:
        allowed = response["Allow"]
        response = Refusal(405, "method", f"This path takes {allowed}.").response()
        response["Allow"] = allowed
    return response


def _check_rate(caller: str) -> None:
    """Counts in this process's memory, so a read writes nothing and needs no Redis."""
    counts, name = caches["api"], f"{int(time()) // 60}:{caller}"
    counts.add(name, 0)
    if counts.incr(name) > (limit := settings.KHENCHE_API_RATE):
        raise Refusal(429, "rate", f"The limit is {limit:,} requests a minute.")


def _check_size(request: HttpRequest) -> None:
    length, limit = request.headers.get("Content-Length", ""), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if not length and "Transfer-Encoding" in request.headers:
        # Django would read such a body as empty.
        raise Refusal(411, "Content-Length", "Send the body with its length, not in chunks.")
    if length.isdecimal() and int(length) > limit:
        raise Refusal(413, "body", f"The limit is {limit:,} bytes. Send it in parts.")
