from math import sqrt

import numpy as np
import pytest
from scipy import stats

from reviews.catalog.counting import Count
from reviews.insights import estimates
from reviews.insights.stars import Stars


def test_large_samples_of_stars_get_the_t_interval():
    sample = np.random.default_rng(1).choice(range(1, 6), 4000, p=[0.1, 0.05, 0.1, 0.2, 0.55])
    stars = estimates.mean_stars(Stars({s: int((sample == s).sum()) for s in range(1, 6)}))
    low, high = stats.ttest_1samp(sample, 0).confidence_interval()
    assert stars.value == pytest.approx(sample.mean())
    assert (stars.low, stars.high) == pytest.approx((low, high), abs=0.002)


def test_three_perfect_reviews_still_leave_doubt():
    stars = estimates.mean_stars(Stars({5: 3, 0: 40}))
    assert (stars.value, stars.n, stars.high, stars.is_thin) == (5, 3, 5, True)
    assert stars.low < 3


def test_no_reviews_give_no_figure():
    assert estimates.mean_stars(Stars({0: 7})) is None
    assert estimates.net_sentiment(Count()) is None


def test_net_sentiment_has_the_bonett_price_interval():
    # 25 only praise, 10 only blame, and 5 do both.
    net = estimates.net_sentiment(Count(reviews=40, positive=30, negative=15))
    praise, blame = 26 / 42, 11 / 42
    margin = 1.96 * sqrt((praise + blame - (praise - blame) ** 2) / 42)
    assert net.value == 37.5
    expected = (100 * (praise - blame - margin), 100 * (praise - blame + margin))
    assert (net.low, net.high) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("n", [5, 20, 200])
@pytest.mark.parametrize("shares", [(0.5, 0.2, 0.15, 0.15), (0.85, 0.05, 0, 0.1)])
def test_net_sentiment_intervals_hold_the_truth(n, shares):
    truth = 100 * (shares[0] - shares[1])
    samples = np.random.default_rng(n).multinomial(n, shares, 2000).tolist()
    nets = [estimates.net_sentiment(Count(n, p + both, 0, b + both)) for p, b, both, _ in samples]
    assert np.mean([net.low <= truth <= net.high for net in nets]) > 0.93


def share(blaming, of):
    return estimates.blame_share(Count(reviews=of, negative=blaming))


def test_large_shares_differ_as_the_chi_squared_test_says():
    chi_squared = stats.chi2_contingency([[330, 670], [280, 720]], correction=False).statistic
    z = estimates.z_score(share(330, 1000), share(280, 1000))
    assert z == pytest.approx(sqrt(chi_squared), rel=0.01)
    assert estimates.direction(share(280, 1000), share(330, 1000)) == -1
    assert estimates.direction(share(280, 1000), share(330, 1000), among=10) == 0


def test_nine_reviews_make_no_claim():
    assert estimates.direction(share(9, 9), share(0, 500)) == 0
    assert estimates.direction(share(10, 10), share(0, 500)) == 1


@pytest.mark.parametrize(("rate", "sizes"), [(0.3, (12, 15)), (0.02, (10, 5000)), (0.5, (80, 80))])
def test_equal_shares_are_seldom_called_different(rate, sizes):
    draws = np.random.default_rng(2).binomial(sizes, rate, (3000, 2)).tolist()
    claims = [estimates.direction(share(a, sizes[0]), share(b, sizes[1])) for a, b in draws]
    assert np.count_nonzero(claims) / len(claims) < 0.06
