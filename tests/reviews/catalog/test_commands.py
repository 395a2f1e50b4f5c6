import pytest
from django.core.management import CommandError, call_command

from reviews.catalog import verifying
from reviews.catalog.models import Gist, Mention, ProductCount, Shop
from tests.support.store import add_review


def test_a_new_shop_is_private_and_tags_phones(db):
    call_command("create_shop", "sen")
    shop = Shop.objects.get()
    assert not shop.is_public
    assert "BATTERY" in shop.categories.get(is_default=True).aspect_names()


def test_a_category_without_a_model_has_no_aspects(db):
    call_command("create_shop", "sen", "--category", "books")
    assert Shop.objects.get().categories.get().aspect_names() == {}


@pytest.mark.parametrize(("slug", "message"), [("main", "already exists"), ("a b", "slug: ")])
def test_a_bad_slug_is_refused(shop, slug, message):
    with pytest.raises(CommandError, match=message):
        call_command("create_shop", slug)


def test_deleting_a_shop_needs_a_yes_and_spares_the_others(shop, other_shop):
    for one in (shop, other_shop):
        add_review(one, "[pin trâu|BATTERY+]")
    with pytest.raises(CommandError, match="--yes"):
        call_command("delete_shop", "main")
    call_command("delete_shop", "main", "--yes")
    assert Shop.objects.get() == other_shop
    assert Mention.objects.count() == Gist.objects.count() == 1
    assert ProductCount.objects.count() == 2
    assert verifying.problems(other_shop) == []


def test_verify_fails_on_a_wrong_count(shop):
    add_review(shop, "[pin trâu|BATTERY+]")
    ProductCount.objects.update(reviews=5)
    with pytest.raises(CommandError, match="mismatch"):
        call_command("verify")
    call_command("verify", "--rebuild")
