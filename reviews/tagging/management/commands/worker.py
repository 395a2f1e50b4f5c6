from typing import Any

from django.conf import settings

from reviews.catalog.background import wake
from reviews.catalog.management.base import StoreCommand
from reviews.config.celery import app
from reviews.tagging import embedded


class Command(StoreCommand):
    help = "Tag reviews and run background jobs: a Celery worker when REDIS_URL is set."

    def handle(self, **options: Any) -> None:
        if not settings.REDIS_URL:
            embedded.run()
            return
        for task in settings.QUEUE_TASKS:
            wake(task)
        app.worker_main(["worker", "--without-mingle", "--without-gossip", "--without-heartbeat"])
