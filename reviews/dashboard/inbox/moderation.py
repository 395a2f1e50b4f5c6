"""What staff do to one review or to many."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from reviews.catalog import ledger, writing
from reviews.catalog.inputs import MAX_TEXT_LENGTH
from reviews.catalog.models import Review, Shop, Status
from reviews.catalog.selection import Selection
from reviews.dashboard.filters import Repeated, id_field

# One transaction's worth, so that an action is done wholly or not at all.
MOST_AT_ONCE = ledger.BATCH_SIZE


class Action(TextChoices):
    APPROVE = "approve", _("Approve")
    HIDE = "hide", _("Hide")
    REPLY = "reply", _("Reply")
    DELETE = "delete", _("Delete")


DONE = {
    Action.APPROVE: _("Reviews published: %(count)s."),
    Action.HIDE: _("Reviews hidden: %(count)s."),
    Action.REPLY: _("Reviews answered: %(count)s."),
    Action.DELETE: _("Reviews deleted: %(count)s."),
}


class Order(forms.Form):
    """An action and its reviews: those ticked, or `everything` in the list."""

    action = forms.ChoiceField(choices=Action)
    review = Repeated(id_field(), most=MOST_AT_ONCE)
    everything = forms.BooleanField(required=False)
    # The ids that the confirmation page showed, so that later arrivals are not swept along.
    confirmed = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18})*\Z", required=False)

    def review_ids(self, selection: Selection) -> list[int]:
        """Those of the shop. One more than MOST_AT_ONCE means that there are too many."""
        asked = self.cleaned_data
        if asked["everything"]:
            return list(selection.reviews().values_list("pk", flat=True)[: MOST_AT_ONCE + 1])
        ids = asked["confirmed"].split(",") if asked["confirmed"] else asked["review"]
        found = Review.objects.filter(pk__in=ids[: MOST_AT_ONCE + 1]).values_list("pk", "shop")
        return [pk for pk, shop_id in found if shop_id == selection.shop.pk]

    @property
    def needs_confirming(self) -> bool:
        asked = self.cleaned_data
        is_final = asked["action"] in (Action.DELETE, Action.REPLY)
        return asked["everything"] or (is_final and not asked["confirmed"])


class ReplyForm(forms.Form):
    reply = forms.CharField(
        label=_("The shop’s reply"),
        max_length=MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 4}),
    )

    def __init__(self, *args: Any, may_be_empty: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reply"].required = not may_be_empty


def carry_out(shop: Shop, action: Action, ids: Sequence[int], reply: str = "") -> int:
    """Returns how many reviews it met. A reply to many leaves earlier replies as they are."""
    if action == Action.DELETE:
        return writing.delete_reviews(shop, ids)
    if action == Action.REPLY:
        with ledger.locked(shop):
            unanswered = Review.objects.filter(pk__in=ids, reply="").values_list("pk", flat=True)
            return writing.set_reply(shop, unanswered, reply)
    status = Status.PUBLISHED if action == Action.APPROVE else Status.HIDDEN
    return writing.set_status(shop, ids, status)
