import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp import Span
from reviews.catalog import counting, tags, writing
from reviews.catalog.models import Correction, Review, Tagging
from reviews.catalog.selection import Selection
from reviews.dashboard.tagging import marking
from reviews.tagging import jobs, registry, tasks
from reviews.tagging.models import RetagJob
from tests.support.bundles import copy_model
from tests.support.store import add_review, add_reviews

WRONG = "[Pin rất trâu|CAMERA-]"
TAGS = "/dashboard/main/tags/"


@pytest.fixture
def editor(client, people):
    client.force_login(people.editor)
    return client


def save(client, review, labels, button="next", version=1, query=""):
    fields = {"labels": json.dumps(labels), "text_version": version, button: ""}
    return client.post(f"{TAGS}{review}/{query}", fields)


def test_who_may_open_each_page(client, people, shop, django_assert_max_num_queries):
    review, *_ = add_reviews(shop, [WRONG] * 25)
    job, *_ = (jobs.start(RetagJob(shop=shop)) for _ in range(5))
    for path in ("", f"{review}/", "corrections.jsonl", "jobs/", f"jobs/{job.pk}/"):
        for who, status in {"editor": 200, "viewer": 403, "rival": 404, "outsider": 404}.items():
            client.force_login(getattr(people, who))
            with django_assert_max_num_queries(11):
                assert client.get(TAGS + path).status_code == status


def test_another_shops_things_are_out_of_reach(editor, shop, other_shop, tmp_path):
    theirs = add_review(other_shop, WRONG, product="Secret")
    tags.report_wrong_tag(theirs)
    model = registry.add_folder(copy_model(tmp_path / "model", "their-model"))
    their_job = registry.activate(other_shop.categories.get(), model)
    assert save(editor, theirs.pk, []).status_code == 404
    for job in (their_job, jobs.start(RetagJob())):
        assert editor.post(f"{TAGS}jobs/{job.pk}/", {"control": "cancel"}).status_code == 404
    assert editor.get(TAGS).context["reviews"] == []
    page = editor.get(f"{TAGS}jobs/")
    assert "their-model" not in page.text and "Secret" not in page.text
    editor.post(f"{TAGS}jobs/", {"shop": other_shop.pk, "start": ""})
    assert jobs.history().first().shop == shop


def test_staff_preview_start_pause_and_resume(editor, shop):
    add_review(shop, WRONG)
    add_review(shop, WRONG, product="Beta")
    preview = editor.post(f"{TAGS}jobs/", {"product_name": "beta", "preview": ""})
    assert (preview.context["preview"].sampled, RetagJob.objects.count()) == (1, 0)
    url = editor.post(f"{TAGS}jobs/", {"product_name": "beta", "start": ""}).url
    assert editor.post(f"{TAGS}jobs/", {"product_name": "beta", "start": ""}).url == url
    for control, done in [("pause", 0), ("resume", 1)]:
        editor.post(url, {"control": control})
        tasks.retag()
        assert editor.get(url).context["job"].done == done
    assert jobs.history().get().started_by == "editor"


def test_a_job_lists_the_reviews_that_it_set_aside(editor, shop):
    review = add_review(shop, WRONG)
    job = jobs.start(RetagJob(shop=shop, failed=1))
    Tagging.objects.filter(pk=review.pk).update(error="TooOdd: <b>")
    assert "TooOdd: &lt;b&gt;" in editor.get(f"{TAGS}jobs/{job.pk}/").text


def test_the_queue_puts_reports_first_then_edited_then_doubtful(editor, shop):
    sure, doubtful, edited, reported, corrected = add_reviews(shop, [WRONG] * 5)
    Tagging.objects.filter(pk__in=[doubtful, corrected]).update(lowest_confidence=0.4)
    tags.report_wrong_tag(Review.objects.get(pk=reported))
    save(editor, corrected, [])
    save(editor, edited, [])
    writing.edit_reviews(shop, {edited: {"text": "Đã sửa"}})
    queue = [review.pk for review in editor.get(TAGS).context["reviews"]]
    assert queue == [reported, edited, doubtful, sure]

    skip = f"?skip={reported}"
    assert editor.get(f"{TAGS}next/{skip}").url == f"{TAGS}{edited}/{skip}"
    assert save(editor, edited, [], version=2, query=skip).url == f"{TAGS}{doubtful}/{skip}"


def test_a_correction_counts_at_once_exports_and_can_be_taken_back(editor, shop):
    review = add_review(shop, WRONG)
    save(editor, review.pk, [[0, 3, "PRICE", "NEUTRAL"]])
    assert set(counting.count_by(Selection(shop), "aspect")) == {"PRICE"}
    exported = json.loads(editor.get(f"{TAGS}corrections.jsonl").getvalue())
    assert exported == {"text": "Pin rất trâu", "labels": [[0, 3, "PRICE#NEUTRAL"]]}
    save(editor, review.pk, [], "revert")
    assert set(counting.count_by(Selection(shop), "aspect")) == {"CAMERA"}


@pytest.mark.parametrize(
    ("labels", "version", "status"),
    [
        ([[0, 3, "PRICE", "NEUTRAL"]], 2, 409),
        ([[0, 99, "PRICE", "NEUTRAL"]], 1, 409),
        ([[0, 3, "SMELL", "NEUTRAL"]], 1, 409),
        ([[0, 3.5, "PRICE", "NEUTRAL"]], 1, 400),
        ({}, 1, 400),
        ([], "x", 400),
    ],
)
def test_a_bad_correction_is_refused(editor, shop, labels, version, status):
    assert save(editor, add_review(shop, WRONG).pk, labels, version=version).status_code == status
    assert not Correction.objects.exists()


@settings(derandomize=True, deadline=None)
@given(st.text("aệ\u0301 \n,😍\u200d\ufe0f🏽🇻🇳_", max_size=20), st.integers(0, 20))
def test_words_give_back_the_text_and_their_own_places(text, cut):
    words = marking.words(text.strip(), [Span(0, cut, "PRICE", "NEUTRAL", 1)])
    assert "".join(word.before + word.text for word in words) == text.strip()
    assert all(text.strip()[word.start : word.end] == word.text for word in words)
    assert not any(word.start < cut < word.end for word in words)
