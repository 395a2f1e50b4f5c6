"""Installs Khenche as a user would, outside the checkout. `make test-wheel` runs this file."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.support.installation import Installation

ROOT = Path(__file__).parents[2]


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    [wheel] = folder.glob("*.whl")
    pip(folder / "env/bin/python", "install", "--constraint", ROOT / "requirements.txt", wheel)
    return folder / "env"


@pytest.fixture(params=["wheel", "git"])
def installed(request, environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "git":
        reinstall = ("install", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
        pip(environment / "bin/python", *reinstall)
    # A proxy that is not there stands in for having no network.
    offline = dict.fromkeys(["http_proxy", "https_proxy"], "http://127.0.0.1:9")
    installation = Installation(tmp_path / "home", program=[environment / "bin/khenche"], **offline)
    yield installation
    installation.stop()


def test_it_imports_tags_and_serves(installed, environment):
    assert not list(environment.glob("lib/*/site-packages/torch"))
    Path("in.jsonl").write_text(json.dumps({"text": "Pin rất trâu", "rating": 5}))
    assert "BATTERY#POSITIVE" in installed.run("tag", "in.jsonl").stdout
    installed.run("create_shop", "mine", "--public")
    installed.run("import_reviews", "in.jsonl", "--shop", "mine", "--product", "Alpha")

    url = installed.serve("demo").url
    for path in ("/shops/demo/", "/api/v1/docs", "/shops/mine/products/alpha/"):
        page = requests.get(url + path, timeout=30)
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert page.ok and assets
        assert all(requests.get(url + asset, timeout=30).ok for asset in assets)
    assert "Đến nội dung chính" in page.text
    assert "<mark" in page.text
