"""The one call that tags text."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, Self, overload

import numpy as np

from nlp.bundle import GRAPH, Manifest, locate, read_manifest
from nlp.chain import length_batches
from nlp.decoding import Candidates, choose_spans, find_candidates
from nlp.devices import choose_device, require_torch
from nlp.errors import TaggerError
from nlp.reading import WINDOW, Reader, Tokens, windows
from nlp.spans import Span
from nlp.vocabulary import Vocabulary


class Runtime(Protocol):
    batch_tokens: int

    def marginals(self, tokens: Tokens, texts: Sequence[str]) -> np.ndarray:
        """[time, batch, tags] of probabilities. Raises MemoryError if the batch is too large."""


class Tagger:
    """Finds opinion spans. Load it once, after any fork; threads may share it."""

    def __init__(
        self, manifest: Manifest, vocabulary: Vocabulary, runtime: Runtime, device: str
    ) -> None:
        self.manifest = manifest
        self.device = device
        self._reader = Reader(vocabulary, unglue=manifest.architecture.subword)
        self._runtime = runtime

    @classmethod
    def load(
        cls, model: str | Path = "phones", *, device: str = "auto", threads: int | None = None
    ) -> Self:
        """`model` is a shipped model's name or a bundle's folder; `device` is auto, cpu or cuda."""
        if threads is not None and threads < 1:
            raise TaggerError(f"The number of threads must be 1 or more, not {threads}")
        folder = locate(model)
        manifest = read_manifest(folder)
        vocabulary = Vocabulary.load(folder, manifest)
        device = choose_device(device)
        if device == "cpu" and GRAPH in manifest.checksums:
            from nlp.onnx_runtime import OnnxRuntime

            return cls(manifest, vocabulary, OnnxRuntime(folder, manifest, threads), device)
        require_torch(f"The model '{manifest.name}'")
        from nlp.torch_runtime import TorchRuntime

        return cls(manifest, vocabulary, TorchRuntime.load(folder, device, threads), device)

    @overload
    def tag(self, texts: str) -> tuple[Span, ...]: ...  # type: ignore[overload-overlap]
    @overload
    def tag(self, texts: Iterable[str]) -> list[tuple[Span, ...]]: ...
    def tag(self, texts: str | Iterable[str]) -> tuple[Span, ...] | list[tuple[Span, ...]]:
        """The sorted, disjoint spans of one text, or a list of them for many texts."""
        if isinstance(texts, str):
            return self.tag([texts])[0]
        texts = list(texts)
        tagged = self._tag([text if len(text) <= WINDOW else "" for text in texts])
        for i, text in enumerate(texts):
            if len(text) > WINDOW:
                tagged[i] = tuple(
                    span._replace(start=start + span.start, end=start + span.end)
                    for start, end in windows(text)
                    for span in self._tag([text[start:end]])[0]
                )
        return tagged

    def _tag(self, texts: Sequence[str]) -> list[tuple[Span, ...]]:
        labels, decoding = self.manifest.labels, self.manifest.decoding
        tagged: list[tuple[Span, ...]] = [()] * len(texts)
        for batch, found in self.candidates(texts):
            chosen = choose_spans(found, len(batch), labels, decoding)
            for i, spans in zip(batch, chosen, strict=True):
                tagged[i] = spans
        return tagged

    def candidates(self, texts: Sequence[str]) -> Iterator[tuple[list[int], Candidates]]:
        """The indices of each batch of texts, and every span that the model finds possible."""
        reader, runtime = self._reader, self._runtime
        packed = list(map(reader.read, texts))
        waiting = length_batches(list(map(reader.count, packed)), runtime.batch_tokens)
        while waiting:
            batch = waiting.pop()
            tokens = reader.batch([packed[i] for i in batch])
            try:
                marginals = runtime.marginals(tokens, [texts[i] for i in batch])
            except MemoryError:
                if len(batch) == 1:
                    size = len(texts[batch[0]])
                    raise TaggerError(f"Out of memory on a text of {size:,} characters") from None
                runtime.batch_tokens = int(tokens.lengths.max()) * len(batch) // 2
                left = [i for other in (*waiting, batch) for i in other]
                halved = length_batches(
                    [reader.count(packed[i]) for i in left], runtime.batch_tokens
                )
                waiting = [[left[i] for i in other] for other in halved]
                continue
            yield batch, find_candidates(marginals, tokens)
