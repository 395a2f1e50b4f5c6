"""Counts and lists against a plain recount in Python, after random writes of every kind."""

import random
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta

import pytest

from nlp import Span
from reviews.catalog import counting, ledger, paging, products, shops, tags, verifying, writing
from reviews.catalog.models import ANY_ASPECT, Gist, Review, Status
from reviews.catalog.selection import Selection
from tests.support.store import add_review, add_reviews, set_spans

ASPECTS = ("BATTERY", "CAMERA", "PRICE")
POLARITIES = ("positive", "neutral", "negative")
FIRST_DAY = date(2025, 11, 20)
GROUPINGS = [
    (),
    ("aspect",),
    ("rating",),
    ("day",),
    ("rating", "month", "product"),
    ("month", "aspect"),
    ("product", "aspect"),
    ("aspect", "day", "product"),
]


def random_row(rng):
    marks = (f"[ý {i}|{rng.choice(ASPECTS)}{rng.choice('++-=')}]" for i in range(rng.randrange(4)))
    moment = datetime(2025, 11, 20, tzinfo=UTC) + timedelta(hours=rng.randrange(24 * 120))
    return {
        "text": f"{rng.choice(['đẹp', 'xấu'])} rồi, ổn cả: {', '.join(marks)}",
        "rating": rng.choice([None, 1, 3, 5]),
        "posted_at": rng.choice([None, moment, moment, moment.replace(day=1, hour=17)]),
        "variant": rng.choice(["", "Đen", "Đỏ"]),
        "source": rng.choice(["shopee", "tiki"]),
        "status": rng.choice(["published"] * 5 + ["hidden", "pending"]),
        "reply": rng.choice(["", "Cảm ơn"]),
        "helpful_count": rng.randrange(3),
    }


def random_selection(rng, shop):
    ids = list(shop.products.values_list("pk", flat=True))
    start = FIRST_DAY + timedelta(rng.randrange(70))
    choices = {
        "products": tuple(rng.sample(ids, rng.choice([1, 1, 2]))),
        "category": rng.choice(list(shop.categories.values_list("pk", flat=True))),
        "aspects": tuple(rng.sample(ASPECTS, rng.choice([1, 1, 2]))),
        "polarity": rng.choice(POLARITIES),
        "ratings": (1, 5),
        "variant": "Đen",
        "source": "tiki",
        "words": "xau",
        "start": rng.choice([start, start.replace(day=1)]),
        "end": rng.choice([start + timedelta(rng.randrange(80)), date(2026, 1, 31)]),
        "dated": rng.choice([True, False]),
        "answered": rng.choice([True, False]),
        "status": rng.choice([None, "pending"]),
    }
    weights = {"products": 0.5, "start": 0.5, "end": 0.5, "aspects": 0.3, "polarity": 0.25}
    weights |= {"source": 0.3, "variant": 0.15}
    return Selection(
        shop, **{k: v for k, v in choices.items() if rng.random() < weights.get(k, 0.1)}
    )


def local_day(review):
    return review.posted_at and review.posted_at.astimezone(review.shop.zone).date()


def is_selected(review, s):
    day = local_day(review)
    said = {span.aspect for span in review.spans if s.polarity in ("", span.polarity.lower())}
    return all(
        [
            not s.products or review.product_id in s.products,
            s.category in (None, review.product.category_id),
            set(s.aspects) <= said and (said or not s.polarity),
            not s.ratings or review.rating in s.ratings,
            s.variant in ("", review.variant) and s.source in ("", review.source),
            not s.words or "xấu" in review.text,
            not s.start or (day and day >= s.start),
            not s.end or (day and day <= s.end),
            s.dated in (None, day is not None),
            s.answered in (None, bool(review.reply)),
            s.status in (None, review.status),
        ]
    )


def recount(reviews, by):
    totals = defaultdict(lambda: [0, 0, 0, 0])
    for review in reviews:
        day = local_day(review)
        if not day and {"day", "month"} & set(by):
            continue
        for aspect in {span.aspect for span in review.spans} if "aspect" in by else [None]:
            said = {s.polarity.lower() for s in review.spans if aspect in (None, s.aspect)}
            key = {"aspect": aspect, "product": review.product_id, "rating": review.rating or 0}
            key |= {"day": day, "month": day and day.replace(day=1)}
            sums = totals[tuple(key[group] for group in by)]
            for index, hit in enumerate([True, *(name in said for name in POLARITIES)]):
                sums[index] += hit
    return {key: tuple(sums) for key, sums in totals.items()}


def listed(selection, order):
    ids, cursor = [], ""
    while cursor is not None:
        page = paging.page(selection, order=order, after=cursor, size=25)
        ids += [review.pk for review in page.reviews]
        cursor = page.next_cursor
    return ids


def stir(rng, shop):
    ids = list(shop.reviews.values_list("pk", flat=True))
    writing.delete_reviews(shop, rng.sample(ids, 8))
    writing.set_status(shop, rng.sample(ids, 8), Status.HIDDEN)
    writing.set_status(shop, rng.sample(ids, 15), Status.PUBLISHED)
    writing.set_reply(shop, rng.sample(ids, 10), "Xin lỗi")
    writing.set_reply(shop, rng.sample(ids, 10), "")
    for review in rng.sample(list(shop.reviews.all()), 6):
        span = Span(0, 3, rng.choice(ASPECTS), "NEGATIVE", 1)
        tags.save_correction(review, [span], text_version=1, author=None)
    for field in ("rating", "posted_at", "variant", "status"):
        writing.edit_reviews(
            shop, {pk: {field: random_row(rng)[field]} for pk in rng.sample(ids, 8)}
        )
    writing.edit_reviews(shop, {pk: {"text": "đã sửa lại"} for pk in rng.sample(ids, 10)})
    products.merge(products.find(shop, name="D"), into=products.find(shop, name="A"))
    products.set_category(products.find(shop, name="C"), shops.create_category(shop, "books"))
    waiting = shop.reviews.filter(tagging__priority__isnull=False).values_list("pk", flat=True)
    set_spans(shop, {pk: [Span(0, 2, rng.choice(ASPECTS), "POSITIVE", 0.5)] for pk in waiting})
    shops.set_time_zone(shop, rng.choice(["America/New_York", "Asia/Tokyo"]))


@pytest.mark.parametrize("seed", range(3))
def test_every_number_equals_its_list(shop, other_shop, seed, monkeypatch):
    # Between them, the seeds take each way of counting and of listing a search.
    monkeypatch.setattr(counting, "FEW_OTHERS", 100 * seed)
    monkeypatch.setattr(paging, "NEAREST", 1 + 60 * seed)
    rng = random.Random(seed)
    for name in "ABCD":
        add_reviews(shop, [random_row(rng) for _ in range(45)], product=name)
        add_reviews(other_shop, [random_row(rng) for _ in range(5)], product=name)
    stir(rng, shop)
    assert verifying.problems(shop) == verifying.problems(other_shop) == []

    everything = list(paging.with_spans(shop.reviews.select_related("product")))
    searches = [Selection(shop, words="xau", status=status) for status in ("published", None)]
    plain = [*searches, Selection(shop, variant="Đen")]
    for selection in [*plain, *(random_selection(rng, shop) for _ in range(60))]:
        expected = [review for review in everything if is_selected(review, selection)]
        assert counting.size(selection) == len(expected), selection
        sizes = Counter(review.product_id for review in expected)
        assert counting.size_by_product(selection) == sizes, selection
        for by in GROUPINGS:
            assert counting.count(selection, *by) == recount(expected, by), (selection, by)
        by_month = recount(expected, ("aspect", "month"))
        assert counting.count_by(selection, "month", about="PRICE") == {
            month: sums for (aspect, month), sums in by_month.items() if aspect == "PRICE"
        }
        assert counting.by_rating_and_by_aspect(selection) == tuple(
            {key: sums for (key,), sums in recount(expected, (group,)).items()}
            for group in ("rating", "aspect")
        )
        whole = {(ANY_ASPECT, *key): sums for key, sums in recount(expected, ("day",)).items()}
        by_day = recount(expected, ("aspect", "day"))
        assert counting.count_each(selection, [ANY_ASPECT, "PRICE"], "day") == whole | {
            key: sums for key, sums in by_day.items() if key[0] == "PRICE"
        }
        expected.sort(key=lambda r: (r.posted_at.timestamp() if r.posted_at else 0, r.pk))
        assert listed(selection, "newest") == [r.pk for r in expected][::-1], selection
        expected.sort(key=lambda review: review.helpful_count)
        assert listed(selection, "helpful") == [r.pk for r in expected][::-1], selection


def test_praise_and_blame_in_one_review_count_once_each(shop):
    add_review(shop, "[pin trâu|BATTERY+], [sạc nhanh|BATTERY+] nhưng [pin nóng|BATTERY-]")
    assert counting.count_by(Selection(shop), "aspect") == {"BATTERY": (1, 1, 0, 1)}


@pytest.mark.parametrize("few", [0, 1])
def test_undated_reviews_count_in_totals_and_not_in_trends(shop, few, monkeypatch):
    monkeypatch.setattr(counting, "FEW_UNDATED", few)
    add_review(shop, "tốt")
    add_review(shop, "tốt", posted_at=datetime(2026, 1, 31, 17, tzinfo=UTC))
    assert counting.size(Selection(shop)) == 2
    assert counting.undated(Selection(shop)) == 1
    assert list(counting.count_by(Selection(shop), "day")) == [date(2026, 2, 1)]


def test_another_shops_product_selects_nothing(shop, other_shop):
    theirs = add_review(other_shop, "[pin trâu|BATTERY+]", variant="Đen")
    selection = Selection(shop, products=(theirs.product_id,))
    assert counting.size(selection) == 0
    assert counting.facet_values(selection, "variant") == {}
    assert paging.page(selection.but(aspects=("BATTERY",))).reviews == []
    assert writing.delete_reviews(shop, [theirs.pk]) == 0
    assert Review.objects.filter(pk=theirs.pk).exists()


def test_the_widest_period_is_no_error(shop):
    review = add_review(shop, "tốt", posted_at=datetime(2026, 1, 5, tzinfo=UTC))
    selection = Selection(shop, products=(review.product_id,), start=date.min, end=date.max)
    assert counting.size(selection) == selection.reviews().count() == 1


@pytest.mark.parametrize("aspect", ["battery", "BATT", "ERY", "BATTERY\n+\tCAMERA", "%"])
def test_only_a_whole_code_counts_as_an_aspect(shop, aspect):
    add_review(shop, "[pin trâu|BATTERY+], [ảnh nét|CAMERA+]", variant="Đen")
    selection = Selection(shop, variant="Đen", aspects=(aspect,))
    assert counting.size(selection) == selection.reviews().count() == 0


@pytest.mark.parametrize("table", ledger.TABLES)
def test_verify_finds_a_wrong_count_and_rebuild_mends_it(shop, table, monkeypatch):
    monkeypatch.setattr(verifying, "REVIEWS_AT_ONCE", 1)
    for product in "AB":
        noon = datetime(2026, 1, 5, 5, tzinfo=UTC)
        add_review(shop, "[pin trâu|BATTERY+]", product=product, posted_at=noon)
    assert verifying.problems(shop) == []
    table.objects.update(reviews=7)
    [problem] = verifying.problems(shop)
    assert problem.startswith(f"{table.__name__}: ")
    verifying.rebuild(shop)
    assert verifying.problems(shop) == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda review: review.mentions.all().delete(),
        lambda review: Gist.objects.all().delete(),
        lambda review: Gist.objects.update(variant="Đen"),
        lambda review: Gist.objects.update(opinions="-\tBATTERY\n"),
    ],
)
def test_verify_finds_a_wrong_copy_and_rebuild_mends_it(shop, spoil):
    spoil(add_review(shop, "[pin trâu|BATTERY+]"))
    assert len(verifying.problems(shop)) == 1
    verifying.rebuild(shop)
    assert verifying.problems(shop) == []


def test_batches_hold_every_id_once_whatever_is_written_meanwhile(shop, monkeypatch):
    monkeypatch.setattr(ledger, "BATCH_SIZE", 3)
    ids, batches = add_reviews(shop, ["tốt"] * 7), []
    for batch in ledger.in_batches(shop.reviews.all()):
        batches.append(batch)
        add_review(shop, "mới")
    assert batches == [ids[:3], ids[3:6], ids[6:]]
