"""Vietnamese spelling, and the cutting of text into tokens."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

_MARKS = re.compile("[\u0300-\u036f]")
_TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
_SYLLABLE = re.compile(
    "(qu(?=[aâăeêioôơy])|gi(?=[aâăeêoôơuư])|[b-df-hj-np-tv-xzđ]*)([aâăeêioôơuưy]+)([cghmnpt]*)"
)
# A word, or a run of symbols. Line breaks count as symbols, since they end a sentence.
_TOKEN = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*|(?:[^\w\s]|[_\r\n])+")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\ud800-\udfff]")


def fold(text: str) -> str:
    """Lower case without diacritics: `Đẹp` gives `dep`."""
    bare = _MARKS.sub("", unicodedata.normalize("NFD", text.lower()))
    return unicodedata.normalize("NFC", bare).replace("đ", "d").replace("ð", "d")


def canonical(word: str) -> str:
    """One spelling of a syllable, whatever its case, Unicode form or tone placement."""
    word = word.lower().replace("ð", "đ")
    if word.isascii():
        return word
    decomposed = unicodedata.normalize("NFD", word)
    tones = _TONE.findall(decomposed)
    parts = _SYLLABLE.fullmatch(_without_tone(word))
    if len(tones) != 1 or not parts:
        return unicodedata.normalize("NFC", word)
    onset, vowels, coda = parts.groups()
    marked = [i for i, vowel in enumerate(vowels) if not vowel.isascii()]
    second = len(vowels) > 2 or (len(vowels) == 2 and coda != "")
    place = marked[-1] if marked else int(second)
    placed = onset + vowels[: place + 1] + tones[0] + vowels[place + 1 :] + coda
    return unicodedata.normalize("NFC", placed)


@lru_cache(maxsize=1024)
def _letter_without_tone(letter: str) -> str:
    return _without_tone(letter)


def _without_tone(word: str) -> str:
    return unicodedata.normalize("NFC", _TONE.sub("", unicodedata.normalize("NFD", word)))


def is_word(token: str) -> bool:
    return token[0].isalnum()


def is_title(token: str) -> bool:
    # str.istitle takes a combining mark for the end of a word.
    return _MARKS.sub("", token).istitle()


def plain(token: str) -> str:
    """The form in which models read a token: canonical and unstretched (`Đẹpppp` gives `đẹp`)."""
    token = unicodedata.normalize("NFC", token.lower()).replace("ð", "đ")
    if not is_word(token):
        symbols = _INVISIBLE.sub("", token).replace("\r", ".").replace("\n", ".")
        return "".join(dict.fromkeys(symbols))[:3] or "_"
    if len(token) <= 2:
        return canonical(token)
    kept = [token[0]]
    for letter in token[1:]:
        if letter.isdigit() or _letter_without_tone(letter) != _letter_without_tone(kept[-1]):
            kept.append(letter)
        elif letter != _letter_without_tone(letter):
            kept[-1] = letter
    return canonical("".join(kept))


def token_offsets(text: str) -> Iterator[tuple[int, int]]:
    """Start and end of each token. A capital inside a word (`tốtPin`) marks a missing space."""
    for match in _TOKEN.finditer(text):
        token, start = match.group(), match.start()
        if token.islower() or token.isupper() or is_title(token) or not is_word(token):
            yield match.span()
            continue
        letters = [i for i, letter in enumerate(token) if not unicodedata.combining(letter)]
        cuts = [
            this
            for before, this in pairwise(letters[1:-1])
            if token[before].islower() and token[this].isupper()
        ]
        for left, right in pairwise([0, *cuts, len(token)]):
            yield start + left, start + right


def tokenize(text: str) -> list[str]:
    return [text[start:end] for start, end in token_offsets(text.rstrip())]
