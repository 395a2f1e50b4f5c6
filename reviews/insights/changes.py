"""Where blame has clearly risen or fallen since the period before."""

from dataclasses import dataclass

from reviews.catalog import highlights, paging, privacy
from reviews.catalog.counting import Count
from reviews.catalog.models import Polarity
from reviews.catalog.selection import Selection
from reviews.insights import estimates
from reviews.insights.profiles import Profile

MOST_CHANGES = 4
_QUOTES, _QUOTE_LENGTHS = 2, range(15, 120)


@dataclass(frozen=True)
class Change:
    aspect: str
    now: Profile
    before: Profile

    @property
    def counts(self) -> tuple[Count, Count]:
        now, before = (side.by_aspect.get(self.aspect, Count()) for side in (self.now, self.before))
        return now, before

    @property
    def shares(self) -> tuple[estimates.Estimate | None, estimates.Estimate | None]:
        now, before = map(estimates.blame_share, self.counts)
        return now, before

    @property
    def is_worse(self) -> bool:
        return estimates.z_score(*self.shares) > 0

    @property
    def evidence(self) -> Selection:
        """The complaints behind a turn for the worse, or the praise behind one for the better."""
        polarity = Polarity.NEGATIVE if self.is_worse else Polarity.POSITIVE
        return self.now.selection.but(aspects=(self.aspect,), polarity=polarity.value)

    def quotes(self) -> list[str]:
        """The newest few phrases, those of a readable length first."""
        evidence = self.evidence
        phrases = dict.fromkeys(
            privacy.mask(review.text)[span.start : span.end]
            for review in paging.page(evidence, size=6, with_products=False).reviews
            for span in highlights.matching(review.spans, evidence)[:1]
        )
        return sorted(phrases, key=lambda phrase: len(phrase) not in _QUOTE_LENGTHS)[:_QUOTES]


def find(pairs: list[tuple[Profile, Profile]]) -> list[Change]:
    """The clearest changes in pairs of (now, before), allowing for how many were looked at."""
    candidates = [Change(aspect, now, before) for now, before in pairs for aspect in now.by_aspect]
    tested = [
        change
        for change in candidates
        if min(count.reviews for count in change.counts) >= estimates.FEWEST_FOR_A_CLAIM
    ]
    clear = [change for change in tested if estimates.direction(*change.shares, among=len(tested))]
    return sorted(clear, key=lambda change: -abs(estimates.z_score(*change.shares)))[:MOST_CHANGES]
