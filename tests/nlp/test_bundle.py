import json
import shutil
from dataclasses import replace

import pytest

from nlp import BundleError, Tagger
from nlp.bundle import Decoding, locate, read_manifest, shipped_names


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(locate("phones"), tmp_path / "copy")


def edit(folder, **fields):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


def test_the_shipped_bundle_is_small_and_describes_itself():
    manifest = read_manifest("phones")
    assert "phones" in shipped_names()
    assert (manifest.name, manifest.task) == ("phones", "aspect#polarity")
    assert manifest.aspects[0] == ("BATTERY", "Pin", "Battery")
    assert "research" in manifest.training["terms"]
    assert sum(path.stat().st_size for path in locate("phones").iterdir()) < 20e6


def test_the_fingerprint_follows_the_output_and_not_the_name():
    manifest = read_manifest("phones")
    assert replace(manifest, name="other", scores={}).fingerprint == manifest.fingerprint
    assert replace(manifest, decoding=Decoding(0.9)).fingerprint != manifest.fingerprint
    assert replace(manifest, checksums={}).fingerprint != manifest.fingerprint


@pytest.mark.parametrize("name", ["manifest.json", "vocabulary.json", "model.onnx"])
@pytest.mark.parametrize("damage", ["truncate", "overwrite", "delete"])
def test_a_damaged_file_is_named(copy, name, damage):
    content = (copy / name).read_bytes()
    (copy / name).unlink()
    if damage != "delete":
        tail = b"\xff" + content[101:] if damage == "overwrite" else b""
        (copy / name).write_bytes(content[:100] + tail)
    with pytest.raises(BundleError, match=name):
        Tagger.load(copy, device="cpu")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format": 2}, "upgrade Khenche"),
        ({"task": "mood"}, "damaged"),
        ({"decoding": []}, "damaged"),
        ({"aspects": [{"code": "A", "vi": "A", "en": "A"}]}, "do not match"),
    ],
)
def test_a_wrong_manifest_is_refused(copy, fields, message):
    edit(copy, **fields)
    with pytest.raises(BundleError, match=message):
        Tagger.load(copy, device="cpu")


def test_an_unknown_model_lists_the_shipped_ones():
    with pytest.raises(BundleError, match="phones"):
        Tagger.load("lipstick-typo")
