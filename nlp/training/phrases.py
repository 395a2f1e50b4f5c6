"""Examples built from a file of written phrases; phones.toml shows the format."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from nlp.errors import TaggerError
from nlp.files import Review
from nlp.spans import join_label
from nlp.text import fold, plain
from nlp.training.corpus import Example, to_example
from nlp.vocabulary import Memo

_CHOICE = re.compile(r"\{([^{}]*)\}")
_PART = re.compile(r"\$([a-z]+)")
_KEYS = ("asdfghjkl", "qwertyuiop", "zxcvbnm", "hjsdbnkxz", "jsjdhdkaiu", "abcdefghijklmnoprstuvy")
_bare = Memo(lambda token: fold(plain(token)))


class Phrases:
    def __init__(self, path: Path, labels: Sequence[tuple[str, str]]) -> None:
        self._labels = labels
        try:
            self.source = path.read_text(encoding="utf-8-sig")
            tables = tomllib.loads(self.source)
            self._parts, self._spans = tables["parts"], tables["spans"]
            self._silent = list(tables["silent"].values())
            self._mute = [re.compile(rf"(?<!\S)(?:{pattern})(?!\S)") for pattern in tables["mute"]]
        except (ValueError, KeyError, re.error) as error:
            raise TaggerError(f"{path} is not a phrase file: {error!r}") from error
        unknown = self._spans.keys() - {join_label(*parts) for parts in labels}
        unknown |= set(_PART.findall(str(tables))) - {*self._parts, "mash", "number"}
        if unknown:
            raise TaggerError(f"{path} has unknown labels or parts: {', '.join(sorted(unknown))}")

    def opinion(self, rng: Random) -> Example:
        label = rng.choice(list(self._spans))
        text = self._expand(rng.choice(self._spans[label]), rng)
        return to_example(Review(text, [(0, len(text), label)]), "aspect#polarity", self._labels)

    def silence(self, rng: Random) -> Example:
        text = self._expand(rng.choice(rng.choice(self._silent)), rng)
        return to_example(Review(text), "aspect#polarity", self._labels)

    def mute(self, example: Example) -> Example:
        """Erase the opinions that a teacher saw in filler."""
        line = " ".join(map(_bare.__getitem__, example.tokens))
        targets, count = example.targets.copy(), len(self._labels)
        for match in (match for pattern in self._mute for match in pattern.finditer(line)):
            first, after = line.count(" ", 0, match.start()), line.count(" ", 0, match.end()) + 1
            targets[first:after] = np.eye(1, targets.shape[1])
            # A span that ran on past the filler now begins after it.
            targets[after : after + 1, 1 : 1 + count] += targets[after : after + 1, 1 + count :]
            targets[after : after + 1, 1 + count :] = 0
        return example._replace(targets=targets)

    def _expand(self, pattern: str, rng: Random) -> str:
        def part(match: re.Match[str]) -> str:
            if match[1] == "number":
                return str(rng.randrange(10, 999))
            if match[1] == "mash":
                return "".join(
                    rng.choices(rng.choice(_KEYS), k=rng.choice((3, 4, 4, 5, 6, 9, 14, 30)))
                )
            return self._expand(self._parts[match[1]], rng)

        pattern = _PART.sub(part, pattern)
        while _CHOICE.search(pattern):
            pattern = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), pattern)
        return pattern
