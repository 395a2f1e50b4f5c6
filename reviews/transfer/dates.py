"""Reads the many ways in which files write when a review was posted."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Any

from reviews.transfer.names import words

EARLIEST = datetime(1995, 1, 1, tzinfo=UTC)
EXCEL_DAY_ZERO = datetime(1899, 12, 30)

NUMBER = re.compile(r"\d{5,19}(?:[.,]\d+)?")
ISO = re.compile(r"\d{4}-\d\d-\d\d")
PLAIN = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})(?: (\d\d?):(\d\d)(?::(\d\d))?)?")
CLOCK = re.compile(
    r"(?:(?<=\d)T|\b(?:lúc|luc|at) |(?<![\d+:]))(?P<hour>\d{1,2})[:h](?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,]\d+)?)?\s*(?P<half>[ap]\.?m\.?|sa\b|ch\b|sáng|chiều|tối)?"
    r"\s*(?P<utc>z\b|utc|gmt)?"
    r"(?:\s*(?P<sign>[+-])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?(?![\d/.-]))?",
    re.IGNORECASE,
)
YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d{1,2})[/.-](\d{1,2})")
YEAR_LAST = re.compile(r"(?<![\d/.-])(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d\d)(?!\d)")
VIETNAMESE = re.compile(r"(\d{1,2}) (?:thang|thg|th) ?(\d{1,2}) (?:nam )?(\d{4})")
ENGLISH_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")
RELATIVE = re.compile(
    r"(?:(?:\d+|mot|an?) ?)?[a-z]+ (?:truoc|ago)\b"
    r"|hom (qua|nay|kia)|yesterday|today|vua xong|just now"
)
LEAD_IN = re.compile(r"(?:(?:da|danh gia|vao|dang|khoang|hon|about|over|posted|reviewed) )*")
LOOSE_WORDS = {"mot": "1", "vua": "hom", "xong": "nay"}


def is_relative(cell: str) -> bool:
    return len(cell.partition("|")[0]) < 60 and bool(_relative_phrase(cell))


def _relative_phrase(cell: str) -> str:
    """`2 thang truoc` out of `Đánh giá vào 2 tháng trước`, but not out of a sentence."""
    plain = words(cell.partition("|")[0])
    match = RELATIVE.search(plain)
    return match[0] if match and LEAD_IN.fullmatch(plain[: match.start()]) else ""


class DateReader:
    """Gives an aware time, or None for anything that is not plainly one."""

    def __init__(
        self, zone: tzinfo, *, month_first: bool = False, saved_on: date | None = None
    ) -> None:
        self.zone = zone
        self.month_first = month_first
        self.saved_on = saved_on
        self.latest = datetime.now(UTC) + timedelta(days=366)

    def read(self, cell: str) -> datetime | None:
        cell = cell.partition("|")[0].strip()
        if not 4 < len(cell) < 80:
            return None
        try:
            moment = self._parse(cell)
            if moment is None:
                return None
            if moment.tzinfo is None:
                moment = moment.replace(tzinfo=self.zone)
            return moment if EARLIEST <= moment <= self.latest else None
        except (ValueError, OverflowError, OSError):
            return None

    def _parse(self, cell: str) -> datetime | None:
        if plain := PLAIN.fullmatch(cell):  # the commonest form, worth a short cut
            first, second, year, hour, minute, seconds = map(int, plain.groups("0"))
            if self.month_first:
                first, second = second, first
            return datetime(year, second, first, hour, minute, seconds, tzinfo=self.zone)
        if NUMBER.fullmatch(cell):
            return _from_number(float(cell.replace(",", ".")))
        if ISO.match(cell):
            try:
                return datetime.fromisoformat(cell)
            except ValueError:
                pass
        clock = CLOCK.search(cell)
        rest = f"{cell[: clock.start()]} {cell[clock.end() :]}" if clock else cell
        if day := _read_day(rest, self.month_first):
            return datetime.combine(day, _read_clock(clock) if clock else time())
        if self.saved_on and is_relative(cell):
            return _count_back(_relative_phrase(cell), self.saved_on)
        return None


def _from_number(number: float) -> datetime | None:
    if number < 80_000:
        return EXCEL_DAY_ZERO + timedelta(seconds=round(number * 86_400))
    if 19_000_000 < number < 21_000_000:
        return datetime.strptime(str(int(number)), "%Y%m%d")
    while number > 1e11:  # milliseconds or finer
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _read_clock(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (0 if clock["half"][0] in "aAsS" else 12)
    zone = UTC if clock["utc"] else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(offset if clock["sign"] == "+" else -offset)
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)


@lru_cache(maxsize=8192)
def _read_day(text: str, month_first: bool) -> date | None:
    if match := YEAR_FIRST.search(text):
        return date(*map(int, match.groups()))
    if match := YEAR_LAST.search(text):
        day, month, year = map(int, match.groups())
        if month_first:
            day, month = month, day
        return date(year if year > 99 else 2000 + year, month, day)
    if match := VIETNAMESE.search(words(text)):
        day, month, year = map(int, match.groups())
        return date(year, month, day)
    if ENGLISH_MONTH.search(words(text)) and any(map(str.isdigit, text)):
        found = _ask_dateparser(text, STRICT_PARSING=True, PARSERS=["absolute-time"])
        return found.date() if found else None
    return None


@lru_cache(maxsize=1024)
def _count_back(phrase: str, saved_on: date) -> datetime | None:
    phrase = " ".join(LOOSE_WORDS.get(word, word) for word in phrase.split())
    midday = datetime.combine(saved_on, time(12))
    return _ask_dateparser(phrase, RELATIVE_BASE=midday, PARSERS=["relative-time"])


def _ask_dateparser(text: str, **settings: Any) -> datetime | None:
    import dateparser  # slow to import, and most files never need it

    return dateparser.parse(text, languages=["en", "vi"], settings=settings)
