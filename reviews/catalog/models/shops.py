"""Shops, their people, and what they sell."""

from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Use a time zone name such as Asia/Ho_Chi_Minh."))


class Shop(models.Model):
    slug = models.SlugField(_("address"), unique=True)
    name = models.CharField(_("name"), max_length=200)
    is_public = models.BooleanField(_("open to shoppers"), default=False)
    is_sample = models.BooleanField(default=False, editable=False)
    needs_approval = models.BooleanField(_("new reviews wait for approval"), default=True)
    # Reviews are counted by local day: change this through shops.set_time_zone.
    time_zone = models.CharField(
        _("time zone"), max_length=64, default="Asia/Ho_Chi_Minh", validators=[validate_time_zone]
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("shop")
        verbose_name_plural = _("shops")

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Role(models.TextChoices):
    """From least to most: each role may do all that the ones before it may."""

    VIEWER = "viewer", _("Viewer")
    EDITOR = "editor", _("Editor")
    OWNER = "owner", _("Owner")


class Member(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="members", verbose_name=_("shop"))
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="memberships",
        verbose_name=_("account"),
    )
    role = models.CharField(_("role"), max_length=10, choices=Role)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = (models.UniqueConstraint(fields=["shop", "user"], name="one_role_a_shop"),)

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Bundle(models.Model):
    """One version of a tagging model."""

    name = models.CharField(_("name"), max_length=100)
    fingerprint = models.CharField(max_length=64)
    aspects = models.JSONField(help_text="A list of {code, vi, en}.")
    scores = models.JSONField(default=dict, blank=True)
    is_shipped = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("model")
        verbose_name_plural = _("models")
        constraints = (
            models.UniqueConstraint(fields=["name", "fingerprint"], name="one_row_a_version"),
        )

    def __str__(self) -> str:
        return f"{self.name}@{self.fingerprint[:8]}"

    def aspect_names(self) -> dict[str, str]:
        """Each aspect's name in the active language, by its code."""
        language = "en" if (get_language() or "").startswith("en") else "vi"
        return {aspect["code"]: aspect[language] for aspect in self.aspects}


class Category(models.Model):
    shop = models.ForeignKey(
        Shop, models.CASCADE, related_name="categories", verbose_name=_("shop")
    )
    slug = models.SlugField()
    name = models.CharField(_("name"), max_length=100)
    bundle = models.ForeignKey(
        Bundle, models.PROTECT, null=True, blank=True, related_name="categories"
    )
    is_default = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("category")
        verbose_name_plural = _("categories")
        constraints = (
            models.UniqueConstraint(fields=["shop", "slug"], name="category_slug_in_shop"),
            models.UniqueConstraint(
                fields=["shop"], condition=models.Q(is_default=True), name="one_default_category"
            ),
        )

    def __str__(self) -> str:
        return self.name

    def aspect_names(self) -> dict[str, str]:
        return self.bundle.aspect_names() if self.bundle else {}


class Product(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="products", verbose_name=_("shop"))
    category = models.ForeignKey(
        Category, models.RESTRICT, related_name="products", verbose_name=_("category")
    )
    slug = models.SlugField(max_length=100)
    name = models.CharField(_("name"), max_length=500)
    external_id = models.CharField(_("product id on your site"), max_length=200, blank=True)
    sku = models.CharField("SKU", max_length=200, blank=True)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        constraints = (
            models.UniqueConstraint(fields=["shop", "slug"], name="product_slug_in_shop"),
        )

    def __str__(self) -> str:
        return self.name


class ProductName(models.Model):
    """A name, id or SKU that a product has had, so that files still find it after a merge."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    product = models.ForeignKey(Product, models.CASCADE, related_name="names")
    key = models.CharField(max_length=600)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "key"], name="product_key_in_shop"),)

    def __str__(self) -> str:
        return self.key
