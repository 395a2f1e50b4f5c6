from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from reviews.catalog.models import Shop
from reviews.operations import health
from reviews.operations.models import Duty


def _plain(text: str, status: int = 200) -> HttpResponse:
    return HttpResponse(f"{text}\n", content_type="text/plain", status=status)


@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    return _plain("ok")


@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """Pages need only the database: without Redis or workers they still work."""
    try:
        Shop.objects.exists()
    except Error:
        return _plain("The database is out of reach.", 503)
    return _plain("ok")


@never_cache
@login_required
def status(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    return render(request, "operations/status.html", {"health": health.check()})


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.KHENCHE_METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        return _plain("Set KHENCHE_METRICS_TOKEN and send it as a bearer token.", 403)
    state, registry = health.check(), CollectorRegistry()
    for name, meaning, value in (
        ("backlog_reviews", "Reviews that wait for tags", state.backlog),
        ("oldest_waiting_seconds", "How long the oldest of them has waited", state.longest_wait),
        ("tagged_reviews_per_second", "The tagging rate over the last minute", state.rate),
        ("workers", "Workers that are alive", state.count(Duty.WORKER)),
        ("schedulers", "Schedulers that are alive", state.count(Duty.SCHEDULER)),
        ("broker_up", "0 if Redis is set and out of reach", state.broker_is_up),
    ):
        Gauge(f"khenche_{name}", meaning, registry=registry).set(value)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
