import unicodedata

import pytest

from reviews.catalog import writing
from reviews.catalog.selection import Selection
from tests.support.store import add_review, add_reviews

TEXTS = ["Máy ĐẸP lắm", "may dep", "Có thể mua", "Thế là xong", "hoà vốn", "Gọi 0912 345 678 nhé"]


def found(shop, words, **filters):
    return {review.text for review in Selection(shop, words=words, **filters).reviews()}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("dep", [0, 1]),
        ("Ðẹp", [0]),
        (unicodedata.normalize("NFD", "đẹp máy"), [0]),
        ("thể", [2]),
        ("the", [2, 3]),
        ("hòa", [4]),
        ("goi", [5]),
        ("345", []),
        ('"dep" OR *', []),
        ("%", []),
    ],
)
def test_words(shop, other_shop, words, expected):
    add_reviews(shop, TEXTS)
    add_reviews(other_shop, [f"{text} khác" for text in TEXTS])
    assert found(shop, words) == {TEXTS[index] for index in expected}


def test_search_keeps_to_the_product_and_forgets_edited_text(shop):
    review = add_review(shop, "đẹp lắm")
    add_review(shop, "đẹp quá", product="Beta")
    assert found(shop, "dep", products=(review.product_id,)) == {"đẹp lắm"}
    writing.edit_reviews(shop, {review.pk: {"text": "xấu"}})
    assert found(shop, "dep") == {"đẹp quá"}
