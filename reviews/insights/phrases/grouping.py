"""Groups the phrases that say the same of one aspect, with one polarity.

Short phrases name the groups, since they show which terms make an opinion on their own. Each
clause of every phrase then joins the most specific group whose terms it holds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nlp import Span
from reviews.insights.phrases.terms import Terms, clauses_of, kind_of, with_diacritics

MIN_REVIEWS = 4
MAX_TERMS = 3
MAX_CANDIDATES = 200
# `vải mỏng` takes in `vải mỏng dính`, unless the longer one is this many times as common.
STANDS_ALONE = 4
# Terms that are common in long phrases but this much rarer alone are a fragment, not an opinion.
MAX_PULL = 20


class Phrase(NamedTuple):
    review_id: int
    text: str
    span: Span


@dataclass(frozen=True)
class Group:
    key: str
    label: str  # its commonest short wording
    phrases: list[Phrase]  # one a review, in the order given


def group_phrases(phrases: Sequence[Phrase], aspect_name: str = "") -> list[Group]:
    """The groups of at least MIN_REVIEWS reviews, largest first. A review may be in several."""
    name = clauses_of(aspect_name)
    unsaid = name[0] if len(name) == 1 else frozenset()  # under Battery, `pin` adds nothing
    texts = dict.fromkeys(phrase.text for phrase in phrases)
    respelt = with_diacritics(texts)
    said = {t: [terms - unsaid for terms in clauses_of(respelt.get(t, t))] for t in texts}
    wordings: dict[Terms, Counter[str]] = defaultdict(Counter)
    for phrase in phrases:
        if len(clauses := said[phrase.text]) == 1 and _is_opinion(clauses[0]):
            wordings[clauses[0]][_tidy(phrase.text)] += 1

    leaders = _leaders({terms: found.total() for terms, found in wordings.items()})
    members = _assign(phrases, said, leaders)
    kept = [t for t in leaders if MIN_REVIEWS <= len(members[t]) <= MAX_PULL * wordings[t].total()]
    members = _assign(phrases, said, kept)  # what joined the others may fit a broader group
    misspelt = {_tidy(text): _tidy(new) for text, new in respelt.items() if not new.isascii()}
    groups = [
        Group(".".join(sorted(terms)), _label(wordings[terms], misspelt), list(found.values()))
        for terms, found in members.items()
    ]
    return sorted(groups, key=lambda group: (-len(group.phrases), group.key))


def _is_opinion(terms: Terms) -> bool:
    return len(terms) <= MAX_TERMS and any(not _is_subject(term) for term in terms)


def _has_quality(terms: Terms) -> bool:
    return any(kind_of(term) == "qualities" for term in terms)


def _is_subject(term: str) -> bool:
    return kind_of(term) == "things" and term[0].isalnum()  # `no earphones` is an opinion


def _leaders(counts: dict[Terms, int]) -> list[Terms]:
    """The sets of terms that may head a group, in the order in which they claim a clause."""
    # Strange words that stood alone just once are more likely a fragment than an opinion.
    likely = [terms for terms in counts if counts[terms] > 1 or _has_quality(terms)]
    likely = sorted(likely, key=lambda terms: (-counts[terms], sorted(terms)))[:MAX_CANDIDATES]
    leaders = [
        terms
        for terms in likely
        if not any(
            core < terms
            and counts[core] * STANDS_ALONE > counts[terms]
            and not any(map(_is_subject, terms - core))
            for core in likely
        )
    ]
    return sorted(leaders, key=lambda terms: (_has_quality(terms), len(terms)), reverse=True)


def _assign(
    phrases: Iterable[Phrase], said: dict[str, list[Terms]], leaders: list[Terms]
) -> dict[Terms, dict[int, Phrase]]:
    ranks_by_term = defaultdict(list)
    for rank, terms in enumerate(leaders):
        ranks_by_term[min(terms)].append(rank)
    joins = {}
    for clause in {clause for clauses in said.values() for clause in clauses}:
        ranks = [r for term in clause for r in ranks_by_term.get(term, ()) if leaders[r] <= clause]
        if ranks:
            joins[clause] = leaders[min(ranks)]
    members: dict[Terms, dict[int, Phrase]] = defaultdict(dict)
    for phrase in phrases:
        for clause in said[phrase.text]:
            if clause in joins:
                members[joins[clause]].setdefault(phrase.review_id, phrase)
    return members


def _tidy(text: str) -> str:
    return " ".join(text.lower().split())


def _label(wordings: Counter[str], misspelt: dict[str, str]) -> str:
    """The commonest that reads well: two words or more, with their diacritics."""
    best = min(wordings, key=lambda w: (" " not in w, w in misspelt, -wordings[w], len(w), w))
    return misspelt.get(best, best)
