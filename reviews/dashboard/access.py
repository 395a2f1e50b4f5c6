"""The gate in front of every page under /dashboard/<shop>/."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.cache import cache_control
from django_htmx.middleware import HtmxDetails

from reviews.catalog.access import role_of
from reviews.catalog.models import Role, Shop

View = Callable[..., HttpResponseBase]


class ShopRequest(HttpRequest):
    """A request that has passed `shop_view`."""

    user: User
    htmx: HtmxDetails
    shop: Shop
    can_edit: bool
    is_owner: bool


def shop_view(least: Role) -> Callable[[View], View]:
    """Call the view with the Shop in place of its slug, for members of this role or higher.

    Anyone else who is logged in gets a 404, which does not tell whether the shop exists.
    """

    def decorate(view: View) -> View:
        @login_required
        @cache_control(private=True, no_cache=True)
        @wraps(view)
        def guarded(request: ShopRequest, shop: str, **kwargs: Any) -> HttpResponseBase:
            request.shop = get_object_or_404(Shop, slug=shop)
            role = role_of(request.user, request.shop)
            if role is None:
                raise Http404
            if Role.values.index(role) < Role.values.index(least):
                raise PermissionDenied
            request.can_edit, request.is_owner = role != Role.VIEWER, role == Role.OWNER
            with timezone.override(request.shop.zone):
                return view(request, request.shop, **kwargs)

        guarded.least_role = least  # type: ignore[attr-defined]  # lets a test find every page
        return guarded

    return decorate
