import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from reviews.transfer import limits, tasks
from reviews.transfer.backups.restoring import restore
from tests.reviews.transfer.files import run_import
from tests.support.browser import assert_accessible, log_in
from tests.support.store import add_review

ROOT = "/dashboard/main/"
TABLE = "Sản phẩm,Số sao,Nội dung,Ghi chú\nLoa,5,<i>Nghe hay</i>,Gọi lại\nLoa,x,Rè,\n"


@pytest.fixture
def editor(people):
    client = Client(headers={"Accept-Language": "en"})
    client.force_login(people.editor)
    return client


def send(client, content=TABLE):
    file = SimpleUploadedFile("đánh giá.csv", content.encode())
    return client.post(f"{ROOT}imports/upload/", {"file": file}, follow=True)


def submit(client, page, **changes):
    shown = {field.name: field.value() for field in page.context["form"]}
    values = {name: value for name, value in shown.items() if value is not None}
    return client.post(page.request["PATH_INFO"], values | changes, follow=True)


def test_upload_preview_import_and_undo(editor, shop, django_assert_max_num_queries):
    page = send(editor)
    assert "&lt;i&gt;Nghe hay&lt;/i&gt;" in page.text
    assert "Row 3 will be rejected" in page.text
    assert "Waiting to start" in submit(editor, page, start="").text
    assert not shop.reviews.exists()

    tasks.run_waiting()
    url = page.request["PATH_INFO"]
    with django_assert_max_num_queries(9):
        assert "is not a number of stars" in editor.get(url).text
    with django_assert_max_num_queries(6):
        assert "đánh giá.csv" in editor.get(f"{ROOT}imports/").text
    assert "Rè" in editor.get(f"{url}rejected.csv").getvalue().decode()

    editor.get(f"{url}undo/")
    tasks.run_waiting()
    assert shop.reviews.count() == 1
    editor.post(f"{url}undo/")
    tasks.run_waiting()
    assert not shop.reviews.exists()


def test_a_changed_column_is_used_and_remembered(editor, shop):
    submit(editor, send(editor), start="", reply=json.dumps(["Ghi chú"]), product="")
    tasks.run_waiting()
    review = shop.reviews.get()
    assert (review.reply, review.product.name) == ("Gọi lại", "Sản phẩm chưa đặt tên")
    assert send(editor).context["rows"][0]["reply"] == "Gọi lại"


def test_it_does_not_start_with_a_question_open(editor, shop):
    page = send(editor, "rating,text\n8,Tốt\n")
    assert "stated scale" in submit(editor, page, start="").text
    assert "up to today" in submit(editor, page, start="", scale=10, saved_on="2999-01-01").text
    assert shop.imports.get().state == "draft"
    submit(editor, page, start="", scale=10)
    assert shop.imports.get().state == "queued"


def test_a_bad_file_is_refused_and_not_kept(editor, shop, monkeypatch):
    assert "The file is empty" in send(editor, "").text
    assert "No reviews were found" in send(editor, "text,rating").text
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    assert "larger than" in send(editor, TABLE * 100).text
    assert send(editor, "a" * 2 * limits.MEGABYTE).status_code == 413
    assert not shop.imports.exists()


def test_an_upload_needs_its_csrf_token(people):
    client = Client(enforce_csrf_checks=True)
    client.force_login(people.editor)
    assert send(client).status_code == 403


def test_a_draft_can_be_discarded(editor, shop):
    editor.post(f"{send(editor).request['PATH_INFO']}discard/")
    assert not shop.imports.exists()


def test_who_may_do_what(client, shop, other_shop, people):
    job, rivals = run_import(shop, TABLE), run_import(other_shop, TABLE)
    editing = ["imports/", *(f"imports/{job.pk}/{end}" for end in ("", "undo/", "rejected.csv"))]
    expected = {
        "owner": (200, 200, 200),
        "editor": (200, 200, 403),
        "viewer": (200, 403, 403),
        "rival": (404, 404, 404),
    }
    for name, (export, edit, backup) in expected.items():
        client.force_login(getattr(people, name))
        assert client.get(f"{ROOT}export/?format=csv").status_code == export
        assert {client.get(ROOT + path).status_code for path in editing} == {edit}
        assert client.post(f"{ROOT}settings/backup/").status_code == backup
    client.force_login(people.owner)
    for end in ("", "undo/", "rejected.csv", "discard/"):
        assert client.post(f"{ROOT}imports/{rivals.pk}/{end}").status_code == 404


def test_export_and_backup(client, shop, people):
    add_review(shop, "[pin trâu|BATTERY+]")
    add_review(shop, "[màn mờ|SCREEN-]")
    client.force_login(people.owner)
    response = client.get(f"{ROOT}export/?format=jsonl&polarity=negative")
    assert json.loads(response.getvalue())["text"] == "màn mờ"
    assert response["Content-Disposition"].startswith("attachment")
    assert client.get(f"{ROOT}export/?format=pdf").status_code == 400
    content = client.post(f"{ROOT}settings/backup/").getvalue()
    assert restore(io.BytesIO(content), slug="copy")[0].reviews.count() == 2


def test_a_file_with_no_header_on_a_phone(live_server, open_page, shop, people):
    page = open_page(390)
    log_in(page, live_server.url, people.owner)
    page.goto(f"{live_server.url}{ROOT}imports/")
    content = "5,Pin dùng rất lâu\n2,Màn hình hơi tối\n".encode()
    page.set_input_files("[name=file]", {"name": "a.csv", "mimeType": "", "buffer": content})
    page.click("form.upload button")
    page.get_by_text("không có dòng tiêu đề").wait_for()
    page.fill("[name=default_product]", "Loa Gió")
    page.keyboard.press("Tab")
    page.locator("#preview").get_by_text("Loa Gió").first.wait_for()
    assert_accessible(page)

    page.click("[name=start]")
    page.locator("progress").wait_for()
    tasks.run_waiting()
    page.get_by_text("Đã nhập", exact=True).wait_for()
    assert_accessible(page)
    assert sorted(shop.reviews.values_list("rating", "product__name")) == [
        (2, "Loa Gió"),
        (5, "Loa Gió"),
    ]
    for path in ("settings/backup/", "imports/", "export/"):
        page.goto(f"{live_server.url}{ROOT}{path}")
        assert_accessible(page)
