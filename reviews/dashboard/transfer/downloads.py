"""The files that a shop can take away."""

from django.core.exceptions import BadRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from reviews.catalog import counting
from reviews.catalog.models import Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.dashboard.filters import read_filters
from reviews.transfer.backups.saving import backup_chunks
from reviews.transfer.exporting import CONTENT_TYPES, download, export_response
from reviews.transfer.rejections import rejected_csv


@shop_view(Role.VIEWER)
def export(request: ShopRequest, shop: Shop) -> HttpResponseBase:
    selection = read_filters(request, shop, default_period=False)
    file_format = request.GET.get("format")
    if file_format is None:
        context = {"selection": selection, "size": counting.size(selection)}
        return render(request, "dashboard/transfer/export.html", context)
    if file_format not in CONTENT_TYPES:
        raise BadRequest(f"The format must be one of: {', '.join(CONTENT_TYPES)}.")
    return export_response(selection, file_format)


@shop_view(Role.EDITOR)
def rejected_rows(request: ShopRequest, shop: Shop, pk: int) -> HttpResponseBase:
    job = get_object_or_404(shop.imports, pk=pk)
    return download(rejected_csv(job), f"import-{job.pk}-rejected.csv", CONTENT_TYPES["csv"])


@shop_view(Role.OWNER)
def backup(request: ShopRequest, shop: Shop) -> HttpResponseBase:
    if request.method != "POST":
        return render(request, "dashboard/transfer/backup.html")
    name = f"{shop.slug}-{timezone.localdate()}.khenche.gz"
    return download(backup_chunks(shop), name, "application/gzip")
