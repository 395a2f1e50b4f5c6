from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def client_address(get_response: View) -> View:
    """Put the visitor's address in REMOTE_ADDR, so that rate limits work behind a proxy."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # Read from the right: a visitor can write anything left of what our own proxies added.
        hops = request.headers.get("X-Forwarded-For", "").split(",")
        try:
            address = ip_address(request.META.get("REMOTE_ADDR", ""))
            while hops and any(address in net for net in settings.KHENCHE_TRUSTED_PROXIES):
                address = ip_address(hops.pop().strip())
                request.META["REMOTE_ADDR"] = str(address)
        except ValueError:
            pass  # No further hop, or not an address: the last good one stands.
        return get_response(request)

    return middleware
