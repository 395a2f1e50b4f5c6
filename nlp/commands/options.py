"""Options that several commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError

from nlp.devices import DEVICES


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError(f"'{value}' is not a whole number above 0")
    return int(value)


def add_hardware(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        choices=DEVICES,
        default=os.environ.get("KHENCHE_DEVICE") or "auto",
        help="auto uses a GPU if there is one (default: KHENCHE_DEVICE, or auto)",
    )
    parser.add_argument("--threads", type=positive, metavar="N", help="CPU threads to use")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="phones",
        metavar="NAME_OR_DIR",
        help="a shipped model or a bundle's folder (default: phones)",
    )
    add_hardware(parser)
