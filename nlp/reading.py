"""Texts to embedding ids and offsets, with one cache look-up for each stretch between spaces."""

import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nlp.text import fold, is_word, plain, token_offsets
from nlp.vocabulary import Memo, Vocabulary

_CHUNK = re.compile(r"[^\S\r\n]*[\S\r\n]+")
COMMON = 2500  # an unknown word is only split into syllables of this rank or better
WINDOW = 50_000  # characters read in one piece, which bounds memory


def windows(text: str) -> Iterator[tuple[int, int]]:
    """Cut a very long text after a sentence or, failing that, a word."""
    start = 0
    while len(text) - start > WINDOW:
        last = start + WINDOW
        cuts = (text.rfind(mark, last - 1000, last) + 1 for mark in ("\n", ". ", " "))
        end = next(filter(None, cuts), last)
        yield start, end
        start = end
    yield start, len(text)


class Tokens(NamedTuple):
    """A batch, time-major, with at least one step of padding after each text."""

    rows: np.ndarray  # [time, batch, columns]
    starts: np.ndarray  # [time, batch]
    ends: np.ndarray
    words: np.ndarray  # false for symbols and padding
    lengths: np.ndarray  # [batch]

    @property
    def padding(self) -> np.ndarray:
        return np.arange(len(self.rows))[:, None] >= self.lengths

    def strings(self, texts: Sequence[str]) -> list[list[str]]:
        places = zip(texts, self.starts.T.tolist(), self.ends.T.tolist(), strict=True)
        return [
            [text[start:end] for start, end in zip(starts, ends, strict=True) if end > start]
            for text, starts, ends in places
        ]


class Reader:
    def __init__(self, vocabulary: Vocabulary, *, unglue: bool) -> None:
        self._vocabulary = vocabulary
        self._unglue = unglue
        self._chunks = Memo(self._pack)
        self._cuts = Memo(self._find_cuts)
        self._columns = vocabulary.columns + 3

    def read(self, text: str) -> bytes:
        """For each token, packed: its ids, how far it advances, its length, and if it is a word."""
        # Without the strip, the pattern would be quadratic in trailing spaces.
        return b"".join(map(self._chunks.__getitem__, _CHUNK.findall(text.rstrip())))

    def count(self, packed: bytes) -> int:
        return len(packed) // (4 * self._columns)

    def batch(self, packed: Sequence[bytes]) -> Tokens:
        size = max(map(len, packed)) + 4 * self._columns
        joined = b"".join([one.ljust(size, b"\0") for one in packed])
        table = np.frombuffer(joined, np.int32).reshape(len(packed), -1, self._columns)
        table = table.transpose(1, 0, 2)
        ends = table[..., -3].cumsum(0)
        lengths = np.count_nonzero(table[..., -2], 0).astype(np.int32)
        rows = np.ascontiguousarray(table[..., :-3])
        return Tokens(rows, ends - table[..., -2], ends, table[..., -1] > 0, lengths)

    def _pack(self, chunk: str) -> bytes:
        packed, reached = [], 0
        for start, end in token_offsets(chunk):
            token = chunk[start:end]
            for left, right in pairwise((0, *self._cuts[token], len(token))):
                packed.append(self._vocabulary.packed[token[left:right]])
                place = (start + right - reached, right - left, is_word(token))
                packed.append(array("i", place).tobytes())
                reached = start + right
        return b"".join(packed)

    def _find_cuts(self, token: str) -> tuple[int, ...]:
        """Where spaces are missing from an unknown word: `pinrấttrâu` is three syllables."""
        if not self._unglue or not 4 <= len(token) <= 45 or not is_word(token):
            return ()
        if fold(plain(token)) in self._vocabulary.folded:
            return ()
        places = [i for i, letter in enumerate(token) if not unicodedata.combining(letter)]
        places.append(len(token))
        if len(places) > 16:
            return ()
        # For each prefix that splits: the product of its syllables' ranks, and their starts.
        best: dict[int, tuple[int, tuple[int, ...]]] = {0: (1, ())}
        for first in range(len(places) - 2):
            if first not in best:
                continue
            cost, starts = best[first]
            for last in range(first + 2, min(first + 8, len(places))):
                syllable = plain(token[places[first] : places[last]])
                rank = self._vocabulary.syllables.get(syllable, COMMON)
                option = (cost * (rank + 50), (*starts, places[first]))
                if rank < COMMON and len(syllable) > 1 and option <= best.get(last, option):
                    best[last] = option
        return best.get(len(places) - 1, (0, ()))[1][1:]
