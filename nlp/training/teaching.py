"""What teachers make of some text. Their answers are cached, since they are slow to get."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file, save_file

from nlp.bundle import checksum, read_manifest
from nlp.devices import choose_device
from nlp.terminal import log
from nlp.training.context import encode_all
from nlp.training.corpus import HINT_WIDTH, Example
from nlp.training.fitting import score_batches
from nlp.training.network import Network
from nlp.training.storage import load_model

Sentences = Sequence[list[str]]
Arrays = dict[str, np.ndarray]


class Teacher(NamedTuple):
    model: str
    weight: float = 1.0


@dataclass(frozen=True)
class Panel:
    """If the first teacher has a tuned encoder, its vectors become the examples' hints."""

    teachers: Sequence[Teacher]
    sample: Sentences  # shows which directions of those vectors matter
    cache: Path
    device: str

    def ask(self, sentences: Sentences) -> list[Example]:
        """The targets are the teachers' weighted mean."""
        answers = [self.answers(teacher.model, sentences) for teacher in self.teachers]
        total = sum(teacher.weight for teacher in self.teachers)
        mean = np.zeros_like(answers[0]["marginals"], np.float32)
        for teacher, answer in zip(self.teachers, answers, strict=True):
            mean += answer["marginals"] * np.float32(teacher.weight / total)
        ends = np.cumsum(list(map(len, sentences)))[:-1]
        columns = [np.split(mean.astype(np.float16), ends)]
        if "hints" in answers[0]:
            columns.append(np.split(answers[0]["hints"], ends))
        return list(map(Example, sentences, *columns))

    def answers(self, model: str, sentences: Sentences) -> Arrays:
        """A row for each token of the sentences."""

        def read(network: Network) -> Arrays:
            log(f"Asking {model} about {len(sentences):,} reviews")
            tuned = network.architecture.tune_encoder
            axes = self._cached(model, "axes", self._find_axes) if tuned else None
            return _read(network, sentences, axes)

        return self._cached(model, sentences, read)

    def _find_axes(self, network: Network) -> Arrays:
        vectors = torch.cat(list(encode_all(network, self.sample).values())).float()
        variances, axes = torch.linalg.eigh(vectors.T.cov())
        # Half whitened, so that the first few axes lead but do not drown the rest.
        axes = (axes * variances.clamp(min=1e-6) ** -0.25)[:, -HINT_WIDTH:]
        axes = torch.nn.functional.pad(axes, (0, HINT_WIDTH - axes.shape[1]))
        centre = vectors.mean(0)
        axes /= ((vectors - centre) @ axes).std()
        return {"centre": centre.numpy(), "axes": axes.contiguous().numpy()}

    def _cached(self, model: str, question: object, find: Callable[[Network], Arrays]) -> Arrays:
        asked = json.dumps([read_manifest(model).checksums, self.sample, question])
        path = self.cache / f"answers-{checksum(asked.encode())[:16]}.safetensors"
        if not path.exists():
            found = find(load_model(model).network.to(choose_device(self.device)))
            self.cache.mkdir(parents=True, exist_ok=True)
            save_file(found, path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
        return load_file(path)


def _read(network: Network, sentences: Sentences, axes: Arrays | None) -> Arrays:
    rows: dict[str, dict[int, np.ndarray]] = {}
    for indices, batch, emissions in score_batches(network, sentences):
        found = {"marginals": network.crf.marginals(emissions, batch.padding).cpu().numpy()}
        if axes and batch.context is not None:
            found["hints"] = (batch.context.cpu().numpy() - axes["centre"]) @ axes["axes"]
        for name, values in found.items():
            for column, i in enumerate(indices):
                own = values[: len(sentences[i]), column]
                rows.setdefault(name, {})[i] = own.astype(np.float16)
    return {name: np.concatenate([by[i] for i in sorted(by)]) for name, by in rows.items()}
