"""What models and people found in a review.

Spans are stored as one JSON list a review, of [start, end, aspect, polarity, confidence]:
they are always read and replaced together. Mentions are the index over them.
"""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from reviews.catalog.models.reviews import Review
from reviews.catalog.models.shops import Bundle, Product, Shop

# Stands for the review as a whole where an aspect's code is expected.
ANY_ASPECT = "*"
# A verdict on the product as a whole. It restates the stars, and names no strength or fault.
OVERALL_ASPECT = "GENERAL"


class Polarity(models.TextChoices):
    """Also the names of the fields on mentions and counts. Spans spell them in capitals."""

    POSITIVE = "positive", _("Praise")
    NEUTRAL = "neutral", _("Neutral")
    NEGATIVE = "negative", _("Blame")


class Priority(models.IntegerChoices):
    SINGLE = 0  # someone is waiting to see it
    BULK = 1


class Tagging(models.Model):
    """A review's predicted spans and its place in the queue. Every review has one."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True)
    spans = models.JSONField(default=list)
    bundle = models.ForeignKey(Bundle, models.PROTECT, null=True, db_index=False, related_name="+")
    text_version = models.PositiveIntegerField(null=True)
    lowest_confidence = models.FloatField(null=True)
    error = models.TextField(blank=True, db_default="")

    # Set while the review waits for a worker.
    priority = models.PositiveSmallIntegerField(choices=Priority, null=True)
    queued_at = models.DateTimeField(null=True)
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        indexes = (
            models.Index(
                fields=["priority", "review"],
                condition=models.Q(priority__isnull=False),
                name="tagging_queue",
            ),
        )

    def __str__(self) -> str:
        return f"Tags of review {self.pk}"


class Correction(models.Model):
    """A person's spans for one version of a review's text. They replace the model's."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True)
    spans = models.JSONField()
    text_version = models.PositiveIntegerField()  # 0 while the category lacks one of its aspects
    # The text that was marked, so that the work outlives an edit of the review.
    text = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    saved_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Correction of review {self.pk}"


class TagReport(models.Model):
    """Shoppers' word that a review is tagged wrongly. It stands until staff correct the review."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="report")
    count = models.PositiveIntegerField(default=1)
    reported_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Report on review {self.pk}"


class Mention(models.Model):
    """A review speaks of an aspect."""

    pk = models.CompositePrimaryKey("review", "aspect")
    review = models.ForeignKey(
        Review, models.CASCADE, related_name="mentions", db_index=False, db_constraint=False
    )
    aspect = models.CharField(max_length=50)
    positive = models.BooleanField()
    neutral = models.BooleanField()
    negative = models.BooleanField()
    # Copied from the review, so that an index lists mentions in order.
    shop = models.ForeignKey(
        Shop, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    product = models.ForeignKey(
        Product, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    recency = models.BigIntegerField()

    class Meta:
        indexes = (
            models.Index(fields=["product", "aspect", "recency", "review"], name="mention_newest"),
            models.Index(fields=["shop", "aspect", "recency", "review"], name="mention_in_shop"),
        )

    def __str__(self) -> str:
        return f"{self.aspect} in review {self.review_id}"
