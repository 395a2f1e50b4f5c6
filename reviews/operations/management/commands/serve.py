import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from reviews.catalog.management.base import StoreCommand
from reviews.dashboard.accounts.setup import first_account_path
from reviews.operations import server


class Command(StoreCommand):
    help = "Run the web server, with the embedded worker when there is no REDIS_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--workers", type=int, default=2, help="web processes; default: 2")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        try:
            # The server would share a busy port with its holder and not say so.
            socket.create_server((host, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from error
        if not os.environ.get("KHENCHE_URL"):
            # Links in e-mails need the real port, also in the worker's process.
            settings.KHENCHE_URL = os.environ["KHENCHE_URL"] = f"http://127.0.0.1:{port}"
        self.announce(settings.KHENCHE_URL)
        self.stdout.flush()
        server.run(host=host, port=port, workers=max(workers, 1))

    def announce(self, address: str) -> None:
        self.stdout.write(f"Khenche is at {address}/")
        if path := first_account_path():
            self.stdout.write(f"Create the first account at {address}{path}")
