from datetime import UTC, date, datetime

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission, User
from django.urls import reverse

from reviews.catalog import verifying
from reviews.catalog.models import Bundle, Shop
from reviews.tagging import jobs, registry, tasks
from reviews.tagging.admin import reviews as review_admin
from reviews.tagging.models import FineTuning, RetagJob
from tests.support.browser import log_in
from tests.support.bundles import copy_model
from tests.support.store import add_review, add_reviews

WRONG = "[Pin rất trâu|CAMERA-]"
NEW_JOB = "/admin/tagging/retagjob/add/"
REVIEWS = "/admin/catalog/review/"


@pytest.fixture
def root(db, client):
    user = User.objects.create_superuser("root")
    client.force_login(user)
    return user


@pytest.fixture
def pages(shop, power_model):
    """The address of every page of ours in the admin."""
    review, category = add_review(shop, WRONG), shop.categories.get()
    job = registry.activate(category, power_model)
    tuning = FineTuning.objects.create(category=category, base=power_model)
    found = [NEW_JOB, "/admin/catalog/bundle/add/", "/admin/catalog/shop/add/"]
    found += [reverse("admin:models_serving"), reverse("admin:category_model", args=[category.pk])]
    for model in admin.site._registry:
        if model._meta.app_label in ("catalog", "tagging"):
            found.append(f"/admin/{model._meta.app_label}/{model._meta.model_name}/")
    for row in (shop, category, review.product, job.category.bundle, job, tuning):
        found.append(f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/")
    return found


def test_only_site_admins_get_in(pages, root, client, django_assert_max_num_queries):
    for url in pages:
        with django_assert_max_num_queries(14):
            assert client.get(url).status_code == 200, url
    staff = User.objects.create_user("staff", is_staff=True)
    staff.user_permissions.set(Permission.objects.all())
    client.force_login(staff)
    for url in pages:
        assert client.get(url).status_code == client.post(url).status_code == 403, url


def test_shops_are_written_through_the_write_path(shop, root, client):
    review = add_review(shop, WRONG, posted_at=datetime(2025, 5, 31, 20, tzinfo=UTC))
    fields = {"name": "Sen", "time_zone": "UTC"}
    fields |= {"members-TOTAL_FORMS": 0, "members-INITIAL_FORMS": 0}
    client.post(f"/admin/catalog/shop/{shop.pk}/change/", fields)
    client.post("/admin/catalog/shop/add/", fields | {"slug": "new"})
    review.refresh_from_db()
    assert (review.day, verifying.problems(shop)) == (date(2025, 5, 31), [])
    assert Shop.objects.get(slug="new").categories.get().bundle.name == "phones"


@pytest.mark.parametrize("window", [4, 1000])
def test_the_list_pages_through_a_filter(shop, other_shop, root, client, monkeypatch, window):
    monkeypatch.setattr(review_admin, "PAGE_SIZE", 2)
    monkeypatch.setattr(review_admin, "WINDOW", window)
    ours = add_reviews(shop, [WRONG] * 5)
    add_reviews(other_shop, [WRONG] * 6)
    listed, last = [], ""
    while last == "" or last >= ours[0]:  # PostgreSQL's ids go on from earlier tests
        context = client.get(REVIEWS, {"shop": shop.pk, "last": last}).context
        listed += [review.pk for review in context["reviews"]]
        last = context["older"]
    assert listed == ours[::-1]


def test_a_filter_or_everything_becomes_a_job_only_on_post(shop, other_shop, root, client):
    add_review(shop, WRONG)
    add_review(other_shop, WRONG)
    page = client.get(NEW_JOB, {"shop": shop.pk, "preview": "", "start": ""})
    assert page.context["preview"].changed == 1 and not RetagJob.objects.exists()
    assert client.post(NEW_JOB, {"product_name": "Alpha", "start": ""}).context["form"].errors
    client.post(NEW_JOB, {"shop": shop.pk, "product_name": "Alpha", "start": ""})
    client.post(NEW_JOB, {"start": ""})
    tasks.retag()
    assert list(jobs.history().values_list("done", "started_by")) == [(2, "root"), (1, "root")]


def test_a_model_is_added_previewed_activated_and_rolled_back(shop, root, client, tmp_path):
    add_review(shop, WRONG)
    add = "/admin/catalog/bundle/add/"
    assert "holds no manifest.json" in client.post(add, {"folder": tmp_path}).text
    client.post(add, {"folder": copy_model(tmp_path / "model")})
    custom = Bundle.objects.get(name="custom")
    url = reverse("admin:category_model", args=[shop.categories.get().pk])
    assert client.post(url, {"bundle": custom.pk, "preview": ""}).context["preview"].changed == 1
    client.post(url, {"bundle": custom.pk, "activate": ""})
    assert shop.categories.get().bundle == custom
    assert client.get(reverse("admin:models_serving")).context["stale"] == 1
    client.post(url, {"roll_back": ""})
    assert shop.categories.get().bundle.name == "phones"
    assert "40" in str(*client.post(url, {"fine_tune": ""}).context["messages"])


def test_the_admin_works_in_a_browser_under_the_csp(live_server, pages, root, shop, open_page):
    page = open_page()
    log_in(page, live_server.url, root)
    page.goto(f"{live_server.url}/admin/")
    page.wait_for_selector("#stale .notice")
    for url in [*pages, "/admin/auth/user/", f"/admin/auth/user/{root.pk}/change/"]:
        assert page.goto(live_server.url + url).ok

    ticked = add_review(shop, WRONG)
    page.goto(live_server.url + REVIEWS)
    page.check(f"[name=review][value='{ticked.pk}']")
    page.click("[name=selection]")
    page.click("[name=start]")
    page.wait_for_selector("[value=pause]")
    assert jobs.history().first().review_ids == [ticked.pk]
    tasks.retag()
    page.wait_for_selector("#progress h2:text('Đã xong')")
