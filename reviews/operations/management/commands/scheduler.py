from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from reviews.catalog.management.base import StoreCommand
from reviews.config.celery import app
from reviews.operations import heartbeats
from reviews.operations.models import Duty


class Command(StoreCommand):
    help = "Wake the Celery workers for sweeps, alerts and digests."

    def handle(self, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Without REDIS_URL, `khenche serve` does the scheduling itself.")
        heartbeats.start(Duty.SCHEDULER)
        app.start(["beat"])
