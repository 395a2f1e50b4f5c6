"""In their words: what many reviews say alike, and the reviews that say it."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from reviews.catalog import bundles, counting
from reviews.catalog.models import OVERALL_ASPECT, Review, Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.dashboard.filters import read_filters
from reviews.insights.phrases import recurring
from reviews.insights.phrases.grouping import MIN_REVIEWS

ON_A_CARD = 4
ON_A_PAGE = 12
REVIEWS_A_PAGE = 20


@shop_view(Role.VIEWER)
@require_safe
@vary_on_headers("HX-Request")
def words(request: ShopRequest, shop: Shop) -> HttpResponse:
    selection = read_filters(request, shop).but(polarity="")
    names = bundles.aspect_names(shop)
    reading = recurring.read(selection, names)
    limit = ON_A_CARD if request.htmx else ON_A_PAGE
    # `Rất tốt` would head every list and tell the owner nothing, so it waits to be asked for.
    complaints, praise = (
        [theme for theme in themes if selection.aspects or theme.aspect != OVERALL_ASPECT][:limit]
        for themes in (reading.complaints, reading.praise)
    )
    context = {
        "selection": selection,
        "reading": reading,
        "sides": [("negative", complaints), ("positive", praise)],
        "scale": max((theme.count for theme in complaints + praise), default=1),
        "least": MIN_REVIEWS,
    }
    if request.htmx:
        return render(request, "dashboard/findings/words_card.html", context)
    everything = selection.but(aspects=())
    counts = counting.count_by(everything, "aspect")
    context |= {
        "everything": everything,
        "aspects": [
            (names.get(code, code), everything.but(aspects=(code,)))
            for code in sorted(counts, key=lambda code: (-counts[code].negative, code))
        ],
        "blaming": selection.but(polarity="negative"),
        "praising": selection.but(polarity="positive"),
    }
    return render(request, "dashboard/findings/words.html", context)


@shop_view(Role.VIEWER)
@require_safe
def theme_reviews(request: ShopRequest, shop: Shop) -> HttpResponse:
    """The same reading as the page that linked here, and so the same count."""
    selection = read_filters(request, shop)
    names = bundles.aspect_names(shop)
    half = request.GET.get("half")
    reading = recurring.read(selection, names, trends=bool(half))
    theme = next((t for t in reading.themes if t.address == request.GET.get("theme")), None)
    phrases, share = theme.phrases if theme else [], None
    if theme and theme.trend and (share := theme.trend._asdict().get(half or "")):
        ids = set(share.review_ids)
        phrases = [phrase for phrase in phrases if phrase.review_id in ids]
    page = Paginator(phrases, REVIEWS_A_PAGE).get_page(request.GET.get("page"))
    found = Review.objects.select_related("product").in_bulk([p.review_id for p in page])
    context = {
        "selection": selection,
        "reading": reading,
        "theme": theme,
        "share": share,
        "page": page,
        "rows": [(found[p.review_id], [p.span]) for p in page if p.review_id in found],
        "names": names,
    }
    return render(request, "dashboard/findings/theme_reviews.html", context)
