import pytest

from nlp import Tagger
from nlp.files import read_reviews


@pytest.fixture(scope="session")
def tagger():
    return Tagger.load(device="cpu", threads=1)


@pytest.fixture(scope="session")
def dev(public_data):
    return read_reviews(public_data / "visd4sa/dev.jsonl", labelled=True)
