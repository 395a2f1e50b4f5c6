"""Imports: their uploads, progress, rejected rows, and what is needed to undo them."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviews.catalog.models import Review, Shop


class State(models.TextChoices):
    DRAFT = "draft", _("Not started")
    QUEUED = "queued", _("Waiting to start")
    RUNNING = "running", _("Importing")
    DONE = "done", _("Imported")
    FAILED = "failed", _("Stopped")
    UNDOING = "undoing", _("Undoing")
    UNDONE = "undone", _("Undone")


ACTIVE = (State.QUEUED, State.RUNNING, State.UNDOING)


class Import(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="imports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    file_name = models.CharField(max_length=200)
    # An upload is kept in chunks and read by a worker. A command reads its own file.
    is_upload = models.BooleanField(default=False)
    first_rows = models.TextField(blank=True, help_text="JSON, for an upload's preview.")
    choices = models.JSONField(default=dict)
    language = models.CharField(max_length=10, default="en", help_text="Of its messages.")
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    # Each claim raises `turn`, and only its holder may write: a worker that stalled cannot.
    turn = models.PositiveIntegerField(default=0)
    claimed_until = models.DateTimeField(null=True)
    crashes = models.PositiveSmallIntegerField(default=0, help_text="Since the last stored batch.")
    error = models.TextField(blank=True)

    source = models.CharField(max_length=100, blank=True)
    rows = models.PositiveIntegerField(null=True, help_text="Unknown until the file is read.")
    rows_done = models.PositiveIntegerField(default=0)
    created = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)
    remarks = models.JSONField(default=dict, help_text="See remarks.py.")
    new_products = models.JSONField(default=list, help_text="Their slugs, for undoing.")

    class Meta:
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return self.file_name

    @property
    def is_interrupted(self) -> bool:
        """Its command was killed. No worker has the file, so the command must be run again."""
        expired = self.claimed_until is not None and self.claimed_until < timezone.now()
        return self.state == State.RUNNING and not self.is_upload and expired

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE and not self.is_interrupted

    @property
    def can_undo(self) -> bool:
        if self.state in (State.QUEUED, State.RUNNING):
            return True
        return self.state in (State.DONE, State.FAILED) and bool(self.created or self.updated)

    def counts(self) -> dict[str, int]:
        return {
            name: getattr(self, name) for name in ("created", "updated", "unchanged", "rejected")
        }


class UploadChunk(models.Model):
    job = models.ForeignKey(Import, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.job}"


class RejectedRow(models.Model):
    job = models.ForeignKey(Import, models.CASCADE, related_name="rejected_rows")
    number = models.PositiveIntegerField()
    reason = models.TextField()
    # As text, since PostgreSQL's JSON holds no NUL and keeps no order.
    cells = models.TextField(help_text="A JSON object.")

    def __str__(self) -> str:
        return f"Row {self.number}: {self.reason}"


class Overwrite(models.Model):
    """The fields that an import changed in a review which was already there."""

    job = models.ForeignKey(Import, models.CASCADE, related_name="overwrites")
    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    before = models.JSONField()
    after = models.JSONField()

    def __str__(self) -> str:
        return f"Change to review {self.review_id}"


class RememberedLayout(models.Model):
    """What a shop chose the last time that it imported a file with these columns."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    signature = models.CharField(max_length=64)
    choices = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "signature"], name="one_layout"),)

    def __str__(self) -> str:
        return self.signature
