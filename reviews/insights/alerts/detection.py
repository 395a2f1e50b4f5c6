"""Tells a rise in complaints from chance. It works on counts alone; docs/insights.md explains.

Each row of counts is one product's aspect. Its columns are days, from today backwards, and the
last column holds all the history before those.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaln, expit, logsumexp

DAYS = 28
# The windows, in days up to today, and the part of the level that each may use. Most goes to a
# fortnight; short ones catch a disaster early, and long ones serve products with few reviews.
WINDOWS = np.arange(1, DAYS + 1)
WEIGHTS = np.where((WINDOWS >= 14) & (WINDOWS <= 15), 1.0, 0.03)
# The sum of all rows' levels. benchmarks/alerts.py measures the false alerts that come of it,
# with a look every quarter of an hour.
BUDGET = 0.05
FULL_SHARE = 8  # complaints expected in DAYS
MIN_WATCHED = 150  # a small shop has no need to use up its false alert a month
# An open alert stays until its evidence is this many times weaker than raising it took.
STAYING = 100
LOOK_BACK = 7

MIN_HISTORY = 30
MIN_COMPLAINTS = 5
MIN_ODDS_RATIO = 1.5
MIN_PEERS = 10
UNLIKE_PEERS = 0.01  # the chance, before its own reviews, that a product is a case apart

_PEER_STRENGTHS = 2.0 ** np.arange(1, 13)[:, None]
_JEFFREYS = 0.5


class Counts(NamedTuple):
    reviews: np.ndarray
    complaints: np.ndarray


class Prior(NamedTuple):
    """For each row, the beta distribution of the rates of complaint among its peers."""

    complaints: np.ndarray
    others: np.ndarray


class Evidence(NamedTuple):
    """For each row, its most telling window and that window's weighted p-value; 1 for no rise."""

    days: np.ndarray
    p: np.ndarray


class Verdict(NamedTuple):
    evidence: Evidence
    raises: np.ndarray  # strong enough for a new alert
    stays: np.ndarray  # strong enough to keep an open one


def judge(counts: Counts, peer_groups: np.ndarray) -> Verdict:
    """Look at today, and again at the last few evenings.

    So a shop that imports once a week gets the alerts that watching all week would have left open.
    """
    prior, level = fit_prior(counts, peer_groups), levels(counts)
    evidence = weigh(counts, prior)
    stays = evidence.p <= level * STAYING
    raises = evidence.p <= level
    rows = np.flatnonzero(stays & ~raises)
    peers = Prior(*(values[rows] for values in prior))
    for days in range(1, LOOK_BACK + 1):
        then = Counts(*(_days_ago(values[rows], days) for values in counts))
        raises[rows] |= weigh(then, peers).p <= level[rows]
    return Verdict(evidence, raises, stays)


def _days_ago(values: np.ndarray, days: int) -> np.ndarray:
    return np.insert(values[:, days:], [DAYS - days] * days, 0, axis=1)


def levels(counts: Counts) -> np.ndarray:
    """The p-value under which each row alerts: the budget, shared among the rows watched.

    A row that is seldom blamed takes a small share, as it has few ways to alert by chance.
    """
    reviews, lately = counts.reviews.sum(axis=1), counts.reviews[:, :DAYS].sum(axis=1)
    expected = lately * counts.complaints.sum(axis=1) / np.maximum(reviews, 1)
    shares = np.clip(expected / FULL_SHARE, 0.05, 1)
    return BUDGET * shares / max(shares[reviews >= MIN_HISTORY].sum(), MIN_WATCHED)


def fit_prior(counts: Counts, peer_groups: np.ndarray) -> Prior:
    """Learn how alike the rows of each group were, up to a fortnight ago.

    A short history leaves a product's usual rate vague. Where products are alike, the others
    sharpen it; where they differ, they add next to nothing.
    """
    reviews, complaints = (values[:, DAYS // 2 :].sum(axis=1) for values in counts)
    prior = Prior(np.full(len(reviews), _JEFFREYS), np.full(len(reviews), _JEFFREYS))
    for group in np.unique(peer_groups):
        members = peer_groups == group
        known = members & (reviews >= MIN_HISTORY)
        if known.sum() >= MIN_PEERS:
            prior.complaints[members], prior.others[members] = _fit_peers(
                complaints[known], reviews[known]
            )
    return prior


def _fit_peers(complaints: np.ndarray, reviews: np.ndarray) -> tuple[float, float]:
    alike = np.ones(len(reviews))
    apart = np.log(UNLIKE_PEERS) + _log_marginal(complaints, reviews, _JEFFREYS, _JEFFREYS)
    # The peers cannot be known better than their own reviews allow.
    strengths = _PEER_STRENGTHS[_PEER_STRENGTHS[:, 0] <= reviews.sum() / MIN_PEERS]
    strength = 100.0
    for _ in range(3):  # expectation-maximisation, in which the cases apart lose their say
        say = alike / (reviews + strength)
        mean = (say @ complaints + _JEFFREYS * say.mean()) / (say @ reviews + say.mean())
        fits = np.log1p(-UNLIKE_PEERS) + _log_marginal(
            complaints, reviews, mean * strengths, (1 - mean) * strengths
        )
        best = np.logaddexp(fits, apart).sum(axis=1).argmax()
        alike, strength = expit(fits[best] - apart), strengths[best, 0]
    return mean * strength, (1 - mean) * strength


def weigh(counts: Counts, prior: Prior) -> Evidence:
    """Compare each window with all that came before it."""
    recent, blamed = (values[:, :DAYS].cumsum(axis=1) for values in counts)
    earlier = counts.reviews.sum(axis=1, keepdims=True) - recent
    blamed_earlier = counts.complaints.sum(axis=1, keepdims=True) - blamed
    usual = (blamed_earlier + _JEFFREYS) / (earlier + 1)
    share = blamed / np.maximum(recent, 1)
    is_rise = (
        (earlier >= MIN_HISTORY)
        & (blamed >= MIN_COMPLAINTS)
        & (share * (1 - usual) >= MIN_ODDS_RATIO * usual * (1 - share))
        # Under two standard errors nothing is near the level, and the exact sum can be spared.
        & (blamed - recent * usual >= 2 * np.sqrt(recent * usual * (1 - usual)))
    )
    rows, windows = np.nonzero(is_rise)
    going_on = ~_is_over(recent[rows], blamed[rows], windows, share[is_rise], usual[is_rise])
    at = rows, windows = rows[going_on], windows[going_on]
    p = np.ones(recent.shape)
    peers = Prior(prior.complaints[rows], prior.others[rows])
    chance = p_value(blamed[at], recent[at], blamed_earlier[at], earlier[at], peers)
    p[at] = np.minimum(chance / WEIGHTS[windows], 1)
    best = (p * WEIGHTS + (p == 1)).argmin(axis=1)  # the likeliest start, whatever its weight
    return Evidence(WINDOWS[best], p.min(axis=1))


def _is_over(
    recent: np.ndarray, blamed: np.ndarray, window: np.ndarray, share: np.ndarray, usual: np.ndarray
) -> np.ndarray:
    """Whether the window's last days, a week or more, fit the usual rate far better."""
    raised, usual = np.minimum(share, 0.99)[:, None], usual[:, None]
    odds = blamed * np.log(usual / raised) + (recent - blamed) * np.log((1 - usual) / (1 - raised))
    last_days = (WINDOWS >= 7) & (np.arange(DAYS) < window[:, None])
    return ((odds > np.log(100)) & last_days).any(axis=1)


def p_value(
    blamed: np.ndarray,
    recent: np.ndarray,
    blamed_earlier: np.ndarray,
    earlier: np.ndarray,
    peers: Prior,
) -> np.ndarray:
    """The chance of so many complaints or more, had the rate stayed what it was.

    The rate is itself uncertain: the product may be like its peers, or a case apart.
    """
    vague = np.full(len(blamed), _JEFFREYS)
    weights, tails = [], []
    for belief, (a, b) in ((1 - UNLIKE_PEERS, peers), (UNLIKE_PEERS, (vague, vague))):
        weights.append(np.log(belief) + _log_marginal(blamed_earlier, earlier, a, b))
        tails.append(_tail(blamed, recent, a + blamed_earlier, b + earlier - blamed_earlier))
    return (np.exp(weights - logsumexp(weights, axis=0)) * tails).sum(axis=0)


def _log_marginal(
    hits: np.ndarray, total: np.ndarray, a: np.ndarray | float, b: np.ndarray | float
) -> np.ndarray:
    return betaln(a + hits, b + total - hits) - betaln(a, b)


def _tail(hits: np.ndarray, total: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The beta-binomial's upper tail, summed for all rows at once until its terms vanish."""
    ways = -np.log(total + 1) - betaln(hits + 1, total - hits + 1)
    term = np.exp(ways + _log_marginal(hits, total, a, b))
    tail, hits = term.copy(), hits.astype(float)
    while (term > 1e-6 * tail).any():
        left = np.maximum(total - hits, 0)
        term = term * left * (hits + a) / ((hits + 1) * (np.maximum(left - 1, 0) + b))
        tail += term
        hits += 1
    return tail
