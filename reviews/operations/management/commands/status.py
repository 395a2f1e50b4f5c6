import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from reviews.catalog.management.base import StoreCommand
from reviews.operations import health, heartbeats
from reviews.operations.models import Duty


class Command(StoreCommand):
    help = "Say whether workers are alive and how many reviews wait."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--here", choices=Duty.values, help="only check that one runs on this machine"
        )

    def handle(self, *, here: str | None, **options: Any) -> None:
        if here:
            if not heartbeats.alive().filter(duty=here, host=socket.gethostname()).exists():
                raise CommandError(f"No {here} is alive on this machine.")
            return
        state = health.check()
        for process in state.processes:
            self.stdout.write(str(process))
        self.stdout.write(f"{state.backlog} reviews waiting; {state.rate:.1f} tagged a second")
        if state.problems:
            raise CommandError(" ".join(state.problems))
