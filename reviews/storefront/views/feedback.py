"""What shoppers send: reviews, helpful votes, and reports of wrong tags."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from reviews.catalog import tags, writing
from reviews.catalog.inputs import ReviewInput
from reviews.catalog.models import Product, Review, Status
from reviews.storefront import limits
from reviews.storefront.forms import ReviewForm
from reviews.storefront.lookups import get_review, visible_product
from reviews.storefront.views.product import product_path

SOURCE = "storefront"
# A field that people never see. A robot that fills it is thanked like anyone else.
HONEYPOT = "homepage"


@require_http_methods(["GET", "HEAD", "POST"])
def write(request: HttpRequest, shop: str, product: str) -> HttpResponse:
    found = visible_product(request, shop, product)
    form = ReviewForm(request.POST if request.method == "POST" else None)
    status = HTTPStatus.OK
    if form.is_valid():
        if request.POST.get(HONEYPOT):
            return _thank_author(request, found)
        if limits.REVIEWS_A_SHOP.allows(request, found.shop_id):
            _save(request, found, form)
            return _thank_author(request, found)
        form.add_error(None, _too_often())
        status = HTTPStatus.TOO_MANY_REQUESTS
    context = {"shop": found.shop, "product": found, "path": product_path(found), "form": form}
    return render(request, "storefront/write.html", context, status=status)


@require_POST
def vote(request: HttpRequest, shop: str, product: str, review: int) -> HttpResponse:
    found = get_review(visible_product(request, shop, product), review)
    thanks = _("Thank you for your vote.")
    return _react(request, found, limits.VOTES_A_REVIEW, writing.add_helpful_vote, thanks)


@require_POST
def report(request: HttpRequest, shop: str, product: str, review: int) -> HttpResponse:
    found = get_review(visible_product(request, shop, product), review)
    thanks = _("Thank you. The shop will check these tags.")
    return _react(request, found, limits.REPORTS_A_REVIEW, tags.report_wrong_tag, thanks)


def _save(request: HttpRequest, product: Product, form: ReviewForm) -> None:
    now = timezone.now()
    review = ReviewInput(
        product_id=product.pk,
        source=SOURCE,
        # The same words from the same visitor, as after a double tap, are one review.
        key=limits.fingerprint(request, now.date(), form.cleaned_data),
        posted_at=now,
        status=Status.PENDING if product.shop.needs_approval else Status.PUBLISHED,
        **form.cleaned_data,
    )
    writing.upsert_reviews(product.shop, [review])


def _thank_author(request: HttpRequest, product: Product) -> HttpResponse:
    if product.shop.needs_approval:
        messages.success(request, _("Thank you! Your review will show once the shop approves it."))
    else:
        messages.success(request, _("Thank you! Your review is published."))
    return redirect(product_path(product))


def _react(
    request: HttpRequest,
    review: Review,
    once: limits.Limit,
    act: Callable[[Review], None],
    thanks: str,
) -> HttpResponse:
    status, message = HTTPStatus.OK, thanks
    if request.POST.get(HONEYPOT):
        pass
    elif limits.FEEDBACK_A_SHOP.allows(request, review.shop_id):
        with transaction.atomic():
            if once.allows(request, review.pk):
                act(review)
            else:
                message = _("We already have this from you. Thank you.")
    else:
        status, message = HTTPStatus.TOO_MANY_REQUESTS, _too_often()

    if "HX-Request" in request.headers:
        return render(request, "storefront/parts/thanks.html", {"text": message}, status=status)
    level = messages.SUCCESS if status == HTTPStatus.OK else messages.ERROR
    messages.add_message(request, level, message)
    back = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(back, request.get_host())
    return HttpResponseRedirect(back if is_ours else product_path(review.product))


def _too_often() -> str:
    return _("Too much has been sent from your network. Please try again in an hour.")
