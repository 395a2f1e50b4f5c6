"""The BiLSTM-CRF, with each of the embeddings that it can fuse. Tensors are time-major."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from nlp.bundle import Architecture
from nlp.training.crf import SpanCRF
from nlp.training.encoder import Encoder
from nlp.vocabulary import ALPHABET, FEATURES, Vocabulary

LIMIT = 4.0  # embeddings are clipped to this, which gives int8 a fixed range

Context = dict[tuple[str, ...], Tensor]  # an encoder's vectors, by sentence


class Batch(NamedTuple):
    rows: Tensor  # [time, batch, columns]
    padding: Tensor  # [time, batch]
    context: Tensor | None = None  # [time, batch, encoder width]


class BiLSTM(nn.Module):
    """Reverses each sequence by itself: padding cannot leak, and no slow packing is needed."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden)
        self.behind = nn.LSTM(inputs, hidden)

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        steps, size = padding.shape
        time = torch.arange(steps, device=x.device)[:, None]
        mirror = torch.where(padding, time, (~padding).sum(0) - 1 - time)
        order = (mirror * size + torch.arange(size, device=x.device)).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(steps, size, -1)

        return torch.cat([self.ahead(x)[0], reverse(self.behind(reverse(x))[0])], 2)


class Network(nn.Module):
    def __init__(
        self, architecture: Architecture, vocabulary: Vocabulary, labels: Sequence[tuple[str, str]]
    ) -> None:
        super().__init__()
        self.architecture, self.vocabulary, self.labels = architecture, vocabulary, list(labels)
        width, hidden = architecture.width, architecture.hidden
        self.table = nn.Embedding(vocabulary.size, width)
        nn.init.normal_(self.table.weight, std=0.1)
        self.norm = nn.LayerNorm(width)
        inputs = width
        if architecture.subword:
            self.convolution = nn.Linear(3 * width, width)
        if architecture.char_lstm:
            self.letters = nn.Embedding(ALPHABET, width // 2)
            self.speller = BiLSTM(width // 2, width // 2)
            inputs += width // 2 * 2
        self.encoder = None
        if architecture.encoder:
            self.encoder = Encoder(architecture.encoder, architecture)
            # A tuned encoder keeps its full width; a frozen one is projected, as in the paper.
            if architecture.tune_encoder:
                inputs += self.encoder.width
            else:
                self.standardise = nn.BatchNorm1d(self.encoder.width)
                self.projection = nn.Linear(self.encoder.width, width)
                inputs += width
        self.lstms = nn.ModuleList(
            BiLSTM(2 * hidden if layer else inputs, hidden) for layer in range(architecture.layers)
        )
        self.crf = SpanCRF(labels)
        self.output = nn.Linear(2 * hidden, self.crf.parts.shape[1])

    def batch(self, sentences: Sequence[Sequence[str]], cache: Context | None = None) -> Batch:
        device = self.table.weight.device
        rows = pad_sequence([torch.tensor(self.vocabulary.rows(one)) for one in sentences])
        padding = torch.arange(len(rows))[:, None] >= torch.tensor(list(map(len, sentences)))
        context = self.encode(sentences, len(rows), cache) if self.encoder else None
        return Batch(rows.to(device), padding.to(device), context)

    def encode(
        self, sentences: Sequence[Sequence[str]], steps: int, cache: Context | None
    ) -> Tensor:
        """The encoder's vectors, padded to `steps`."""
        assert self.encoder is not None
        vectors = [cache[tuple(one)] for one in sentences] if cache else self.encoder(sentences)
        padded = pad_sequence(vectors).to(self.table.weight.device).float()
        return functional.pad(padded, (0, 0, 0, 0, 0, steps - len(padded)))

    def forward(self, batch: Batch) -> Tensor:
        return self.emissions(self.states(batch))

    def states(self, batch: Batch) -> Tensor:
        """What the last BiLSTM makes of each token, [time, batch, 2 * hidden]."""
        rows, padding, context = batch
        fused = [self._syllables(rows, padding)]
        if self.architecture.char_lstm:
            fused.append(self._spellings(rows[..., FEATURES:]))
        if context is not None:
            fused.append(self._context(context, padding))
        x = torch.cat(fused, 2)
        for layer, lstm in enumerate(self.lstms):
            states = lstm(self._drop(x), padding)
            x = x + states if layer else states
        return self._drop(x)

    def emissions(self, states: Tensor) -> Tensor:
        """[time, batch, tags]."""
        scores = self.output(states)
        with torch.autocast(scores.device.type, enabled=False):
            return scores.float() @ self.crf.parts.T

    def _syllables(self, rows: Tensor, padding: Tensor) -> Tensor:
        ids = rows[..., : FEATURES if self.architecture.subword else 1].long()
        if self.training:
            chance = torch.rand(padding.shape, device=ids.device) / self.architecture.dropout
            ids[..., 0] *= chance > (0.5 if self.architecture.subword else 0.15)
            ids[..., 1:2] *= chance[..., None] > 0.1
        x = self.norm(self.table(ids).sum(2)).clamp(-LIMIT, LIMIT)
        if not self.architecture.subword:
            return x
        x = x.masked_fill(padding[..., None], 0)
        wide = functional.pad(self._drop(x), (0, 0, 0, 0, 1, 1))
        window = torch.cat([wide[:-2], wide[1:-1], wide[2:]], 2)
        return (x + self.convolution(window).relu()).clamp(-LIMIT, LIMIT)

    def _spellings(self, letters: Tensor) -> Tensor:
        distinct, where = letters.flatten(0, 1).unique(dim=0, return_inverse=True)
        padding = distinct.T == 0
        states = self.speller(self.letters(distinct.T), padding)
        spelt = states.masked_fill(padding[..., None], -1).amax(0)
        return spelt[where].view(*letters.shape[:2], -1)

    def _context(self, context: Tensor, padding: Tensor) -> Tensor:
        if self.architecture.tune_encoder:
            return context
        standard = torch.zeros_like(context)
        standard[~padding] = self.standardise(context[~padding])
        return self.projection(self._drop(standard))

    def _drop(self, x: Tensor) -> Tensor:
        """Dropout with one mask for a whole sequence."""
        if not self.training:
            return x
        return x * functional.dropout(torch.ones_like(x[:1]), self.architecture.dropout)

    def own_state(self) -> dict[str, Tensor]:
        """The weights, less those of the encoder that training leaves as published."""
        frozen = {name for name, weight in self.named_parameters() if not weight.requires_grad}
        return {name: value for name, value in self.state_dict().items() if name not in frozen}

    def relabelled(self, labels: Sequence[tuple[str, str]]) -> "Network":
        """A copy for other labels, which keeps what this one knows of the parts that they share."""
        other = Network(self.architecture, self.vocabulary, labels)
        shared = [part for part in other.crf.part_names if part in self.crf.part_names]
        old = torch.tensor([self.crf.part_names.index(part) for part in shared])
        new = torch.tensor([other.crf.part_names.index(part) for part in shared])
        state, fresh = self.own_state(), other.own_state()
        for name in ("output.weight", "output.bias"):
            fresh[name][new] = state.pop(name)[old]
        moves = "crf.part_transitions"
        fresh[moves][new[:, None], new] = state.pop(moves)[old[:, None], old]
        other.load_own_state(fresh | state)
        return other

    def load_own_state(self, state: dict[str, Tensor]) -> None:
        if state.keys() != self.own_state().keys():
            raise RuntimeError("the weights are those of another architecture")
        self.load_state_dict(state, strict=False)
