"""Who may see a shop."""

from django.contrib.auth.models import AnonymousUser, User
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from reviews.catalog.models import Role, Shop


def role_of(user: User | AnonymousUser, shop: Shop) -> Role | None:
    """An admin of the whole site counts as an owner of every shop."""
    if not user.is_authenticated:
        return None
    if user.is_superuser:
        return Role.OWNER
    role = shop.members.filter(user=user).values_list("role", flat=True).first()
    return Role(role) if role else None


def visible_shop(request: HttpRequest, slug: str) -> Shop:
    """A public shop, or a private one of the visitor's own. Any other is a 404."""
    shop = get_object_or_404(Shop, slug=slug)
    check_visible(request, shop)
    return shop


def check_visible(request: HttpRequest, shop: Shop) -> None:
    if not shop.is_public and role_of(request.user, shop) is None:
        raise Http404
