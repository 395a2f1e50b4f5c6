import re
import tracemalloc
import unicodedata
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import mean

import pytest

from reviews.demo import generate as generator
from reviews.demo.generate import FAILING_PHONE, INCIDENT_DAYS, PHONES, generate
from reviews.demo.opinions import INTEREST, TONES, Opinion
from reviews.demo.phrasebook import load, pick

NOW = datetime(2026, 3, 14, 5, 30, 15, tzinfo=UTC)


@pytest.fixture(scope="module")
def shop():
    return list(generate(now=NOW))


@pytest.fixture(scope="module")
def big_shop():
    """Enough reviews for stable rates, each with the stance that it was written from."""
    stances = []

    class RecordingWriter(generator.Writer):
        def write(self):
            stances.append(self.stance)
            return super().write()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(generator, "Writer", RecordingWriter)
        reviews = list(generate(now=NOW, count=20_000, days=2 * INCIDENT_DAYS))
    return list(zip(reviews, stances, strict=True))


def is_recent(review, days=INCIDENT_DAYS):
    return NOW - review.posted_at < timedelta(days=days)


def blames(stance, aspect):
    if aspect == "GENERAL":
        return stance.verdict == "complaint"
    return any(opinion.aspect == aspect and opinion.is_negative for opinion in stance.opinions)


def blame_rates(big_shop, phone, aspect):
    """The share of a phone's reviews that blame an aspect, before and during the incident."""
    periods = {False: [], True: []}
    for review, stance in big_shop:
        if review.product == phone.name:
            periods[is_recent(review)].append(blames(stance, aspect))
    return mean(periods[False]), mean(periods[True])


def test_a_seed_repeats_and_another_differs(shop):
    assert list(generate(now=NOW)) == shop
    other = list(generate(now=NOW, seed=1))
    assert [review.text for review in other] != [review.text for review in shop]
    assert len({review.id for review in shop + other}) == 6000


def test_now_changes_only_the_dates(shop):
    later = generate(now=NOW + timedelta(days=40, hours=9))
    assert [replace(r, posted_at=NOW) for r in later] == [replace(r, posted_at=NOW) for r in shop]


@pytest.mark.parametrize("seed", range(40))
def test_count_order_and_period_hold_for_any_arguments(seed):
    rng = Random(seed)
    now = NOW + timedelta(seconds=rng.uniform(0, 86_400))
    count, days = rng.choice([0, 1, 7, 200]), rng.choice([1, 2, 21, 365, 1000])
    times = [review.posted_at for review in generate(now=now, seed=seed, count=count, days=days)]
    assert len(times) == count
    assert times == sorted(times)
    assert all(now - timedelta(days=days) < time <= now for time in times)


@pytest.mark.parametrize(
    "arguments", [{"now": NOW.replace(tzinfo=None)}, {"count": -1}, {"days": 0}]
)
def test_bad_arguments_are_refused_at_the_call(arguments):
    with pytest.raises(ValueError, match="must"):
        generate(**{"now": NOW} | arguments)


def test_reviews_stream():
    tracemalloc.start()
    next(generate(now=NOW, count=1_000_000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000


def test_vietnam_sleeps_at_night(shop):
    hours = [(review.posted_at.astimezone(UTC).hour + 7) % 24 for review in shop]
    assert mean(1 <= hour < 6 for hour in hours) < 0.03
    assert mean(19 <= hour < 23 for hour in hours) > 0.25


def test_every_phone_is_reviewed_in_its_own_variants(shop):
    assert len({phone.name for phone in PHONES}) == len({phone.sku for phone in PHONES}) == 10
    offered = {(phone.name, str(variant)) for phone in PHONES for variant in phone.variants}
    assert {(review.product, review.variant) for review in shop} == offered


def test_text_is_clean(big_shop):
    for review, _ in big_shop:
        for text in (review.text, review.reply, review.author):
            assert not re.search(r"[{}<|]|  | [,.]|[,.?][,.]|^\s|\s$", text), text
            assert unicodedata.is_normalized("NFC", text)


def test_every_phrase_expands():
    phrases, rng = load("phrases"), Random(0)
    facts = {"i": "mình", "colour": "đen", "storage": "128GB"}
    assert set(phrases) == {*INTEREST, "GENERAL"}
    for aspect in INTEREST:
        assert set(TONES) <= set(phrases[aspect])
    for tones in phrases.values():
        for phrase in (phrase for group in tones.values() for phrase in group):
            for _ in range(20):
                assert re.fullmatch(r"\w[^{}<>|]*\S", pick(rng, [phrase], facts)), phrase


def test_text_is_varied(shop):
    texts = [review.text for review in shop if review.text]
    long_texts = [text for text in texts if len(text) > 60]
    assert 0.01 < 1 - len(texts) / len(shop) < 0.06
    assert 0.09 < mean(not re.search("[À-ỹ]", text) for text in texts) < 0.15
    assert min(map(len, texts)) < 15 and max(map(len, texts)) > 250
    assert len(set(long_texts)) > 0.99 * len(long_texts) > 1000
    for wording in (
        "pin tụt nhanh",
        "pin tuột nhanh",
        "hao pin",
        "mỗi tội",
        "được cái",
        " ko ",
        "👍",
    ):
        assert sum(wording in text.lower() for text in texts) >= 5, wording


def test_stars_follow_the_opinions(shop, big_shop):
    assert 4.0 < mean(review.rating for review in shop) < 4.25
    assert {review.rating for review in shop} == {1, 2, 3, 4, 5}
    stars = {
        aspect: mean(
            review.rating
            for review, stance in big_shop
            if stance.opinions == (Opinion(aspect, "gripe"),)
        )
        for aspect in ("BATTERY", "PERFORMANCE", "CAMERA", "FEATURES", "DESIGN")
    }
    assert set(sorted(stars, key=stars.get)[:2]) == {"BATTERY", "PERFORMANCE"}
    five_stars = [stance.worst for review, stance in big_shop if review.rating == 5]
    assert 0.005 < mean(bool(worst and worst.tone != "gripe") for worst in five_stars) < 0.03


def test_no_review_contradicts_itself(big_shop):
    for review, stance in big_shop:
        assert len({opinion.aspect for opinion in stance.opinions}) == len(stance.opinions)
        if stance.verdict == "praise":
            assert review.rating >= 4 and stance.worst is None
        if stance.verdict == "complaint":
            assert review.rating <= 2


def test_the_seller_mostly_answers_complaints(shop):
    answered = [review for review in shop if review.reply]
    assert 0.05 < len(answered) / len(shop) < 0.2
    assert mean(review.rating <= 3 for review in answered) > 0.6


def test_one_battery_goes_bad(big_shop):
    before, during = blame_rates(big_shop, FAILING_PHONE, "BATTERY")
    assert before == pytest.approx(0.08, abs=0.02)
    assert during == pytest.approx(0.55, abs=0.03)


def test_nothing_else_drifts(big_shop):
    for phone in PHONES:
        tolerance = 0.025 if phone is FAILING_PHONE else 0.1  # the others have fewer reviews
        for aspect in [*INTEREST, "GENERAL"]:
            if (phone, aspect) != (FAILING_PHONE, "BATTERY"):
                before, during = blame_rates(big_shop, phone, aspect)
                assert during == pytest.approx(before, abs=tolerance), (phone.name, aspect)


def test_only_the_incident_blames_the_update(shop):
    blaming = [review for review in shop if re.search("cập nhật|update|bản mới", review.text)]
    assert len(blaming) > 25
    assert all(review.product == FAILING_PHONE.name and is_recent(review) for review in blaming)


@pytest.mark.parametrize("seed", range(5))
def test_the_incident_has_enough_reviews_for_an_alert(seed):
    reviews = generate(now=NOW, seed=seed)
    recent = Counter(review.product for review in reviews if is_recent(review, days=14))
    assert recent[FAILING_PHONE.name] >= 50
