import csv
import io
import json
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp import Span
from reviews.catalog import products, tags
from reviews.catalog.selection import Selection
from reviews.transfer import spreadsheets
from reviews.transfer.exporting import export_chunks
from tests.reviews.transfer.files import counts, run_import
from tests.support.store import add_review, add_reviews

AWKWARD = [
    *("=SUM(A1:A9)", "+1 cho shop", "-", "@shop", "'=đã có dấu nháy", "None", "007", "1/2"),
    *('Dòng "một",\ndòng;hai\t😀\u2028ba', "<p>&amp; <br></p>", "<r>&</r>", "_x000D_ \x1b"),
    *("https://example.com", "dài " * 10_000 + "hết", "Tốt", "Tốt"),
]


def exported(selection, file_format):
    return b"".join(export_chunks(selection, file_format))


def lines(selection):
    return [json.loads(line) for line in exported(selection, "jsonl").decode().splitlines()]


@pytest.fixture
def everything(shop):
    product = products.find_or_create(shop, name="=Loa", external_id="0", sku="1.0")
    add_reviews(shop, AWKWARD, product=product)
    add_review(
        shop,
        rating=2,
        posted_at=datetime(2025, 3, 4, 20, 5, 6, 789, UTC),
        **{"author": "null", "variant": "Phân loại: Đen", "reply": "-Xin lỗi", "status": "hidden"},
        **{"helpful_count": 1200, "source": "shopee", "external_id": "1.50E+3"},
    )
    return Selection(shop, status=None)


@pytest.mark.parametrize("file_format", ["jsonl", "csv", "xlsx"])
def test_an_export_imports_again_exactly(everything, other_shop, file_format, monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 10)
    content, size = exported(everything, file_format), len(AWKWARD) + 1
    assert counts(run_import(everything.shop, content)) == (0, 0, size, 0)
    assert counts(run_import(other_shop, content)) == (size, 0, 0, 0)
    assert lines(everything.but(shop=other_shop)) == lines(everything)


def test_no_cell_is_a_formula(everything):
    sheet = openpyxl.load_workbook(io.BytesIO(exported(everything, "xlsx"))).active
    assert (sheet["D2"].value, sheet["D2"].data_type) == ("=SUM(A1:A9)", "s")
    assert sheet.cell(sheet.max_row, 3).value == datetime(2025, 3, 5)

    content = exported(everything, "csv")
    assert content.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(content.decode())) for cell in row]
    assert "'=SUM(A1:A9)" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


@given(st.text("'=+-@ a\t"))
def test_guarding_is_reversible(text):
    assert spreadsheets.unguard(spreadsheets.guard(text)) == text


def test_a_filtered_view_with_the_spans_that_count(shop, other_shop, django_assert_num_queries):
    review = add_review(shop, "😀 [pin trâu|BATTERY+]", posted_at=datetime(2025, 3, 4, tzinfo=UTC))
    add_review(shop, "[màn mờ|SCREEN-]")
    add_review(shop, "[pin yếu|BATTERY-]", status="pending")
    add_review(other_shop, "[pin tệ|BATTERY-]")
    battery = Selection(shop, aspects=("BATTERY",))
    with django_assert_num_queries(2):
        [line] = lines(battery)
    assert line["labels"] == [[2, 10, "BATTERY#POSITIVE"]]
    assert line["posted_at"] == "2025-03-04T07:00:00+07:00"

    tags.save_correction(review, [Span(2, 5, "BATTERY", "NEUTRAL", 1)], text_version=1, author=None)
    [line] = lines(battery)
    assert (line["labels"], line["corrected"]) == ([[2, 5, "BATTERY#NEUTRAL"]], True)
