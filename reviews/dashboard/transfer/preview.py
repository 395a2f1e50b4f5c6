"""The page between uploading a file and importing it."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviews.catalog.inputs import normalise
from reviews.catalog.models import Status
from reviews.dashboard.access import ShopRequest
from reviews.dashboard.transfer.forms import ChoicesForm
from reviews.transfer import categories, layouts, uploads
from reviews.transfer.dates import is_relative
from reviews.transfer.errors import BadValue, NeedsAnswer
from reviews.transfer.guessing import PRODUCT_PARTS, suggest_columns
from reviews.transfer.models import Import
from reviews.transfer.planning import Choices, Plan
from reviews.transfer.rows import RowReader
from reviews.transfer.storing import UNNAMED_PRODUCT

SHOWN_ROWS = 6
MAIN_FIELDS = ("text", "rating", "product", "posted_at", "author", "variant", "reply", "status")


def preview(request: ShopRequest, job: Import) -> HttpResponse:
    survey = uploads.preview(job)
    choices = layouts.recall(job.shop, survey, Choices.from_json(job.choices))
    # A worker may have met columns that these first rows lack.
    known = {
        part: [n for n in names if n in survey.columns] for part, names in choices.columns.items()
    }
    plan = Plan.make(survey, replace(choices, columns=known))
    question = _question(plan)
    if question and question.option in ("text", "rating"):
        columns = {
            p: names for p, names in suggest_columns(survey).items() if p not in plan.mapping
        }
        plan = Plan.make(survey, replace(choices, columns=columns | known))

    answers = request.POST if request.method == "POST" else None
    form = ChoicesForm(answers, plan=plan, categories=categories.options(job.shop))
    if form.is_valid():
        plan = form.chosen_plan()
        question = _question(plan)
        if "start" in request.POST and not question:
            uploads.start(job, plan.choices)
            return redirect("dashboard:import", job.shop.slug, job.pk)

    main = _main_fields(plan, form, ask_scale=bool(job.error or question))
    context = {
        "job": job,
        "form": form,
        "question": question or job.error,
        "misfits": categories.misfits(job.shop, plan, plan.choices.category),
        "remembered": not job.choices and choices != Choices(),
        "main_fields": [form[name] for name in main],
        "more_fields": [field for field in form if field.name not in main],
        "rows": _rows(plan, job),
        "products": job.shop.products.order_by("name").values_list("name", flat=True)[:500],
    }
    return render(request, "dashboard/transfer/preview.html", context)


def _question(plan: Plan) -> NeedsAnswer | None:
    try:
        plan.check()
    except NeedsAnswer as question:
        return question
    return None


def _main_fields(plan: Plan, form: ChoicesForm, *, ask_scale: bool) -> list[str]:
    """The fields that this file gives the owner a reason to look at."""
    needed = {
        "default_product": not any(part in plan.mapping for part in PRODUCT_PARTS),
        "category": True,
        "scale": ask_scale or plan.stated_scale,
        "saved_on": any(column.share(is_relative) for column in plan.columns("posted_at")),
    }
    extra = [name for name in form.fields if needed.get(name) or name in form.errors]
    return list(dict.fromkeys([*MAIN_FIELDS, *extra]))


def _rows(plan: Plan, job: Import) -> list[dict[str, Any]]:
    reader = RowReader(plan, job.shop.zone)
    reader.collect_replies(plan.survey.sample)
    shown: list[dict[str, Any]] = []
    for record in plan.survey.sample[:SHOWN_ROWS]:
        try:
            row = reader.read(record)
        except BadValue as error:
            shown.append({"number": record.number, "problem": normalise(str(error))})
            continue
        if row:
            name, external_id, sku = row.product
            product = name or sku or external_id or plan.choices.product or UNNAMED_PRODUCT
            fields = row.fields | {"product": product, "number": record.number}
            fields = {k: normalise(v) if isinstance(v, str) else v for k, v in fields.items()}
            shown.append(fields | {"status": Status(row.fields["status"])})
    return shown
