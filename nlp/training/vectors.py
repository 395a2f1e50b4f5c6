"""Syllable vectors: learning them from plain text, and word2vec files."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch

from nlp.errors import TaggerError
from nlp.text import fold, plain, tokenize
from nlp.training.network import Network
from nlp.vocabulary import Memo

Vectors = dict[str, np.ndarray]
MOST = 20_000  # vectors kept of a file, which lists the commonest first


def learn_vectors(texts: Iterable[str], width: int) -> Vectors:
    """Factorise the positive mutual information of syllables and their neighbours.

    This is what skip-gram approximates (Levy and Goldberg, 2014), and takes seconds.
    """
    forms = Memo(plain)
    stream = [forms[token] for text in texts for token in (*tokenize(text), ".", ".", ".")]
    known = [form for form, count in Counter(stream).most_common(MOST) if count >= 3]
    if len(known) < width:
        raise TaggerError(f"Too little text: {width} dimensions need {width} syllables seen thrice")
    index = {form: i for i, form in enumerate(known)}
    ids = torch.tensor([index[form] for form in stream if form in index])
    contexts = min(len(known), 3000)
    counts = torch.zeros(len(known), 2 * contexts)
    for distance in (1, 2, 3):
        left, right = ids[:-distance], ids[distance:]
        for side, (centre, neighbour) in enumerate(((left, right), (right, left))):
            common = neighbour < contexts
            cells = (centre[common], neighbour[common] + side * contexts)
            counts.index_put_(cells, torch.tensor(1 / distance), accumulate=True)
    smoothed = counts.sum(0) ** 0.75
    counts /= counts.sum(1, keepdim=True) * smoothed / smoothed.sum() + 1e-12
    torch.manual_seed(0)
    basis, strength, _ = torch.svd_lowrank(counts.clamp_(min=1).log_(), width, niter=4)
    return dict(zip(known, (basis * strength.sqrt()).numpy(), strict=True))


def write_vectors(vectors: Vectors, path: Path) -> None:
    lines = [f"{len(vectors)} {len(next(iter(vectors.values())))}"]
    lines += [" ".join([form, *(f"{x:.4f}" for x in row)]) for form, row in vectors.items()]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def read_vectors(path: Path) -> Vectors:
    """The single syllables of a word2vec file: binary if it is named .bin, or else text."""
    vectors: Vectors = {}
    try:
        for word, row in _entries(path):
            if tokenize(word) == [word]:
                vectors.setdefault(plain(word), row)
            if len(vectors) == MOST:
                break
        if not np.isfinite(np.stack(list(vectors.values()))).all():
            raise ValueError("it holds numbers that are not finite")
    except ValueError as error:
        raise TaggerError(f"{path} is not a word2vec file: {error}") from error
    return vectors


def _entries(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    with path.open("rb") as stream:
        count, width = map(int, stream.readline().decode("utf-8-sig").split())
        for _ in range(count):
            if path.suffix == ".bin":
                word = b"".join(iter(lambda: stream.read(1).strip(b" "), b""))
                row = np.frombuffer(stream.read(4 * width), "<f4")
            else:
                word, *numbers = stream.readline().rsplit(None, width)
                row = np.array(numbers, np.float32)
            if len(row) != width:
                raise ValueError(f"a vector has {len(row)} numbers instead of {width}")
            yield word.decode(errors="replace").strip(), row


@torch.no_grad()
def start_from_vectors(network: Network, vectors: Vectors) -> None:
    """Wider vectors than the network's are cut to their principal components."""
    matrix = torch.tensor(np.stack(list(vectors.values())))
    matrix -= matrix.mean(0)
    width = min(network.architecture.width, matrix.shape[1])
    if matrix.shape[1] > width:
        matrix = matrix @ torch.linalg.svd(matrix.T @ matrix).U[:, :width]
    matrix = torch.nn.functional.normalize(matrix) * 0.2 * width**0.5
    vocabulary = network.vocabulary
    # The commonest syllable is written last, so its vector serves the form without diacritics.
    for form, row in reversed(list(zip(vectors, matrix, strict=True))):
        for i in (vocabulary.syllables.get(form), vocabulary.folded.get(fold(form))):
            if i:
                network.table.weight[i, :width] = row
