"""What Khenche's commands share: a ready database, one-line errors and progress bars."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError
from django.utils import translation
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from nlp import TaggerError
from reviews.catalog import store
from reviews.catalog.models import Shop


class StoreCommand(BaseCommand):
    # The checks import every page and chart, which a command has no use for.
    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with translation.override("en"):
                store.prepare()
                return super().execute(*args, **options)
        except ValidationError as error:
            with translation.override("en"):
                raise CommandError(describe(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error
        except BrokenPipeError:  # as in `khenche export_reviews | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except (TaggerError, OSError) as error:
            raise CommandError(str(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    def note(self, message: str) -> None:
        """Say something that is not the command's result."""
        self.stderr.write(message, style_func=str)


def describe(error: ValidationError) -> str:
    if hasattr(error, "error_dict"):
        return " ".join(f"{name}: {' '.join(texts)}" for name, texts in error.message_dict.items())
    return " ".join(error.messages)


def get_shop(slug: str) -> Shop:
    try:
        return Shop.objects.get(slug=slug)
    except Shop.DoesNotExist:
        raise CommandError(f"There is no shop {slug!r}. Create it with create_shop.") from None


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar on standard error, if that is a terminal."""
    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)
