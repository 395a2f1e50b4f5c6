"""Reviews. Write them through reviews.catalog.writing, which keeps the counts in step."""

from django.db import models
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from nlp import Span
from reviews.catalog.models.shops import Product, Shop


class Status(models.TextChoices):
    PUBLISHED = "published", _("Published")
    PENDING = "pending", _("Waiting for approval")
    HIDDEN = "hidden", _("Hidden")


class Review(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="reviews", db_index=False)
    product = models.ForeignKey(Product, models.CASCADE, related_name="reviews", db_index=False)
    source = models.CharField(max_length=100)
    external_id = models.CharField(max_length=200, blank=True)
    # A digest of the source and the review's key there; random if it has no key.
    identity = models.UUIDField(null=True, editable=False)
    # The import that created it, for undoing.
    origin = models.BigIntegerField(null=True, editable=False)

    text = models.TextField(blank=True)
    text_version = models.PositiveIntegerField(default=1, editable=False)
    rating = models.PositiveSmallIntegerField(null=True, blank=True)
    author = models.CharField(max_length=200, blank=True)
    variant = models.CharField(max_length=300, blank=True)
    reply = models.TextField(blank=True)
    helpful_count = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=10, choices=Status, default=Status.PUBLISHED)
    # What staff decided outranks what a later import says.
    status_set_by_staff = models.BooleanField(default=False, editable=False)
    reply_set_by_staff = models.BooleanField(default=False, editable=False)

    posted_at = models.DateTimeField(null=True, blank=True)
    # Both follow posted_at: its date in the shop's zone, and a sort key with the undated last.
    day = models.DateField(null=True, editable=False)
    recency = models.BigIntegerField(editable=False)

    class Meta:
        verbose_name = _("review")
        verbose_name_plural = _("reviews")
        constraints = (
            models.UniqueConstraint(fields=["identity", "product"], name="review_identity"),
        )
        indexes = (
            models.Index(fields=["shop", "recency", "id"], name="review_shop_newest"),
            models.Index(fields=["product", "recency", "id"], name="review_product_newest"),
            models.Index(fields=["shop", "variant", "recency", "id"], name="review_variant_newest"),
            models.Index(fields=["shop", "source", "recency", "id"], name="review_source_newest"),
            models.Index(
                fields=["product", "helpful_count", "recency", "id"], name="review_product_helpful"
            ),
            models.Index(
                fields=["shop", "status", "recency", "id"],
                condition=~models.Q(status=Status.PUBLISHED),
                name="review_unpublished",
            ),
        )

    def __str__(self) -> str:
        return self.text[:60] or f"#{self.pk}"

    @property
    def is_corrected(self) -> bool:
        return hasattr(self, "correction") and self.correction.text_version == self.text_version

    @property
    def is_tagged(self) -> bool:
        return self.tagging.text_version == self.text_version

    @property
    def spans(self) -> list[Span]:
        """The spans that count: a person's for this version of the text, or else the model's."""
        holder = self.correction if self.is_corrected else self.tagging
        return [Span(*span) for span in holder.spans]

    @property
    def labels(self) -> list[tuple[int, int, str]]:
        return [(span.start, span.end, span.label) for span in self.spans]


# Review.is_corrected and Review.spans, for queries that read plain rows.
IS_CORRECTED: "Exact[int]" = Exact(models.F("correction__text_version"), models.F("text_version"))
CURRENT_SPANS = models.Case(
    models.When(IS_CORRECTED, then="correction__spans"), default="tagging__spans"
)


class SearchWords(models.Model):
    """A review's search terms. The migrations add each database's own full-text index."""

    review = models.OneToOneField(
        Review, models.CASCADE, primary_key=True, related_name="search_words"
    )
    words = models.TextField()

    def __str__(self) -> str:
        return self.words
