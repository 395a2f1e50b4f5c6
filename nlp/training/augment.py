"""Rewrites a review as other people would type it. Tokens keep their places, and their tags."""

from random import Random

import numpy as np

from nlp.text import fold, is_word
from nlp.training.corpus import Example
from nlp.vocabulary import Memo

_SPELLINGS = [
    "không ko k kg hông khong kh hok hk",
    "được dc đc đk duoc dk",
    "gì j ji",
    "rồi r rùi ròi",
    "với vs",
    "mình mk mik",
    "nhưng nhg nhug",
    "cũng cx cg củng",
    "vậy v z zậy",
    "quá wá qá qua",
    "lắm lém lun",
    "ok oke okie okê oki okela",
    "xài sài dùng",
    "nhiều nhìu",
    "biết bít bik",
    "thích thik",
    "camera cam cammera",
    "lag lác lắc",
    "tụt tuột",
    "trâu châu",
    "chụp chup trụp",
    "sạc xạc sạt",
    "wifi wf",
    "game gêm games",
    "luôn lun",
    "phải fải",
]
TEENCODE = {group.split()[0]: group.split()[1:] for group in _SPELLINGS}
EMOJI = "😍❤👍😊😂🤣😅😢😭😡🙂🥰👌🔥"
_folded = Memo(lambda token: _keep_case(token, fold(token)) or token)


def _keep_case(model: str, token: str) -> str:
    return token.upper() if model.isupper() else token.capitalize() if model.istitle() else token


def retype(example: Example, rng: Random, *, bare: float = 0.15) -> Example:
    """`bare` is the share of reviews that lose all their diacritics."""
    tokens, targets = list(example.tokens), example.targets
    if rng.random() < 0.25:
        for i in rng.sample(range(len(tokens)), (len(tokens) + 2) // 3):
            if options := TEENCODE.get(tokens[i].lower()):
                tokens[i] = rng.choice(options)
            elif rng.random() < 0.1:
                tokens[i] = _mistype(tokens[i], rng)
    chance = rng.random()
    if chance < bare:
        tokens = [_folded[token] for token in tokens]
    elif chance < bare + 0.05:
        tokens = [_folded[token] if rng.random() < 0.3 else token for token in tokens]
    chance = rng.random()
    if chance < 0.05:
        tokens = [token.upper() for token in tokens]
    elif chance < 0.12:
        tokens = [token.lower() for token in tokens]
    if rng.random() < 0.04:
        words = np.array([is_word(token) for token in tokens])
        if words.any():
            tokens, targets = [token for token in tokens if is_word(token)], targets[words]
    return Example(tokens, targets)


def _mistype(token: str, rng: Random) -> str:
    if not is_word(token):
        return rng.choice(EMOJI)
    if len(token) < 4:
        return token
    i = rng.randrange(1, len(token))
    return rng.choice([token[:i] + token[i + 1 :], token + rng.choice("sfjrx"), _folded[token]])
