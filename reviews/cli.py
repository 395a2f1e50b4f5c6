"""The `khenche` command: the tagger's commands, which need no database, and Django's."""

import gc
import os
import sys

import nlp.cli


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and arguments[0] in nlp.cli.COMMANDS:
        sys.exit(nlp.cli.main(arguments))

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviews.config.settings")
    try:
        django.setup()
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"khenche: {error}")
    collect_garbage_rarely()
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    else:
        execute_from_command_line(["khenche", *arguments])


def collect_garbage_rarely() -> None:
    """Batches and pages make many short-lived objects, and each pass walks all of Django's too."""
    gc.freeze()
    gc.set_threshold(50_000)


def _overview() -> str:
    from django.core.management import get_commands, load_command_class

    commands = nlp.cli.COMMANDS | {
        name: load_command_class(app, name).help
        for name, app in get_commands().items()
        if str(app).startswith("reviews.")
    }
    rows = "\n".join(f"  {name:20}{summary}" for name, summary in sorted(commands.items()))
    return (
        f"usage: khenche COMMAND [--help]\n\n{rows}\n\n"
        "Django's own commands work too: khenche help --commands"
    )
