"""What a sample buyer thinks of a phone and how many stars they give, before any words."""

from dataclasses import dataclass, replace
from functools import cache
from random import Random

from .phones import Phone

# How often each aspect comes up, relative to the others.
INTEREST = {
    "BATTERY": 25,
    "PERFORMANCE": 19,
    "CAMERA": 14,
    "SER&ACC": 12,
    "FEATURES": 9,
    "DESIGN": 8,
    "PRICE": 7,
    "SCREEN": 7,
    "STORAGE": 2,
}
# Each mood's share of buyers, and its weights for the tones.
TONES = ("praise", "neutral", "gripe", "complaint")
MOODS = {
    "happy": (56, (94, 3, 3, 0)),
    "picky": (28, (52, 17, 29, 2)),
    "upset": (16, (12, 9, 19, 60)),
}
# How many aspects a review brings up, from none to seven.
LENGTH_WEIGHTS = (7, 15, 23, 23, 16, 9, 5, 2)
STAR_COST = {"praise": 0.0, "neutral": 0.35, "gripe": 0.6, "complaint": 1.5, "incident": 1.5}
COSTLY_ASPECTS = ("BATTERY", "PERFORMANCE")
FORGIVING_SHARE = 0.06


@dataclass(frozen=True)
class Opinion:
    aspect: str
    tone: str

    @property
    def is_negative(self) -> bool:
        return self.tone not in ("praise", "neutral")

    @property
    def cost(self) -> float:
        return STAR_COST[self.tone] * (1.6 if self.aspect in COSTLY_ASPECTS else 1)


@dataclass(frozen=True)
class Stance:
    opinions: tuple[Opinion, ...]
    rating: int
    verdict: str | None  # the tone of a remark on the phone as a whole

    @property
    def worst(self) -> Opinion | None:
        blame = (opinion for opinion in self.opinions if opinion.is_negative)
        return max(blame, key=lambda opinion: opinion.cost, default=None)


def form_stance(rng: Random, phone: Phone) -> Stance:
    mood = draw_mood(rng)
    [length] = rng.choices(range(len(LENGTH_WEIGHTS)), LENGTH_WEIGHTS)
    if not length:
        return _bare_stance(rng, mood)
    aspects = dict.fromkeys(rng.choices(list(INTEREST), _interest(phone), k=length))
    tones = {
        aspect: draw_tone(rng, mood, aspect in phone.strengths, aspect in phone.weaknesses)
        for aspect in aspects
    }
    return stance_on(rng, tones)


def draw_mood(rng: Random) -> str:
    return rng.choices(list(MOODS), [share for share, _ in MOODS.values()])[0]


def stance_on(rng: Random, tones: dict[str, str]) -> Stance:
    """The stars and verdict that go with a tone for each aspect."""
    opinions = tuple(Opinion(aspect, tone) for aspect, tone in tones.items())
    rating = _stars(rng, opinions)
    return Stance(opinions, rating, _verdict(opinions, rating) if rng.random() < 0.5 else None)


def with_failed_battery(rng: Random, stance: Stance) -> Stance:
    """The same buyer after the bad update. No other complaint is added, so only one rises."""
    others = (opinion for opinion in stance.opinions if opinion.aspect != "BATTERY")
    opinions = (Opinion("BATTERY", "incident"), *others)
    verdict = stance.verdict if stance.verdict == "complaint" else None
    rating = _stars(rng, opinions)
    return replace(
        stance, opinions=opinions, rating=min(rating, 2) if verdict else rating, verdict=verdict
    )


def _bare_stance(rng: Random, mood: str) -> Stance:
    """Stars with a word or two, or with nothing."""
    verdict, ratings = {
        "happy": ("praise", (5,)),
        "picky": ("neutral", (3, 4)),
        "upset": ("complaint", (1, 1, 2)),
    }[mood]
    return Stance((), rng.choice(ratings), verdict if rng.random() < 0.6 else None)


@cache
def _interest(phone: Phone) -> list[int]:
    """Buyers talk more about what stands out in a phone."""
    notable = phone.strengths + phone.weaknesses
    return [weight + 8 * (aspect in notable) for aspect, weight in INTEREST.items()]


def draw_tone(rng: Random, mood: str, is_strength: bool, is_weakness: bool) -> str:
    praise, neutral, gripe, complaint = MOODS[mood][1]
    weights: tuple[float, ...]
    if is_strength:
        weights = (praise * 3, neutral, gripe / 2, complaint / 3)
    elif is_weakness:
        weights = (praise / 4, neutral + 6, gripe + 20, complaint * 1.5)
    else:
        weights = (praise, neutral, gripe * 0.7, complaint * 0.7)
    return rng.choices(TONES, weights)[0]


def _stars(rng: Random, opinions: tuple[Opinion, ...]) -> int:
    cost = sum(opinion.cost for opinion in opinions)
    praised = any(opinion.tone == "praise" for opinion in opinions)
    if praised and cost < 3 and rng.random() < FORGIVING_SHARE:
        return 5
    best = 5.0 if praised else 4.4
    return max(1, min(5, round(best - cost + rng.gauss(0, 0.4))))


def _verdict(opinions: tuple[Opinion, ...], rating: int) -> str | None:
    """A verdict that agrees with both the opinions and the stars, if there is one."""
    tones = {opinion.tone for opinion in opinions}
    if "complaint" in tones:
        merits = sum(opinion.tone == "praise" for opinion in opinions)
        return "complaint" if rating <= 2 and merits <= 1 else None
    if rating >= 4 and "praise" in tones:
        return "praise" if tones == {"praise"} else "content"
    return "neutral" if rating == 3 and tones != {"praise"} else None
