import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.catalog.privacy import mask, shorten_name


@pytest.mark.parametrize(
    "contact",
    [
        "0912345678",
        "0912 345 678",
        "0912.345.678",
        "09 12 34 56 78",
        "0 9 1 2 3 4 5 6 7 8",
        "+84 912-345-678",
        "(+84) 912 345 678",
        "(028) 3822 1234",
        "84912345678",
        "912345678",
        "o912345678",
        "an.nguyen+shop@example.com.vn",
        "an.nguyen@gmail. com",
        "an123@Gmail,com",
        "an123@gmail",
        "an123@yahoo.co.uk",
        "0912/345/678",
        "0912,345,678",
        "091*234*5678",
    ],
)
def test_contacts_are_masked(contact):
    assert mask(f"Gọi: {contact}, nhé") == f"Gọi: {'•' * len(contact)}, nhé"


@pytest.mark.parametrize(
    "text",
    [
        "giá 10.000.000đ",
        "12.090.000 - 13.090.000",
        "mua 01.02.2024 10:30",
        "pin 5000 mAh 120 Hz",
        "1,030,000,000",
        "nhận 03/12/2024 10:30",
    ],
)
def test_prices_and_dates_stay(text):
    assert mask(text) == text


@given(st.text("0123456789 .-+@(a😀"))
def test_masking_keeps_every_offset(text):
    assert all(b in (a, "•") for a, b in zip(text, mask(text), strict=True))


@pytest.mark.parametrize(
    ("author", "shown"),
    [
        ("Nguyễn Văn An", "N. V. An"),
        ("nguyenvanan1990", "ng…"),
        ("an@example.com", ""),
        ("Lan 0912345678", "La…"),
        ("", ""),
    ],
)
def test_names_are_shortened(author, shown):
    assert shorten_name(author) == shown
