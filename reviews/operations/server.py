"""Runs the web processes and, without Redis, the embedded worker in a process beside them."""

import multiprocessing
import os
import signal
import time
from threading import Thread
from typing import Any

import django
from django.conf import settings
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from reviews.cli import collect_garbage_rarely

WEB_THREADS = 4
RESTART_SECONDS = 3


def run(*, host: str, port: int, workers: int) -> None:
    connections.close_all()  # from here on, this process only watches the others
    if not settings.REDIS_URL:
        Thread(target=_keep_a_worker, daemon=True).start()
    Granian(
        "reviews.config.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=WEB_THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    ).serve(target_loader=_load_application, wrap_loader=False)


def _load_application() -> Any:
    from django.urls import get_resolver

    from reviews.config.wsgi import application

    _end_with_parent()
    get_resolver().check()  # imports the views now, not while the first visitor waits
    collect_garbage_rarely()
    return application


def _keep_a_worker() -> None:
    while True:
        worker = multiprocessing.get_context("spawn").Process(target=_work, daemon=True)
        worker.start()
        worker.join()
        time.sleep(RESTART_SECONDS)


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us
    _end_with_parent()
    django.setup()
    collect_garbage_rarely()

    from django.core.management import call_command

    call_command("worker")


def _end_with_parent() -> None:
    """Leave nothing holding the port or the queue if the server is killed outright."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
