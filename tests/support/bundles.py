"""Variants of the shipped model, which differ from it in ways that a test can see."""

import json
import shutil

from nlp.bundle import MANIFEST, locate


def copy_model(folder, name="custom", *, rename=None, **fields):
    """`rename` maps aspect codes to new ones. Without it, only the confidence differs."""
    shutil.copytree(locate("phones"), folder)
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["decoding"]["calibration"][1] += 0.01
    for aspect in manifest["aspects"]:
        if code := (rename or {}).get(aspect["code"]):
            aspect.update(code=code, vi=code.title(), en=code.title())
    (folder / MANIFEST).write_text(json.dumps(manifest | {"name": name} | fields))
    return folder
