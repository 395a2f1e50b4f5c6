"""The files of added models, and the history of which model served which category."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from reviews.catalog.models import Bundle, Category


class BundleSource(models.Model):
    """A model that is kept in the database, which is all that workers share."""

    bundle = models.OneToOneField(Bundle, models.CASCADE, primary_key=True, related_name="source")
    manifest = models.TextField()
    origin = models.CharField(max_length=500)
    added_by = models.CharField(max_length=150, blank=True)

    def __str__(self) -> str:
        return self.origin


class BundlePart(models.Model):
    """A few megabytes of one of a model's files."""

    source = models.ForeignKey(BundleSource, models.CASCADE, related_name="parts")
    file = models.CharField(max_length=100)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.file


class LoadFailure(models.Model):
    """Why a model could not be used. It stands until a worker loads the model."""

    bundle = models.OneToOneField(Bundle, models.CASCADE, primary_key=True, related_name="failure")
    error = models.TextField()
    failed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.error


class Activation(models.Model):
    category = models.ForeignKey(
        Category, models.CASCADE, related_name="activations", verbose_name=_("category")
    )
    bundle = models.ForeignKey(
        Bundle, models.PROTECT, null=True, related_name="+", verbose_name=_("model")
    )
    previous = models.ForeignKey(
        Bundle, models.PROTECT, null=True, related_name="+", verbose_name=_("model before")
    )
    is_undone = models.BooleanField(_("rolled back"), default=False)
    is_rollback = models.BooleanField(_("is a rollback"), default=False)
    made_by = models.CharField(_("by"), max_length=150, blank=True)
    created_at = models.DateTimeField(_("time"), auto_now_add=True)

    class Meta:
        verbose_name = _("model change")
        verbose_name_plural = _("model changes")

    def __str__(self) -> str:
        return f"{self.previous} → {self.bundle}"
