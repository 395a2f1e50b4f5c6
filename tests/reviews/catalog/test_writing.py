import unicodedata

import pytest
from django.core.exceptions import BadRequest, ValidationError

from nlp import Span
from reviews.catalog import counting, paging, products, queue, tags, verifying, writing
from reviews.catalog.inputs import MAX_TEXT_LENGTH, ReviewInput
from reviews.catalog.models import Status
from reviews.catalog.selection import Selection
from tests.support.store import add_review


def upsert(shop, *rows, product="Alpha"):
    product_id = products.find_or_create(shop, name=product).pk
    inputs = [ReviewInput(product_id=product_id, source="test", **row) for row in rows]
    result = writing.upsert_reviews(shop, inputs)
    return result.created, result.updated, result.unchanged


def test_text_is_normalised_once(shop):
    review = add_review(shop, unicodedata.normalize("NFD", " Pin yếu\r\nquá\x00\ud83d "))
    assert review.text == "Pin yếu\nquá"


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"text": " "}, "text"),
        ({"text": "a" * (MAX_TEXT_LENGTH + 1)}, "text"),
        ({"rating": 6}, "rating"),
        ({"rating": 5, "status": "gone"}, "status"),
    ],
)
def test_bad_input_names_its_field(values, field):
    with pytest.raises(ValidationError) as caught:
        ReviewInput(product_id=1, source="test", **values)
    assert list(caught.value.message_dict) == [field]


def test_storing_again_adds_nothing_and_an_edit_updates(shop):
    rows = [{"external_id": "1", "text": "tốt"}, {"external_id": "2", "rating": 4}]
    assert upsert(shop, *rows) == (2, 0, 0)
    assert upsert(shop, *rows) == (0, 0, 2)
    assert upsert(shop, rows[0] | {"text": "tệ"}, rows[1]) == (0, 1, 1)
    assert upsert(shop, rows[0], product="Beta") == (1, 0, 0)


def test_reviews_without_a_key_are_always_new(shop):
    assert upsert(shop, {"text": "Tốt"}, {"text": "Tốt"}) == (2, 0, 0)


def test_an_import_leaves_staff_decisions_alone(shop):
    row = {"external_id": "1", "text": "tốt", "reply": "từ sàn"}
    review = add_review(shop, **row)
    writing.set_status(shop, [review.pk], Status.HIDDEN)
    writing.set_reply(shop, [review.pk], "từ cửa hàng")
    assert upsert(shop, row) == (0, 0, 1)


def test_an_edit_drops_the_old_spans_and_queues_the_review(shop):
    review = add_review(shop, "[pin trâu|BATTERY+]")
    assert not queue.waiting(shop).exists()
    writing.edit_reviews(shop, {review.pk: {"text": "ok"}})
    review.refresh_from_db()
    assert (review.spans, review.is_tagged, queue.waiting(shop).count()) == ([], False, 1)


def test_a_review_edited_while_being_tagged_never_gets_the_old_spans(shop):
    review = add_review(shop, "pin trâu lắm", tagged=False)
    [subject] = tags.read_subjects([review.pk])
    writing.edit_reviews(shop, {review.pk: {"text": "ok"}})
    late = tags.Prediction(subject, [Span(0, 8, "BATTERY", "POSITIVE", 0.9)])
    assert tags.save_predictions(shop, [late]) == 0
    assert queue.waiting(shop).count() == 1
    assert verifying.problems(shop) == []


def test_a_correction_counts_again_when_its_text_returns(shop):
    review = add_review(shop, "[pin trâu|BATTERY+]")
    spans = [Span(0, 3, "BATTERY", "NEUTRAL", 1)]
    tags.save_correction(review, spans, text_version=1, author=None)
    neutral = Selection(shop, polarity="neutral")

    writing.edit_reviews(shop, {review.pk: {"text": "pin yếu"}})
    assert counting.size(neutral) == 0
    writing.edit_reviews(shop, {review.pk: {"text": "pin trâu"}})
    assert counting.size(neutral) == 1
    assert verifying.problems(shop) == []


def test_silence_on_status_publishes_only_a_new_review(shop):
    one, two = ({"external_id": key, "text": "tốt", "status": ""} for key in "12")
    upsert(shop, one | {"status": "hidden"}, one, two)
    upsert(shop, one)
    assert dict(shop.reviews.values_list("external_id", "status")) == {
        "1": "hidden",
        "2": "published",
    }


def test_a_bad_cursor_is_a_bad_request(shop):
    with pytest.raises(BadRequest):
        paging.page(Selection(shop), after="1-x")
