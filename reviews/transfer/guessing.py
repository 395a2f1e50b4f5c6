"""Decides which column holds which part of a review, from names first and values second."""

import re
from collections.abc import Callable
from datetime import UTC

from reviews.transfer import sources
from reviews.transfer.dates import DateReader, is_relative
from reviews.transfer.names import key, mentions, words
from reviews.transfer.reading.records import OUTER
from reviews.transfer.sources import Source, column_key, hints_at
from reviews.transfer.survey import Column, Survey
from reviews.transfer.values import STAR_WORDS, STATUSES, VARIANT_LABEL, clean, read_id, read_score

Mapping = dict[str, list[str]]
Test = Callable[[Column], bool]

PRODUCT_PARTS = ("product", "product_id", "sku", "product_url")
LETTERS = re.compile(r"[^\W\d_]")


def guess_columns(survey: Survey, source: Source, chosen: Mapping) -> Mapping:
    """Complete what the owner has chosen. A part that they set to no column stays so."""
    return _Guess(survey, source, chosen).complete()


def suggest_columns(survey: Survey) -> Mapping:
    """What values alone point to. It is offered to the owner, and never acted on unasked."""
    columns = list(survey.columns.values())
    prose = sorted(filter(holds_prose, columns), key=lambda c: -sum(map(len, set(c.sample))))
    candidates = {
        "text": prose,
        "rating": [column for column in columns if holds_stars(column)],
        "product": [column for column in columns if _holds_product_names(column)],
        "posted_at": [column for column in columns if column.share(_is_written_date) >= 0.8],
    }
    suggestion: Mapping = {}
    for part, found in candidates.items():
        if free := [column.name for column in found if [column.name] not in suggestion.values()]:
            suggestion[part] = free[:1]
    return suggestion


def holds_stars(column: Column) -> bool:
    """Whole stars and nothing else. A column that never reaches 4 is more likely a label."""
    scores = [read_score(value) for value in column.sample]
    stars = [score[0] for score in scores if score and score[0] in (1, 2, 3, 4, 5)]
    return len(stars) > 0.9 * len(scores) and max(stars) >= 4 and not _is_row_number(column)


def holds_prose(column: Column) -> bool:
    return (
        column.share(lambda value: value.count(" ") >= 2) >= 0.4
        and column.share(_is_date) < 0.5
        and column.share(read_score) < 0.5
        and len(set(column.sample)) > 0.3 * len(column.sample)
    )


def _is_row_number(column: Column) -> bool:
    return len(column.sample) > 3 and column.numbers_rows and len(column.counts) == column.filled


def _holds_scores(column: Column) -> bool:
    return column.share(read_score) >= 0.5


def _is_score(value: str) -> bool:
    """A score in figures. Under `Đánh giá`, `Bình thường` is more likely the review itself."""
    return value[0].isdigit() and (read_score(value) or (0,))[0] >= 1


def _is_fraction(value: str) -> bool:
    return bool((read_score(value) or (0,))[0] % 0.5)


def _holds_statuses(column: Column, among: float = 0) -> bool:
    return column.share(lambda value: key(value) in STATUSES) > among


def _holds_whole_scores(column: Column) -> bool:
    scores = [read_score(value) for value in column.sample]
    whole = [score[0] for score in scores if score and score[0] % 1 == 0 and 0 < score[0] <= 10]
    return len(whole) > 0.8 * len(scores) and max(whole) >= 3


def _holds_words(column: Column) -> bool:
    """Not numbers, stars, flags or a structure that a script printed into a cell."""
    return not column.sample or column.share(_is_words) > 0.25


def _is_words(value: str) -> bool:
    if value[:2] in ("[{", "{'", '{"') or value.lower() in ("true", "false"):
        return False
    if read_score(value) and key(value) not in STAR_WORDS:
        return False
    return bool(LETTERS.search(value)) or not any(map(str.isdigit, value))


def _is_date(value: str) -> bool:
    return bool(DateReader(UTC).read(value) or DateReader(UTC, month_first=True).read(value))


def _holds_dates(column: Column) -> bool:
    return column.share(lambda value: _is_date(value) or is_relative(value)) > 0


def _repeats(column: Column) -> bool:
    sample = column.sample
    return len(sample) >= 3 and len(set(sample)) <= 0.4 * len(sample)


def _holds_star_labels(column: Column) -> bool:
    """Tiki titles each review with a fixed phrase for its stars."""
    return column.share(lambda value: key(value) in STAR_WORDS) >= 0.7


def _holds_product_names(column: Column) -> bool:
    is_long = column.share(lambda value: len(value) > 20 or any(map(str.isdigit, value))) > 0.5
    return _repeats(column) and is_long and _holds_words(column) and not _holds_star_labels(column)


class _Guess:
    def __init__(self, survey: Survey, source: Source, chosen: Mapping) -> None:
        self.survey = survey
        self.source = source
        self.mapping = dict(chosen)

    def complete(self) -> Mapping:
        for part in ("source", "key", "parent"):
            self.by_name(part)
        if "reply" in self.source.names:
            self.by_name("reply", names=self.source.names["reply"])
        self.find_stars()
        self.find_text()
        self.find_product()
        self.find_date()
        self.by_name("title", lambda column: not _holds_star_labels(column))
        self.by_name("id", self.identifies_reviews)
        self.by_name("author", lambda column: column.share(lambda value: value[0] == "{") < 0.5)
        self.by_name("variant")
        self.by_name("reply", _holds_words)
        self.by_name("helpful")
        self.take("variant", self.labelled_variants())
        for part in ("reply", "author", "variant"):
            self.take(part, self.hinted(part, _holds_words)[:1])
        self.find_status()
        return {part: columns for part, columns in self.mapping.items() if columns}

    def free(self) -> list[Column]:
        used = {name for names in self.mapping.values() for name in names}
        return [column for column in self.survey.columns.values() if column.name not in used]

    def named(self, names: tuple[str, ...], prefix: str = "") -> list[Column]:
        """Free columns with one of the names: filled ones first, then the better name."""
        ranked = [
            (not column.sample, names.index(name), column.name, column)
            for column in self.free()
            if column.name.startswith(prefix)
            and (name := column_key(column.name.removeprefix(prefix))) in names
        ]
        return [entry[-1] for entry in sorted(ranked, key=lambda entry: entry[:-1])]

    def hinted(self, part: str, test: Test) -> list[Column]:
        return [
            column
            for column in self.free()
            if column.sample
            and column_key(column.name) not in sources.KNOWN
            and hints_at(column.name, part)
            and test(column)
        ]

    def take(self, part: str, columns: list[Column]) -> None:
        if columns and part not in self.mapping:
            self.mapping[part] = [column.name for column in columns]

    def by_name(
        self,
        part: str,
        test: Test = lambda column: True,
        *,
        names: tuple[str, ...] | None = None,
        prefix: str = "",
    ) -> None:
        """Take the best column, and those that stand in for it on other sheets or lines."""
        taken: list[Column] = []
        for column in filter(test, self.named(names or self.source.names_for(part), prefix)):
            if not any(self.survey.side_by_side(column.name, other.name) for other in taken):
                taken.append(column)
        self.take(part, taken)

    def find_stars(self) -> None:
        # Whole numbers first: beside them, a column of 4.8 is the product's average.
        self.by_name("rating", lambda c: _holds_scores(c) and not c.share(_is_fraction))
        self.by_name("rating", _holds_whole_scores, names=sources.DOUBTFUL_RATINGS)
        self.by_name("rating", _holds_scores)
        self.by_name("rating", lambda c: c.share(_is_score) >= 0.5, names=sources.LIKELY_RATINGS)
        hinted = self.hinted("rating", _holds_whole_scores)
        overall = [column for column in hinted if mentions(column.name, sources.OVERALL)]
        if len(overall or hinted) == 1:
            self.take("rating", overall or hinted)
        # Unreadable stars are then reported row by row, rather than dropped unseen.
        self.by_name("rating")

    def find_text(self) -> None:
        if "text" in self.mapping:
            return
        # An empty text column beside a filled `Phản hồi` means stars only, and the shop's reply.
        names = sources.NAMES["text"]
        own = tuple(name for name in names if name not in sources.NAMES["reply"])
        self.by_name("text", lambda c: _holds_words(c) and not _only_star_labels(c), names=own)
        self.by_name("text", _holds_words, names=own)
        hinted = self.hinted("text", lambda c: _holds_words(c) and not _holds_dates(c))
        hinted = [column for column in hinted if not _is_sellers(column.name)]
        hinted = [column for column in hinted if holds_prose(column)] or hinted
        questions = all(words(column.name).count(" ") >= 3 for column in hinted)
        if len(hinted) == 1 or questions:
            self.take("text", hinted)
        self.by_name("text", _holds_words)
        # A lone review such as `10 điểm` reads as a score, but the column's name is plain.
        self.by_name("text", lambda c: c.share(str.isdigit) < 1 and len(c.sample) < 4, names=own)
        if more := [column.name for column in self.named(sources.MORE_TEXT) if column.sample]:
            self.mapping["text"] = self.mapping.get("text", []) + more

    def find_product(self) -> None:
        for prefix in ("", OUTER):
            for part in PRODUCT_PARTS:
                self.by_name(part, lambda column: bool(column.sample), prefix=prefix)
        hinted = self.hinted("product", _holds_words)
        plain = [column for column in hinted if mentions(column.name, sources.WHICH_PRODUCT)]
        self.take("product", (plain or list(filter(_holds_product_names, hinted)))[:1])
        self.by_name("product", _holds_product_names, names=sources.DOUBTFUL_PRODUCTS)
        if not any(self.mapping.get(part) for part in PRODUCT_PARTS):
            self.by_name("product_id", names=("id",), prefix=OUTER)
        # Above reviews that each name their own product, a bare `name` may well be the shop's.
        chosen = [name for part in PRODUCT_PARTS for name in self.mapping.get(part, [])]
        if all(name.startswith(OUTER) for name in chosen):
            self.by_name("product", names=sources.DOUBTFUL_PRODUCTS, prefix=OUTER)
        if not any(self.mapping.get(part) for part in PRODUCT_PARTS):
            self.by_name("product_url", _repeats, names=sources.DOUBTFUL_URLS)
            self.by_name("product_url", names=sources.DOUBTFUL_URLS, prefix=OUTER)

    def find_date(self) -> None:
        self.by_name("posted_at", _holds_dates)
        unnamed = [
            column
            for column in self.free()
            if not sources.NESTED.fullmatch(column.name)
            and column_key(column.name) not in sources.BOOKKEEPING
            and not mentions(column.name, sources.NOT_HINTS["posted_at"])
            and column.share(_is_written_date) >= 0.8
        ]
        if len(unnamed) == 1:
            self.take("posted_at", unnamed)
        self.by_name("posted_at")

    def find_status(self) -> None:
        named = [
            column
            for column in self.named(sources.NAMES["status"])
            if column.sample and (column_key(column.name) != "state" or _holds_statuses(column))
        ]
        # Whatever a column is called, `Chờ duyệt` in it must keep a review out of public view.
        unnamed = [
            column
            for column in self.free()
            if column not in named
            and not sources.NESTED.fullmatch(column.name)
            and not hints_at(column.name, "reply")
            and _holds_statuses(column, among=0.8)
            and any(STATUSES.get(key(value), "published") != "published" for value in column.counts)
        ]
        self.take("status", named or unnamed)

    def labelled_variants(self) -> list[Column]:
        dates = [self.survey.columns[name] for name in self.mapping.get("posted_at", [])]
        return [
            column
            for column in dates + self.free()
            if column.share(VARIANT_LABEL.search) > (0 if column in dates else 0.5)
        ][:1]

    def identifies_reviews(self, column: Column) -> bool:
        """A bare `id` may number the rows, and any id column may be the product's or buyer's."""
        if self.source.real_ids or self.source is sources.KHENCHE:
            return True
        if not column.sample or (column_key(column.name) == "id" and column.numbers_rows):
            return False
        products = [name for part in PRODUCT_PARTS for name in self.mapping.get(part, [])]
        texts: dict[tuple[str, ...], set[str]] = {}
        for _number, cells, _problem in self.survey.sample:
            if value := read_id(clean(cells.get(column.name, ""))):
                identity = (value, *(cells.get(name, "") for name in products))
                text = "".join(cells.get(name, "") for name in self.mapping.get("text", []))
                texts.setdefault(identity, set()).add(text.strip())
        clashes = sum(len(found) - 1 for found in texts.values())
        return clashes <= max(0.2 * len(texts), 0 if column_key(column.name) == "id" else 1)


def _only_star_labels(column: Column) -> bool:
    return len(column.sample) > 3 and column.share(read_score) == 1


def _is_sellers(header: str) -> bool:
    return hints_at(header, "reply") and mentions(header, ("shop", "cua hang", "admin", "store"))


def _is_written_date(value: str) -> bool:
    """Any number could pass for an epoch, so a column with no telling name must spell dates out."""
    return (
        not read_id(value).isdigit()
        and not re.fullmatch(r"\d+[.,]\d+", value)
        and (_is_date(value) or is_relative(value))
    )
