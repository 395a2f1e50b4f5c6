"""Tokens to rows of embedding ids."""

import json
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Generic, Self, TypeVar
from zlib import crc32

import numpy as np

from nlp.bundle import VOCABULARY, Manifest, read_file
from nlp.text import fold, is_title, is_word, plain

BUCKETS = 2048  # for each of the three hashed character features
SHAPES = 8
FEATURES = 6  # syllable, folded syllable, prefix, suffix, consonants, shape
SPELLING = 10  # characters that a character LSTM reads
ALPHABET = 512

Value = TypeVar("Value")


class Memo(dict[str, Value], Generic[Value]):
    """A bounded cache of a function of short strings, whose hits cost one dict look-up."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> Value:
        value = self._compute(key)
        if len(key) <= 32:
            if len(self) >= 100_000:
                self.clear()
            self[key] = value
        return value


class Vocabulary:
    """Known syllables, commonest first. All features index one table, whose row 0 is unknown."""

    def __init__(self, syllables: Sequence[str], folded: Sequence[str], *, spell: bool) -> None:
        self.syllables = {syllable: i for i, syllable in enumerate(syllables, 1)}
        self.folded = {form: i for i, form in enumerate(folded, 1 + len(syllables))}
        self.spell = spell
        self.columns = FEATURES + (SPELLING if spell else 0)
        self._hashed = 1 + len(syllables) + len(folded)
        self.size = self._hashed + 3 * BUCKETS + SHAPES
        self.packed = Memo(self._pack)

    @classmethod
    def count(cls, tokens: Iterable[str], *, least: int, spell: bool) -> Self:
        syllables: Counter[str] = Counter()
        folded: Counter[str] = Counter()
        for token, count in Counter(tokens).items():
            form = plain(token)
            syllables[form] += count
            folded[fold(form)] += count
        return cls(
            [form for form, count in syllables.most_common() if count >= least],
            [form for form, count in folded.most_common() if count >= least],
            spell=spell,
        )

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        lists = json.loads(read_file(folder, manifest, VOCABULARY))
        return cls(lists["syllables"], lists["folded"], spell=manifest.architecture.char_lstm)

    def to_json(self) -> str:
        lists = {"syllables": list(self.syllables), "folded": list(self.folded)}
        return json.dumps(lists, ensure_ascii=False)

    def rows(self, tokens: Iterable[str]) -> np.ndarray:
        packed = b"".join(map(self.packed.__getitem__, tokens))
        return np.frombuffer(packed, np.int32).reshape(-1, self.columns)

    def _pack(self, token: str) -> bytes:
        form = plain(token)
        bare = fold(form)
        outline = "".join("0" if c.isdigit() else c for c in bare if c not in "aeiouy")
        row = [self.syllables.get(form, 0), self.folded.get(bare, 0)]
        for i, piece in enumerate((bare[:3], form[-2:], outline[:5])):
            row.append(self._hashed + i * BUCKETS + crc32(piece.encode()) % BUCKETS)
        row.append(self._hashed + 3 * BUCKETS + _shape(token, bare))
        if self.spell:
            letters = [1 + crc32(c.encode()) % (ALPHABET - 1) for c in form[:SPELLING]]
            row += letters + [0] * (SPELLING - len(letters))
        return array("i", row).tobytes()


def _shape(token: str, bare: str) -> int:
    if not is_word(token):
        return 0 if bare.isascii() else 1
    if not bare.isalpha():
        return 2 if bare.isdigit() else 3
    if len(bare) > 9:
        return 4
    return 5 if is_title(token) else 6 if token.isupper() else 7
