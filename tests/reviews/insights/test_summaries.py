import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp import Span
from reviews.catalog import tags, writing
from reviews.catalog.counting import Count
from reviews.catalog.models import Polarity, Status
from reviews.insights import summaries
from tests.support.store import add_review, add_reviews

BATTERY_CON = summaries.Claim("BATTERY", Polarity.NEGATIVE, Count(5, 0, 0, 5))


@pytest.fixture(autouse=True)
def _no_earlier_choices():
    summaries._quoted.clear()  # ids come round again in each test


def split(praise, blame):
    return Count(praise + blame, praise, 0, blame)


def sides(claims):
    return [(claim.aspect, claim.polarity.value) for claim in claims]


@pytest.mark.parametrize(
    ("praise", "blame", "verdicts"),
    [
        (4, 0, []),
        (0, 4, []),
        (5, 0, [("positive", False)]),
        (0, 5, [("negative", False)]),
        (6, 5, []),
        (80, 20, [("positive", False)]),
        (100, 100, [("negative", True)]),
        (600, 400, [("negative", True)]),
    ],
)
def test_a_claim_needs_enough_reviews_that_agree(praise, blame, verdicts):
    claims = summaries.pros_and_cons({"BATTERY": split(praise, blame)})
    assert [(claim.polarity.value, claim.is_divided) for claim in claims] == verdicts


@given(
    st.dictionaries(
        st.sampled_from(["GENERAL", *"ABCDEFGH"]),
        st.builds(split, st.integers(0, 60), st.integers(0, 60)),
    )
)
def test_a_summary_is_short_and_never_contradicts_itself(counts):
    for claims, most in (summaries.pros_and_cons(counts), 6), (summaries.standouts(counts), 2):
        aspects = [claim.aspect for claim in claims]
        assert len(set(aspects)) == len(aspects) <= most
        assert "GENERAL" not in aspects
        assert all(c.split.positive > c.split.negative for c in claims if c.polarity == "positive")


def test_the_most_praised_aspect_is_not_just_the_most_discussed():
    counts = {"BATTERY": split(100, 90), "CAMERA": split(80, 2), "STORAGE": split(6, 0)}
    assert sides(summaries.standouts(counts)) == [("CAMERA", "positive"), ("BATTERY", "negative")]


def test_a_quote_is_a_published_phrase_of_the_product_on_the_claims_side(shop):
    review = add_review(shop, "😀 [máy đẹp|DESIGN+], [pin tụt nhanh quá chừng luôn|BATTERY-]")
    add_reviews(
        shop,
        [
            "[pin yếu|BATTERY-]",
            "[pin rất trâu dùng hai ngày|BATTERY+]",
            {"text": "[pin tụt chậm, dùng cả ngày|BATTERY-]", "rating": 5},
            *[{"text": "[xin đừng đăng lời chê pin này|BATTERY-]", "status": "hidden"}] * 12,
        ],
    )
    add_review(shop, "[xem kìa pin của máy khác rất tệ|BATTERY-]", product="Beta")

    found = summaries.quotes(review.product_id, [BATTERY_CON])

    assert found == {BATTERY_CON: "pin tụt nhanh quá chừng luôn"}


def test_a_quote_that_holds_part_of_a_phone_number_is_masked(shop):
    review = add_review(shop, "[pin hỏng gọi 0912 345|BATTERY-] 678 nhé")
    assert summaries.quotes(review.product_id, [BATTERY_CON]) == {
        BATTERY_CON: "pin hỏng gọi ••••••••"
    }


def test_a_quote_follows_a_correction(shop):
    review = add_review(shop, "[loa rè và còn kêu rất nhỏ|BATTERY-], pin yếu")
    start = review.text.index("pin")
    span = Span(start, len(review.text), "BATTERY", "NEGATIVE", 1.0)
    tags.save_correction(review, [span], text_version=1, author=None)

    assert summaries.quotes(review.product_id, [BATTERY_CON]) == {BATTERY_CON: "pin yếu"}


def test_a_quote_goes_as_soon_as_its_review_is_hidden_even_if_the_counts_stay(shop):
    add_review(shop, "[pin yếu|BATTERY-]")
    quoted = add_review(shop, "[pin tụt nhanh quá chừng luôn|BATTERY-]")
    assert summaries.quotes(quoted.product_id, [BATTERY_CON]) == {BATTERY_CON: quoted.text}

    writing.set_status(shop, [quoted.pk], Status.HIDDEN)

    assert summaries.quotes(quoted.product_id, [BATTERY_CON]) == {BATTERY_CON: "pin yếu"}
