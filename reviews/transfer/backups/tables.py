"""Which tables make up a shop. They are found by their keys, so a new one is not forgotten."""

from functools import cache
from typing import Any

from django.apps import apps
from django.db import models

from reviews.catalog import ledger
from reviews.catalog.models import Gist, Mention, SearchWords, Shop

FORMAT = "khenche-backup"
# Raise it, and teach restoring.py the old form, when a table or field is renamed or removed.
VERSION = 1

Table = type[models.Model]

REBUILT = {Gist, Mention, SearchWords, *ledger.TABLES}
# Work in progress and passing state, which mean nothing on another day or server.
LEFT_OUT = {
    "catalog.TaggedCount",
    "dashboard.Invitation",
    "tagging.RetagJob",
    "tagging.FineTuning",
    "transfer.UploadChunk",
}


@cache
def shop_tables() -> dict[Table, str]:
    """Each table whose rows are deleted with a shop, and the lookup from a row to that shop."""
    paths: dict[Table, str] = {Shop: "pk"}
    candidates = [
        model
        for model in apps.get_models()
        if model not in REBUILT and model._meta.label not in LEFT_OUT and not model._meta.proxy
    ]
    while True:
        reached = dict(paths)
        for model in candidates:
            for field in fields_of(model):
                owned = field.remote_field and field.remote_field.on_delete is models.CASCADE
                if owned and not field.null and field.related_model in reached:
                    paths.setdefault(model, f"{field.name}__{reached[field.related_model]}")
        if len(paths) == len(reached):
            return paths


def fields_of(table: Table) -> list[Any]:
    return list(table._meta.concrete_fields)


def rows_of(table: Table, shop: Shop) -> models.QuerySet[Any]:
    return table._base_manager.filter(**{shop_tables()[table]: shop.pk})


def is_numbered(table: Table) -> bool:
    return table._meta.auto_field is not None
