"""Model bundles: a folder with a manifest, a vocabulary, safetensors weights and ONNX."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from nlp.errors import BundleError
from nlp.spans import TASKS, label_parts

FORMAT = 1
SHIPPED = Path(__file__).parent / "bundled"
MANIFEST = "manifest.json"
VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
GRAPH = "model.onnx"


class Aspect(NamedTuple):
    code: str
    vi: str
    en: str


@dataclass(frozen=True)
class Architecture:
    width: int = 128  # of each embedding
    hidden: int = 158  # LSTM units in each direction
    layers: int = 2
    subword: bool = True  # add hashed character features and a convolution to the syllable
    char_lstm: bool = False
    encoder: str | None = None  # a transformers model's name or folder
    tune_encoder: bool = False
    encoder_layers: int | None = None  # the lowest that are kept; default: all
    adapted_layers: int = 0  # tune only low-rank adapters, in this many top layers
    dropout: float = 0.33


@dataclass(frozen=True)
class Decoding:
    """How span probabilities become spans; see nlp.decoding."""

    span_threshold: float = 0.35
    review_threshold: float = 0.45
    label_scales: dict[str, float] = field(default_factory=dict)  # lower both for rare labels
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and offset on the log odds
    rival_threshold: float = 0.0  # expected count that an aspect's less likely polarity needs


@dataclass(frozen=True)
class Manifest:
    name: str
    task: str
    aspects: tuple[Aspect, ...]
    architecture: Architecture
    decoding: Decoding = field(default_factory=Decoding)
    scores: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)  # the data, its terms, the settings
    checksums: dict[str, str] = field(default_factory=dict)

    @property
    def labels(self) -> list[tuple[str, str]]:
        return label_parts(self.task, [aspect.code for aspect in self.aspects])

    @property
    def fingerprint(self) -> str:
        """Changes whenever the output could, and not with names or scores."""
        parts = [self.labels, asdict(self.architecture), asdict(self.decoding), self.checksums]
        return checksum(json.dumps(parts, sort_keys=True).encode())[:12]

    def to_json(self) -> str:
        aspects = [aspect._asdict() for aspect in self.aspects]
        fields = {"format": FORMAT, **asdict(self), "aspects": aspects}
        return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"[!.]*/{MANIFEST}"))


def locate(name_or_dir: str | Path) -> Path:
    """The folder of a bundle. A shipped name wins over a folder of that name; `./name` does not."""
    if name_or_dir in shipped_names():
        return SHIPPED / name_or_dir
    folder = Path(name_or_dir)
    if not (folder / MANIFEST).is_file():
        raise BundleError(
            f"No model '{name_or_dir}': give a folder that holds {MANIFEST}, "
            f"or one of: {', '.join(shipped_names())}"
        )
    return folder


def read_manifest(name_or_dir: str | Path) -> Manifest:
    path = locate(name_or_dir) / MANIFEST
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise BundleError(
                f"{path} has format {fields['format']} and this Khenche reads up to {FORMAT}: "
                "upgrade Khenche"
            )
        return _parse(fields)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise BundleError(f"{path} is damaged ({type(error).__name__}: {error})") from error


def _parse(fields: dict[str, Any]) -> Manifest:
    if fields["task"] not in TASKS:
        raise ValueError(f"unknown task {fields['task']!r}")
    decoding = fields["decoding"]
    slope, offset = map(float, decoding["calibration"])
    return Manifest(
        name=fields["name"],
        task=fields["task"],
        aspects=tuple(Aspect(**aspect) for aspect in fields["aspects"]),
        architecture=Architecture(**fields["architecture"]),
        decoding=Decoding(
            float(decoding["span_threshold"]),
            float(decoding["review_threshold"]),
            {label: float(scale) for label, scale in decoding["label_scales"].items()},
            (slope, offset),
            float(decoding.get("rival_threshold", 0)),
        ),
        scores=fields["scores"],
        training=fields["training"],
        checksums=dict(fields["checksums"]),
    )


def read_file(folder: Path, manifest: Manifest, name: str) -> bytes:
    """One of a bundle's files, checked against the manifest."""
    try:
        content = (folder / name).read_bytes()
    except OSError as error:
        raise BundleError(f"Cannot read {folder / name}: {error.strerror}") from error
    if checksum(content) != manifest.checksums.get(name):
        raise BundleError(f"{folder / name} is corrupt or truncated: its checksum does not match")
    return content
