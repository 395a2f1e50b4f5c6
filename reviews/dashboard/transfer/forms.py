import json
from datetime import date
from typing import Any, cast

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviews.catalog.inputs import MAX_LENGTHS, normalise
from reviews.transfer import limits
from reviews.transfer.planning import PARTS, Choices, Plan


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File of reviews"),
        allow_empty_file=True,  # the reader has its own word for that
        widget=forms.FileInput(attrs={"data-largest": limits.FILE_BYTES}),
    )


class ChoicesForm(forms.Form):
    """How to read a file. Unbound, it shows the plan that it is given."""

    default_product = forms.CharField(
        label=_("Product for rows that name none"),
        max_length=500,
        required=False,
        widget=forms.TextInput(attrs={"list": "products", "autocomplete": "off"}),
    )
    category = forms.ChoiceField(label=_("Category of new products"), required=False)
    scale = forms.IntegerField(
        label=_("Highest possible rating"),
        help_text=_("Leave it empty for the usual 1 to 5 stars."),
        min_value=2,
        max_value=100,
        required=False,
    )
    saved_on = forms.DateField(
        label=_("Day on which the file was saved"),
        help_text=_("Dates such as “2 tuần trước” count back from it."),
        required=False,
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
    )
    month_first = forms.NullBooleanField(
        label=_("01/02/2025 means"),
        required=False,
        widget=forms.Select(
            choices=[
                (None, _("As the file suggests")),
                (False, _("1 February")),
                (True, _("2 January")),
            ]
        ),
    )
    source = forms.CharField(
        label=_("Source"),
        help_text=_("Keep the same name for later files, so that no review is added twice."),
        max_length=MAX_LENGTHS["source"],
        required=False,
    )

    def __init__(self, data: Any, *, plan: Plan, categories: dict[str, str]) -> None:
        choices = plan.choices
        initial = {part: _option(plan.mapping.get(part, [])) for part in PARTS} | {
            "default_product": choices.product,
            "category": choices.category,
            "scale": plan.stated_scale,
            "saved_on": choices.saved_on,
            "month_first": choices.month_first,
            "source": choices.source,
        }
        super().__init__(data, initial=initial)
        self.plan = plan
        cast(forms.ChoiceField, self.fields["category"]).choices = list(categories.items())
        self.fields["source"].widget.attrs["placeholder"] = plan.source.name
        for part, label in PARTS.items():
            self.fields[part] = forms.ChoiceField(
                label=label, choices=self._options(part), required=False
            )

    def _options(self, part: str) -> list[tuple[str, Any]]:
        survey = self.plan.survey
        options: dict[str, Any] = {"": _("Not in the file")}
        for names in (self.plan.guessed.get(part, []), self.plan.mapping.get(part, [])):
            if len(names) > 1:
                options[_option(names)] = normalise(" + ".join(names))
        for name, column in survey.columns.items():
            example = " ".join("".join(column.sample[:1]).split())[:30]
            options[_option([name])] = normalise(f"{name} · {example}" if example else name)
        return list(options.items())

    def clean_saved_on(self) -> date | None:
        day = self.cleaned_data["saved_on"]
        if day and not date(2000, 1, 1) <= day <= timezone.localdate():
            raise forms.ValidationError(_("Give a day from 2000 up to today."))
        return day

    def chosen_plan(self) -> Plan:
        """Only what the owner changed is pinned, so that the rest of the file still has a say."""
        answers, survey = self.cleaned_data, self.plan.survey
        wanted = {part: json.loads(answers[part] or "[]") for part in PARTS}
        choices = Choices(
            columns={"rating": []} if not wanted["rating"] else {},
            category=answers["category"],
            scale=answers["scale"],
            saved_on=answers["saved_on"],
            month_first=answers["month_first"],
            product=normalise(answers["default_product"]),
            source=normalise(answers["source"]),
        )
        if not wanted["text"] and wanted["rating"]:
            choices.columns["text"] = []
        while True:
            plan = Plan.make(survey, choices)
            missed = {p: names for p, names in wanted.items() if plan.mapping.get(p, []) != names}
            if missed.keys() <= choices.columns.keys():
                return plan
            choices.columns |= missed


def _option(names: list[str]) -> str:
    return json.dumps(names) if names else ""
