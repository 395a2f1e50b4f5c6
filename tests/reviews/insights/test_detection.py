import numpy as np
import pytest
from scipy import integrate, stats

from benchmarks import alerts as simulation
from reviews.insights.alerts import detection
from reviews.insights.alerts.detection import DAYS, Counts, Prior


def shop_of(rates, *, earlier=300):
    """Products with ten reviews a day, and complaints at exactly their rates."""
    reviews = np.tile([10] * DAYS + [earlier], (len(rates), 1))
    return Counts(reviews, np.rint(reviews * np.array(rates)[:, None]).astype(int))


def raised(counts):
    verdict = detection.judge(counts, np.zeros(len(counts.reviews)))
    return np.flatnonzero(verdict.raises).tolist()


@pytest.mark.parametrize(
    ("blamed", "recent", "blamed_earlier", "earlier"),
    [(24, 100, 40, 400), (5, 5, 0, 30), (9, 20, 15, 60), (1300, 9000, 5000, 40000)],
)
def test_the_p_value_equals_an_integral_over_the_unknown_rate(
    blamed, recent, blamed_earlier, earlier
):
    rates = np.linspace(0, 1, 40001)[1:-1] ** 2  # dense near 0, where the vague prior is steep
    prior = 0.99 * stats.beta.pdf(rates, 20, 180) + 0.01 * stats.beta.pdf(rates, 0.5, 0.5)
    belief = prior * stats.binom.pmf(blamed_earlier, earlier, rates)
    tails = stats.binom.sf(blamed - 1, recent, rates)
    expected = integrate.trapezoid(belief * tails, rates) / integrate.trapezoid(belief, rates)

    counts = (np.array([value]) for value in (blamed, recent, blamed_earlier, earlier))
    [found] = detection.p_value(*counts, Prior(np.array([20.0]), np.array([180.0])))

    assert found == pytest.approx(expected, rel=1e-3)


def test_the_prior_finds_how_alike_products_are():
    rng = np.random.default_rng(0)
    reviews = np.tile([0] * DAYS + [500], (400, 1))
    rates = np.concatenate([np.full(200, 0.1), rng.beta(3, 13, 200)])
    counts = Counts(reviews, rng.binomial(reviews, rates[:, None]))

    a, b = detection.fit_prior(counts, np.repeat([0, 1], 200))

    assert a[0] / (a + b)[0] == pytest.approx(0.1, abs=0.005)
    assert (a + b)[0] > 1000
    assert a[-1] / (a + b)[-1] == pytest.approx(3 / 16, abs=0.02)
    assert (a + b)[-1] == pytest.approx(16)


def test_a_rise_alerts_and_is_dated():
    counts = shop_of([0.1] * 50)
    counts.complaints[7, :9] = 5

    assert raised(counts) == [7]
    assert detection.judge(counts, np.zeros(50)).evidence.days[7] == 9


@pytest.mark.parametrize("earlier", [0, 300])
def test_a_product_that_was_always_worse_than_its_peers_does_not_alert(earlier):
    assert raised(shop_of([0.1] * 99 + [0.4], earlier=earlier)) == []


def test_a_rise_that_has_ended_does_not_alert():
    counts = shop_of([0.1] * 3)
    counts.complaints[0, 9:20] = 8
    counts.complaints[1, 2:13] = 8

    assert raised(counts) == [1]


def test_a_slight_rise_does_not_alert_however_certain():
    reviews, complaints = (values * 1000 for values in shop_of([0.1, 0.1]))
    complaints[0, :14], complaints[1, :14] = 1100, 1600

    assert raised(Counts(reviews, complaints)) == [1]


def test_three_reviews_do_not_alert():
    counts = shop_of([0.0, 0.0], earlier=5000)
    counts.reviews[:, 0] = counts.complaints[:, 0] = [3, 6]

    assert raised(counts) == [1]


def test_watching_more_takes_stronger_evidence():
    few, many = (detection.levels(shop_of([0.1] * size)) for size in (500, 5000))

    assert few[0] == pytest.approx(10 * many[0])


def test_the_simulated_shop_catches_nine_rises_in_ten_within_two_weeks():
    scenario = simulation.SCENARIOS[0]

    assert np.mean(simulation.days_to_catch(scenario, shops=12, seed=0) <= 14) >= 0.9
    assert simulation.caught_in_one_look(scenario, shops=30, seed=0) >= 0.9


def test_the_simulated_shop_has_at_most_one_false_alert_a_month():
    assert simulation.false_alerts_a_month(simulation.SCENARIOS[0], months=20, seed=1) <= 1
