"""One vector for each token from XLM-RoBERTa, or another transformers encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from nlp.bundle import Architecture
from nlp.chain import length_batches
from nlp.errors import TaggerError
from nlp.text import canonical, is_title, is_word, plain
from nlp.training.adapters import add_adapters
from nlp.vocabulary import Memo

WINDOW = 500  # subwords; longer text is read one window at a time
PIECES = 6  # subwords kept of one token


class ByteDropout(nn.Dropout):
    """Draws eight decisions from each random number; torch's own takes a tenth of a CPU step."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        noise = torch.randint(-(2**63), 2**63 - 1, (x.numel() // 8 + 1,), device=x.device)
        kept = noise.view(torch.uint8)[: x.numel()].view(x.shape) >= round(256 * self.p)
        return x * kept.to(x.dtype).div_(1 - self.p)


class Encoder(nn.Module):
    def __init__(self, name: str, architecture: Architecture) -> None:
        super().__init__()
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.model = AutoModel.from_pretrained(
                name,
                add_pooling_layer=False,
                attention_probs_dropout_prob=0.0,
                attn_implementation="eager",  # the fused kernel is slow on short text on a CPU
                use_safetensors=True,
            )
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise TaggerError(f"Cannot load the encoder '{name}': {reason}") from error
        for module in list(self.model.modules()):
            if isinstance(dropout := getattr(module, "dropout", None), nn.Dropout) and dropout.p:
                module.dropout = ByteDropout(dropout.p)
        self.tune = architecture.tune_encoder
        self.model.requires_grad_(self.tune and not architecture.adapted_layers)
        self.model.get_input_embeddings().requires_grad_(False)
        if architecture.encoder_layers:
            del self.model.encoder.layer[architecture.encoder_layers :]
        if architecture.adapted_layers:
            add_adapters(self.model.encoder.layer[-architecture.adapted_layers :])
        self.width: int = self.model.config.hidden_size
        self._pieces = Memo(self._split)

    def halve_frozen_weights(self) -> None:
        """Under bfloat16 autocast, this saves converting them again for every batch."""
        for module in self.model.modules():
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.bfloat16()

    def _split(self, token: str) -> list[int]:
        # Token by token, so that no offsets have to survive the tokenizer's own normaliser.
        stretched = len(canonical(token)) > len(plain(token)) + 1
        form = canonical(token) if is_word(token) and not stretched else plain(token)
        ids = self.tokenizer.encode(
            form.capitalize() if is_title(token) else form, add_special_tokens=False
        )
        if len(ids) > 1 and self.tokenizer.convert_ids_to_tokens(ids[0]) == "▁":
            ids = ids[1:]
        return ids[:PIECES] or [self.tokenizer.unk_token_id]

    def forward(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """[tokens, width] for each sentence: the mean of each token's subwords."""
        self.model.train(self.training and self.tune)
        windows: list[list[list[int]]] = []
        for sentence in sentences:
            room = 0
            for pieces in map(self._pieces.__getitem__, sentence):
                if len(pieces) > room:
                    windows.append([])
                    room = WINDOW
                windows[-1].append(pieces)
                room -= len(pieces)
        vectors: dict[int, Tensor] = {}
        for batch in length_batches([sum(map(len, window)) for window in windows], 8192):
            vectors.update(zip(batch, self._read([windows[i] for i in batch]), strict=True))
        joined = torch.cat([vectors[i] for i in range(len(windows))])
        return list(joined.split([len(sentence) for sentence in sentences]))

    def _read(self, windows: list[list[list[int]]]) -> list[Tensor]:
        tokenizer, device = self.tokenizer, self.model.device
        rows, owners = [], []
        for window in windows:
            flat = [piece for pieces in window for piece in pieces]
            rows.append(torch.tensor([tokenizer.cls_token_id, *flat, tokenizer.sep_token_id]))
            owners.append(torch.tensor([-1, *(i for i, ps in enumerate(window) for _ in ps), -1]))
        ids = pad_sequence(rows, True, tokenizer.pad_token_id).to(device)
        owner = pad_sequence(owners, True, -1).to(device)
        output = self.model(
            ids, attention_mask=ids != tokenizer.pad_token_id, output_hidden_states=not self.tune
        )
        if self.tune:
            states = output.last_hidden_state
        else:
            # A frozen encoder's last layer serves its pretraining task; the upper half says more.
            states = torch.stack(output.hidden_states[len(output.hidden_states) // 2 :]).mean(0)
        places = torch.arange(max(map(len, windows)), device=device)
        pool = (owner[:, None, :] == places[:, None]).to(states.dtype)
        pooled = pool / pool.sum(2, keepdim=True).clamp(min=1) @ states
        return [vectors[: len(window)] for vectors, window in zip(pooled, windows, strict=True)]
