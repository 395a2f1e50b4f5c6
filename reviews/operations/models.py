from django.db import models
from django.utils.translation import gettext_lazy as _


class Duty(models.TextChoices):
    WORKER = "worker", _("Worker")
    SCHEDULER = "scheduler", _("Scheduler")


class Heartbeat(models.Model):
    """When a background process last showed that it is alive."""

    duty = models.CharField(max_length=10, choices=Duty)
    host = models.CharField(max_length=255)
    pid = models.IntegerField()
    seen_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["duty", "host", "pid"], name="one_process"),)

    def __str__(self) -> str:
        return f"{self.duty} {self.pid} on {self.host}"
