"""What the accounts pages keep. Of a link's secret, only a digest is stored."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from reviews.catalog.models import Role, Shop


class SetupLink(models.Model):
    """Lets whoever reads the server's output create the first account."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return f"Setup link {self.pk}"


class Invitation(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="invitations")
    email = models.EmailField(blank=True)
    role = models.CharField(_("role"), max_length=10, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.shop}"


class Preferences(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    language = models.CharField(max_length=10)

    def __str__(self) -> str:
        return f"Preferences of {self.user}"
