from django.db import models


class Allowance(models.Model):
    """How often one visitor has done one thing, until a set time. See limits.py."""

    key = models.CharField(max_length=64, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.used} until {self.expires_at}"
