import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.reading import Reader
from nlp.text import canonical, fold, plain, token_offsets, tokenize
from nlp.vocabulary import Vocabulary

TYPED = st.text(
    st.sampled_from("aoPinđÐếòà\u0301\u0323 \n\r\t\xa0.,_1😍\ufe0f≠İ") | st.characters()
)


def test_fold_drops_case_and_every_diacritic():
    assert fold("Đẹp ÐẸP, rất ưng 😍") == "dep dep, rat ung 😍"


@pytest.mark.parametrize(
    "spellings",
    [
        "hòa hoà HOÀ",
        "khỏe khoẻ",
        "thủy thuỷ",
        "hoàn hòan",
        "quá qúa",
        "giá gía",
        "đẹp Ðẹp Đẹp",
        "người ngừơi",
        "ngoài ngòai",
        "của cuả",
        "gì",
        "quý",
        "giữa",
        "thuở",
    ],
)
def test_canonical_gives_one_spelling(spellings):
    words = spellings.split()
    decomposed = [unicodedata.normalize("NFD", word) for word in words]
    assert {canonical(word) for word in words + decomposed} == {words[0]}


def test_canonical_keeps_different_syllables_apart():
    assert len({canonical(word) for word in ("thế", "thể", "the", "thé")}) == 4


def test_plain_unstretches_letters_but_not_numbers():
    words = ["Đẹpppp", "quáaaa", "lưu", "5000", "ss", "!!!", "❤\ufe0f❤\ufe0f", "\r\n"]
    assert list(map(plain, words)) == ["đẹp", "quá", "lưu", "5000", "ss", "!", "❤", "."]


def test_a_capital_inside_a_word_starts_a_token():
    assert tokenize("tốtPin 5000mAh, iPhone...ok\n")[:2] == ["tốt", "Pin"]
    assert tokenize("iPhone...ok\n") == ["iPhone", "...", "ok"]


@given(TYPED)
def test_tokens_cover_all_but_the_spaces(text):
    assert "".join("".join(tokenize(text)).split()) == "".join(text.split())


@given(st.lists(TYPED, min_size=1, max_size=4))
def test_the_cached_reader_agrees_with_the_tokenizer(texts):
    vocabulary = Vocabulary(["pin"], ["pin"], spell=True)
    reader = Reader(vocabulary, unglue=False)
    tokens = reader.batch([reader.read(text) for text in texts])
    for i, (text, length) in enumerate(zip(texts, tokens.lengths, strict=True)):
        offsets = list(zip(tokens.starts[:length, i], tokens.ends[:length, i], strict=True))
        assert offsets == list(token_offsets(text.rstrip()))
        assert (tokens.rows[:length, i] == vocabulary.rows(tokenize(text))).all()


def test_only_unknown_words_are_split_into_syllables():
    vocabulary = Vocabulary.count(tokenize("pin rất trâu ca me ra camera"), least=1, spell=False)
    reader, text = Reader(vocabulary, unglue=True), "Pinrấttrâuuu camera pinxyz"
    words = reader.batch([reader.read(text)]).strings([text])
    assert words == [["Pin", "rất", "trâuuu", "camera", "pinxyz"]]
