"""The same reviews, however they were saved; and clear refusals for what cannot be read."""

import io
import json
import unicodedata
import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from reviews.transfer import limits, reading
from reviews.transfer.errors import TransferError
from tests.reviews.transfer.files import as_csv, as_xlsx, column, read

HEADER = ["Sản phẩm", "Số sao", "Nội dung"]
ROWS = [["Loa Gió", 5, 'Nghe "đã" lắm, bass chắc;\npin ổn'], ["Quạt Mây", 2, "Ồn quá"]]
TEXTS = [row[2] for row in ROWS]
TABLE = as_csv([HEADER, *ROWS])


def windows_1258(text):
    """The code page spells most tones as a separate mark."""
    tones = "\u0300\u0301\u0303\u0309\u0323"
    letters = [unicodedata.normalize("NFD", letter) for letter in text]
    return "".join(
        unicodedata.normalize("NFC", "".join(part for part in letter if part not in tones))
        + "".join(part for part in letter if part in tones)
        for letter in letters
    ).encode("cp1258")


def as_xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Trang 1")
    for line, row in enumerate(rows):
        for place, value in enumerate(row):
            sheet.write(line, place, value)
    book.save(file)
    return file.getvalue()


OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "utf-8 with a mark": TABLE.encode("utf-8-sig"),
    "utf-16": as_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "utf-16 with no mark": TABLE.encode("utf-16-le"),
    "windows-1258": windows_1258(TABLE),
    "decomposed": unicodedata.normalize("NFD", TABLE),
    "semicolons": "sep=;\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "old mac": as_csv([HEADER, *ROWS], lineterminator="\r", quoting=1),
    "no diacritics": as_csv([["SAN PHAM", " so_sao (1-5)", "NoiDung"], *ROWS]),
    "titles and gaps": as_csv(
        [["Đánh giá"], ["Ngày", "1/3/2025"], [], HEADER, ROWS[0], [], ROWS[1]]
    ),
    "joined": as_csv([HEADER, ROWS[0]]) + "\ufeff" + as_csv([HEADER, ROWS[1]]),
    "xlsx": as_xlsx(Notes=[["Xuất ngày 1/3"]], Data=[["Báo cáo"], [], HEADER, *ROWS]),
    "xlsx in two sheets": as_xlsx(
        One=[HEADER, ROWS[0]],
        Summary=[["Sản phẩm", "Số sao"], ["Loa Gió", 4]],
        Two=[["product", "rating", "comment"], ROWS[1]],
    ),
    "xls": as_xls([HEADER, *ROWS]),
    "json": OBJECTS,
    "json in an envelope": {"message": "ok", "result": {"list": OBJECTS}, "links": [{"a": 1}]},
    "json in utf-16": json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16"),
    "json by id": {"101": OBJECTS[0], "102": OBJECTS[1]},
    "json by column": {name: {"0": ROWS[0][n], "1": ROWS[1][n]} for n, name in enumerate(HEADER)},
    "json lines": "\n\n".join(map(json.dumps, OBJECTS)),
    "json lines of pages": "\n".join(json.dumps({"data": [one]}) for one in OBJECTS),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_reviews(name):
    rows = read(SAVED[name])
    assert [[row["product"], row["rating"], row["text"]] for row in rows] == ROWS
    assert [row["key"] for row in rows] == column("key", TABLE)


LETTERS = st.sampled_from([*"aăâeêoơuưđ ẹộứằỹ,;\t|\"'\n😀", "ng", "pin "])
TEXT = st.lists(LETTERS, min_size=1).map(lambda pieces: f"Máy {''.join(pieces)}.")


@given(st.lists(TEXT, min_size=1), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_any_text_survives_a_table(texts, separator, encoding):
    rows = [["rating", "text"], *([4, text] for text in texts)]
    assert column("text", as_csv(rows, delimiter=separator).encode(encoding)) == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_the_sample_may_end_inside_a_character(monkeypatch, encoding, shift):
    monkeypatch.setattr(reading, "SAMPLE_BYTES", 8192)
    texts = ["a" * shift + "ờ", *["ờ😀ờ😀ờ😀 good"] * 400]
    assert column("text", "\n".join(["text", *texts]).encode(encoding)) == texts


def test_a_few_letters_of_utf_8_are_not_taken_for_windows_1258():
    assert column("text", "text\ná à") == ["á à"]


def test_one_column_keeps_its_commas():
    assert column("text", "Nhận xét\nĐẹp, bền\nTốt\nRẻ, nhẹ, êm\n") == [
        "Đẹp, bền",
        "Tốt",
        "Rẻ, nhẹ, êm",
    ]


def test_a_broken_row_costs_only_itself():
    rows = read('rating,text\n5,"Mở mà không đóng\n4,Tốt\n3,Phẩy, thừa\n2,"Ổn, rẻ"\nTotal,\n')
    assert [row.get("text") for row in rows] == [None, "Tốt", None, "Ổn, rẻ", None]
    assert (rows[0]["row"], rows[2]["row"]) == (2, 4)
    assert "never closed" in rows[0]["rejected"]
    assert "more cells" in rows[2]["rejected"]


def test_a_broken_line_costs_only_itself():
    rows = read('{"text": "Đẹp"}\n{"text": "Dở\n{"text": "Bền", "rating": NaN}\n')
    assert [row.get("text") for row in rows] == ["Đẹp", None, "Bền"]
    assert rows[1]["row"] == 2


def test_a_cell_merged_down_serves_each_of_its_rows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [[], ["product", "text"], ["Loa", "Hay"], [None, "Rè"], [None, "Êm"], ["Quạt", ""]]:
        book.active.append([None, *row])
    book.active.merge_cells("B3:B4")
    book.save(file)
    assert column("product", file.getvalue()) == ["Loa", "Loa", "", None]
    assert read(file.getvalue())[-1]["row"] == 6


def test_excel_dates_and_escapes():
    content = as_xlsx(Data=[["text", "date"], ["Đẹp_x000D_\nBền", datetime(2025, 3, 4, 14, 5)]])
    [row] = read(content)
    assert (row["text"].split(), row["when"]) == (["Đẹp", "Bền"], "2025-03-04 14:05")


def test_long_lists_are_read_in_parts_and_keep_their_product(monkeypatch):
    monkeypatch.setattr(reading.documents, "EVENTS_PER_BATCH", 100)
    reviews = [{"text": f"Lần {n}", "rating": 4, "images": [{"id": 1}]} for n in range(50)]
    shops = {"products": [{"name": name, "rating": 4.5, "reviews": reviews} for name in "AB"]}
    found = [(row["product"], row["text"]) for row in read(shops)]
    assert found == [(name, f"Lần {n}") for name in "AB" for n in range(50)]


def test_a_product_with_no_reviews_is_not_one():
    products = [
        {"rating": 4.5, "reviews": [], "name": "Loa"},
        {"rating": 4.0, "reviews": [{"comment": "Êm"}], "name": "Quạt"},
    ]
    assert [(row["product"], row["text"]) for row in read(products)] == [("Quạt", "Êm")]


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_far_cell():
    with zipfile.ZipFile(io.BytesIO(as_xlsx(Data=[HEADER, *ROWS]))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    return zipped(**{name: data.replace(b"</sheetData>", far) for name, data in members.items()})


REFUSED = {
    "is empty": b"",
    "No reviews": "text,rating\n",
    "UTF-8": b"text\n" + "Được\n".encode() * 300_000 + b"\xff\x81",
    "Save it again": "text\nTốt lắm\nĐẹp".encode() + b"\xe1\n",
    "JSON is broken": '{"reviews": [{"text": "Đẹp"}, {"text": "B',
    "XML is broken": "<feed><review><content>Đẹp</content></review>",
    "entities": '<!DOCTYPE a [<!ENTITY b "c">]><a><review>&b;</review></a>',
    "levels deep": "[" * 100_000,
    "32 levels": "<a>" * 100_000,
    "1000 columns": "text" + ",a" * 1000 + "\nĐẹp\n",
    "damaged": as_xlsx(Data=[HEADER, *ROWS])[:-300],
    "password": as_xls([HEADER, *ROWS])[:700],
    "Unpack it": zipped(**{"reviews.csv": TABLE}),
    "stray cells": with_far_cell(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(TransferError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("FILE_BYTES", TABLE, "larger than"),
        ("UNPACKED_BYTES", SAVED["xlsx"], "unpacks to more"),
        ("LINE_CHARACTERS", TABLE, "a line of more"),
        ("JSON_TOKENS_HELD", {str(n): OBJECTS[0] for n in range(9)}, "too large in this form"),
        ("ROWS", "text\n" + "Đẹp\n" * 21, "more than 20 rows"),
    ],
    ids=lambda value: str(value)[:15],
)
def test_limits(monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(TransferError, match=cause):
        read(content)


@given(st.sampled_from(list(SAVED.values())[:14]), st.integers(0, 6000), st.binary(max_size=4))
def test_damage_gives_rows_or_a_message_and_never_a_crash(content, place, junk):
    content = json.dumps(content) if isinstance(content, list) else content
    content = content.encode() if isinstance(content, str) else content
    place %= len(content)
    try:
        assert read(content[:place] + junk + content[place + 4 :])
    except TransferError as error:
        assert str(error)
