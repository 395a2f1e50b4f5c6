import json
import subprocess
import sys
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from io import BytesIO
from threading import Thread

import pytest

from nlp import devices
from nlp.bundle import checksum
from nlp.cli import COMMANDS, main
from nlp.commands import download_corpus
from nlp.files import Review, stream_reviews
from tests.nlp.samples import REVIEWS, write


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    assert main([command, "--help"]) == 0
    assert f"usage: khenche {command}" in capsys.readouterr().out


def test_tag_keeps_texts_and_their_order(tmp_path, tagger, capsys):
    texts = [*REVIEWS, "", "half \ud83d an emoji", "line\u2028break"]
    lines = "\r\n\r\n".join(json.dumps({"id": 1, "text": text}) for text in texts)
    (tmp_path / "in").write_bytes(lines.encode("utf-8-sig"))
    assert main(["tag", str(tmp_path / "in"), "--device", "cpu"]) == 0
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {"text": text, "labels": [[s.start, s.end, s.label] for s in tagger.tag(text)]}
        for text in texts
    ]


@pytest.mark.parametrize("block", [1, 2, 7, 1000])
def test_lines_survive_any_cut_between_reads(block):
    stream = BytesIO('{"text": "đẹp"}\r\n\n{"text": "tệ"}\r{"text": ""}'.encode())
    groups = stream_reviews(stream, "file", block=block)
    assert [review.text for group in groups for review in group] == ["đẹp", "tệ", ""]


def test_tag_answers_before_its_input_ends():
    command = [sys.executable, "-m", "nlp", "tag", "-", "--confidence", "--device", "cpu"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write('{"text": "pin rất trâu"}\n'.encode())
        process.stdin.flush()
        row = json.loads(process.stdout.readline())
    assert row["labels"] == [[0, 12, "BATTERY#POSITIVE"]]
    assert 0.5 < row["confidence"][0] <= 1


@pytest.mark.parametrize(
    "line", [b"pin", b"[1]", b'{"text": null}', b'{"text": "\xff"}', b"[" * 9999], ids=len
)
def test_a_bad_line_is_named_and_earlier_ones_are_kept(tmp_path, capsys, line):
    (tmp_path / "in").write_bytes(b'{"text": "ok"}\n' + line + b"\n")
    assert main(["tag", str(tmp_path / "in")]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["text"] == "ok"
    assert "line 2" in err and err.count("\n") == 1


def test_faults_take_one_line(tmp_path, capsys, monkeypatch):
    path = write(tmp_path / "in", [Review("ok", [(0, 2, "GENERAL#HAPPY")])])
    monkeypatch.setattr(devices, "_has_torch", lambda: False)
    monkeypatch.setenv("KHENCHE_DEVICE", "cuda")
    for argv, message in [
        (["tag", path], "torch extra"),
        (["tag", path + "x"], "No such file"),
        (["tag", path, "--threads", "0"], "above 0"),
        (["train", path, "--out", str(tmp_path)], "torch extra"),
        (["evaluate", path], "bad label"),
    ]:
        assert main(argv) != 0
        err = capsys.readouterr().err
        assert message in err and err.count("\n") == 1


def test_evaluate_counts_syllables_and_ignores_edges(tmp_path, capsys):
    text = "pin rất trâu, loa bé"
    gold = [Review(text, [(0, 12, "PIN#POSITIVE"), (14, 20, "LOA#NEGATIVE")])]
    predicted = [
        Review(text, [(1, 14, "PIN#POSITIVE"), (14, 17, "LOA#NEGATIVE"), (18, 20, "LOA#NEUTRAL")])
    ]
    argv = [
        "evaluate",
        write(tmp_path / "a", gold),
        "--predicted",
        write(tmp_path / "b", predicted),
    ]
    assert main([*argv, "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    span = scores["span"]["aspect#polarity"]
    assert span["micro"] == {"precision": 33.33, "recall": 50, "f1": 40}
    assert span["macro"]["f1"] == 33.33
    assert scores["review"]["aspect"]["micro"]["f1"] == 100
    assert main(argv) == 0
    assert "PIN#POSITIVE 100.00 100.00 100.00 1" in " ".join(capsys.readouterr().out.split())


def test_download_saves_only_what_matches_its_checksum(tmp_path, monkeypatch, capsys):
    served, saved = tmp_path / "served", tmp_path / "saved"
    served.mkdir()
    checksums = {"train.jsonl": checksum(b"train"), "dev.jsonl": checksum(b"dev")}
    monkeypatch.setattr(download_corpus, "CHECKSUMS", checksums)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        argv = ["download_corpus", str(saved), "--url", f"http://127.0.0.1:{server.server_port}"]
        assert main(argv) == 1
        assert "Cannot download" in capsys.readouterr().err
        (served / "train.jsonl").write_bytes(b"train")
        (served / "dev.jsonl").write_bytes(b"tampered")
        assert main(argv) == 1
        assert "checksum" in capsys.readouterr().err
        assert [path.name for path in saved.iterdir()] == ["train.jsonl"]
        (served / "dev.jsonl").write_bytes(b"dev")
        assert main(argv) == 0
        assert (saved / "dev.jsonl").read_bytes() == b"dev"
        server.shutdown()
