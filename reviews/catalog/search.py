"""Word search, with the same results on both databases.

Terms are worked out here and the database only matches them whole. Each word is indexed as
typed and without diacritics, so `dep` finds `đẹp` while `thể` does not find `thế`. Masked text
is never indexed.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from django.db import connection
from django.db.models.expressions import RawSQL

from nlp.text import canonical, fold
from reviews.catalog.inputs import normalise
from reviews.catalog.privacy import mask

MAX_QUERY_WORDS = 12
_MAX_WORD_LENGTH = 40
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=50_000)
def _terms_of(word: str) -> tuple[str, str]:
    return canonical(word), fold(word)


def _words(text: str) -> list[str]:
    return [word[:_MAX_WORD_LENGTH] for word in _WORD.findall(text)]


def _product_term(product_id: int) -> str:
    """Lets the index itself narrow a common word to one product. No word can hold a §."""
    return f"§{product_id}"


def index_terms(text: str, product_id: int) -> str:
    terms = {term for word in set(_words(mask(text))) for term in _terms_of(word) if term}
    return " ".join([_product_term(product_id), *sorted(terms)])


def query_terms(query: str) -> list[str]:
    terms = dict.fromkeys(_terms_of(word)[0] for word in _words(normalise(query)))
    return list(terms)[:MAX_QUERY_WORDS]


def find_words(text: str, query: str) -> list[tuple[int, int]]:
    """Where the query's words stand in a text."""
    terms = set(query_terms(query))
    return [
        match.span()
        for match in _WORD.finditer(text)
        if terms.intersection(_terms_of(match[0][:_MAX_WORD_LENGTH]))
    ]


def matching_ids(terms: Sequence[str], product_id: int | None) -> RawSQL:
    """A subquery for the reviews that hold every term."""
    terms = [*terms, _product_term(product_id)] if product_id else list(terms)
    if connection.vendor == "postgresql":
        return RawSQL(
            "SELECT review_id FROM catalog_searchwords"
            " WHERE string_to_array(words, ' ') COLLATE \"C\" @> %s::text[]",
            [terms],
        )
    return RawSQL(
        "SELECT rowid AS review_id FROM catalog_searchindex WHERE catalog_searchindex MATCH %s",
        [" ".join(f'"{term}"' for term in terms)],
    )


def count_in_shop(terms: Sequence[str], shop_id: int, *, only_published: bool) -> int:
    """All the index's matches but those that are another shop's, or unpublished if asked.

    Where those are few, this is several times quicker than looking up the shop's own.
    """
    matches = matching_ids(terms, None)
    unpublished = " OR NOT status = 'published'" if only_published else ""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT count(*) FROM ({matches.sql}) AS found WHERE NOT EXISTS ("
            " SELECT 1 FROM catalog_gist WHERE review_id = found.review_id"
            f" AND (shop_id < %s OR shop_id > %s{unpublished}))",
            [*matches.params, shop_id, shop_id],
        )
        return int(cursor.fetchone()[0])
