"""Keys to the API."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from reviews.catalog.models.shops import Shop


class ApiKey(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="keys")
    name = models.CharField(_("name"), max_length=100)
    can_write = models.BooleanField(default=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    # The key's first characters, by which its owner can tell it from the others.
    hint = models.CharField(max_length=20, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
