"""Networks to bundles and back."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load, save

from nlp import bundle
from nlp.bundle import Manifest
from nlp.errors import BundleError
from nlp.training.network import Network
from nlp.vocabulary import Vocabulary


class Model(NamedTuple):
    manifest: Manifest
    network: Network


def load_model(name_or_dir: str | Path) -> Model:
    folder = bundle.locate(name_or_dir)
    manifest = bundle.read_manifest(folder)
    weights = bundle.read_file(folder, manifest, bundle.WEIGHTS)
    network = Network(manifest.architecture, Vocabulary.load(folder, manifest), manifest.labels)
    try:
        network.load_own_state(load(weights))
    except (RuntimeError, SafetensorError) as error:
        raise BundleError(f"The manifest of {folder} does not match its weights") from error
    return Model(manifest, network.eval())


def save_model(model: Model, folder: Path) -> Manifest:
    """Write a bundle. The manifest goes last, so a half-written one fails its checksums."""
    network = model.network.cpu().eval()
    files = {bundle.VOCABULARY: network.vocabulary.to_json().encode()}
    if network.encoder is None:
        from nlp.training.export import export_graph, round_weights

        round_weights(network)
        files[bundle.GRAPH] = export_graph(network)
    state = network.own_state()
    files[bundle.WEIGHTS] = save(
        {name: value.half() if value.dim() > 1 else value for name, value in state.items()}
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    checksums = {name: bundle.checksum(content) for name, content in files.items()}
    manifest = replace(model.manifest, checksums=checksums)
    save_manifest(manifest, folder)
    return manifest


def save_manifest(manifest: Manifest, folder: Path) -> None:
    partial = folder / f"{bundle.MANIFEST}.partial"
    partial.write_text(manifest.to_json(), encoding="utf-8")
    partial.replace(folder / bundle.MANIFEST)
