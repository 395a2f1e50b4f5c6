import pytest

from nlp import Span
from reviews.catalog import counting, products, shops, tags, verifying, writing
from reviews.catalog.models import Status
from reviews.catalog.selection import Selection
from tests.reviews.catalog.test_writing import upsert
from tests.support.store import add_review


def test_files_find_a_product_after_a_rename_and_a_merge(shop):
    row = {"external_id": "1", "text": "tốt"}
    upsert(shop, row, product="Alpha")
    upsert(shop, row, {"external_id": "2", "text": "ổn"}, product="Alpha 5G")
    alpha = products.find(shop, name="ALPHA")
    products.update(alpha, name="Alpha One", external_id="", sku="A1")
    products.merge(products.find(shop, name="Alpha 5G"), into=alpha)
    assert sorted(alpha.reviews.values_list("text", flat=True)) == ["tốt", "ổn"]
    assert upsert(shop, row, {"external_id": "2", "text": "ổn"}, product="Alpha 5G") == (0, 0, 2)
    assert upsert(shop, row, product="Alpha") == (0, 0, 1)


@pytest.mark.parametrize("step", [1, -1])
def test_of_a_review_that_both_products_hold_a_merge_keeps_the_copy_that_matters(shop, step):
    copies = {
        key: [add_review(shop, "tốt", external_id=key, product=name) for name in ("Old", "New")]
        for key in ("plain", "hidden", "corrected", "both")
    }
    writing.set_status(shop, [copies["hidden"][1].pk], Status.HIDDEN)
    for review in (copies["corrected"][1], *copies["both"]):
        tags.save_correction(review, [], text_version=1, author=None)

    product, into = list(shop.products.order_by("pk"))[::step]
    products.merge(product, into=into)

    kept = {copies["plain"][0], copies["hidden"][1], copies["corrected"][1], *copies["both"]}
    assert set(into.reviews.all()) == kept
    assert verifying.problems(shop) == []


def test_a_merge_keeps_reviews_that_only_look_alike(shop):
    for name in ("Old", "New"):
        nameless = {"key": "row#1", "text": "Tốt"}
        upsert(shop, nameless, {"external_id": "1", "text": "Tốt", "author": name}, product=name)
    product, into = shop.products.all()
    products.merge(product, into=into)
    assert into.reviews.count() == 4


def test_a_correction_counts_only_in_a_category_that_has_its_aspects(shop):
    review = add_review(shop, "pin trâu")
    spans = [Span(0, 8, "BATTERY", "POSITIVE", 1)]
    tags.save_correction(review, spans, text_version=1, author=None)
    phones, books = shop.categories.get(), shops.create_category(shop, "books")

    for category, aspects in ((books, []), (phones, ["BATTERY"])):
        products.set_category(review.product, category)
        assert list(counting.count_by(Selection(shop), "aspect")) == aspects
    products.merge(review.product, into=products.find_or_create(shop, name="Sách", category=books))
    assert counting.count_by(Selection(shop), "aspect") == {}
    assert verifying.problems(shop) == []


@pytest.mark.parametrize("field", ["external_id", "sku"])
def test_two_files_that_each_number_their_products_do_not_mix_them(shop, field):
    def place(name):
        return products.find_or_create(shop, name=name, **{field: "1"})

    phone, earphones = place("Điện thoại Sen 15"), place("Tai nghe")

    assert phone != earphones == place("tai nghe")
    assert phone == place("dien-thoai-sen-15") == place("Sen 15 (mới)") == place("")
    assert getattr(earphones, field) == ""  # or its widget would show the phone's reviews


@pytest.mark.parametrize(
    ("external_id", "name", "is_same"),
    [
        ("1", "Điện thoại Mai 20", False),
        ("SP001", "Điện thoại Sen 16", False),
        ("1", "[Giảm 10%] Điện thoại Sen 15 chính hãng", True),
        ("22081234567", "Sen 15 bản quốc tế", True),
        ("22081234567", "Tai nghe", False),
    ],
)
def test_a_running_number_needs_more_of_the_name_than_a_long_id(shop, external_id, name, is_same):
    first = products.find_or_create(shop, name="Điện thoại Sen 15", external_id=external_id)
    assert (products.find_or_create(shop, name=name, external_id=external_id) == first) is is_same


def test_a_product_known_only_by_its_id_is_found_with_any_name(shop):
    product = products.find_or_create(shop, external_id="1")
    assert products.find_or_create(shop, external_id="1", name="Tai nghe") == product


def test_products_with_alike_names_get_their_own_slugs(shop):
    names = ["Điện thoại A", "Dien thoai A", "Điện thoại A+", "手机", "😀"]
    slugs = [products.find_or_create(shop, name=name).slug for name in names]
    assert slugs[0] == "dien-thoai-a"
    assert len(set(slugs)) == len(names)
