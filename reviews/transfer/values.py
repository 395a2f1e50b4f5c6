"""Reads one cell as stars, a status, an id or text."""

import html
import math
import re
import unicodedata
from functools import lru_cache
from urllib.parse import parse_qs, unquote, urlsplit

import nh3
from django.utils.translation import gettext as _

from reviews.transfer.errors import BadValue
from reviews.transfer.names import key, keys, words
from reviews.transfer.sources import HIDDEN_FLAGS, SHOWN_FLAGS, column_key

# What scripts and spreadsheets write in a cell that has no value.
NO_VALUE = frozenset(
    ["", "nan", "NaN", "null", "NULL", "None", "N/A", "n/a", "#N/A", "NaT", "undefined", "[]", "{}"]
)
# A formula that failed. Every error in a workbook is read as this one.
CELL_ERROR = "#N/A"

NUMBER = r"(\d{1,3}(?:[.,]\d+)?(?:e\+0?[01])?)"
STARS = re.compile(
    rf"(?:rated|rating:?|đánh giá:?|[★⭐]+)?\s*{NUMBER}\s*"
    r"(?:sao|stars?|điểm|diem|[★⭐*]+)?\s*"
    rf"(?:(?:/|out of|trên|tren)\s*{NUMBER}\s*(?:sao|stars?|điểm|diem|[★⭐*]+)?)?"
    r"\.?(?:\s*[-–:(]\s*\D+)?"
)
STAR_SYMBOLS = re.compile(r"([★⭐🌟*]{1,5})[☆✩]*")
STAR_WORDS = {
    name: stars
    for stars, names in {
        1: "one, một sao, rất không hài lòng, rất tệ",
        2: "two, hai sao, không hài lòng",
        3: "three, ba sao, bình thường",
        4: "four, bốn sao, hài lòng",
        5: "five, năm sao, rất hài lòng, cực kì hài lòng, cực kỳ hài lòng",
    }.items()
    for name in keys(names)
}

YES = keys("1, true, yes, y, x, có, rồi, đúng")
NO = keys("0, false, no, n, không, chưa, sai")
STATUSES = {
    name: status
    for status, names in {
        "published": """published, publish, approved, approve, active, visible, public, show, shown,
            live, ok, accepted, enabled, normal, featured,
            đã duyệt, duyệt, đã phê duyệt, hiển thị, hiện,
            đang hiển thị, đã hiển thị, công khai, đã đăng, đã xuất bản, xuất bản, bình thường,
            replied, unreplied, not replied, đã trả lời, chưa trả lời, đã phản hồi, chưa phản hồi,
            đã xử lý, chưa xử lý, đang xử lý, đã giao, đã giao hàng, đã mua hàng, hoàn thành""",
        "pending": """pending, hold, unapproved, not approved, not yet, waiting, draft, in review,
            moderation, chờ duyệt, chưa duyệt, đang chờ, đang chờ duyệt, chờ phê duyệt, nháp""",
        "hidden": """hidden, hide, unpublished, spam, trash, post-trashed, deleted, removed,
            flagged, rejected, declined, disapproved, archived, inactive, disabled, private,
            blocked, ẩn,
            đã ẩn, bị ẩn, đang ẩn, không hiển thị, từ chối, bị từ chối, đã từ chối, không duyệt,
            đã xóa, vi phạm""",
    }.items()
    for name in keys(names)
}

# Excel shortens a long number to 1.23457E+11, which many reviews would then share.
ROUNDED_NUMBER = re.compile(r"\d[.,]?\d*[eE]\+\d+")
WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")
VARIANT_LABEL = re.compile(r"(?:phân loại(?: hàng)?|phan loai(?: hang)?|variation)\s*:\s*", re.I)
WRAPPED_IN_HTML = re.compile(r"<(p|div|span)\b.*</(p|div|span)>", re.DOTALL | re.IGNORECASE)
LINE_BREAK = re.compile(r"<br\s*/?>[ \t]*(?:\r?\n)?", re.IGNORECASE)
BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6]|blockquote)>\s*", re.IGNORECASE)
# In `pin <a tiếng` the bracket opens no tag, but an HTML parser would drop what follows.
LONE_BRACKET = re.compile(r"<(?![a-zA-Z/!][^<>]*>)")


def clean(cell: str) -> str:
    cell = cell.strip()
    return "" if cell in NO_VALUE else unicodedata.normalize("NFC", cell)


@lru_cache(maxsize=1024)
def read_score(cell: str) -> tuple[float, float | None] | None:
    """Return a score and the scale that the cell itself states, or None if it is no score."""
    if len(cell) > 60:
        return None
    cell = unicodedata.normalize("NFKC", cell).replace("\ufe0f", "").lower()
    if match := STARS.fullmatch(cell):
        score, scale = (float(part.replace(",", ".")) if part else None for part in match.groups())
        return score or 0, scale
    if match := STAR_SYMBOLS.fullmatch(cell.replace(" ", "")):
        return len(match[1]), 5
    if stars := STAR_WORDS.get(key(cell)):
        return stars, 5
    return None


def read_stars(cell: str, scale: int) -> int | None:
    """Return 1 to 5, rounding halves up. Platforms write 0 where a buyer gave no stars."""
    if cell in ("", "-"):
        return None
    found = read_score(cell)
    if found is None:
        raise BadValue(_("“%(value)s” is not a number of stars.") % {"value": cell[:60]})
    score, top = found[0], found[1] or scale
    if score > top:
        raise BadValue(
            _("The rating %(value)s is outside the scale of 1 to %(scale)d.")
            % {"value": cell, "scale": top}
        )
    return max(1, math.floor(score * 5 / top + 0.5)) if score else None


def read_status(cell: str, column: str) -> str | None:
    """Return published, pending or hidden, or None for a word that is not known."""
    name, word = column_key(column), key(read_id(cell))
    if cell in ("✓", "✔", "✅", "☑"):
        word = "yes"
    if name in HIDDEN_FLAGS:
        if not cell or word in NO:
            return "published"
        return STATUSES.get(word, "hidden")
    if not cell:
        return "pending" if name in SHOWN_FLAGS else "published"
    if word in YES and not cell.startswith("-"):
        return "published"
    if word in NO:
        return "pending"
    return STATUSES.get(word)


def read_id(cell: str) -> str:
    if "." not in cell and "," not in cell and "+" not in cell:
        return cell
    if ROUNDED_NUMBER.fullmatch(cell):
        return ""
    match = WHOLE_NUMBER.fullmatch(cell)
    return match[1] if match else cell


def read_count(cell: str) -> int:
    digits = read_id(cell) if cell.endswith(".0") else cell.replace(".", "").replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0


def read_text(cell: str, *, is_html: bool) -> str:
    """Take the markup off HTML. Anything else that holds brackets is the buyer's own text."""
    if "<" not in cell and not (is_html and "&" in cell):
        return cell
    cell = LINE_BREAK.sub("\n", cell)
    if is_html or WRAPPED_IN_HTML.fullmatch(cell):
        markup = LONE_BRACKET.sub("&lt;", BLOCK_END.sub("\n", cell))
        cell = html.unescape(nh3.clean(markup, tags=set()))
    return cell.strip()


def join_title(title: str, body: str) -> str:
    """Put a title above its text, unless it only repeats how the text begins."""
    stem = title.rstrip(".… ")
    if not stem or " ".join(body.split()).casefold().startswith(" ".join(stem.split()).casefold()):
        return body
    return f"{title}\n{body}".strip()


def read_variant(cell: str, *, only_labelled: bool = False) -> str:
    """Read `Đen`, or the same out of `2025-03-26 16:43 | Phân loại hàng: Đen`."""
    if label := VARIANT_LABEL.search(cell):
        return cell[label.end() :].strip()
    return "" if only_labelled else cell


def name_from_url(url: str) -> str:
    """`https://shop.vn/p/tai-nghe-x1.html?ref=a` gives `tai-nghe-x1`."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    name = re.sub(r"\.(html?|php|aspx?)$", "", unquote(parts.path).rstrip("/").rpartition("/")[2])
    query = parse_qs(parts.query)
    ids = [query[name][0] for name in ("id", "p", "product", "product_id") if name in query]
    return " ".join([name, *ids[:1]]).strip()


def is_placeholder(name: str) -> bool:
    return words(name) in ("unknown", "khong ro", "khong xac dinh")
