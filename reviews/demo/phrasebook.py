"""Reads the model-written phrases, and picks among the choices written into them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

INNERMOST_CHOICE = re.compile(r"\{([^{}]*)\}")
SLOT = re.compile(r"<(\w+)>")


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def pick(rng: Random, phrases: Sequence[str], facts: Mapping[str, str] | None = None) -> str:
    """One of the phrases, with its `{a|b}` choices made and its `<slots>` filled."""

    def fill(slot: re.Match[str]) -> str:
        return (facts or {}).get(slot[1]) or pick(rng, load("framing")["slots"][slot[1]])

    phrase = rng.choice(phrases)
    while INNERMOST_CHOICE.search(phrase):
        phrase = INNERMOST_CHOICE.sub(lambda match: rng.choice(match[1].split("|")), phrase)
    return SLOT.sub(fill, phrase)
