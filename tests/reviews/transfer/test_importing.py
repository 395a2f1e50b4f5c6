import json
from datetime import date, timedelta

import pytest
from django.db import OperationalError
from django.db.models import Sum
from django.utils import timezone

from reviews.catalog import products, queue, verifying, writing
from reviews.catalog.inputs import MAX_TEXT_LENGTH
from reviews.catalog.models import Status
from reviews.catalog.shops import create_category
from reviews.transfer import claims, importing, layouts, remarks, tasks, undoing, uploads
from reviews.transfer.models import Import, UploadChunk
from reviews.transfer.planning import Choices
from reviews.transfer.rejections import rejected_csv
from reviews.transfer.storing import Storer
from tests.reviews.transfer.files import as_xlsx, counts, run_import, undo, upload, work
from tests.support.store import set_spans

WITH_IDS = "review_id,product,rating,text\nr1,Loa,5,Nghe hay\nr2,Loa,2,Rè\n"


def texts(shop):
    return list(shop.reviews.order_by("pk").values_list("text", flat=True))


def lapse(job):
    Import.objects.filter(pk=job.pk).update(claimed_until=timezone.now() - timedelta(seconds=1))


def test_public_files_give_their_expected_results(shop, public_data):
    folder = public_data / "imports"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        job = run_import(shop, (folder / name).read_bytes(), source=name)
        stars = shop.reviews.filter(source=name).aggregate(sum=Sum("rating"))["sum"]
        assert {"reviews": job.created, "stars": stars} == expected, name
        assert job.rejected == 0, name
    assert "mapping" in run_import(shop, (folder / "shopee-no-header.csv").read_bytes()).error
    assert "scale" in run_import(shop, (folder / "judgeme.csv").read_bytes()).error


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#REF!"])
def test_a_spreadsheet_error_for_stars_rejects_the_row_and_elsewhere_is_empty(shop, error):
    rows = [["text", "rating", "author"], ["Nghe hay", 5, error], ["Rè", error, "An"]]
    job = run_import(shop, as_xlsx(reviews=rows))  # it stores these codes as errors, not as text
    assert list(shop.reviews.values_list("text", "rating", "author")) == [("Nghe hay", 5, "")]
    assert job.rejected == 1
    assert "spreadsheet error" in b"".join(rejected_csv(job)).decode()


def test_importing_again_adds_nothing_and_an_edit_is_tagged_anew(shop):
    assert counts(run_import(shop, WITH_IDS)) == (2, 0, 0, 0)
    set_spans(shop, {review.pk: [] for review in shop.reviews.all()})
    assert counts(run_import(shop, WITH_IDS)) == (0, 0, 2, 0)
    assert counts(run_import(shop, WITH_IDS.replace("Rè", "Hết rè"))) == (0, 1, 1, 0)
    assert texts(shop) == ["Nghe hay", "Hết rè"]
    assert queue.waiting(shop).get().review.text == "Hết rè"
    assert not UploadChunk.objects.exists()


def test_an_id_belongs_to_its_source_product_and_shop(shop, other_shop):
    run_import(shop, WITH_IDS)
    assert run_import(shop, WITH_IDS, source="lazada").created == 2
    assert run_import(shop, WITH_IDS.replace("Loa", "Quạt")).created == 2
    assert run_import(other_shop, WITH_IDS).created == 2


@pytest.mark.parametrize(
    ("extra", "value", "reviews"),
    [("author", "Lan", 1), ("date", "1/3/2025", 1), ("user_id", "88", 1), ("author", "", 2)],
)
def test_identical_rows(shop, extra, value, reviews):
    table = f"rating,text,{extra}\n" + f"5,Tốt,{value}\n" * 2
    assert counts(run_import(shop, table)) == (reviews, 0, 2 - reviews, 0)
    assert counts(run_import(shop, table)) == (0, 0, 2, 0)


@pytest.mark.parametrize("header", ["STT", "id", "", "#"])
def test_a_row_number_is_not_an_id(shop, header):
    run_import(shop, f"{header},text,rating\n1,Đẹp,5\n2,Bền,4\n")
    job = run_import(shop, f"{header},text,rating\n1,Mới,3\n2,Đẹp,5\n3,Bền,4\n")
    assert counts(job) == (1, 0, 2, 0)


def test_a_review_without_an_id_follows_its_reply_and_status(shop):
    run_import(shop, "author,text,reply,status\nLan,Đẹp,,approved\n")
    run_import(shop, "author,text,reply,status\nLan,Đẹp,Cảm ơn,spam\n")
    assert shop.reviews.values_list("reply", "status").get() == ("Cảm ơn", "hidden")


def test_a_file_with_no_status_publishes_nothing_that_was_hidden(shop):
    run_import(shop, "review_id,text,is_hidden\nr1,Đẹp,true\n")
    run_import(shop, "review_id,text\nr1,Đẹp lắm\n")
    assert shop.reviews.values_list("text", "status").get() == ("Đẹp lắm", "hidden")


def test_a_review_hidden_in_any_of_its_rows_is_hidden(shop):
    run_import(shop, "review_id,text,hidden\nr1,Đẹp,0\nr1,Đẹp,1\nr1,Đẹp,0\n")
    assert shop.reviews.get().status == "hidden"


def test_relative_dates_wait_for_the_day_saved(shop):
    table = "text,date\nĐẹp,2 tuần trước\nBền,hôm nào đó\n"
    said = " ".join(remarks.describe(run_import(shop, table).remarks))
    assert "no readable date: 2" in said
    assert "“2 tuần trước”: 1" in said
    assert counts(run_import(shop, table, saved_on=date(2025, 3, 20))) == (0, 1, 1, 0)
    assert counts(run_import(shop, table)) == (0, 0, 2, 0)
    assert shop.reviews.get(text="Đẹp").day == date(2025, 3, 6)


def test_the_given_product_serves_only_rows_that_name_none(shop):
    run_import(shop, "product,text,rating\nLoa,,5\n,Êm,\n", product="Quạt")
    found = shop.reviews.order_by("pk").values_list("product__name", "text", "rating")
    assert list(found) == [("Loa", "", 5), ("Quạt", "Êm", None)]


def test_new_products_go_to_the_chosen_category(shop):
    run_import(shop, "product,text\nLoa,Hay\n")
    create_category(shop, "shirts")
    run_import(shop, "product,text\nLoa,Rè\nÁo,Mát\n", category="shirts")
    found = dict(shop.products.values_list("name", "category__slug"))
    assert found == {"Loa": "phones", "Áo": "shirts"}


def test_rejected_rows_come_back_and_can_be_mended(shop):
    long = "a" * (MAX_TEXT_LENGTH + 1)
    rows = ["r1,5,Đẹp", "r2,năm rưỡi,=1+1\0", "r3,,", f"r4,4,{long}", "r1,1,Khác", "r5,4,Ổn"]
    job = run_import(shop, "\n".join(["review_id,rating,text", *rows]))
    assert counts(job) == (2, 0, 0, 4)
    assert [row.number for row in job.rejected_rows.order_by("pk")] == [3, 4, 5, 6]
    returned = b"".join(rejected_csv(job)).decode()
    assert '3,"“năm rưỡi” is not a number of stars.","r2","năm rưỡi","\'=1+1"' in returned
    run_import(shop, returned.replace('"năm rưỡi"', "5").replace('"r1"', "r6"))
    assert texts(shop) == ["Đẹp", "Ổn", "=1+1", "Khác"]


def test_a_fault_late_in_a_file_stores_nothing(shop):
    job = run_import(shop, json.dumps([{"text": f"Lần {n}"} for n in range(30_000)])[:-9])
    assert (job.state, texts(shop)) == ("failed", [])
    assert "cut short" in job.error


def test_a_question_beyond_the_preview_returns_the_upload_to_its_owner(shop):
    job = run_import(shop, "rating,text\n" + "4,Ổn\n" * 1000 + "9,Tốt\n" * 300)
    assert (job.state, texts(shop)) == ("draft", [])
    uploads.start(job, Choices(scale=10))
    assert counts(work(job)) == (1300, 0, 0, 0)


def test_choices_are_remembered_by_shop_and_columns(shop, other_shop):
    def recalled(shop, content):
        return layouts.recall(shop, uploads.preview(upload(shop, content)), Choices())

    run_import(shop, "a,b\n8,Đẹp\n", columns={"text": ["b"], "rating": ["a"]}, scale=10)
    again = recalled(shop, "A,B\n10,Bền\n")
    assert (again.columns, again.earlier_scale) == ({"text": ["B"], "rating": ["A"]}, 10)
    assert recalled(other_shop, "a,b\n8,Đẹp\n") == recalled(shop, "a,c\n8,Đẹp\n") == Choices()
    assert "scale" in run_import(shop, "A,B\n5,Bền\n", **vars(again)).error


def test_another_worker_carries_on_after_a_crash(shop, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 4)
    monkeypatch.setattr(uploads, "CHUNK_BYTES", 16)
    job = upload(shop, "rating,text\n" + "5,Tốt\n" * 9 + "x,Hỏng\n")
    upsert = writing.upsert_reviews

    def fail_second(*arguments, **options):
        result = upsert(*arguments, **options)
        if shop.reviews.count() > 4:
            raise OperationalError("The server closed the connection.")
        return result

    with monkeypatch.context() as patched, pytest.raises(OperationalError):
        patched.setattr(writing, "upsert_reviews", fail_second)
        tasks.run_waiting()
    assert (work(job).state, job.rows_done, len(texts(shop))) == ("running", 4, 4)
    lapse(job)
    assert counts(work(job)) == (9, 0, 0, 1)
    assert len(texts(shop)) == 9
    assert verifying.problems(shop) == []


@pytest.mark.parametrize(("change", "left"), [("merge", {"Loa to": 6}), ("delete", {"Loa": 2})])
def test_an_import_outlives_a_product_that_goes_midway(shop, monkeypatch, change, left):
    monkeypatch.setattr(importing, "BATCH_ROWS", 4)
    store = Storer.store

    def store_and_interfere(storer, records):
        store(storer, records)
        if shop.reviews.count() == 4 and change == "merge":
            products.merge(shop.products.get(), into=products.find_or_create(shop, name="Loa to"))
        elif shop.reviews.count() == 4:
            products.delete(shop.products.get())

    monkeypatch.setattr(Storer, "store", store_and_interfere)
    assert counts(run_import(shop, "product,rating,text\n" + "Loa,5,Tốt\n" * 6)) == (6, 0, 0, 0)
    assert {one.name: one.reviews.count() for one in shop.products.all()} == left


def test_a_worker_that_was_given_up_on_can_write_no_more(shop):
    job = upload(shop, WITH_IDS)
    stalled = claims.claim_next()
    assert claims.claim_next() is None
    lapse(job)
    assert counts(work(job)) == (2, 0, 0, 0)
    with pytest.raises(claims.LostClaim):
        claims.save(stalled, created=0)


def test_a_file_that_keeps_killing_workers_is_given_up(shop):
    job = upload(shop, WITH_IDS)
    for _ in range(tasks.MOST_CRASHES + 1):
        claims.claim_next()
        lapse(job)
    assert work(job).state == "failed"


def test_undo_removes_what_was_added_and_restores_what_was_changed(shop):
    run_import(shop, WITH_IDS)
    before = list(shop.reviews.order_by("pk").values("text", "rating", "posted_at", "status"))
    job = run_import(
        shop,
        "review_id,product,rating,text,date,status\n"
        "r1,Loa,1,Đã hỏng,2025-03-01,hidden\nr3,Quạt,4,Êm,,\n",
    )
    assert counts(job) == (1, 1, 0, 0)
    assert undo(job).state == "undone"
    assert list(shop.reviews.order_by("pk").values(*before[0])) == before
    assert [product.name for product in shop.products.all()] == ["Loa"]
    assert verifying.problems(shop) == []


def test_undo_keeps_later_changes(shop):
    run_import(shop, "review_id,rating,text\nr1,5,Một\n")
    job = run_import(shop, "review_id,rating,text,status\nr1,4,Hai,hidden\n")
    run_import(shop, "review_id,rating,text\nr1,4,Ba\n")
    writing.set_status(shop, [shop.reviews.get().pk], Status.HIDDEN)
    undo(job)
    assert shop.reviews.values_list("text", "rating", "status").get() == ("Ba", 5, "hidden")


def test_undo_stops_a_running_import(shop):
    job = upload(shop, WITH_IDS)
    running = claims.claim_next()
    undoing.request_undo(job)
    with pytest.raises(claims.LostClaim):
        claims.save(running, rows=2)
    assert (work(job).state, texts(shop), job.chunks.count()) == ("undone", [], 0)


def test_old_drafts_are_dropped(shop):
    done, old, new = run_import(shop, WITH_IDS), upload(shop, WITH_IDS), upload(shop, WITH_IDS)
    Import.objects.exclude(pk=done.pk).update(state="draft")
    Import.objects.filter(pk__lte=old.pk).update(created_at=timezone.now() - timedelta(days=2))
    tasks.tidy()
    assert set(Import.objects.all()) == {done, new}
