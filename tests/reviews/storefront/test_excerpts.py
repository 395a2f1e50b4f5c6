from html import unescape

from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st

from nlp import Span
from reviews.storefront import excerpts

WORDS = st.sampled_from(["pin ", "đẹp ", "😀", "<b>", "&amp;", "\n", "x" * 90, "trâu lắm " * 12])
TEXTS = st.lists(WORDS, max_size=25).map("".join)


@given(TEXTS, TEXTS)
def test_an_excerpt_is_short_and_keeps_its_match_highlighted(before, after):
    text = f"{before}sạc chậm{after}"
    span = Span(len(before), len(before) + 8, "BATTERY", "NEGATIVE", 1.0)

    shown, spans = excerpts.excerpt(text, [span], *excerpts.window(text, span.start))
    html = excerpts.marked(shown, spans, "dep", {"BATTERY": "Pin"})

    assert len(shown) <= excerpts.LENGTH + excerpts.SLACK
    assert shown.removeprefix("…").removesuffix(" …") in text
    assert '<mark class="negative" title="Pin: Chê">sạc chậm</mark>' in html
    assert unescape(strip_tags(html)) == shown
