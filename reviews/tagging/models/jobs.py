"""Re-tagging and fine-tuning jobs. jobs.py and fine_tuning.py run them."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviews.catalog.models import Bundle, Category, Product, Shop
from reviews.catalog.queue import CLAIM_LIFETIME

# A job outlives what it names. Emptying the field instead would widen the job's scope.
_KEPT: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_constraint": False,
    "db_index": False,
    "null": True,
    "blank": True,
    "related_name": "+",
}


class State(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    PAUSED = "paused", _("Paused")
    CANCELLED = "cancelled", _("Cancelled")
    FAILED = "failed", _("Failed")
    FINISHED = "finished", _("Finished")


class RetagJob(models.Model):
    """Tags the reviews in a scope again. An unsaved one stands for the scope alone."""

    shop = models.ForeignKey(
        Shop,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="retag_jobs",
        verbose_name=_("shop"),
    )
    category = models.ForeignKey(Category, verbose_name=_("category"), **_KEPT)
    product = models.ForeignKey(Product, verbose_name=_("product"), **_KEPT)
    since = models.DateField(_("posted on or after"), null=True, blank=True)
    until = models.DateField(_("posted on or before"), null=True, blank=True)
    tagged_by = models.ForeignKey(Bundle, verbose_name=_("last tagged by"), **_KEPT)
    confidence_below = models.FloatField(
        _("has a tag with confidence below"),
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
    )
    only_stale = models.BooleanField(_("only those tagged by an earlier model"), default=False)
    only_failed = models.BooleanField(_("only those that could not be tagged"), default=False)
    review_ids = models.JSONField(null=True, blank=True)

    state = models.CharField(_("state"), max_length=10, choices=State, default=State.RUNNING)
    # A name, so that the history outlives the account. Empty for the command line.
    started_by = models.CharField(_("by"), max_length=150, blank=True)
    model_names = models.TextField(_("models"), blank=True)
    created_at = models.DateTimeField(_("started"), auto_now_add=True)
    ended_at = models.DateTimeField(_("ended"), null=True)

    # Reviews up to the cursor are done or claimed. Those after last_id are newer than the job.
    cursor = models.BigIntegerField(default=0)
    last_id = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)  # the first worker counts it
    done = models.BigIntegerField(default=0)
    failed = models.BigIntegerField(_("set aside"), default=0)
    seconds = models.FloatField(default=0)  # of work, without pauses
    progressed_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(_("error"), blank=True)

    class Meta:
        verbose_name = _("re-tagging job")
        verbose_name_plural = _("re-tagging jobs")
        indexes = (models.Index(fields=["state"], name="retag_job_state"),)

    def __str__(self) -> str:
        return f"#{self.pk}"

    def clean(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise ValidationError(_("The period ends before it begins."))

    @property
    def is_open(self) -> bool:
        return self.state in (State.RUNNING, State.PAUSED)

    @property
    def is_stalled(self) -> bool:
        """It should be running, and nothing has worked on it lately."""
        return self.state == State.RUNNING and timezone.now() - self.progressed_at > CLAIM_LIFETIME

    @property
    def rate(self) -> float | None:
        """Reviews a second."""
        return self.done / self.seconds if self.done and self.seconds else None

    @property
    def time_left(self) -> timedelta | None:
        if self.state != State.RUNNING or self.is_stalled or not self.rate or not self.total:
            return None
        return timedelta(seconds=round(max(self.total - self.done, 0) / self.rate))


class Claim(models.Model):
    """Reviews that a job has handed out and that are not done yet."""

    job = models.ForeignKey(RetagJob, models.CASCADE, related_name="claims")
    review_ids = models.JSONField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Claim {self.pk} of job {self.job_id}"


class FineTuning(models.Model):
    """Trains a category's model further on the corrections of its reviews."""

    category = models.ForeignKey(
        Category, models.CASCADE, related_name="+", verbose_name=_("category")
    )
    base = models.ForeignKey(
        Bundle, models.PROTECT, related_name="+", verbose_name=_("model before")
    )
    result = models.ForeignKey(
        Bundle, models.SET_NULL, null=True, related_name="+", verbose_name=_("new model")
    )
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.WAITING)
    started_by = models.CharField(_("by"), max_length=150, blank=True)
    created_at = models.DateTimeField(_("started"), auto_now_add=True)
    ended_at = models.DateTimeField(_("ended"), null=True)
    # Each claim raises it, which tells a worker that was presumed dead to stop.
    attempt = models.PositiveIntegerField(default=0)
    claimed_until = models.DateTimeField(default=timezone.now)
    # The trainer's last line, or the reason why the job waits or failed.
    message = models.TextField(blank=True)
    comparison = models.JSONField(null=True)

    class Meta:
        verbose_name = _("fine-tuning job")
        verbose_name_plural = _("fine-tuning jobs")

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def is_open(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)
