"""Puts a sample buyer's stance into words, in their own way of typing, and answers it."""

import re
import unicodedata
from functools import cache
from random import Random

from .opinions import Stance
from .phones import Variant
from .phrasebook import load, pick

SOUTHERN_SHARE = 0.35
TEENCODE_SHARE = 0.2
UNACCENTED_SHARE = 0.125
EMOJI_SHARE = 0.12
# Deletes combining marks; đ has no decomposition.
UNACCENT = dict.fromkeys(range(0x300, 0x370), "") | {ord("đ"): "d", ord("Đ"): "D"}


class Writer:
    """One buyer writing one review."""

    def __init__(self, rng: Random, stance: Stance, variant: Variant) -> None:
        self.rng = rng
        self.stance = stance
        self.frames = load("framing")["frames"]
        self.facts = {
            "i": rng.choice(self.frames["pronoun"]),
            "colour": variant.colour,
            "storage": variant.storage,
        }

    def write(self) -> str:
        sentences = [*self._opening(), *self._body(), *self._ending()]
        if not sentences:
            return ""
        text = self._punctuate(sentences)
        if self._chance(EMOJI_SHARE):
            text = self._add_emoji(text)
        if self._chance(UNACCENTED_SHARE):
            text = unicodedata.normalize(
                "NFC", unicodedata.normalize("NFD", text).translate(UNACCENT)
            )
        return text

    def _opening(self) -> list[str]:
        is_long = len(self.stance.opinions) >= 2
        return [self._frame("opener")] if is_long and self._chance(0.4) else []

    def _body(self) -> list[str]:
        praise: list[str] = []
        neutral: list[str] = []
        blame: list[str] = []
        for opinion in self.stance.opinions:
            side = blame if opinion.is_negative else praise if opinion.tone == "praise" else neutral
            side.append(self._say(opinion.aspect, opinion.tone))

        if len(praise) > 1 and len(blame) > 1 and not neutral and self._chance(0.5):
            return [f"ưu điểm: {', '.join(praise)}", f"nhược điểm: {', '.join(blame)}"]
        if len(blame) > 1 and self._chance(0.4):
            blame[-1] = f"{self._frame('worse' if self.stance.rating <= 2 else 'also')} {blame[-1]}"
        if not (praise and blame):
            return self._group(praise + neutral + blame)
        if self.stance.rating <= 2 and len(praise) == 1:
            return self._contrast(neutral + blame, "last_merit", praise)
        if self._chance(0.4 if self.stance.rating <= 3 else 0.08):
            return self._contrast(neutral + blame, "consolation", praise)
        tones = [opinion.tone for opinion in self.stance.opinions if opinion.is_negative]
        is_small = tones == ["gripe"] and self.stance.rating >= 4
        return self._contrast(praise + neutral, "one_gripe" if is_small else "blame", blame)

    def _ending(self) -> list[str]:
        stance, worst = self.stance, self.stance.worst
        if stance.verdict:
            return [self._say("GENERAL", stance.verdict)]
        if worst is None or worst.tone == "gripe":
            return []
        if stance.rating == 5:
            return [self._frame("forgiveness")]
        is_fault = worst.aspect not in ("PRICE", "SER&ACC", "DESIGN")
        return [self._frame("request")] if is_fault and self._chance(0.4) else []

    def _contrast(self, first: list[str], join: str, second: list[str]) -> list[str]:
        before, after = self._group(first), self._group(second)
        after[0] = f"{self._frame(join)} {after[0]}"
        if len(before[-1]) + len(after[0]) < 80:
            before[-1] += f", {after.pop(0)}"
        return before + after

    def _group(self, clauses: list[str]) -> list[str]:
        """Runs short clauses together; one with its own comma is a sentence by itself."""
        sentences: list[str] = []
        is_open = False
        for clause in clauses:
            is_simple = "," not in clause
            if is_open and is_simple and len(sentences[-1]) + len(clause) < 75:
                sentences[-1] += f", {clause}"
            else:
                sentences.append(clause)
            is_open = is_simple
        return sentences

    def _punctuate(self, sentences: list[str]) -> str:
        text = "\n".join(sentences)
        if self._chance(SOUTHERN_SHARE):
            text = self._respell(text, "southern")
        is_hurried = self._chance(TEENCODE_SHARE)
        if is_hurried:
            text = self._respell(text, "teencode")
        sentences = text.split("\n")
        if is_hurried and self._chance(0.6):
            return self.rng.choice((", ", ". ")).join(sentences)
        sentences = [sentence[0].upper() + sentence[1:] for sentence in sentences]
        if len(sentences) > 2 and self._chance(0.12):
            return "\n".join(sentences)
        text = ". ".join(sentences)
        if text.endswith("?") or self._chance(0.35):
            return text
        is_emphatic = self.stance.verdict in ("praise", "complaint") and self._chance(0.3)
        return text + ("!" if is_emphatic else ".")

    def _respell(self, text: str, habit: str) -> str:
        spellings = load("framing")["spelling"][habit]
        chosen = {
            word: pick(self.rng, [spellings[word]])
            for word in dict.fromkeys(_words_of(habit).findall(text))
        }
        return _words_of(habit).sub(lambda match: chosen[match[0]], text)

    def _add_emoji(self, text: str) -> str:
        if self.stance.worst is None and self.stance.rating == 5:
            return f"{text.rstrip('.')} {self._frame('glad_emoji')}"
        if self.stance.rating <= 2:
            return f"{text.rstrip('.')} {self._frame('sad_emoji')}"
        return text

    def _say(self, aspect: str, tone: str) -> str:
        return pick(self.rng, load("phrases")[aspect][tone], self.facts)

    def _frame(self, name: str) -> str:
        return pick(self.rng, self.frames[name], self.facts)

    def _chance(self, probability: float) -> bool:
        return self.rng.random() < probability


def write_reply(rng: Random, stance: Stance) -> str:
    """The seller's answer, or "" for most reviews. Complaints are answered far more often."""
    replies, worst = load("framing")["replies"], stance.worst
    if worst is None and stance.rating > 2:
        return pick(rng, replies["thanks"]) if stance.rating == 5 and rng.random() < 0.04 else ""
    if rng.random() >= (0.5 if stance.rating <= 3 else 0.08):
        return ""
    topic = "GENERAL" if worst is None else "incident" if worst.tone == "incident" else worst.aspect
    return f"{pick(rng, replies['greeting'])} {pick(rng, replies[topic])}"


def invent_author(rng: Random) -> str:
    return pick(rng, load("framing")["frames"]["author"])


@cache
def _words_of(habit: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(load('framing')['spelling'][habit])})\b")
