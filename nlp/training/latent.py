"""A CRF likelihood over every tagging that agrees with a review's labels.

An example's targets are weights here, not probabilities: zero forbids a tag at a token, and the
rest say how well a span's edge would sit there. One-hot targets keep their usual meaning.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from nlp.chain import forward_backward
from nlp.text import is_word
from nlp.training.corpus import Example
from nlp.training.crf import FORBIDDEN, SpanCRF

DOUBT = 0.02  # no guide is surer of an edge than this allows
BONUS = 1.5  # in log odds, for a span where the guide sees an opinion: second mentions count too
MOST_REQUIRED = 3  # of a review's labels, the least expected; the work doubles with each
LEAST_EXPECTED = 0.1  # a required label is lifted to this many spans, or the sums below cancel


def lattice(tokens: list[str], labels: Sequence[int], count: int, guide: np.ndarray) -> Example:
    """Allow spans of `labels`, out of `count`, with the edges of a guide's [tokens, tags].

    Only the guide's edges given that there is a span matter, so its aspects may be any.
    """
    guide = guide.astype(np.float64)
    middle = 1 + guide.shape[1] // 2
    begins, goes_on = guide[:, 1:middle].sum(1), guide[:, middle:].sum(1)
    inside = begins + goes_on + 1e-6
    first = (begins / inside).clip(DOUBT, 1 - DOUBT)
    last = (1 - np.append(goes_on[1:], 0) / inside).clip(DOUBT, 1 - DOUBT)
    words = np.array([is_word(token) for token in tokens])
    # A template's heading, such as "Kết cấu:", is no opinion without what follows it.
    heading = np.array([token.startswith(":") for token in (*tokens[1:], "")])
    last[~words | heading] = DOUBT / 10
    # Each token is weighed as the span's last, and the next one takes that weight back.
    before = np.roll(last, 1)
    weights = np.zeros((len(tokens), 1 + 2 * count), np.float32)
    weights[:, 0] = 1
    for label in labels:
        weights[:, 1 + label] = words * first * last * np.exp(BONUS * inside)
        weights[1:, 1 + count + label] = ((1 - first) * last * (1 - before) / before)[1:]
    return Example(tokens, weights)


class LatentCRF(SpanCRF):
    def loss(self, emissions: Tensor, targets: Tensor, padding: Tensor) -> Tensor:
        """Its gradient is that of the log probability that a tagging agrees with the labels."""
        return super().loss(emissions, self.agreeing(emissions, targets, padding), padding)

    @torch.no_grad()
    def agreeing(self, emissions: Tensor, weights: Tensor, padding: Tensor) -> Tensor:
        """Tag probabilities among the taggings that hold each allowed label at least once."""
        count = self.num_tags // 2
        begins = slice(1, 1 + count)
        scores = emissions.double() + weights.double().log().clamp(min=FORBIDDEN)
        loose = self.marginals(scores, padding)
        allowed = weights[..., begins].sum(0) > 0
        expected = loose[..., begins].sum(0).masked_fill(~allowed, torch.inf)
        scores[..., begins] += (LEAST_EXPECTED / expected).log().clamp(0, 30)
        required = allowed & (expected.argsort(1).argsort(1) < MOST_REQUIRED)

        # Inclusion and exclusion: one chain for each subset of required labels that is left out.
        subsets = 2 ** required.sum(1)
        review = torch.repeat_interleave(subsets)
        whole = subsets.cumsum(0) - subsets
        subset = torch.arange(len(review), device=review.device) - whole[review]
        bit = (required.cumsum(1) - 1).clamp(min=0)
        left_out = required[review] & ((subset[:, None] >> bit[review]) & 1).bool()
        chains = scores[:, review]
        chains[..., begins] += FORBIDDEN * left_out
        marginals, log_z = forward_backward(
            torch, chains, self.transitions.double(), padding[:, review]
        )
        share = (log_z - log_z[whole][review]).exp() * (-1) ** left_out.sum(1)
        mixed = torch.zeros_like(loose).index_add_(1, review, marginals * share[:, None])
        total = mixed.sum(2, keepdim=True)
        # A review with more labels than words has no such tagging.
        return torch.where(total > 1e-10, mixed / total, loose).clamp(0, 1).float()
