"""The commands that need no database: `python -m nlp COMMAND`, or `khenche COMMAND`."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from typing import NoReturn

from nlp.errors import TaggerError
from nlp.terminal import log

COMMANDS = {
    "tag": "Tag the reviews in a JSON Lines file",
    "evaluate": "Score a model against labelled reviews",
    "train": "Train a model on labelled reviews, or fine-tune one",
    "distil": "Train a small, fast model to imitate larger ones",
    "learn_vectors": "Learn syllable vectors from unlabelled reviews",
    "learn_labels": "Train a model from a spreadsheet of review-level labels",
    "download_corpus": "Download the UIT-ViSD4SA corpus from its authors",
}


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        if argv and argv[0] not in ("-h", "--help"):
            log(f"Unknown command '{argv[0]}': use one of {', '.join(COMMANDS)}")
            return 2
        print("\n".join(f"{name:17}{summary}" for name, summary in COMMANDS.items()))
        return 0
    command = import_module(f"nlp.commands.{argv[0]}")
    parser = Parser(f"khenche {argv[0]}", description=f"{COMMANDS[argv[0]]}.")
    command.arguments(parser)
    try:
        command.run(parser.parse_args(argv[1:]))
    except SystemExit as stop:
        return int(stop.code or 0)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except TaggerError as error:
        log(f"{parser.prog}: {error}")
        return 1
    except OSError as error:
        log(f"{parser.prog}: {error.filename or 'input or output'}: {error.strerror or error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
