import csv
import io
import unicodedata

import pytest
import xlsxwriter

from nlp import TaggerError
from nlp.bundle import Aspect
from nlp.files import Review
from nlp.training import sheets
from nlp.training.sheets import read_sheet

ASPECTS = [Aspect("SOUND", "Âm thanh", "Sound"), Aspect("PRICE", "Giá", "Price")]
ROWS = [
    ["STT", "Nội dung", "Âm thanh", "price"],
    ["1", 'Nghe "hay"; giá hơi cao,\nthôi kệ', "Khen", "chê "],
    ["2", "Chưa dùng thử", "", ""],
    ["3", "Bass tốt mà mic rè", "khen, che", "neutral"],
]
EXPECTED = [
    Review(ROWS[1][1], [(0, 0, "SOUND#POSITIVE"), (0, 0, "PRICE#NEGATIVE")]),
    Review(ROWS[2][1], []),
    Review(
        ROWS[3][1], [(0, 0, "SOUND#NEGATIVE"), (0, 0, "SOUND#POSITIVE"), (0, 0, "PRICE#NEUTRAL")]
    ),
]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def write_workbook(path, *tables):
    with xlsxwriter.Workbook(path) as book:
        for rows in tables:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return path


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS).encode(),
        as_csv(ROWS, ";").encode("utf-8-sig"),
        as_csv(ROWS, "\t").encode("utf-16"),
        unicodedata.normalize("NFD", as_csv(ROWS)).encode(),
        as_csv([["Nhãn tháng 3"], [], *ROWS[:2], ["", "", "", ""], ROWS[0], *ROWS[2:]]).encode(),
    ],
    ids=["plain", "semicolons", "unicode text", "decomposed", "title, gaps and a second header"],
)
def test_csv_as_excel_saves_it(tmp_path, content):
    (tmp_path / "labels.csv").write_bytes(content)
    assert read_sheet(tmp_path / "labels.csv", ASPECTS) == EXPECTED


def test_a_workbook_with_notes_beside_the_labels(tmp_path):
    path = write_workbook(tmp_path / "labels.xlsx", [["Hướng dẫn", "Giá"]], [], [[], *ROWS])
    assert read_sheet(path, ASPECTS) == EXPECTED


def test_other_headers_can_be_given(tmp_path):
    path = write_workbook(tmp_path / "labels.xlsx", [["", "Lời khách", "Sound", "$"], *ROWS[1:]])
    with pytest.raises(TaggerError, match="one column for text"):
        read_sheet(path, ASPECTS)
    path = write_workbook(path, [["", "Lời khách", "Sound", "Tiền"], *ROWS[1:]])
    assert read_sheet(path, ASPECTS, {"text": "lời khách", "PRICE": "tiền"}) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "one column for text"),
        (b"text,sound\nhay,khen", "one column for PRICE"),
        (b"text,sound,price,gia\nhay,khen,,", "it has 2"),
        (b"text,sound,price\nhay,khen,\nre,1,", "row 3: '1' is not a label"),
        (b"text,sound,price\nhay,-,", "row 2: '-' is not a label"),
        (b"text,sound,price\n,khen,", "row 2: there are labels but no text"),
        (b"text,sound,price\nhay, re,khen,khen", "row 2: more cells"),
        (b'text,sound,price\n"hay,khen,\nre,,khen', "row 2: a quote is not closed"),
        ("text,sound,price\nrè,chê,".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "labels.csv").write_bytes(content)
    with pytest.raises(TaggerError, match=message):
        read_sheet(tmp_path / "labels.csv", ASPECTS)


def test_bad_workbooks_are_refused(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "labels.xlsx", ROWS, ROWS)
    with pytest.raises(TaggerError, match="several sheets"):
        read_sheet(path, ASPECTS)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(TaggerError, match="damaged"):
        read_sheet(path, ASPECTS)
    monkeypatch.setattr(sheets, "LARGEST", 100)
    with pytest.raises(TaggerError, match="larger than the limit"):
        read_sheet(path, ASPECTS)
