import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.core.exceptions import ValidationError

from nlp import BundleError
from nlp.bundle import GRAPH, MANIFEST, checksum, locate, read_manifest
from reviews.catalog import bundles, counting, verifying
from reviews.catalog.models import Bundle, Tagging
from reviews.catalog.selection import Selection
from reviews.tagging import hub, loading, previews, registry, tasks
from reviews.tagging.models import BundleSource, RetagJob
from tests.support.bundles import copy_model
from tests.support.store import add_reviews

COMMIT = "c" * 40


def aspects(shop):
    return set(counting.count_by(Selection(shop), "aspect"))


def test_another_machine_gets_a_model_from_the_database(power_model, settings, tmp_path):
    shutil.rmtree(tmp_path / "power")
    settings.KHENCHE_HOME = tmp_path
    loading._load.cache_clear()
    (loading.folder_of(power_model) / GRAPH).write_bytes(b"cut short by a crash")
    [span] = loading.tagger_for(power_model).tag("Pin rất trâu")
    assert span.label == "POWER#POSITIVE"


def test_adding_twice_or_adding_a_shipped_model_stores_nothing_new(power_model, tmp_path):
    parts = power_model.source.parts.count()
    assert registry.add_folder(tmp_path / "power") == power_model
    assert registry.add_folder(locate("phones")).is_shipped
    assert (BundleSource.objects.count(), power_model.source.parts.count()) == (1, parts)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"task": "aspect"}, "cannot serve"),
        ({"format": 99}, "upgrade"),
        ({"name": "a/b"}, "name"),
        ({"checksums": {"../secret": "0"}}, "must list"),
        ({"rename": {"BATTERY": "CAMERA"}}, "its own code"),
        ({"rename": {"BATTERY": "*"}}, "its own code"),
        ({"aspects": [{"code": "A", "vi": "a", "en": "a"}]}, "do not match"),
        ({"scores": {"f1": float("nan")}}, "not all numbers"),
    ],
)
def test_a_bad_manifest_is_refused(db, tmp_path, change, reason):
    with pytest.raises(BundleError, match=reason):
        registry.add_folder(copy_model(tmp_path / "model", **change))
    assert not Bundle.objects.filter(is_shipped=False).exists()


def test_truncated_weights_are_refused(db, tmp_path):
    folder = copy_model(tmp_path / "model")
    (folder / "weights.safetensors").write_bytes(b"")
    with pytest.raises(BundleError, match="truncated"):
        registry.add_folder(folder)


def test_a_model_that_needs_torch_stays_out_of_the_web_process(db, tmp_path):
    checksums = dict(read_manifest("phones").checksums)
    del checksums[GRAPH]
    bundle = registry.add_folder(copy_model(tmp_path / "model", checksums=checksums))
    with pytest.raises(BundleError, match="needs torch"):
        loading.light_tagger_for(bundle)


def test_activating_and_rolling_back_retag_the_category(shop, power_model):
    add_reviews(shop, ["[Pin rất trâu|BATTERY+]"] * 3)
    category = shop.categories.get()
    phones = category.bundle
    registry.activate(category, power_model, by="an")
    assert registry.stale_counts() == {category.pk: 3}
    tasks.retag()
    assert (aspects(shop), registry.stale_counts()) == ({"POWER"}, {})

    registry.activate(category, None)
    tasks.retag()
    assert aspects(shop) == set()

    for model, found in [(power_model, {"POWER"}), (phones, {"BATTERY"})]:
        registry.roll_back(category)
        tasks.retag()
        assert (shop.categories.get().bundle, aspects(shop)) == (model, found)
    with pytest.raises(ValidationError):
        registry.roll_back(category)
    assert verifying.problems(shop) == []


def test_an_upgrade_leaves_reviews_stale_and_the_old_model_unusable(shop):
    add_reviews(shop, ["[Pin rất trâu|BATTERY+]"] * 2)
    old = Bundle.objects.create(name="phones", fingerprint="0" * 12, aspects=[], is_shipped=True)
    shop.categories.update(bundle=old)
    Tagging.objects.update(bundle=old)
    bundles.register_shipped()
    assert list(registry.recent_stale_counts().values()) == [2]
    with pytest.raises(BundleError, match="another release"):
        loading.tagger_for(old)
    with pytest.raises(ValidationError):
        registry.activate(shop.categories.get(), old)


def test_a_preview_counts_changes_on_a_spread_sample_and_stores_nothing(shop, power_model):
    add_reviews(shop, ["[Pin rất trâu|BATTERY+]"] * 300 + ["[Camera rất đẹp|PRICE-]"] * 300)
    preview = previews.preview(RetagJob(shop=shop), {shop.categories.get().pk: power_model})
    assert (preview.sampled, preview.changed) == (200, 200)
    assert {row.label: (row.gained, row.lost) for row in preview.labels} == {
        "BATTERY#POSITIVE": (0, 100),
        "POWER#POSITIVE": (100, 0),
        "PRICE#NEGATIVE": (0, 100),
        "CAMERA#POSITIVE": (100, 0),
    }
    assert preview.aspect_names["BATTERY"] == "Pin"
    assert aspects(shop) == {"BATTERY", "PRICE"}


@pytest.fixture
def mock_hub(tmp_path, monkeypatch):
    """Serves one repository, acme/model, on loopback. Yields its folder and the paths asked."""
    from huggingface_hub import constants

    folder, asked = copy_model(tmp_path / "hub", "from-hub"), []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            file = folder / self.path.rpartition("/")[2]
            exists = self.path.startswith("/acme/model/resolve/") and file.is_file()
            content = file.read_bytes() if exists else b""
            self.send_response(200 if exists else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", checksum(content))
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder, asked
        server.shutdown()


def test_a_model_comes_from_the_hub_at_one_commit(db, mock_hub):
    _folder, asked = mock_hub
    bundle = hub.add_repository("acme/model@v2")
    assert (bundle.name, bundle.source.origin) == ("from-hub", f"hf:acme/model@{COMMIT}")
    assert [path for path in asked if COMMIT not in path] == [f"/acme/model/resolve/v2/{MANIFEST}"]
    assert loading.tagger_for(bundle).tag("Pin rất trâu")


def test_hub_faults_are_one_line(db, mock_hub, monkeypatch):
    folder, asked = mock_hub
    for name in ("acme/missing", "not a name"):
        with pytest.raises(BundleError, match=r"^Cannot fetch manifest.json from [^\n]*$"):
            hub.add_repository(name)
    monkeypatch.setattr(registry, "LARGEST_FILE", 10)
    with pytest.raises(BundleError, match="larger than the limit"):
        hub.add_repository("acme/model")
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["checksums"]["model.pkl"] = "0"
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(BundleError, match="must list"):
        hub.add_repository("acme/model")
    assert not any("pkl" in path for path in asked)


def test_a_restored_manifest_writes_nothing_outside_its_folder(power_model, settings, tmp_path):
    settings.KHENCHE_HOME = tmp_path
    key = tmp_path / "secret-key"
    key.write_text("kept")
    manifest = json.loads(power_model.source.manifest)
    manifest["checksums"]["../../secret-key"] = "0" * 64
    power_model.source.manifest = json.dumps(manifest)
    power_model.source.save()

    loading.folder_of(power_model)

    assert key.read_text() == "kept"
