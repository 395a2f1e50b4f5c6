from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.transfer import values
from reviews.transfer.dates import DateReader
from reviews.transfer.errors import BadValue
from tests.reviews.transfer.files import ZONE


@pytest.mark.parametrize(
    ("stars", "cells"),
    [
        (5, ["5", "5.0", "5 sao", "5/5", "5 Stars", "★★★★★", "⭐️⭐️⭐️⭐️⭐️", "FIVE", "4,5", "10/10"]),
        (4, ["4,0", "4.0 out of 5 stars", "Rated 4 out of 5", "★★★★☆", "4 - Hài lòng", "４", "4*"]),
        (1, ["1", "Rất không hài lòng", "1E+00", "1/10"]),
        (None, ["", "0", "-"]),
    ],
)
def test_stars(stars, cells):
    assert {cell: values.read_stars(cell, 5) for cell in cells} == dict.fromkeys(cells, stars)


@pytest.mark.parametrize("cell", ["6", "-1", "tốt", "4-5", "2025-04-05", "inf", "7/5", "45226"])
def test_what_is_not_stars_is_refused(cell):
    with pytest.raises(BadValue, match=cell):
        values.read_stars(cell, 5)


def test_another_scale_maps_onto_five_stars():
    assert [values.read_stars(str(n), 10) for n in range(1, 11)] == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]


@pytest.mark.parametrize(
    ("column", "cell", "status"),
    [
        ("status", "Approved", "published"),
        ("status", "", "published"),
        ("status", "hold", "pending"),
        ("status", "-1", None),
        ("Trạng thái", "Đã ẩn", "hidden"),
        ("Trạng thái", "chờ duyệt", "pending"),
        ("comment_approved", "0", "pending"),
        ("comment_approved", "spam", "hidden"),
        ("curated", "not-yet", "pending"),
        ("is_hidden", "TRUE", "hidden"),
        ("is_hidden", "0.0", "published"),
        ("Đã duyệt", "✓", "published"),
        ("Đã duyệt", "", "pending"),
    ],
)
def test_status(column, cell, status):
    assert values.read_status(cell, column) == status


@pytest.mark.parametrize(
    ("cell", "is_html", "text"),
    [
        ("<p>Vải mát</p>\n<p>Giá &lt; 100k &amp; đẹp</p>", False, "Vải mát\nGiá < 100k & đẹp"),
        ("Vải mát<br />\nĐẹp", False, "Vải mát\nĐẹp"),
        ("yêu <3 <b>nhiều</b> &amp;", False, "yêu <3 <b>nhiều</b> &amp;"),
        ("<em>Pin</em> <nửa ngày, chán", True, "Pin <nửa ngày, chán"),
    ],
)
def test_markup_is_taken_only_off_html(cell, is_html, text):
    assert values.read_text(cell, is_html=is_html) == text


@pytest.mark.parametrize(
    ("expected", "cells"),
    [
        (
            "2025-03-04 14:05",
            [
                *("2025-03-04T14:05:00", "2025-03-04T07:05:00Z", "2025-03-04 07:05:00 UTC"),
                *("2025-03-04 02:05:00 -0500", "04/03/2025 14:05", "4-3-2025 14:05:00"),
                *("14:05 04/03/2025", "14:05 - 04/03/2025", "14h05 ngày 4/3/25"),
                *("4/3/2025 2:05:00 CH", "2025/03/04 2:05:00 PM GMT+7", "March 4, 2025 2:05 pm"),
                *("1741071900", "1741071900.0", "1741071900000", "45720,58680556"),
                *("Tue, 04 Mar 2025 07:05:00 +0000", "2025-03-04 14:05 | Phân loại hàng: Đen"),
            ],
        ),
        (
            "2025-03-04 00:00",
            [
                *("2025-03-04", "04.03.2025", "20250304", "45720", "4 Mar 2025", "04 Th03 2025"),
                *("ngày 4 tháng 3 năm 2025", "4 thg 3, 2025"),
            ],
        ),
        (
            "2025-03-06 12:00",
            ["2 tuần trước", "2 tuan truoc", "2 weeks ago", "khoảng 14 ngày trước"],
        ),
        (
            "2025-02-20 12:00",
            ["một tháng trước", "a month ago", "Đánh giá vào 1 tháng trước · Đã dùng 2 ngày"],
        ),
        (
            None,
            [
                "",
                "0",
                "31/02/2025",
                "Đã dùng khoảng 1 tháng",
                "3/2025",
                "Mua 2 tuần trước",
                "01/01/2999",
                "5",
            ],
        ),
    ],
)
def test_dates(expected, cells):
    reader = DateReader(ZONE, saved_on=date(2025, 3, 20))
    found = {cell: reader.read(cell) for cell in cells}
    shown = {k: v and v.astimezone(ZONE).strftime("%Y-%m-%d %H:%M") for k, v in found.items()}
    assert shown == dict.fromkeys(cells, expected)


def test_a_relative_date_needs_the_day_saved():
    assert DateReader(ZONE).read("2 tuần trước") is None


@given(st.lists(st.sampled_from([*"0123456789/-:.+ TZ", "99", "2025", "mar", "tuần trước", "pm"])))
def test_no_cell_crashes_the_date_reader(pieces):
    moment = DateReader(ZONE, saved_on=date(2025, 3, 20)).read("".join(pieces))
    assert moment is None or moment.utcoffset() is not None
