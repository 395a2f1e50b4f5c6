"""Turns records into reviews by a plan, and gives each its identity."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, tzinfo
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from reviews.transfer import sources, values
from reviews.transfer.dates import DateReader, is_relative
from reviews.transfer.errors import BadValue
from reviews.transfer.guessing import PRODUCT_PARTS
from reviews.transfer.names import key, keys, mentions
from reviews.transfer.planning import Plan
from reviews.transfer.reading.records import Record
from reviews.transfer.sources import column_key
from reviews.transfer.survey import Column

Cells = dict[str, str]

STRICTEST_FIRST = ("hidden", "pending", "published")
TOTALS = keys("total, totals, sum, tổng, tổng cộng")
AVERAGES = keys("average, trung bình")  # in the text's own column, these are a fair review
# These change at the source while the review stays the same one.
CHANGING_PARTS = ("reply", "status", "helpful")
NO_PARTS = dict.fromkeys([*sources.NAMES, "source", "key"], "")
IDENTITY = re.compile(r"[0-9a-f]{32}")


class ProductKey(NamedTuple):
    name: str
    external_id: str
    sku: str


class Row(NamedTuple):
    product: ProductKey  # all empty if the row names none
    fields: dict[str, Any]  # of a ReviewInput
    identity: UUID | None  # given by our own exports
    # With no id, author or time, an identical row is another buyer saying the same.
    anonymous: bool
    remarks: list[str]  # what the import should report about it


class RowReader:
    def __init__(self, plan: Plan, zone: tzinfo) -> None:
        self.plan = plan
        self.mapping = plan.mapping
        self.scale = plan.stated_scale or 5
        self.is_own = plan.source is sources.KHENCHE
        self.clean = str.strip if self.is_own else values.clean
        self.worst_first = [(part, name) for part, names in plan.mapping.items() for name in names]
        self.worst_first.reverse()
        date_names = self.mapping.get("posted_at", [])
        self.dates = DateReader(
            UTC if mentions(" ".join(date_names[:1]), ("gmt", "utc")) else zone,
            month_first=plan.month_first,
            saved_on=plan.choices.saved_on,
        )
        self.variant_in_date = any(name in date_names for name in self.mapping.get("variant", []))
        columns = plan.survey.columns
        self.author_ids = [name for name in columns if column_key(name) in sources.AUTHOR_IDS]
        self.not_identity = {
            *(name for part in CHANGING_PARTS for name in plan.guessed.get(part, [])),
            *(name for name in columns if column_key(name) in sources.BOOKKEEPING),
            *(name for name, column in columns.items() if _numbers_rows(column, plan)),
        }
        self.not_identity -= {*self.mapping.get("text", []), *self.mapping.get("rating", [])}
        self.unknown_statuses: Counter[str] = Counter()
        self.replies: dict[str, str] = {}
        self.answered: set[str] = set()

    def collect_replies(self, records: Iterable[Record]) -> None:
        """Some platforms list a reply as a row of its own, before or after its review."""
        if "parent" not in self.mapping:
            return
        ids = set()
        for _number, cells, _problem in records:
            parts = self._parts(cells)
            if not (parent := _parent(parts)):
                ids.add(self._code(parts["id"]))
                continue
            self.answered.add(parent)
            if self._status(cells) == "published":
                self.replies.setdefault(parent, self._text(cells, parts, "text"))
        self.answered &= ids

    def read(self, record: Record) -> Row | None:
        """Raise BadValue for a row that is no review. A reply to another row gives None."""
        _number, cells, problem = record
        if problem:
            raise BadValue(problem)
        parts = self._parts(cells)
        if parent := parts["parent"] and _parent(parts):
            if parent in self.answered:
                return None
            raise BadValue(_("The row answers a review that is not in the file."))

        text = self._text(cells, parts, "text")
        if parts["title"]:
            text = values.join_title(self._text(cells, parts, "title"), text)
        rating = values.read_stars(parts["rating"], self.scale)
        if rating is None and values.CELL_ERROR in map(cells.get, self.mapping.get("rating", ())):
            raise BadValue(_("The cell for the stars holds a spreadsheet error."))
        if not text and rating is None:
            raise BadValue(_("The row has neither text nor stars."))
        if len(text) < 12 and _is_total(cells, text):
            raise BadValue(_("The row is a total, not a review."))

        external_id = parts["id"] and self._code(parts["id"])
        identity = UUID(parts["key"]) if parts["key"] and IDENTITY.fullmatch(parts["key"]) else None
        variant = parts["variant"]
        if variant and not self.is_own:
            variant = values.read_variant(variant, only_labelled=self.variant_in_date)
        reply = parts["reply"] and self._text(cells, parts, "reply")
        fields = {
            "source": self.plan.choices.source or parts["source"] or self.plan.source.name,
            "key": external_id or self._digest(cells),
            "external_id": external_id,
            "text": text,
            "rating": rating,
            "posted_at": self.dates.read(parts["posted_at"]),
            "author": parts["author"][:200],
            "variant": variant[:300],
            "reply": reply or self.replies.get(external_id, ""),
            "status": self._status(cells),
            "helpful_count": values.read_count(parts["helpful"]) if parts["helpful"] else 0,
        }
        known = identity or external_id or parts["author"] or parts["posted_at"]
        anonymous = not (known or self._has_author_id(cells))
        return Row(self._product(parts), fields, identity, anonymous, self._remarks(parts, fields))

    def _parts(self, cells: Cells) -> Cells:
        """Each part's cell: of several columns, the first that is filled."""
        parts = NO_PARTS.copy()
        for part, name in self.worst_first:
            if (cell := cells.get(name)) and (cell := self.clean(cell)):
                parts[part] = cell
        return parts

    def _text(self, cells: Cells, parts: Cells, part: str) -> str:
        text, names = parts[part], self.mapping.get(part, [])
        if self.is_own:  # a workbook's cell is shorter than the longest review
            more = text and cells.get(f"{names[0]}_continued")
            return cells[names[0]] + more if more else text
        if len(names) > 1:
            text = "\n".join(filter(None, [values.clean(cells.get(name, "")) for name in names]))
        return values.read_text(text, is_html=self.plan.source.html)

    def _remarks(self, parts: Cells, fields: dict[str, Any]) -> list[str]:
        remarks = []
        if fields["posted_at"] is None:
            remarks.append("undated")
            if self.plan.choices.saved_on is None and is_relative(parts["posted_at"]):
                remarks.append("relative")
        if fields["status"] != "published":
            remarks.append("not_public")
        if not (self.plan.choices.product or any(map(parts.get, PRODUCT_PARTS))):
            remarks.append("no_product")
        stars = parts["rating"]
        if len(stars) > 1 and self.scale == 5 and (values.read_score(stars) or (0,))[0] % 1:
            remarks.append("rounded")
        return remarks

    def _status(self, cells: Cells) -> str:
        found = "published"
        for name in self.mapping.get("status", ()):
            if name not in cells and column_key(name) not in sources.SHOWN_FLAGS:
                continue
            cell = values.clean(cells.get(name, ""))
            status = values.read_status(cell, name)
            if column_key(name) == "status":
                status = self.plan.source.statuses.get(values.read_id(cell), status)
            if status is None:  # when in doubt, a review stays out of public view
                status = "pending"
                if len(self.unknown_statuses) < 5 or cell[:40] in self.unknown_statuses:
                    self.unknown_statuses[cell[:40]] += 1
            found = min(found, status, key=STRICTEST_FIRST.index)
        return found

    def _product(self, parts: Cells) -> ProductKey:
        name, url = parts["product"], parts["product_url"]
        external_id = parts["product_id"] and self._code(parts["product_id"])
        sku = parts["sku"] and self._code(parts["sku"])
        if url and (values.is_placeholder(name) or not (name or external_id or sku)):
            name = values.name_from_url(url) or name
        if (external_id or sku) and values.is_placeholder(name):
            name = ""
        return ProductKey(name[:500], external_id[:200], sku[:200])

    def _code(self, cell: str) -> str:
        """A filler such as 0 would join every review or product that has it into one."""
        if self.is_own:
            return cell
        return "" if cell in ("0", "-") else values.read_id(cell)

    def _has_author_id(self, cells: Cells) -> bool:
        return any(values.clean(cells.get(name, "")) not in ("", "0") for name in self.author_ids)

    def _digest(self, cells: Cells) -> str:
        """The same for a row however its file was saved: in any column order, CSV or XLSX."""
        written = [
            (values.read_id(cell) or cell) if cell[-2:] in (".0", ",0") else cell
            for name, raw in cells.items()
            if name not in self.not_identity and (cell := values.clean(raw))
        ]
        data = "\0".join(sorted(written)).replace("\r\n", "\n").replace("\r", "\n")
        return "row:" + hashlib.blake2b(data.encode(errors="replace"), digest_size=16).hexdigest()


def _parent(parts: Cells) -> str:
    parent = values.read_id(parts["parent"])
    return parent if parent != "0" and parts["rating"] in ("", "0") else ""


def _numbers_rows(column: Column, plan: Plan) -> bool:
    if column_key(column.name) == "id":
        return column.numbers_rows
    # `#`, or a first column with no header, as pandas and R write their row numbers.
    unnamed = column.name == "1" or not key(column.name)
    return unnamed and column.only_counts and [column.name] not in plan.mapping.values()


def _is_total(cells: Cells, text: str) -> bool:
    filled = [cell.strip() for cell in cells.values() if cell.strip()]
    is_label = key(filled[0]) in (TOTALS if filled[0] == text else TOTALS + AVERAGES)
    return is_label and not any(letter.isalpha() for cell in filled[1:] for letter in cell)
