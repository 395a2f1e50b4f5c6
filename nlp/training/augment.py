"""Rewrites a review as other people would type it. Tokens keep their places, and their tags."""

from collections.abc import Sequence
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
EMOJI = "😍❤👍😊😂🤣😅😢😭😡🙂🥰👌🔥🔋📸⚡✅⭐"
_folded = Memo(lambda token: _keep_case(token, fold(token)) or token)


def _keep_case(model: str, token: str) -> str:
    return token.upper() if model.isupper() else token.capitalize() if model.istitle() else token


def retype(example: Example, rng: Random, *, bare: float = 0.15) -> Example:
    """`bare` is the share of reviews that lose all their diacritics."""
    tokens = list(example.tokens)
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
    example = example._replace(tokens=tokens)
    if rng.random() < 0.04 and len(words := np.flatnonzero(list(map(is_word, tokens)))):
        return example.only(words)
    return example


def _mistype(token: str, rng: Random) -> str:
    if not is_word(token):
        return rng.choice(EMOJI)
    if len(token) < 4:
        return token
    i = rng.randrange(1, len(token))
    return rng.choice([token[:i] + token[i + 1 :], token + rng.choice("sfjrx"), _folded[token]])


def fragment(example: Example, rng: Random) -> Example:
    """A stretch of a review that starts and ends at a clause's edge, and cuts no span."""
    tokens, targets = example.tokens, example.targets
    count = targets.shape[1] // 2
    shares = targets.astype(np.float32)
    begins, inside = shares[:, 1 : 1 + count].sum(1), shares[:, 1 + count :].sum(1)
    edges = [
        i
        for i in np.flatnonzero(inside < 0.05).tolist()
        if i and is_word(tokens[i]) and (not is_word(tokens[i - 1]) or begins[i] > 0.8)
    ]
    first, last = sorted(rng.sample([0, *edges, len(tokens)], 2))
    return example.only(np.arange(first, last))


def join(pieces: Sequence[Example], rng: Random) -> Example:
    """One review made of the pieces, with the punctuation that people do or do not put between."""
    tokens: list[str] = []
    targets, hinted = [], {}
    for piece in pieces:
        glue = rng.choice(("", ",", ",", ".", ".")) if tokens and is_word(tokens[-1]) else ""
        if rng.random() < 0.06:
            glue = rng.choice(EMOJI)
        if glue:
            tokens.append(glue)
            targets.append(np.eye(1, piece.targets.shape[1], dtype=piece.targets.dtype))
        if piece.hints is not None:
            hinted[len(tokens)] = piece.hints
        capital = not tokens or (tokens[-1] == "." and rng.random() < 0.6)
        tokens += [piece.tokens[0].capitalize() if capital else piece.tokens[0], *piece.tokens[1:]]
        targets.append(piece.targets)
    hints = None
    for start, rows in hinted.items():
        hints = np.zeros((len(tokens), rows.shape[1]), rows.dtype) if hints is None else hints
        hints[start : start + len(rows)] = rows
    return Example(tokens, np.concatenate(targets), hints)
