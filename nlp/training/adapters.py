"""Low-rank adapters (LoRA; Hu et al., 2021), which make a large encoder tunable on a CPU.

The published weights need no gradients and no optimiser state, so a step costs about half as much.
"""

import torch
from torch import Tensor, nn

RANK = 32


class Adapted(nn.Module):
    """A frozen linear layer plus a low-rank correction, which starts at zero."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, RANK, bias=False)
        self.up = nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        low = self.down(rows)
        return self.frozen(rows).addmm_(low, self.up.to(low.dtype)).unflatten(0, x.shape[:-1])


def add_adapters(layers: nn.Module) -> None:
    for module in list(layers.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, Adapted(child))
