"""A CRF over IOB tags whose scores are built from shared parts, so rare labels learn too."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torchcrf import CRF

from nlp.chain import forward_backward

FORBIDDEN = -1e4


def tag_parts(labels: Sequence[tuple[str, str]]) -> tuple[list[tuple[str, ...]], Tensor]:
    """The parts (O, B, I, aspect, polarity, pairs), and which make each tag: [tags, parts]."""
    tags = [[("O",)]] + [
        [(kind,), ("aspect", aspect), ("polarity", polarity), (kind, aspect), (aspect, polarity)]
        for kind in "BI"
        for aspect, polarity in labels
    ]
    parts = list(dict.fromkeys(part for tag in tags for part in tag))
    return parts, torch.tensor([[float(part in tag) for part in parts] for tag in tags])


class SpanCRF(CRF):
    """pytorch-crf's CRF with structured transitions, and a faster loss that takes soft targets.

    I may only follow B or I of its own label. What follows a tag depends on its label and not
    on whether it is B or I, so the tags' marginals determine the probability of every span.
    """

    parts: Tensor
    source: Tensor
    allowed: Tensor
    same_aspect: Tensor

    def __init__(self, labels: Sequence[tuple[str, str]]) -> None:
        # Not CRF.__init__, which would make the transitions free parameters.
        nn.Module.__init__(self)
        count = len(labels)
        self.num_tags, self.batch_first = 1 + 2 * count, False
        source = torch.tensor([0, *range(1, count + 1), *range(1, count + 1)])
        allowed = source[:, None] == source
        allowed[:, : count + 1] = True
        aspects = [None, *(aspect for aspect, _ in labels), *(aspect for aspect, _ in labels)]
        same_aspect = torch.tensor([[float(a == b) for b in aspects] for a in aspects])
        self.part_names, parts = tag_parts(labels)
        self.register_buffer("parts", parts, persistent=False)
        self.register_buffer("source", source, persistent=False)
        self.register_buffer("allowed", allowed, persistent=False)
        self.register_buffer("same_aspect", same_aspect, persistent=False)
        self.part_transitions = nn.Parameter(torch.zeros(self.parts.shape[1], self.parts.shape[1]))
        self.repeat = nn.Parameter(torch.zeros(()))

    @property
    def transitions(self) -> Tensor:
        scores = self.parts[self.source] @ self.part_transitions @ self.parts.T / 5
        scores = scores + self.repeat * self.same_aspect
        return (scores - scores[0, 0]).masked_fill(~self.allowed, FORBIDDEN)

    @property
    def start_transitions(self) -> Tensor:
        return self.transitions[0]

    @property
    def end_transitions(self) -> Tensor:
        return self.transitions[:, 0]

    @torch.no_grad()
    def marginals(self, emissions: Tensor, padding: Tensor) -> Tensor:
        return forward_backward(torch, emissions.double(), self.transitions.double(), padding)[0]

    def loss(self, emissions: Tensor, targets: Tensor, padding: Tensor) -> Tensor:
        """Summed cross-entropy from the chain with marginals `targets`, which pad with O.

        For one-hot targets this is the negative log-likelihood. The gradient is the model's
        expected counts less the targets', so autograd need not unroll the time steps.
        """
        transitions = self.transitions.masked_fill(~self.allowed, 0)
        with torch.no_grad():
            counts = torch.zeros_like(transitions, dtype=torch.float64)
            believed, log_z = forward_backward(
                torch, emissions.double(), self.transitions.double(), padding, counts
            )
        emissions = emissions.masked_fill(padding[..., None], 0)

        def score(marginals: Tensor, moves: Tensor) -> Tensor:
            return (marginals * emissions).sum() + (moves * transitions).sum()

        expected = score(believed.float(), counts.float())
        surrogate = log_z.sum().float() + expected - expected.detach()
        return surrogate - score(targets, self._moves(targets))

    def _moves(self, marginals: Tensor) -> Tensor:
        """Expected count of each transition, taking what ends and what starts as independent."""
        count = self.num_tags // 2
        edge = torch.zeros_like(marginals[:1])
        edge[..., 0] = 1
        before = torch.cat([edge, marginals]).flatten(0, 1)
        after = torch.cat([marginals, edge]).flatten(0, 1)
        going_on, starting = after[:, count + 1 :], after[:, : count + 1]
        ending = before[:, : count + 1].clone()
        ending[:, 1:] = (ending[:, 1:] + before[:, count + 1 :] - going_on).clamp(min=0)
        ending /= ending.sum(1, keepdim=True).clamp(min=1e-9)
        moves = marginals.new_zeros(self.num_tags, self.num_tags)
        moves[: count + 1, : count + 1] = ending.T @ starting
        moves[1 : count + 1, count + 1 :] = going_on.sum(0).diag()
        return moves
