"""The sample shop's reviews, generated from a seed.

The phrases are model-written sample data, and no accuracy figure is taken from them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from itertools import accumulate
from random import Random

from .opinions import form_stance, with_failed_battery
from .phones import FAILING_PHONE, PHONES, Phone
from .writing import Writer, invent_author, write_reply

__all__ = ["FAILING_PHONE", "INCIDENT_DAYS", "PHONES", "Phone", "SampleReview", "generate"]

VIETNAM = timezone(timedelta(hours=7))
DAY = timedelta(days=1)
# Reviews by hour of the day, from midnight: peaks at lunch and after dinner.
HOUR_WEIGHTS = (2, 1, 0, 0, 0, 1, 2, 4, 6, 8, 9, 10, 12, 9, 7, 7, 7, 8, 9, 12, 15, 15, 11, 5)

INCIDENT_DAYS = 21
# The share of the failing phone's reviewers whom the update hits, and how many times more
# reviews it gets as its owners come back to write.
INCIDENT_SHARE = 0.51
INCIDENT_SURGE = 2.4


@dataclass(frozen=True)
class SampleReview:
    id: str
    product: str
    text: str  # empty when the buyer left only stars
    rating: int
    posted_at: datetime
    author: str
    variant: str
    reply: str  # empty when the seller has not answered
    helpful_count: int


def generate(
    *, now: datetime, seed: int = 0, count: int = 3000, days: int = 365
) -> Iterator[SampleReview]:
    """Streams `count` reviews from the `days` before `now`, oldest first.

    `now` sets only the dates, so a seed gives the same shop whenever it is loaded.
    """
    if now.utcoffset() is None:
        raise ValueError("now must have a time zone")
    if count < 0 or days < 1:
        raise ValueError("count must be 0 or more, and days 1 or more")
    return _reviews(now.astimezone(VIETNAM), seed, count, days)


def _reviews(now: datetime, seed: int, count: int, days: int) -> Iterator[SampleReview]:
    rng = Random(seed)
    for number, (age, posted_at) in enumerate(_schedule(rng, now, count, days), start=1):
        [phone] = rng.choices(PHONES, _demand(age))
        variant = rng.choice(phone.variants)
        stance = form_stance(rng, phone)
        if phone is FAILING_PHONE and age < INCIDENT_DAYS and rng.random() < INCIDENT_SHARE:
            stance = with_failed_battery(rng, stance)
        text = Writer(rng, stance, variant).write()
        # Readers vote for long reviews and for warnings.
        appeal = len(text) / 100 * (3 if stance.worst else 1)
        yield SampleReview(
            id=f"sample-{seed}-{number}",
            product=phone.name,
            text=text,
            rating=stance.rating,
            posted_at=posted_at,
            author=invent_author(rng),
            variant=str(variant),
            reply=write_reply(rng, stance) if text else "",
            helpful_count=int(appeal * rng.expovariate(1) ** 1.5 / 2),
        )


def _demand(age: int) -> list[float]:
    """Each phone's rate of reviews, `age` days ago."""
    surge = INCIDENT_SURGE if age < INCIDENT_DAYS else 1
    return [phone.popularity * (surge if phone is FAILING_PHONE else 1) for phone in PHONES]


def _schedule(rng: Random, now: datetime, count: int, days: int) -> Iterator[tuple[int, datetime]]:
    """Each review's age in whole days and its time, holding only one day's in memory."""
    ages = range(days - 1, -1, -1)
    running_demand = list(accumulate(sum(_demand(age)) * rng.uniform(0.6, 1.4) for age in ages))
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    scheduled = 0
    for age, demand in zip(ages, running_demand, strict=True):
        due = round(count * demand / running_demand[-1])
        moments = []
        for hour in rng.choices(range(24), HOUR_WEIGHTS, k=due - scheduled):
            moment = midnight + timedelta(hours=hour, seconds=rng.randrange(3600))
            moments.append(moment - DAY * (age + (moment > now)))
        yield from ((age, moment) for moment in sorted(moments))
        scheduled = due
