"""Boils an opinion down to its terms, so that different wordings of it compare equal.

`Pin tuột nhanh quá` and `pin hao` both give {pin, tụt}, while `pin không hao` gives {pin, ~tụt}.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from nlp.text import fold, plain

Terms = frozenset[str]

NOT = "~"
# A longer span is a story, of which the opening is enough.
MAX_CHARACTERS = 300

_CLAUSE = re.compile(r"[^.,;:!?&()\n]+")
_WORD = re.compile(r"[^\W_]+")
# Letters that are dropped or swapped in haste: `nhah`, `nóg`, `xạc`, `kỳ`.
_SLIPS = (("(?<=[aeiou])(?=[gh]$)", "n"), ("^x", "s"), ("y$", "i"), ("^f", "ph"), ("^z", "d"))


class Meaning(NamedTuple):
    kind: str  # the lexicon's section, or "unknown"
    term: str


class Lexicon:
    def __init__(self) -> None:
        sections = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))
        self.combinations: list[list[str]] = sections.pop("combinations")
        self.kinds: dict[str, str] = {}
        self.by_spelling: dict[str, Meaning] = {}
        self.by_sound: dict[tuple[str, ...], Meaning] = {}
        self.longest: dict[str, int] = {}  # by the sound of a wording's first word
        for kind, lines in sections.items():
            for line in [lines] if isinstance(lines, str) else lines:
                wordings = [wording.split() for wording in line.split(",")]
                meaning = Meaning(kind, " ".join(wordings[0]))
                self.kinds[meaning.term] = kind
                for words in wordings:
                    self._add(words, meaning)

    def _add(self, words: list[str], meaning: Meaning) -> None:
        sounds = tuple(_read(word).sound for word in words)
        self.by_sound.setdefault(sounds, meaning)
        self.longest[sounds[0]] = max(self.longest.get(sounds[0], 1), len(words))
        if len(words) == 1:
            self.by_spelling.setdefault(plain(words[0]), meaning)


lexicon = cache(Lexicon)


class _Word(NamedTuple):
    spelling: str
    sound: str


@lru_cache(maxsize=50_000)
def _read(word: str) -> _Word:
    spelling = plain(word)
    sound = fold(spelling)
    for pattern, repair in _SLIPS:
        sound = re.sub(pattern, repair, sound)
    return _Word(spelling, sound)


def with_diacritics(phrases: Collection[str]) -> dict[str, str]:
    """The phrases typed without diacritics, respelt as the other phrases mostly spell each word."""
    bare = [phrase for phrase in phrases if phrase.isascii()]
    if not bare:
        return {}
    others = " ".join(phrase[:MAX_CHARACTERS] for phrase in phrases if not phrase.isascii())
    words = (_read(word) for word, _count in Counter(_WORD.findall(others)).most_common()[::-1])
    commonest = {word.sound: word.spelling for word in words}

    def respell(word: re.Match[str]) -> str:
        spelling = commonest.get(_read(word[0]).sound, "")
        return word[0] if spelling.isascii() else spelling

    return {phrase: _WORD.sub(respell, phrase[:MAX_CHARACTERS]) for phrase in bare}


def kind_of(term: str) -> str:
    return lexicon().kinds.get(term.removeprefix(NOT), "unknown")


@lru_cache(maxsize=50_000)
def clauses_of(phrase: str) -> tuple[Terms, ...]:
    """The terms of each clause that has any."""
    clauses: list[list[Meaning]] = []
    for part in _CLAUSE.findall(phrase[:MAX_CHARACTERS]):
        clauses.append([])
        for meaning in _meanings([_read(word) for word in _WORD.findall(part)]):
            if meaning.kind == "conjunctions":
                clauses.append([])
            elif meaning.kind != "fillers":
                clauses[-1].append(meaning)
    return tuple(filter(None, map(_terms, clauses)))


def _meanings(words: list[_Word]) -> Iterator[Meaning]:
    """Longest wordings first. Lone syllables are too alike to overrule their diacritics."""
    known = lexicon()
    sounds = tuple(word.sound for word in words)
    position = 0
    while position < len(words):
        spelling, sound = words[position]
        for length in range(min(known.longest.get(sound, 1), len(words) - position), 1, -1):
            if meaning := known.by_sound.get(sounds[position : position + length]):
                break
        else:
            length, meaning = 1, known.by_spelling.get(spelling)
            if not meaning and (spelling.isascii() or len(sound) > len(spelling)):
                meaning = known.by_sound.get((sound,))
        position += length
        if meaning:
            yield meaning
        elif not sound[0].isdigit():
            yield Meaning("unknown", sound.upper())  # capitals keep it apart from the lexicon's


def _terms(clause: list[Meaning]) -> Terms:
    terms: list[str] = []
    reach = 0  # how many more words the last negation covers; a compound may take two
    previous = ""
    for kind, term in clause:
        if kind == "negations":
            reach = 2
        elif kind == "pauses":
            reach = 0
        elif kind == "abilities":
            if reach == 2 and terms and clause[-1].kind == "abilities":
                terms[-1] = NOT + terms[-1].removeprefix(NOT)
        elif term != previous:  # `không giật lag` says one thing twice
            negated = reach == 2 or (reach == 1 and kind != "things")
            terms.append(NOT + term if negated else term)
            reach = 0 if kind == "qualities" else max(reach - 1, 0)
            previous = term
    return _combined(frozenset(terms))


def _combined(terms: Terms) -> Terms:
    for first, second, both in lexicon().combinations:
        if first in terms or NOT + first in terms:
            pair = terms & {first, NOT + first, second, NOT + second}
            if pair & {second, NOT + second}:
                terms = terms - pair | {both if pair == {first, second} else NOT + both}
    return terms
