import unicodedata

from reviews.catalog import shops
from tests.reviews.api.conftest import refusal

IN_A_FRESH_PROCESS = """
import sys
from django.test import Client
from reviews.catalog import keys, shops
key = keys.issue(shops.create_shop("main"), "test")
response = Client(headers={"Authorization": f"Bearer {key}", "Host": "localhost"}).post(
    "/api/v1/shops/main/tag", {"texts": ["pin rất trâu"]}, content_type="application/json"
)
print(response.status_code, "onnxruntime" in sys.modules, "torch" in sys.modules)
"""


def test_offsets_are_into_the_text_as_sent(reader):
    text = unicodedata.normalize("NFD", " 😀😀 Pin rất trâu")
    tagged, empty = reader.send("post", "/tag", {"texts": [text, ""]}).json()["items"]
    [[start, end, label]] = tagged["labels"]
    assert (tagged["text"], label) == (text, "BATTERY#POSITIVE")
    assert unicodedata.normalize("NFC", text[start:end]).endswith("Pin rất trâu")
    assert 0 < tagged["confidences"][0] <= 1
    assert empty["labels"] == []


def test_refusals(shop, reader):
    shops.create_category(shop, "cases")
    for body, expected in [
        ({"texts": ["a"], "category": "cases"}, (422, "category")),
        ({"texts": ["a"] * 501}, (422, "texts")),
        ({"texts": ["a" * 50_000] * 5}, (413, "texts")),
        ('{"texts": ["a", "\\ud800"]}', (422, "texts.1")),
    ]:
        assert refusal(reader.send("post", "/tag", body)) == expected


def test_the_web_process_loads_no_torch_even_beside_gpu_workers(installation):
    site = installation(KHENCHE_DEVICE="cuda")
    site.run("migrate")
    printed = site.run("shell", "-v0", "-c", IN_A_FRESH_PROCESS).stdout
    assert printed.split() == ["200", "True", "False"]
