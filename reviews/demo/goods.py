"""Reviews of the sample shop's clothes, lipsticks and other goods. None has an incident."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import Any

from .generate import SampleReview
from .opinions import draw_mood, draw_tone, stance_on
from .phones import Variant
from .phrasebook import load, pick
from .writing import Writer, invent_author

LENGTH_WEIGHTS = (15, 35, 32, 18)  # of reviews with one to four aspects


class GoodsWriter(Writer):
    """Leaves out the openings and requests, which speak of a phone."""

    def _opening(self) -> list[str]:
        return []

    def _ending(self) -> list[str]:
        return [self._say("GENERAL", self.stance.verdict)] if self.stance.verdict else []

    def _say(self, aspect: str, tone: str) -> str:
        return pick(self.rng, load("goods")["phrases"][aspect][tone], self.facts)


def categories() -> dict[str, dict[str, Any]]:
    """By the name of the model that tags each."""
    return load("goods")["categories"]


def generate_goods(*, now: datetime, each: int = 80, days: int = 365) -> Iterator[SampleReview]:
    """`each` reviews of every product, spread evenly over the `days` before `now`."""
    for category in categories().values():
        for product in category["products"]:
            rng = Random(product["sku"])
            for number in range(each):
                age = timedelta(days=days * (1 - (number + rng.uniform(0.05, 0.95)) / each))
                yield _review(rng, category["aspects"], product, number + 1, now - age)


def _review(
    rng: Random, interest: dict[str, int], product: dict[str, Any], number: int, when: datetime
) -> SampleReview:
    mood = draw_mood(rng)
    [length] = rng.choices(range(1, 5), LENGTH_WEIGHTS)
    aspects = rng.choices(list(interest), list(interest.values()), k=length)
    tones = {
        aspect: draw_tone(rng, mood, aspect == product["strength"], aspect == product["weakness"])
        for aspect in aspects
    }
    stance = stance_on(rng, tones)
    writer = GoodsWriter(rng, stance, Variant("", ""))
    writer.facts["thing"] = product["thing"]
    replies = (load("framing")["replies"]["greeting"], load("goods")["replies"]["complaint"])
    is_answered = stance.rating <= 3 and rng.random() < 0.5
    return SampleReview(
        id=f"sample-{product['sku']}-{number}",
        product=product["name"],
        text=writer.write(),
        rating=stance.rating,
        posted_at=when.replace(microsecond=0),
        author=invent_author(rng),
        variant=rng.choice(product["variants"]),
        reply=" ".join(pick(rng, part) for part in replies) if is_answered else "",
        helpful_count=int(rng.expovariate(1)),
    )
