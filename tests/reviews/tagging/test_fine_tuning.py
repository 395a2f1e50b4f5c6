import sys
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from nlp import Tagger, devices
from nlp.files import Review as Labelled
from reviews.catalog import tags
from reviews.tagging import fine_tuning, lessons, tasks
from reviews.tagging.models import FineTuning
from tests.support.store import add_review, add_reviews, parse


@pytest.fixture
def job(shop):
    """The shop's staff file delivery under STORAGE, as no shipped model does."""
    for number in range(44):
        text, spans = parse(f"[Giao hàng nhanh|STORAGE+], đơn {number}")
        tags.save_correction(add_review(shop, text), spans, text_version=1, author=None)
    add_reviews(shop, [f"Pin rất trâu, đơn {number}" for number in range(40)])
    return fine_tuning.start(shop.categories.get(), by="an")


def test_fine_tuning_learns_the_corrections_and_activates_nothing(shop, job, client):
    pytest.importorskip("torch")
    assert fine_tuning.start(shop.categories.get()) == job
    tasks.fine_tune()
    job.refresh_from_db()
    assert job.state == "finished", job.message
    found = job.comparison
    assert found["taught"] + found["held_out"] == 44
    assert found["before"]["review"] == 0 and found["after"]["review"] > 80
    assert found["agreement"] > 80
    assert job.result.name == "main-phones" and shop.categories.get().bundle == job.base

    client.force_login(User.objects.create_superuser("root"))
    page = client.get(f"/admin/tagging/finetuning/{job.pk}/change/", HTTP_ACCEPT_LANGUAGE="en")
    assert "does better" in page.text and f"?bundle={job.result.pk}" in page.text


def test_held_out_corrections_reach_training_by_no_road():
    marked = [Labelled(f"Giao hàng nhanh, đơn {number}") for number in range(60)]
    copies = [review.text.upper() + "!" for review in marked]
    others = [f"Pin rất trâu, đơn {number}" for number in range(40)]
    lesson = lessons.plan(marked, copies + others, Tagger.load(device="cpu"))
    learnt = {review.text for review in lesson.examples()}
    assert learnt - set(others) == {review.text for review in lesson.taught}
    assert lesson.held_out and lesson.unseen and lesson.replayed[0].labels
    assert learnt.isdisjoint(review.text for review in lesson.held_out + lesson.unseen)
    assert lessons.split(marked[:30])[1] == [one for one in lesson.held_out if one in marked[:30]]


def test_a_worker_without_torch_leaves_the_job_and_says_why(job, monkeypatch):
    monkeypatch.setattr(devices, "_has_torch", lambda: False)
    tasks.fine_tune()
    job.refresh_from_db()
    assert (job.state, job.attempt) == ("waiting", 0) and "torch extra" in job.message


@pytest.fixture
def trainer(tmp_path, monkeypatch):
    """Puts a shell script in the trainer's place."""
    monkeypatch.setattr(devices, "_has_torch", lambda: True)
    monkeypatch.setattr(fine_tuning, "RENEW_SECONDS", 0.05)

    def use(script):
        path = tmp_path / "trainer"
        path.write_text(f"#!/bin/sh\n{script}")
        path.chmod(0o700)
        monkeypatch.setattr(sys, "executable", str(path))

    return use


def test_a_dead_workers_job_is_taken_again_and_a_failure_is_explained(job, trainer):
    trainer("echo out of memory >&2; exit 3")
    soon = timezone.now() + timedelta(seconds=10)
    FineTuning.objects.update(state="running", attempt=1, claimed_until=soon)
    tasks.fine_tune()
    assert FineTuning.objects.get().attempt == 1
    FineTuning.objects.update(claimed_until=timezone.now())
    tasks.fine_tune()
    job.refresh_from_db()
    assert (job.state, job.attempt) == ("failed", 2) and "3: out of memory" in job.message


def test_cancelling_stops_the_trainer(job, trainer):
    trainer("echo epoch >&2; exec sleep 600")
    fine_tuning.run(job, lambda line: fine_tuning.cancel(job))
    job.refresh_from_db()
    assert (job.state, job.result) == ("cancelled", None)
