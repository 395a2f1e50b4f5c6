"""How many rises the alerts catch, and how many false alerts they raise, in seeded shops.

    python -m benchmarks.alerts [--months 50] [--shops 30] [--seed 0]

Every product is looked at each quarter of an hour, as in a running installation.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reviews.insights.alerts import detection
from reviews.insights.alerts.detection import DAYS, Counts, Prior

LOOKS_A_DAY = 96
USUAL, RAISED = 0.1, 0.3
RISES_A_SHOP = 10


@dataclass(frozen=True)
class Scenario:
    name: str
    products: int = 100
    aspects: int = 10
    reviews_a_week: int = 50
    weeks_of_history: int = 8
    is_uneven: bool = False  # rates and volumes differ by product, and volumes by day


SCENARIOS = (
    Scenario("Ten aspects, each blamed in 10%"),
    Scenario("One aspect, blamed in 10%", aspects=1),
    Scenario("Ten aspects, blamed in 2% to 30%; uneven volumes", is_uneven=True),
)


class Shop:
    """The first RISES_A_SHOP products always have the scenario's volume and the USUAL rate."""

    def __init__(self, scenario: Scenario, rng: np.random.Generator) -> None:
        self.rng, self.scenario, self.today = rng, scenario, 0
        shape = (scenario.products, scenario.aspects)
        self.rates = np.full(shape, USUAL)
        self.daily = np.full(scenario.products, scenario.reviews_a_week / 7)
        if scenario.is_uneven:
            self.rates = np.exp(rng.uniform(np.log(0.02), np.log(0.3), shape))
            self.rates[:RISES_A_SHOP, 0] = USUAL
            self.daily[RISES_A_SHOP:] *= rng.lognormal(-0.5, 1, scenario.products - RISES_A_SHOP)
        self.peer_groups = np.tile(np.arange(scenario.aspects), scenario.products)
        self.counts = self._draw([*range(0, -DAYS - 1, -1), -7 * scenario.weeks_of_history])
        self.is_open = np.zeros(self.rates.size, dtype=bool)
        self.days_closed = np.full(self.rates.size, np.inf)

    def _draw(self, midnights: list[int]) -> Counts:
        """The counts between each of the midnights and the next, latest first."""
        due = self.daily[:, None] * midnights
        if self.scenario.is_uneven:
            reviews = self.rng.poisson(-np.diff(due))
        else:
            reviews = -np.diff(due.round().astype(int))
        reviews = reviews.repeat(self.scenario.aspects, axis=0)
        return Counts(reviews, self.rng.binomial(reviews, self.rates.reshape(-1, 1)))

    def live(self, days: int) -> Iterator[np.ndarray]:
        """Yield the rows that raise an alert on each day."""
        for _ in range(days):
            self.pass_a_day()
            yield self._watch_today()

    def pass_a_day(self) -> None:
        self.today += 1
        today = self._draw([self.today, self.today - 1])
        self.counts = Counts(*map(_a_day_later, self.counts, today))

    def _watch_today(self) -> np.ndarray:
        prior = detection.fit_prior(self.counts, self.peer_groups)
        level = detection.levels(self.counts)
        # A row's worst moment would be all of today's complaints before any other review. Only
        # rows that would alert then, or are open, need the day's looks one by one.
        worst = Counts(self.counts.reviews.copy(), self.counts.complaints)
        worst.reviews[:, 0] = worst.complaints[:, 0]
        rows = np.flatnonzero((detection.weigh(worst, prior).p <= level) | self.is_open)
        days, p = self._looks(rows, prior)
        raised = np.zeros_like(self.is_open)
        self.days_closed += 1
        for look in range(LOOKS_A_DAY):
            limit = level[rows] * np.where(self.is_open[rows], detection.STAYING, 1)
            self.is_open[rows] = is_open = p[look] <= limit
            # As in the product, a window that overlaps an earlier alert only opens that again.
            raised[rows] |= is_open & (self.days_closed[rows] >= days[look].clip(min=2))
            self.days_closed[rows[is_open]] = 0
        return raised

    def _looks(self, rows: np.ndarray, prior: Prior) -> list[np.ndarray]:
        """The rows' evidence at each of today's looks. It changes only when a review arrives."""
        all_reviews, all_complaints = (values[rows, 0] for values in self.counts)
        complaints = self._arrivals(all_complaints)
        reviews = complaints + self._arrivals(all_reviews - all_complaints)
        is_new = np.diff(reviews, prepend=-1) > 0
        at = rows[np.nonzero(is_new)[0]]
        counts = Counts(*(values[at] for values in self.counts))
        counts.reviews[:, 0], counts.complaints[:, 0] = reviews[is_new], complaints[is_new]
        evidence = detection.weigh(counts, Prior(*(values[at] for values in prior)))
        latest = is_new.cumsum().reshape(is_new.shape).T - 1
        return [values[latest] for values in evidence]

    def _arrivals(self, totals: np.ndarray) -> np.ndarray:
        evenly = np.full(LOOKS_A_DAY, 1 / LOOKS_A_DAY)
        return self.rng.multinomial(totals, evenly).cumsum(axis=1)


def _a_day_later(days: np.ndarray, today: np.ndarray) -> np.ndarray:
    return np.column_stack([today, days[:, : DAYS - 1], days[:, DAYS - 1 :].sum(axis=1)])


def days_to_catch(scenario: Scenario, shops: int, seed: int) -> np.ndarray:
    """For each rise, the day of its first alert; infinite if there is none in a fortnight."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(shops):
        shop = Shop(scenario, rng)
        shop.rates[:RISES_A_SHOP, 0] = RAISED
        raised = np.array(list(shop.live(14)))[:, :: scenario.aspects][:, :RISES_A_SHOP]
        found.append(np.where(raised.any(axis=0), raised.argmax(axis=0) + 1, np.inf))
    return np.concatenate(found)


def caught_in_one_look(scenario: Scenario, shops: int, seed: int) -> float:
    """The share of rises that alert when the whole fortnight is imported at its end."""
    rng, caught = np.random.default_rng(seed), []
    for _ in range(shops):
        shop = Shop(scenario, rng)
        shop.rates[:RISES_A_SHOP, 0] = RAISED
        for _ in range(14):
            shop.pass_a_day()
        raises = detection.judge(shop.counts, shop.peer_groups).raises
        caught.append(raises[:: scenario.aspects][:RISES_A_SHOP])
    return float(np.mean(caught))


def false_alerts_a_month(scenario: Scenario, months: int, seed: int) -> float:
    """In shops where nothing changes."""
    rng, alerts = np.random.default_rng(seed), 0
    for _ in range(months):
        days = list(Shop(scenario, rng).live(31))
        alerts += np.sum(days[1:])  # the first day also finds what earlier ones would have
    return alerts / months


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--months", type=int, default=50, help="quiet months to simulate")
    parser.add_argument("--shops", type=int, default=30, help="shops with ten rises each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Shop | Caught in 7 days | In 14 days | In one look on day 14 | False alerts a month |")
    print("|---|---|---|---|---|")
    for scenario in SCENARIOS:
        days = days_to_catch(scenario, options.shops, options.seed)
        false = false_alerts_a_month(scenario, options.months, options.seed + 1)
        caught = " | ".join(f"{np.mean(days <= limit):.1%}" for limit in (7, 14))
        at_once = caught_in_one_look(scenario, 5 * options.shops, options.seed)
        print(f"| {scenario.name} | {caught} | {at_once:.1%} | {false:.2f} |", flush=True)


if __name__ == "__main__":
    main()
