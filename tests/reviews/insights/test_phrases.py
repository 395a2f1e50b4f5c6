from datetime import timedelta

import pytest
from django.utils import timezone, translation
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp import Span
from reviews.catalog import tags
from reviews.catalog.selection import Selection
from reviews.insights.phrases import recurring
from reviews.insights.phrases.grouping import MIN_REVIEWS, Phrase, group_phrases
from reviews.insights.phrases.terms import clauses_of
from tests.reviews.insights.incident import COMPLAINT, add_days
from tests.support.store import add_review, add_reviews

SPAN = Span(0, 1, "ANY", "NEGATIVE", 1.0)


def grouped(texts, aspect_name=""):
    groups = group_phrases([Phrase(i, text, SPAN) for i, text in enumerate(texts)], aspect_name)
    return {group.label: {phrase.text for phrase in group.phrases} for group in groups}


def test_a_label_typed_without_diacritics_borrows_them_from_longer_phrases():
    story = "mới mua được một tuần mà máy chạy quá chậm khi mở bản đồ"

    assert list(grouped(["may chay qua cham"] * 4 + [story])) == ["máy chạy quá chậm"]


@pytest.mark.parametrize(
    "wordings",
    [
        ["pin tụt nhanh", "pin tuột nhanh quá", "hao pin", "pin tut nhanh", "nhanh hết pin"],
        ["pin tụt nhanh", "PIN TỤTTT NHAH", "bin mau hết", "pin hết khá là nhanh"],
        ["sạc chậm", "xạc hơi lâu", "sac rat cham"],
        ["vân tay không nhạy", "van tay ko nhay", "vân tay chưa được nhạy lắm"],
        ["không sạc được", "sạc không được", "sạc k dc"],
        ["không lag", "máy không hề giật lag", "ko bị đơ"],
        ["cơm nguội", "com nguoi qua", "nguội cơm"],
    ],
)
def test_wordings_of_one_opinion_have_the_same_terms(wordings):
    assert len({terms - {"pin"} for wording in wordings for terms in clauses_of(wording)}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("pin tụt nhanh", "pin không tụt nhanh"),
        ("pin nhanh hết", "pin không nhanh hết"),
        ("chụp đẹp", "không chụp đẹp"),
        ("vải co giãn", "vải ko co giãn"),
        ("sạc vào", "sạc không vào"),
        ("màn hình đơ", "màn hình đỏ"),
        ("sạc chậm", "sạc nhanh"),
    ],
)
def test_different_opinions_stay_apart(one, other):
    assert sorted(grouped([one, other] * MIN_REVIEWS).values(), key=min) == sorted(
        [{one}, {other}], key=min
    )


def test_long_phrases_join_the_short_ones_that_they_hold():
    drains = ["hao pin", "hao pin", "tụt nhanh lắm", "để qua đêm không dùng cũng tụt 20% pin"]
    slow = ["sạc chậm", "sạc chậm", "sạc 3 tiếng vẫn lâu"]
    both = "sạc thì chậm mà pin lại tuột"

    groups = grouped([*drains, *slow, both, "pin phồng"], "Pin")

    assert groups == {"hao pin": {*drains, both}, "sạc chậm": {*slow, both}}


def test_another_models_words_group_without_the_lexicon():
    salty = ["nước dùng mặn", "nước dùng mặn", "nuoc dung hoi man", "nước dùng hôm nay mặn chát"]
    cold = ["cơm nguội", "cơm nguội", "cơm nguội ngắt", "com bi nguoi"]

    groups = grouped([*salty, *cold, "cơm không nguội"], "Món ăn")

    assert groups == {"nước dùng mặn": set(salty), "cơm nguội": set(cold)}


WORDS = st.sampled_from("pin không tụt nhanh được mà , sạc lạ 5 😀 ～ ͅ İ".split())  # noqa: SIM905


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.lists(WORDS).map(" ".join) | st.text()), max_size=30)
)
def test_a_group_counts_each_review_once(rows):
    groups = group_phrases([Phrase(pk, text, SPAN) for pk, text in rows * 2], "Pin")

    assert len({group.key for group in groups}) == len(groups)
    for group in groups:
        assert len({phrase.review_id for phrase in group.phrases}) == len(group.phrases) >= 4


def test_a_reading_keeps_polarities_apart_and_follows_corrections(shop, people):
    add_reviews(shop, [COMPLAINT, "[pin tụt chậm|BATTERY+]", "[pin tụt|BATTERY=]"] * 4)
    review = add_review(shop, "hao pin")
    tags.save_correction(
        review, [Span(0, 7, "BATTERY", "NEGATIVE", 1.0)], text_version=1, author=people.editor
    )

    with translation.override("en"):
        reading = recurring.read(Selection(shop), {"BATTERY": "Battery"})

    assert [(t.polarity, t.label, t.count, t.trend) for t in reading.themes] == [
        ("negative", "pin tụt nhanh", 5, None),
        ("positive", "pin tụt chậm", 4, None),
    ]
    assert reading.themes[0].key == "tụt"
    assert reading.themes[0].quotes == ["hao pin"]


@pytest.mark.parametrize(
    ("complaints", "reviews", "direction"), [(4, 5, 1), (4, 20, 0), (0, 9, -1)]
)
def test_a_trend_is_of_the_share_and_not_of_the_count(shop, complaints, reviews, direction):
    add_days(shop, range(10, 20), complaints=1)
    add_days(shop, range(10), complaints=complaints, reviews=reviews)

    [theme] = recurring.read(Selection(shop, aspects=("BATTERY",)), {}).complaints

    assert theme.trend.earlier.percent == 20
    assert theme.trend.later.percent == 100 * complaints / reviews
    assert theme.trend.direction == direction


def test_a_few_late_reviews_make_no_trend(shop):
    add_days(shop, range(300, 310), complaints=3)
    add_days(shop, [0], complaints=0, reviews=2)

    assert recurring.read(Selection(shop), {}).complaints[0].trend is None


def test_a_large_selection_is_read_from_its_newest_reviews(shop, monkeypatch):
    monkeypatch.setattr(recurring, "MAX_REVIEWS", 24)
    add_days(shop, range(6), complaints=10, reviews=10)

    reading = recurring.read(Selection(shop), {})

    [theme] = reading.themes
    assert (reading.is_partial, reading.reviews, theme.count) == (True, 24, 24)
    yesterday = timezone.localdate(timezone=shop.zone) - timedelta(days=1)
    assert theme.trend.earlier.half.start == yesterday  # not the day that was half read
