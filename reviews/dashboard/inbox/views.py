from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reviews.catalog import bundles, counting, highlights, paging, writing
from reviews.catalog.models import Review, Role, Shop
from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.dashboard.filters import read_filters
from reviews.dashboard.inbox import listing, moderation
from reviews.dashboard.inbox.moderation import MOST_AT_ONCE, Action, Order, ReplyForm

REVIEWS_A_PAGE = 25
REVIEWS_TO_CONFIRM_BY = 5


@shop_view(Role.VIEWER)
def reviews(request: ShopRequest, shop: Shop) -> HttpResponse:
    selection = read_filters(request, shop, default_period=False)
    page = paging.page(selection, after=request.GET.get("after", ""), size=REVIEWS_A_PAGE)
    names = bundles.aspect_names(shop)
    size, menus = counting.size(selection), listing.menus(selection, names)
    context = {
        "selection": selection,
        "page": page,
        "rows": [(review, highlights.matching(review.spans, selection)) for review in page.reviews],
        "aspect_names": names,
        "size": size,
        "offers_everything": len(page.reviews) < size <= MOST_AT_ONCE,
        "trays": listing.trays(selection),
        "menus": menus,
        "in_force": listing.in_force(selection, menus),
        "actions": Action.choices,
        "shop_is_empty": not page.reviews and not shop.reviews.exists(),
    }
    return render(request, "dashboard/inbox/reviews.html", context)


@shop_view(Role.EDITOR)
@require_POST
def moderate(request: ShopRequest, shop: Shop) -> HttpResponse:
    """The query string is that of the list that the action came from."""
    order = Order(request.POST)
    if not order.is_valid():
        raise BadRequest("This action cannot be read.")
    action = Action(order.cleaned_data["action"])
    ids = order.review_ids(read_filters(request, shop, default_period=False))
    if not 0 < len(ids) <= MOST_AT_ONCE:
        problem = _("Choose from 1 to %(most)s reviews first.") % {"most": number(MOST_AT_ONCE)}
        messages.error(request, problem)
        return redirect(_list_url(request))

    form = None
    if action == Action.REPLY:
        form = ReplyForm(None if order.needs_confirming else request.POST)
    if order.needs_confirming or (form and not form.is_valid()):
        chosen = Review.objects.filter(pk__in=ids).select_related("product").order_by("-recency")
        context = {
            "action": action,
            "ids": ",".join(map(str, ids)),
            "count": len(ids),
            "examples": chosen[:REVIEWS_TO_CONFIRM_BY],
            "form": form,
            "list_url": _list_url(request),
        }
        return render(request, "dashboard/inbox/confirm.html", context)

    done = moderation.carry_out(shop, action, ids, form.cleaned_data["reply"] if form else "")
    messages.success(request, moderation.DONE[action] % {"count": number(done)})
    return redirect(_list_url(request))


@shop_view(Role.EDITOR)
@require_POST
def reply(request: ShopRequest, shop: Shop, review: int) -> HttpResponse:
    """Write, change or, by leaving it empty, remove one review's reply."""
    found = get_object_or_404(Review, shop=shop, pk=review)
    form = ReplyForm(request.POST, may_be_empty=True)
    if not form.is_valid():
        context = {"action": Action.REPLY, "count": 1, "examples": [found], "form": form}
        return render(
            request, "dashboard/inbox/confirm.html", context | {"list_url": _list_url(request)}
        )
    text = form.cleaned_data["reply"]
    writing.set_reply(shop, [found.pk], text)
    messages.success(request, _("The reply is saved.") if text else _("The reply is removed."))
    return redirect(f"{_list_url(request)}#review-{found.pk}")


def _list_url(request: ShopRequest) -> str:
    return f"{reverse('dashboard:reviews', args=[request.shop.slug])}?{request.GET.urlencode()}"
