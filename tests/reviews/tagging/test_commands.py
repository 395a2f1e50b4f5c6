import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from nlp import Span
from reviews.catalog import counting, shops, tags
from reviews.catalog.models import Category
from reviews.catalog.selection import Selection
from reviews.tagging.models import RetagJob
from tests.support.bundles import copy_model
from tests.support.store import add_review

WRONG = "[Pin rất trâu|CAMERA-]"


def khenche(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def aspects(shop):
    return set(counting.count_by(Selection(shop), "aspect"))


def serving():
    rows = Category.objects.values_list("shop__slug", "slug", "bundle__name")
    return {f"{shop}/{slug}": name for shop, slug, name in rows}


def test_retag_takes_a_shop_a_product_and_a_shipped_model(shop, other_shop):
    add_review(shop, WRONG)
    add_review(shop, WRONG, product="Beta")
    add_review(other_shop, WRONG)
    assert "Re-tagged 1 " in khenche("retag", "--shop", "main", "--product", "beta")
    assert "Re-tagged 2 " in khenche("retag", "--shop", "main", "--model", "phones")
    assert (aspects(shop), aspects(other_shop)) == ({"BATTERY"}, {"CAMERA"})
    assert "Re-tagged 3 " in khenche("retag")


def test_retag_switches_only_the_categories_that_a_model_fits(shop, other_shop, tmp_path):
    shops.create_category(shop, "books")
    add_review(other_shop, WRONG)
    power = copy_model(tmp_path / "power", "power", rename={"BATTERY": "POWER"})
    with pytest.raises(CommandError, match="No category has the aspects"):
        khenche("retag", "--model", power)
    khenche("retag", "--model", "power", "--shop", "other")
    assert aspects(other_shop) == {"POWER"}
    khenche("retag", "--model", copy_model(tmp_path / "custom"))
    assert serving() == {"main/phones": "custom", "main/books": None, "other/phones": "power"}


def test_a_preview_switches_and_stores_nothing(shop, power_model):
    add_review(shop, WRONG)
    output = khenche("retag", "--shop", "main", "--model", "power", "--preview")
    assert "1 of 1 sampled" in output and "'Pin rất trâu' POWER#POSITIVE" in output
    assert (aspects(shop), serving()) == ({"CAMERA"}, {"main/phones": "phones"})
    assert not RetagJob.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("retag --shop nowhere", "no shop"),
        ("retag --model nothing", "Choose from: .*phones@"),
        ("retag --product Alpha", "need --shop"),
        ("retag --shop main --product Omega", "no product"),
        ("retag --shop main --category cars", "It has: phones"),
        ("retag --confidence-below 50", "less than or equal to 1"),
        ("retag --since 2025-02-01 --until 2025-01-01", "ends before"),
        ("retag --model phones --since 2025-01-01", "whole category"),
        ("retag --shop main --model power", "checksum"),
        ("models activate power --shop main", "checksum"),
        ("models add nowhere", "no folder"),
        ("models rollback --shop main", "no change"),
        ("fine_tune --shop main", "more corrected reviews"),
    ],
)
def test_bad_arguments_change_nothing(shop, broken_model, arguments, reason):
    with pytest.raises(CommandError, match=reason):
        khenche(*arguments.split())
    assert serving() == {"main/phones": "phones"} and not RetagJob.objects.exists()


def test_models_adds_activates_lists_and_rolls_back(shop, tmp_path):
    add_review(shop, WRONG)
    name = khenche("models", "add", copy_model(tmp_path / "m", rename={"BATTERY": "POWER"})).strip()
    khenche("models", "activate", name, "--shop", "main")
    assert f"main/phones uses {name}; 0 stale" in khenche("models")
    assert aspects(shop) == {"POWER"}
    khenche("models", "rollback", "--shop", "main")
    assert aspects(shop) == {"BATTERY"}


def test_corrections_export_in_the_training_format(shop, other_shop):
    text = "😍\u2028pin trâu"
    for owner in (shop, other_shop):
        mark = Span(2, 10, "BATTERY", "POSITIVE", 1)
        tags.save_correction(add_review(owner, text), [mark], text_version=1, author=None)
    [line] = khenche("export_corrections", "--shop", "main").splitlines()
    assert json.loads(line) == {"text": text, "labels": [[2, 10, "BATTERY#POSITIVE"]]}
