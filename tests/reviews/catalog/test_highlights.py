from hypothesis import given
from hypothesis import strategies as st

from nlp import Span
from reviews.catalog.highlights import cut, marked
from tests.support.store import parse


@given(st.text("a ế😀<", min_size=1), st.data())
def test_pieces_rebuild_the_text(text, data):
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    spans = [Span(a, b, "A", "POSITIVE", 1) for a, b in zip(edges[::2], edges[1::2], strict=False)]
    pieces = cut(text, spans)
    assert "".join(piece.text for piece in pieces) == text
    assert [p.text for p in pieces if p.span] == [text[s.start : s.end] for s in spans]


def test_markup_stays_text():
    html = marked(*parse("😀<b> [<i>pin|BATTERY-]"), {"BATTERY": '"Pin'})
    assert html.startswith('😀&lt;b&gt; <mark class="negative" title="&quot;Pin: ')
    assert html.endswith(">&lt;i&gt;pin</mark>")
