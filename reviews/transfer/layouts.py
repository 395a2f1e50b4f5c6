"""Remembers how a shop read a file, for the next file with the same columns."""

import hashlib
from dataclasses import replace
from typing import Any

from reviews.catalog.models import Shop
from reviews.transfer.guessing import suggest_columns
from reviews.transfer.models import RememberedLayout
from reviews.transfer.names import key
from reviews.transfer.planning import Choices, Plan
from reviews.transfer.survey import Survey


def remember(shop: Shop, plan: Plan) -> None:
    """The product and the day saved belong to one file, and are not kept."""
    choices = plan.choices
    kept = Choices(
        choices.columns,
        earlier_scale=choices.scale or choices.earlier_scale,
        month_first=choices.month_first,
    )
    layout: dict[str, Any] = {"shop": shop, "signature": _signature(plan.survey)}
    if kept == Choices():
        RememberedLayout.objects.filter(**layout).delete()
    else:
        RememberedLayout.objects.update_or_create({"choices": kept.to_json()}, **layout)


def recall(shop: Shop, survey: Survey, choices: Choices) -> Choices:
    """The given choices, and the remembered ones where they are silent."""
    layout = RememberedLayout.objects.filter(shop=shop, signature=_signature(survey)).first()
    if layout is None:
        return choices
    earlier = Choices.from_json(layout.choices)
    spelled = {key(name): name for name in survey.columns}
    columns = {
        part: [spelled[key(name)] for name in names if key(name) in spelled]
        for part, names in earlier.columns.items()
    }
    return replace(
        choices,
        columns=columns | choices.columns,
        earlier_scale=earlier.earlier_scale,
        month_first=earlier.month_first if choices.month_first is None else choices.month_first,
    )


def _signature(survey: Survey) -> str:
    names = [key(name) for name in survey.sample[0].cells] if survey.sample else []
    if all(name.isdigit() for name in names):
        # With no header, only what the columns hold tells one layout from another.
        names += [f"{part}={found}" for part, found in suggest_columns(survey).items()]
    return hashlib.sha256(" ".join(names).encode()).hexdigest()
