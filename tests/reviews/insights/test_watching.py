import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from reviews.catalog import products, writing
from reviews.demo.generate import FAILING_PHONE
from reviews.demo.loading import create_sample_shop
from reviews.insights.alerts import watching
from reviews.insights.models import Alert
from reviews.tagging import batches, jobs, registry
from tests.reviews.insights.incident import COMPLAINT, add_days, add_history, add_incident
from tests.support.bundles import copy_model
from tests.support.store import add_reviews, set_spans


def current(shop):
    watching.evaluate(shop)
    return [(alert.product.name, alert.aspect) for alert in Alert.objects.current(shop)]


def printed(*arguments):
    output = StringIO()
    call_command("alerts", *arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_a_rise_raises_one_alert_in_its_own_shop(shop, other_shop):
    add_incident(shop)
    add_days(shop, range(0, 70, 3), complaints=3, product="Always poor")

    assert current(shop) == current(shop) == [("Alpha", "BATTERY")]
    assert current(other_shop) == []
    assert Alert.objects.count() == 1


def test_the_command_lists_current_alerts(shop):
    assert json.loads(printed("--shop", "main", "--json")) == []
    add_incident(shop, "Điện thoại")

    [alert] = json.loads(printed("--shop", "main", "--json"))

    assert (alert["product"], alert["aspect"]) == ("Điện thoại", "BATTERY")
    assert (alert["complaints"], alert["reviews"]) == (30, 50)
    assert (alert["earlier_complaints"], alert["earlier_reviews"]) == (15, 150)
    assert "30 of 50 reviews" in printed("--shop", "main")
    with pytest.raises(CommandError, match="no shop"):
        printed("--shop", "missing")


def test_old_undated_new_and_busier_products_do_not_alert(shop):
    add_incident(shop, "Old", shift=40)
    add_history(shop, "Undated")
    add_reviews(shop, [COMPLAINT] * 50, product="Undated")
    add_days(shop, range(10), complaints=4, product="New")
    add_history(shop, "Busier")
    add_days(shop, range(7), complaints=5, reviews=50, product="Busier")

    assert current(shop) == []


def test_history_that_waits_for_its_tags_is_not_taken_for_calm(shop):
    add_days(shop, range(14, 60, 2), complaints=3, tagged=False)
    add_days(shop, range(10), complaints=3)

    assert current(shop) == []


def test_a_change_of_model_that_is_half_done_raises_no_alert(shop, tmp_path):
    history = add_days(shop, range(14, 60, 2), complaints=3)
    add_days(shop, range(10), complaints=3)
    newer = registry.add_folder(copy_model(tmp_path / "newer"))
    job = registry.activate(shop.categories.get(), newer)
    set_spans(shop, {pk: [] for pk in history})  # the new model sees no complaint in them

    assert current(shop) == []
    jobs.cancel(job)
    assert current(shop) == [("Alpha", "BATTERY")]


def test_an_alert_closes_with_its_reviews_and_returns_as_the_same_one(shop):
    ids = add_incident(shop)
    watching.evaluate(shop)
    first = Alert.objects.get()

    writing.set_status(shop, ids, "hidden")
    assert current(shop) == []
    writing.set_status(shop, ids, "published")
    assert current(shop) == [("Alpha", "BATTERY")]
    assert Alert.objects.get() == first


def test_a_later_rise_is_a_new_alert(shop):
    add_incident(shop)
    watching.evaluate(shop)
    long_ago = timezone.now() - timedelta(days=60)
    Alert.objects.update(end=long_ago.date(), closed_at=long_ago, acknowledged_at=long_ago)

    watching.evaluate(shop)

    assert Alert.objects.count() == 2
    assert Alert.objects.current(shop).get().acknowledged_at is None


def test_an_alert_follows_a_merge(shop):
    add_incident(shop)
    watching.evaluate(shop)

    products.merge(shop.products.get(), into=products.find_or_create(shop, name="Beta"))
    batches.finish(shop, lambda steps: None)

    assert current(shop) == [("Beta", "BATTERY")]


def test_the_sample_shop_raises_its_one_alert(db):
    shop = create_sample_shop()
    batches.finish(shop, lambda steps: None)

    assert current(shop) == [(FAILING_PHONE.name, "BATTERY")]
