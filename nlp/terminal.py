"""Messages and progress bars, on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress(items: Iterable[Item], description: str, total: float | None = None) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, total, console=Console(stderr=True), transient=True)
