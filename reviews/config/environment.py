"""Reads the environment for the settings, and rejects a bad value at start-up."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

T = TypeVar("T")

env = environ.Env()


def read(name: str, parse: Callable[[str], T], default: str) -> T:
    try:
        return parse(env.str(name, "") or default)
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} is not valid: {error}") from error


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(value: str) -> str:
        if value not in choices:
            raise ValueError(f"use one of {', '.join(choices)}")
        return value

    return parse


def positive(value: str) -> int:
    if int(value) < 1:
        raise ValueError("use 1 or more")
    return int(value)


def site_address(value: str) -> SplitResult:
    parts = urlsplit(value.rstrip("/"))
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path:
        raise ValueError("write it like https://reviews.example.com")
    return parts


def broker_address(value: str) -> str:
    if value and urlsplit(value).scheme not in ("redis", "rediss"):
        raise ValueError("write it like redis://localhost:6379/0")
    return value


def database(url: str) -> dict[str, Any]:
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise ValueError("write it like postgres://user:password@localhost/khenche")
    config: dict[str, Any] = env.db_url_config(url)
    # Compiling a query costs more than any of ours gains, and so do workers for a short one.
    planning = "-c jit=off -c parallel_setup_cost=5000"
    config["OPTIONS"] = {"options": planning, "connect_timeout": 5} | config.get("OPTIONS", {})
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def embedded_database(home: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home / "khenche.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction fails at once, without waiting, when it meets a writer.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
                "PRAGMA cache_size=-32000; PRAGMA wal_autocheckpoint=10000"
            ),
        },
    }


def stored_secret_key(home: Path) -> str:
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
