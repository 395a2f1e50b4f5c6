import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp import Tagger, TaggerError, devices
from tests.nlp.samples import REVIEWS, TEXTS, behaviour

KNOWN_MISSES = {"bộ nhớ ít quá, tải mấy cái game là hết chỗ", "bộ nhớ 256gb lưu hình mệt nghỉ"}
MESSY = st.lists(st.sampled_from(TEXTS) | st.text(max_size=8) | st.just("\n"), max_size=5).map(
    "".join
)


def test_one_text_gives_a_tuple_and_many_give_a_list(tagger):
    text = "😍 Pin rất trâu, chụp hình mờ"
    spans = tagger.tag(text)
    assert [(text[s.start : s.end], s.label) for s in spans] == [
        ("Pin rất trâu", "BATTERY#POSITIVE"),
        ("chụp hình mờ", "CAMERA#NEGATIVE"),
    ]
    assert list(map(type, spans[0])) == [int, int, str, str, float]
    assert tagger.tag(["", text]) == [(), spans]
    assert tagger.tag([]) == []


@pytest.mark.parametrize(
    "text", ["", " \n\t", "😍" * 500, "...", "\ud83d", "\0", "x" * 60_000], ids=len
)
def test_text_without_words_gets_no_spans(tagger, text):
    assert tagger.tag(text) == ()


@given(st.lists(MESSY, max_size=4))
def test_spans_are_sorted_disjoint_and_the_same_in_any_batch(tagger, texts):
    for text, spans in zip(texts, tagger.tag(texts), strict=True):
        assert spans == tagger.tag(text)
        assert all(0 <= s.start < s.end <= len(text) and 0 <= s.confidence <= 1 for s in spans)
        assert all(text[s.start].isalnum() for s in spans)
        assert all(left.end <= right.start for left, right in pairwise(spans))


def test_threads_may_share_a_tagger(tagger):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Tagger.load(device="cpu", threads=2).tag, REVIEWS)) == tagger.tag(
            REVIEWS
        )


@pytest.mark.parametrize("size", [20_000, 120_000])
def test_long_text_is_tagged_to_its_end(tagger, size):
    unit = "Pin rất trâu. Hôm qua tôi ra cửa hàng. Loa bị rè. "
    count = size // len(unit)
    text = unit * count
    pieces = [text[span.start : span.end] for span in tagger.tag(text)]
    assert pieces.count("Pin rất trâu") == pieces.count("Loa bị rè") == count


def test_unicode_form_tone_placement_and_eth_change_nothing(tagger):
    def opinions(text):
        return [(len(text[: span.end].split()), *span[2:]) for span in tagger.tag(text)]

    text = "Đồ họa mượt, pin khỏe, mở khóa vân tayChậm. Đẹp tùy người, chụphình xấu"
    assert opinions(text)
    for variant in (
        unicodedata.normalize("NFD", text),
        text.replace("ọa", "oạ").replace("ỏe", "oẻ").replace("óa", "oá").replace("ùy", "uỳ"),
        text.replace("Đ", "Ð"),
    ):
        assert opinions(variant) == opinions(text)


@pytest.mark.parametrize("group", behaviour())
def test_behaviour(tagger, group):
    cases = behaviour()[group]
    wrong = {text for text, labels in cases if {s.label for s in tagger.tag(text)} != labels}
    assert wrong <= KNOWN_MISSES


def test_a_batch_is_halved_when_memory_runs_out(tagger, monkeypatch):
    small = Tagger.load(device="cpu", threads=1)
    run, room = small._runtime.marginals, 200

    def cramped(tokens, texts):
        if tokens.starts.size > room:
            raise MemoryError
        return run(tokens, texts)

    monkeypatch.setattr(small._runtime, "marginals", cramped)
    assert small.tag(REVIEWS) == tagger.tag(REVIEWS)
    assert small._runtime.batch_tokens < 2 * room
    with pytest.raises(TaggerError, match="Out of memory"):
        small.tag("pin trâu " * room)


def test_a_missing_gpu_is_an_error_only_when_asked_for(monkeypatch):
    monkeypatch.setattr(devices, "_has_driver", lambda: False)
    assert Tagger.load().device == "cpu"
    with pytest.raises(TaggerError, match="No CUDA GPU"):
        Tagger.load(device="cuda")
    with pytest.raises(TaggerError, match="Unknown device"):
        Tagger.load(device="tpu")


def test_the_cpu_path_imports_no_torch_and_manifests_no_runtime():
    script = """
import sys, nlp.bundle, nlp.cli, nlp.text, nlp.devices
nlp.bundle.read_manifest("phones")
assert "onnxruntime" not in sys.modules
nlp.devices._has_driver = lambda: False
assert nlp.Tagger.load().tag("pin trâu")
assert not {"torch", "django"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
