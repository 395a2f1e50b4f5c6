"""The state of the installation, for the status page, the metrics and `khenche status`."""

from dataclasses import dataclass
from datetime import datetime

import redis
from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone
from django.utils.translation import gettext as _

from reviews.catalog import queue, throughput
from reviews.operations import heartbeats
from reviews.operations.models import Duty, Heartbeat


@dataclass(frozen=True)
class Health:
    processes: list[Heartbeat]
    broker_is_up: bool
    backlog: int
    oldest_waiting: datetime | None
    rate: float

    def count(self, duty: Duty) -> int:
        return sum(process.duty == duty for process in self.processes)

    @property
    def longest_wait(self) -> float:
        """In seconds."""
        return (timezone.now() - self.oldest_waiting).total_seconds() if self.oldest_waiting else 0

    @property
    def problems(self) -> list[str]:
        found = []
        if not self.count(Duty.WORKER):
            found.append(
                _("No worker is alive, so nothing is tagged or imported. Run: khenche worker")
            )
        if settings.REDIS_URL and not self.count(Duty.SCHEDULER):
            found.append(
                _(
                    "No scheduler is alive, so no alert is sent and interrupted work waits."
                    " Run: khenche scheduler"
                )
            )
        if not self.broker_is_up:
            found.append(_("Redis is out of reach. Reviews are kept, and tagged once it is back."))
        return found


def check() -> Health:
    waiting = queue.waiting().aggregate(backlog=Count("pk"), oldest_waiting=Min("queued_at"))
    return Health(
        processes=list(heartbeats.alive()),
        broker_is_up=_broker_is_up(),
        rate=throughput.rate(),
        **waiting,
    )


def _broker_is_up() -> bool:
    if not settings.REDIS_URL:
        return True
    try:
        with redis.from_url(settings.REDIS_URL, socket_timeout=1, retry=None) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
