"""The shipped fashion, beauty and general models. The sentences are model-written."""

import numpy as np
import pytest

from nlp import Tagger
from nlp.bundle import Decoding, locate, read_manifest
from nlp.decoding import Candidates, choose_spans
from nlp.spans import label_parts
from nlp.text import fold
from nlp.training.domains.data import BEAUTY, FASHION
from nlp.training.domains.scoring import scores

ASPECTS = {
    "fashion": "APPEARANCE FABRIC SIZE PRICE DELIVERY PACKAGING SERVICE",
    "beauty": "COLOUR TEXTURE SMELL STAYING_POWER PRICE DELIVERY PACKAGING",
    "general": "PRICE DELIVERY PACKAGING SERVICE",
}
OPINIONS = {
    "fashion": (
        "Mình mua cho em gái, vải mềm mịn nhưng size hơi nhỏ. Giao hàng nhanh nha mọi người",
        {"vải mềm mịn": "FABRIC+", "size hơi nhỏ": "SIZE-", "Giao hàng nhanh": "DELIVERY+"},
    ),
    "beauty": (
        "Mua lần thứ hai rồi, màu rất xinh mà mùi hơi hắc, đóng gói cẩn thận nha",
        {"màu rất xinh": "COLOUR+", "mùi hơi hắc": "SMELL-", "đóng gói cẩn thận": "PACKAGING+"},
    ),
    "general": (
        "Nồi nấu nhanh chín, giá hơi cao, giao hàng quá chậm. Shop tư vấn nhiệt tình",
        {
            "giá hơi cao": "PRICE-",
            "giao hàng quá chậm": "DELIVERY-",
            "Shop tư vấn nhiệt tình": "SERVICE+",
        },
    ),
}
SILENT = [
    "Hình ảnh và video chỉ mang tính chất nhận xu thôi ạ",
    "viết cho đủ 50 ký tự để lấy xu",
    "jdjdhsksk ndndbxhx kakakqoq",
    "Chất liệu:",
    "Kết cấu:",
    "Độ bền màu:",
    "Màu sắc:\nChất liệu:\nĐúng với mô tả:",
    "Công dụng:\nKết cấu:\nĐộ bền màu:",
    "Kết cấu: hdhdjsk\nĐộ bền màu: bxbxnsj",
    "👍👍👍",
]


@pytest.fixture(scope="module", params=ASPECTS)
def model(request):
    return Tagger.load(request.param, device="cpu", threads=1)


def test_it_is_built_like_the_phone_model(model):
    manifest = model.manifest
    assert [aspect.code for aspect in manifest.aspects] == ASPECTS[manifest.name].split()
    for size in ("width", "hidden", "layers"):
        assert getattr(manifest.architecture, size) == getattr(
            read_manifest("phones").architecture, size
        )
    assert sum(path.stat().st_size for path in locate(manifest.name).iterdir()) < 12e6
    assert "free for research" in manifest.training["terms"]


@pytest.mark.parametrize("style", [str, fold])
def test_highlights_are_the_opinion_phrases(model, style):
    text, expected = OPINIONS[model.manifest.name]
    signs = {"POSITIVE": "+", "NEUTRAL": "=", "NEGATIVE": "-"}
    found = {text[s.start : s.end]: s.aspect + signs[s.polarity] for s in model.tag(style(text))}
    assert found == expected


def test_filler_and_bare_templates_get_no_span(model):
    texts = [*SILENT, *map(fold, SILENT)]
    assert [text for text, spans in zip(texts, model.tag(texts), strict=True) if spans] == []


@pytest.mark.parametrize(
    ("domain", "least"),
    [(FASHION, (81, 60, 60)), (BEAUTY, (90, 80, 70))],
    ids=["fashion", "beauty"],
)
def test_scores_on_the_held_out_tenth(public_data, domain, least):
    tagger = Tagger.load(domain.name, device="cpu", threads=1)
    found = scores(tagger, domain, public_data)
    claimed = tagger.manifest.scores["review"]["aspect#polarity"]["micro"]["f1"]
    assert found["review F1"] == pytest.approx(claimed, abs=0.3)
    assert found["review F1"] >= least[0]
    assert found["review F1, negative labels"] >= least[1]
    assert found["span F1, exact"] >= least[2]
    assert found["review F1, no diacritics"] >= found["review F1"] - 2.5
    assert found["marked reviews"] == 150
    assert found["words in a span"] == pytest.approx(found["words in a marked span"], abs=0.6)


@pytest.mark.parametrize("domain", [FASHION, BEAUTY], ids=["fashion", "beauty"])
def test_training_sees_the_seed_spans_and_no_test_span(public_data, domain):
    training = domain.read(public_data)[0]
    assert len(domain.spans("seed", training)) == 230
    assert domain.spans("test", training) == []


@pytest.mark.parametrize(
    ("rival", "expected", "kept"), [(0, 0.6, [0, 1, 2]), (0.9, 0.6, [0, 2]), (0.9, 0.95, [0, 1, 2])]
)
def test_an_aspects_second_polarity_must_be_sure(rival, expected, kept):
    places, counts = np.arange(3), np.array([1, expected, 0.6])
    labels = np.array([0, 2, 5])  # praise and blame of one aspect, and blame of another
    found = Candidates(places * 0, labels, places, places, places, places + 1, counts, counts)
    parts = label_parts("aspect#polarity", ["SIZE", "PRICE"])
    [spans] = choose_spans(found, 1, parts, Decoding(rival_threshold=rival))
    assert [span.start for span in spans] == kept
