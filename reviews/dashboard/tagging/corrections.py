"""The queue of reviews to correct, and the editor."""

import re
from itertools import chain, repeat

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from reviews.catalog import bundles, paging, tags
from reviews.catalog.models import Polarity, Review, Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.dashboard.tagging import marking
from reviews.tagging import corrections
from reviews.transfer.exporting import CONTENT_TYPES, download

PAGE_SIZE = 20
MOST_SKIPPED = 100
# No letters: a Vietnamese keyboard turns a second A or D into a Backspace and another letter.
_ASPECT_KEYS = [shift + digit for shift in ("", "⇧") for digit in "1234567890"]
_POLARITY_KEYS = "+.-"


@shop_view(Role.EDITOR)
def queue(request: ShopRequest, shop: Shop) -> HttpResponse:
    context = {
        "reviews": corrections.to_correct(shop, PAGE_SIZE),
        "aspect_names": bundles.aspect_names(shop),
        "corrected": corrections.made_in(shop).count(),
    }
    return render(request, "dashboard/tagging/queue.html", context)


@shop_view(Role.EDITOR)
def next_review(request: ShopRequest, shop: Shop) -> HttpResponse:
    return _go_on(request, shop)


@shop_view(Role.EDITOR)
def correct(request: ShopRequest, shop: Shop, review: int) -> HttpResponse:
    related = paging.with_spans(shop.reviews.select_related("product__category__bundle", "report"))
    found = get_object_or_404(related, pk=review)
    if request.method != "POST":
        return _editor(request, found)
    if "revert" in request.POST:
        tags.remove_correction(found)
        return redirect(request.get_full_path())
    spans = marking.from_json(request.POST.get("labels", ""))
    if not re.fullmatch("[0-9]{1,9}", version := request.POST.get("text_version", "")):
        raise BadRequest("The text's version is missing.")
    try:
        tags.save_correction(found, spans, text_version=int(version), author=request.user)
    except ValidationError as error:
        messages.error(request, error.message)
        return _editor(request, found, status=409)
    messages.success(request, _("The correction is saved."))
    return _go_on(request, shop) if "next" in request.POST else redirect(request.get_full_path())


@shop_view(Role.EDITOR)
def export(request: ShopRequest, shop: Shop) -> StreamingHttpResponse:
    lines = map(corrections.training_line, corrections.labelled(corrections.made_in(shop)))
    return download(lines, f"{shop.slug}-corrections.jsonl", CONTENT_TYPES["jsonl"])


def _editor(request: ShopRequest, review: Review, status: int = 200) -> HttpResponse:
    names = review.product.category.aspect_names()
    spans = [span for span in review.spans if span.aspect in names]
    context = {
        "review": review,
        "words": marking.words(review.text, spans),
        "labels": marking.to_json(spans),
        "aspects": list(zip(names, names.values(), chain(_ASPECT_KEYS, repeat("")), strict=False)),
        "polarities": list(zip(Polarity, _POLARITY_KEYS, strict=True)),
        "skip": "-".join([*_skipped(request), str(review.pk)]),
    }
    return render(request, "dashboard/tagging/editor.html", context, status=status)


def _skipped(request: ShopRequest) -> list[str]:
    """The ids that this run through the queue has passed over. They travel in the address."""
    return re.findall("[0-9]{1,18}", request.GET.get("skip", ""))[-MOST_SKIPPED:]


def _go_on(request: ShopRequest, shop: Shop) -> HttpResponse:
    skipped = _skipped(request)
    for review in corrections.to_correct(shop, len(skipped) + 1):
        if str(review.pk) not in skipped:
            query = {"skip": "-".join(skipped)} if skipped else None
            return redirect(reverse("dashboard:correct", args=[shop.slug, review.pk], query=query))
    return redirect("dashboard:tags", shop.slug)
