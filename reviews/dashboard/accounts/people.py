"""A shop's members and its open invitations."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from reviews.catalog import ledger
from reviews.catalog.access import role_of
from reviews.catalog.models import Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.dashboard.accounts import invitations, passwords


class InvitationForm(forms.Form):
    email = forms.EmailField(
        label=gettext_lazy("Their e-mail (optional)"), required=False, max_length=254
    )
    role = forms.ChoiceField(
        label=gettext_lazy("role"),
        choices=[(role.value, role.label) for role in (Role.VIEWER, Role.EDITOR)],
        help_text=gettext_lazy(
            "Viewers read the dashboard. Editors also moderate, import, correct tags and manage"
            " products. Owners also manage people, keys and publishing."
        ),
    )


@shop_view(Role.OWNER)
def people(request: ShopRequest, shop: Shop) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if not form.is_valid():
        return _page(request, shop, form=form)
    try:
        link = invitations.invite(shop, sender=request.user, **form.cleaned_data)
    except ValidationError as error:
        form.add_error(None, error)
        return _page(request, shop, form=form)
    if (email := form.cleaned_data["email"]) and settings.EMAIL_ENABLED:
        if invitations.send(shop, email=email, link=link):
            messages.success(request, _("The invitation was sent to %(to)s.") % {"to": email})
        else:
            messages.error(request, _("The e-mail could not be sent. Pass the link on yourself."))
    return _page(request, shop, invitation_link=link)


@shop_view(Role.OWNER)
@require_POST
def withdraw_invitation(request: ShopRequest, shop: Shop, invitation: int) -> HttpResponse:
    get_object_or_404(shop.invitations, pk=invitation).delete()
    messages.success(request, _("The invitation is withdrawn."))
    return redirect("dashboard:people", shop.slug)


@shop_view(Role.OWNER)
@require_POST
def change_role(request: ShopRequest, shop: Shop, member: int) -> HttpResponse:
    if (role := request.POST.get("role", "")) not in Role.values:
        raise BadRequest("There is no such role.")
    return _set_role(request, shop, member, Role(role))


@shop_view(Role.OWNER)
@require_POST
def remove_member(request: ShopRequest, shop: Shop, member: int) -> HttpResponse:
    return _set_role(request, shop, member, None)


@shop_view(Role.OWNER)
@require_POST
def password_link(request: ShopRequest, shop: Shop, member: int) -> HttpResponse:
    user = get_object_or_404(shop.members, pk=member).user
    if not passwords.may_reset(request.user, user):
        raise PermissionDenied
    return _page(request, shop, reset_for=user, reset_link=passwords.link_from(request.user, user))


def _set_role(request: ShopRequest, shop: Shop, member_id: int, role: Role | None) -> HttpResponse:
    # Under the lock, two owners cannot each step down trusting that the other stays.
    with ledger.locked(shop):
        member = get_object_or_404(shop.members, pk=member_id)
        if member.role == Role.OWNER and role != Role.OWNER:
            owners = shop.members.filter(role=Role.OWNER, user__is_active=True)
            if not owners.exclude(pk=member.pk).exists():
                messages.error(request, _("A shop needs an owner. Make someone else one first."))
                return redirect("dashboard:people", shop.slug)
            # Or a former owner could come back through a link of their own.
            shop.invitations.filter(sender=member.user).delete()
        if role:
            member.role = role
            member.save()
        else:
            member.delete()
    done = _("The role of %(name)s is saved.") if role else _("%(name)s is removed from the shop.")
    messages.success(request, done % {"name": member.user})
    if role_of(request.user, shop) != Role.OWNER:
        return redirect("home")
    return redirect("dashboard:people", shop.slug)


@never_cache
def _page(request: ShopRequest, shop: Shop, **context: Any) -> HttpResponse:
    members = (
        shop.members.select_related("user")
        .prefetch_related("user__memberships")
        .order_by("user__username")
    )
    context = {
        "form": InvitationForm(),
        "members": [(one, passwords.is_within_reach(request.user, one.user)) for one in members],
        "roles": Role.choices,
        "invitations": invitations.still_open().filter(shop=shop).order_by("-pk"),
        "email_enabled": settings.EMAIL_ENABLED,
    } | context
    return render(request, "dashboard/accounts/people.html", context)
