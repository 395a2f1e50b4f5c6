from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from nlp import Span, Tagger, TaggerError
from reviews.catalog import products, queue, tags, verifying, writing
from reviews.catalog.models import Review, Tagging
from reviews.tagging import batches, jobs, loading, registry, scopes, tasks
from reviews.tagging.models import Claim, LoadFailure, RetagJob
from tests.support.store import add_review, add_reviews

WRONG = "[Pin rất trâu|CAMERA-]"


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    for size in ("SMALLEST", "FIRST", "LARGEST"):
        monkeypatch.setattr(jobs.Runner, size, 3)


def labels(pk):
    return [label for *_, label in Review.objects.get(pk=pk).labels]


def retagged():
    return {
        pk for pk in Review.objects.values_list("pk", flat=True) if "BATTERY" in str(labels(pk))
    }


def run(**scope):
    job = jobs.start(RetagJob(**scope))
    tasks.retag()
    job.refresh_from_db()
    return job


def expire_claims():
    Claim.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def test_a_job_retags_its_shop_whatever_the_status_and_keeps_corrections(shop, other_shop):
    ours = add_reviews(shop, [WRONG] * 6 + [{"text": WRONG, "status": "hidden"}])
    add_reviews(other_shop, [WRONG] * 20)
    corrected = add_review(shop, WRONG)
    mark = Span(0, 3, "PRICE", "NEUTRAL", 1)
    tags.save_correction(corrected, [mark], text_version=1, author=None)

    job = run(shop=shop)

    assert (job.state, job.total, job.done, job.failed) == ("finished", 8, 8, 0)
    assert retagged() == set(ours)
    assert labels(corrected.pk) == ["PRICE#NEUTRAL"]
    assert verifying.problems(shop) == []


def test_each_filter_chooses_its_reviews(shop, power_model):
    # The last evening of May in UTC is already June in the shop's zone.
    june = add_review(shop, WRONG, posted_at=datetime(2025, 5, 31, 20, tzinfo=UTC))
    beta = add_review(shop, WRONG, product="Beta", posted_at=datetime(2025, 5, 1, tzinfo=UTC))
    doubtful, stale, failed = add_reviews(shop, [WRONG] * 3)
    add_review(shop, WRONG, tagged=False)  # waiting is not stale
    Tagging.objects.filter(pk=doubtful).update(lowest_confidence=0.4)
    Tagging.objects.filter(pk=stale).update(bundle=power_model)
    Tagging.objects.filter(pk=failed).update(error="boom")
    for scope, expected in [
        ({"since": date(2025, 6, 1)}, june.pk),
        ({"until": date(2025, 5, 31)}, beta.pk),
        ({"product": beta.product}, beta.pk),
        ({"confidence_below": 0.5}, doubtful),
        ({"tagged_by": power_model}, stale),
        ({"only_stale": True}, stale),
        ({"only_failed": True}, failed),
        ({"review_ids": [failed]}, failed),
    ]:
        assert scopes.ids_between(RetagJob(**scope), 0, scopes.last_review_id(), 2) == [expected]


def test_deleting_its_product_does_not_widen_a_job(shop):
    add_review(shop, WRONG)
    gone = add_review(shop, WRONG, product="Beta").product
    jobs.start(RetagJob(shop=shop, product=gone))
    products.delete(gone)
    tasks.retag()
    assert retagged() == set()
    assert "(đã xóa)" in scopes.describe(jobs.history().get())


def test_pause_resume_and_cancel(shop):
    add_reviews(shop, [WRONG] * 10)
    job = jobs.start(RetagJob(shop=shop))
    jobs.Runner().step(job)
    jobs.pause(job)
    tasks.retag()
    job.refresh_from_db()
    assert (job.state, job.done, len(retagged()), job.time_left) == ("paused", 3, 3, None)

    jobs.resume(job)
    assert job.rate > 0 and job.time_left is not None
    jobs.Runner().step(job)
    jobs.cancel(job)
    jobs.resume(job)
    tasks.retag()
    assert (job.state, len(retagged())) == ("cancelled", 6)


def test_new_reviews_go_before_the_next_batch(shop):
    old = add_reviews(shop, [WRONG] * 10)
    job = jobs.start(RetagJob(shop=shop))
    new = add_review(shop, "Pin rất trâu", tagged=False)
    jobs.Runner().step(job)
    assert retagged() == {new.pk, *old[:3]}


def test_a_dead_workers_claim_expires_and_is_counted_once(shop):
    ids = add_reviews(shop, [WRONG] * 7)
    job = jobs.start(RetagJob(shop=shop))
    lost = jobs._claim_next(job, 3)
    assert jobs._claim_next(job, 3) is None  # a second worker that read the same cursor
    tasks.retag()
    job.refresh_from_db()
    assert (job.state, retagged()) == ("running", set(ids[3:]))

    expire_claims()
    tasks.retag()
    jobs.Runner()._work(lost)  # it was only slow
    job.refresh_from_db()
    assert (job.state, job.done, retagged()) == ("finished", 7, set(ids))
    assert verifying.problems(shop) == []


def test_the_command_resumes_its_job_without_waiting_for_claims(shop):
    ids = add_reviews(shop, [WRONG] * 7)
    first = jobs.start_or_resume(RetagJob(shop=shop))
    jobs._claim_next(first, 3)
    again = jobs.start_or_resume(RetagJob(shop=shop))
    jobs.Runner().finish(again)
    assert (again.pk, again.state, retagged()) == (first.pk, "finished", set(ids))


def test_a_job_begun_with_another_model_is_not_resumed(shop, power_model):
    first = jobs.start_or_resume(RetagJob(shop=shop))
    registry.switch(shop.categories.get(), power_model)
    assert jobs.start_or_resume(RetagJob(shop=shop)) != first
    assert jobs.history().get(pk=first.pk).state == "cancelled"


def test_one_failing_review_is_set_aside(shop, monkeypatch):
    good, bad, also_good = add_reviews(shop, [WRONG, "[hỏng|CAMERA-]", WRONG])
    tag = Tagger.tag
    monkeypatch.setattr(Tagger, "tag", lambda self, ts: 1 / 0 if "hỏng" in ts else tag(self, ts))
    job = run(shop=shop)
    assert (job.state, job.failed, retagged()) == ("finished", 1, {good, also_good})
    assert Tagging.objects.get(pk=bad).error.startswith("ZeroDivisionError")
    assert labels(bad) == ["CAMERA#NEGATIVE"]


def test_a_model_that_fails_on_everything_blames_no_review(shop, monkeypatch):
    add_reviews(shop, [WRONG] * 2, tagged=False)
    monkeypatch.setattr(Tagger, "tag", lambda self, texts: 1 / 0)
    with pytest.raises(TaggerError, match="cannot be used"):
        batches.finish(shop)
    assert queue.waiting(shop).filter(error="").count() == 2


def test_a_review_edited_in_mid_batch_never_gets_the_old_spans(shop, monkeypatch):
    review = add_review(shop, WRONG)
    tag = Tagger.tag

    def edit_meanwhile(self, texts):
        writing.edit_reviews(shop, {review.pk: {"text": "Camera rất đẹp"}})
        return tag(self, texts)

    monkeypatch.setattr(Tagger, "tag", edit_meanwhile)
    jobs.Runner().step(jobs.start(RetagJob(shop=shop)))
    assert labels(review.pk) == []
    tasks.tag_waiting()
    assert labels(review.pk) == ["CAMERA#POSITIVE"]


def test_a_model_that_cannot_load_holds_up_only_its_own_reviews(shop, other_shop, broken_model):
    stuck = add_reviews(shop, [WRONG] * 4)
    fine = add_reviews(other_shop, [WRONG] * 4)
    registry.switch(shop.categories.get(), broken_model)
    stuck += add_reviews(shop, [WRONG], tagged=False)
    fine += add_reviews(other_shop, [WRONG], tagged=False)

    job = run()
    assert (job.state, job.done, retagged()) == ("running", 5, set(fine))
    assert "checksum" in job.error and "checksum" in LoadFailure.objects.get().error
    assert not Tagging.objects.exclude(error="").exists()
    Tagging.objects.update(claimed_until=None)
    assert batches.tag_next_batch() == 0
    with pytest.raises(TaggerError, match="cannot be used"):
        jobs.Runner().finish(job)

    registry.roll_back(shop.categories.get())
    expire_claims()
    tasks.retag()
    job.refresh_from_db()
    assert (job.state, job.done, job.error) == ("finished", 10, "")
    assert retagged() == {*stuck, *fine}


def test_a_failure_is_forgotten_once_the_model_loads(shop, monkeypatch):
    review = add_review(shop, WRONG)
    loading.note_failure(shop.categories.get().bundle, OSError("disk full"))
    assert batches.tag_reviews([review.pk]).left == [review.pk]
    monkeypatch.setattr(loading, "RETRY_SECONDS", 0)
    assert batches.tag_reviews([review.pk]).left == []
    assert not LoadFailure.objects.exists()
