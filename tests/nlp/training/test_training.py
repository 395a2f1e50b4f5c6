"""Train, save, load and tag, on tiny networks."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors import safe_open

from nlp import BundleError, Tagger, TaggerError
from nlp.bundle import Architecture, read_manifest
from nlp.cli import main
from nlp.commands import distil
from nlp.files import Review
from nlp.presets import PRESETS, Schedule
from nlp.spans import TASKS, project_label
from nlp.text import tokenize
from nlp.torch_runtime import TorchRuntime
from nlp.training import job as jobs
from nlp.training.corpus import HINT_WIDTH, to_example
from nlp.training.fitting import fit
from nlp.training.job import Job
from nlp.training.network import Network
from nlp.training.storage import load_model
from nlp.training.supervised import fine_tune, train
from nlp.training.teaching import Panel, Teacher
from nlp.vocabulary import Vocabulary
from tests.nlp.samples import CLAUSES, REVIEWS, labelled, write

TINY = Architecture(width=16, hidden=14, dropout=0.05)
QUICK = Schedule(epochs=8, batch_tokens=70, learning_rate=0.03, retype=False)
TEXT = "mới mua, pin tụt nhanh, chụp ảnh đẹp"
FOUND = [(9, 22, "BATTERY#NEGATIVE"), (24, 36, "CAMERA#POSITIVE")]


def labels(folder, text=TEXT):
    return [(s.start, s.end, s.label) for s in Tagger.load(folder, device="cpu").tag(text)]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """A random XLM-RoBERTa, small enough to need no download."""
    from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({f"▁{token}" for review in labelled() for token in tokenize(review.text)})
    pieces = [(piece, -1.0) for piece in ("<s>", "<pad>", "</s>", "<unk>", "▁", *words, "<mask>")]
    XLMRobertaTokenizer(vocab=pieces).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 514}
    config = XLMRobertaConfig(
        vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    XLMRobertaModel(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("preset", "task"),
    [(preset, TASKS[0]) for preset in PRESETS] + [("char", "aspect"), ("xlmr-base", "polarity")],
)
def test_each_fusion_learns_and_serves(preset, task, encoder, tmp_path, monkeypatch):
    architecture = replace(PRESETS[preset][0], width=16, hidden=14, dropout=0.05)
    monkeypatch.setitem(PRESETS, preset, (architecture, QUICK))
    data, out = write(tmp_path / "data", labelled()), tmp_path / "model"
    dev = write(tmp_path / "dev", [*labelled(), Review("chụpảnh")])  # read as two syllables
    argv = ["train", data, "--dev", dev, "--out", str(out), "--embeddings", preset, "--task", task]
    assert main(argv + (["--encoder", encoder] if architecture.encoder else [])) == 0

    assert labels(out) == [(a, b, project_label(label, task)) for a, b, label in FOUND]
    assert labels(out, f"{TEXT}. " * 80)[-1][1] > len(TEXT) * 80  # more than one encoder window
    assert read_manifest(out).scores["span"][task]["micro"]["f1"] > 90
    with safe_open(out / "weights.safetensors", "np") as weights:
        names = weights.keys()
    assert any(name.startswith("encoder.") for name in names) == architecture.tune_encoder
    if not architecture.encoder:
        tagger = Tagger.load(out, device="cpu")
        assert tagger.tag(REVIEWS[:20]) == [tagger.tag(text) for text in REVIEWS[:20]]
        tokens = tagger._reader.batch([tagger._reader.read(text) for text in REVIEWS[:20]])
        exact = TorchRuntime.load(out, "cpu", 1).marginals(tokens, [])
        assert abs(tagger._runtime.marginals(tokens, []) - exact).mean() < 0.003


def test_a_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch, capsys):
    schedule = replace(QUICK, epochs=3, retype=True)

    def run(name, schedule=schedule):
        return train(Job(labelled(), tmp_path / name, dev=labelled(), device="cpu"), TINY, schedule)

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(jobs, "viterbi_f1", lambda *_: 1 / 0)
        run("broken")
    with pytest.raises(TaggerError, match="other data or settings"):
        run("broken", replace(schedule, seed=1))
    assert run("broken").fingerprint == run("whole").fingerprint
    assert "Resuming after epoch 1" in capsys.readouterr().err
    assert (
        run("reseeded", replace(schedule, seed=1)).fingerprint
        != read_manifest(tmp_path / "whole").fingerprint
    )
    with pytest.raises(TaggerError, match="already holds a model"):
        run("whole")


def test_fine_tuning_learns_a_new_aspect_and_keeps_the_old(tmp_path):
    reviews = labelled({"mùi rất thơm": "SCENT#POSITIVE", **CLAUSES})
    schedule = Schedule(epochs=4, batch_tokens=100, learning_rate=2e-3)
    manifest = fine_tune(Job(reviews, tmp_path), "phones", schedule)
    assert manifest.aspects == (*read_manifest("phones").aspects, ("SCENT", "Scent", "Scent"))
    assert "research" in manifest.training["terms"]
    found = labels(tmp_path, "mùi rất thơm, nhân viên nhiệt tình")
    assert found == [(0, 12, "SCENT#POSITIVE"), (14, 34, "SER&ACC#POSITIVE")]
    (tmp_path / "weights.safetensors").write_bytes(b"")
    with pytest.raises(BundleError, match="truncated"):
        load_model(tmp_path)


def test_a_student_learns_from_its_teacher_what_no_label_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(distil, "STUDENT", (TINY, replace(QUICK, batch_tokens=200)))
    plain = [Review(f"loa bị rè, {review.text}") for review in labelled()]
    argv = ["distil", write(tmp_path / "data", labelled()), "--out", str(tmp_path / "student")]
    argv += ["--teachers", "phones=2", "--unlabelled", write(tmp_path / "plain", plain)]
    assert main([*argv, "--holdout", "0.2"]) == 0
    assert labels(tmp_path / "student", "loa bị rè, pin rất trâu")[0] == (0, 9, "FEATURES#NEGATIVE")
    manifest = read_manifest(tmp_path / "student")
    assert manifest.training["held_out"] and manifest.decoding.calibration != (1, 0)
    argv[3] = str(tmp_path / "second")
    assert main([*argv, "--from-bundle", str(tmp_path / "student"), "--holdout", "0"]) == 0
    assert labels(tmp_path / "second") == FOUND
    assert read_manifest(tmp_path / "second").decoding == manifest.decoding


def test_a_tuned_teacher_gives_hints_and_is_asked_once(encoder, tmp_path, capsys):
    architecture = replace(TINY, encoder=encoder, tune_encoder=True)
    train(Job(labelled(), tmp_path / "teacher"), architecture, replace(QUICK, epochs=1))
    sentences = [tokenize(review.text) for review in labelled()]
    panel = Panel([Teacher(str(tmp_path / "teacher"))], sentences, tmp_path / "cache", "cpu")
    hints = np.concatenate([example.hints for example in panel.ask(sentences)]).astype(float)
    assert hints.std() == pytest.approx(1, abs=0.05)
    last = panel.ask(sentences)[-1]
    assert capsys.readouterr().err.count("Asking") == 1
    assert last.hints == pytest.approx(panel.ask([last.tokens])[0].hints, abs=0.2)


def test_hints_shape_the_students_states():
    tags, rng = read_manifest("phones").labels, np.random.default_rng(0)
    plain = [to_example(review, TASKS[0], tags) for review in labelled()]
    tokens = [token for example in plain for token in example.tokens]
    axes = rng.normal(size=(4, HINT_WIDTH)) / 2
    vectors = {token: rng.normal(size=4) @ axes for token in sorted(set(tokens))}
    hinted = [one._replace(hints=np.array([vectors[t] for t in one.tokens])) for one in plain]

    def unexplained(examples):
        torch.manual_seed(0)
        student = Network(TINY, Vocabulary.count(tokens, least=1, spell=False), tags)
        fit(student, lambda _: examples, QUICK)
        states = torch.cat([student.states(student.batch([one.tokens]))[:, 0] for one in plain])
        return np.linalg.lstsq(states.detach().numpy(), [vectors[t] for t in tokens])[1].sum()

    assert unexplained(hinted) < 0.5 * unexplained(plain)


def test_aspect_names_come_from_a_file(tmp_path, capsys):
    names = tmp_path / "aspects.json"
    names.write_text(json.dumps([{"code": "SCENT", "vi": "Mùi", "en": "Smell"}]))
    argv = ["--out", str(tmp_path / "model"), "--aspects", str(names), "--epochs", "1"]
    assert main(["train", write(tmp_path / "phones", labelled()), *argv]) == 1
    assert "BATTERY, CAMERA" in capsys.readouterr().err
    assert (
        main(["train", write(tmp_path / "scent", labelled({"thơm": "SCENT#POSITIVE"})), *argv]) == 0
    )
    assert read_manifest(tmp_path / "model").aspects == (("SCENT", "Mùi", "Smell"),)
