"""Uploading a file, following its import, and undoing it."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from reviews.catalog import queue
from reviews.catalog.models import Role, Shop
from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.dashboard.transfer.forms import UploadForm
from reviews.dashboard.transfer.preview import preview
from reviews.transfer import limits, remarks, undoing, uploads
from reviews.transfer.errors import TransferError
from reviews.transfer.models import Import, State
from reviews.transfer.reading import too_large

PAGE_SIZE = 20


@shop_view(Role.EDITOR)
def imports(request: ShopRequest, shop: Shop) -> HttpResponse:
    return _imports_page(request, UploadForm())


@csrf_exempt  # checked in _receive: the check reads the body, which must first be known to fit
@shop_view(Role.EDITOR)
def upload(request: ShopRequest, shop: Shop) -> HttpResponse:
    if request.method != "POST":
        return redirect("dashboard:imports", shop.slug)
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > limits.FILE_BYTES + limits.MEGABYTE:
        messages.error(request, str(too_large()))
        return _imports_page(request, UploadForm(), status=413)
    return _receive(request)


@csrf_protect
def _receive(request: ShopRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    if form.is_valid():
        try:
            job = uploads.save_upload(request.shop, form.cleaned_data["file"], user=request.user)
        except TransferError as error:
            form.add_error("file", str(error))
        else:
            return redirect("dashboard:import", request.shop.slug, job.pk)
    return _imports_page(request, form)


def _imports_page(request: ShopRequest, form: UploadForm, status: int = 200) -> HttpResponse:
    jobs = request.shop.imports.select_related("user").defer("first_rows").order_by("-pk")
    before = request.GET.get("before", "")
    if before.isdecimal() and len(before) < 18:
        jobs = jobs.filter(pk__lt=int(before))
    found = list(jobs[: PAGE_SIZE + 1])
    context = {
        "form": form,
        "jobs": found[:PAGE_SIZE],
        "older": found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None,
        "largest": limits.FILE_BYTES // limits.MEGABYTE,
        "too_large": too_large(),
    }
    return render(request, "dashboard/transfer/imports.html", context, status=status)


@shop_view(Role.EDITOR)
def detail(request: ShopRequest, shop: Shop, pk: int) -> HttpResponse:
    job = get_object_or_404(shop.imports, pk=pk)
    if job.state == State.DRAFT:
        if not job.first_rows:
            raise Http404
        if request.htmx and request.method == "GET":  # a worker has sent it back with a question
            return HttpResponse(headers={"HX-Refresh": "true"})
        return preview(request, job)
    undone = job.state in (State.UNDOING, State.UNDONE)
    context = {
        "job": job,
        "undone": undone,
        "remarks": [] if undone else remarks.describe(job.remarks, number),
        "rejected_rows": job.rejected_rows.defer("cells").order_by("pk")[:5],
        "tagging": job.state == State.DONE and queue.waiting(shop).exists(),
    }
    return render(request, "dashboard/transfer/import.html", context)


@shop_view(Role.EDITOR)
@require_POST
def discard(request: ShopRequest, shop: Shop, pk: int) -> HttpResponse:
    get_object_or_404(shop.imports, pk=pk, state=State.DRAFT).delete()
    messages.info(request, _("The file was discarded."))
    return redirect("dashboard:imports", shop.slug)


@shop_view(Role.EDITOR)
def undo(request: ShopRequest, shop: Shop, pk: int) -> HttpResponse:
    job: Import = get_object_or_404(shop.imports, pk=pk)
    if not job.can_undo:
        return redirect("dashboard:import", shop.slug, pk)
    if request.method == "POST":
        undoing.request_undo(job)
        return redirect("dashboard:import", shop.slug, pk)
    return render(request, "dashboard/transfer/undo.html", {"job": job})
