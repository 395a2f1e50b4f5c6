"""F1 on dev when the same reviews are typed another way.

python -m benchmarks.tagger.robustness DEV.jsonl [MODEL]
"""

import re
import sys
import unicodedata
from pathlib import Path

from nlp import Tagger, metrics
from nlp.files import Review, read_reviews
from nlp.text import fold


def bare(text):
    return "".join(fold(letter).upper() if letter.isupper() else fold(letter) for letter in text)


def other_tone_placement(text):
    def move(match):
        first, tone, second = unicodedata.normalize("NFD", match[0])
        return unicodedata.normalize("NFC", first + second + tone)

    return re.sub(r"[òóỏõọ][ae]\b|[ùúủũụ]y\b", move, text)


STYLES = {
    "As written": lambda text: text,
    "Without diacritics": bare,
    "In capitals": str.upper,
    "In lower case": str.lower,
    "Decomposed (NFD)": lambda text: unicodedata.normalize("NFD", text),
    "`hoà` for `hòa`": other_tone_placement,
    "`Ð` for `Đ`": lambda text: text.replace("Đ", "Ð"),
}

if __name__ == "__main__":
    dev = read_reviews(Path(sys.argv[1]), labelled=True)
    tagger = Tagger.load(*sys.argv[2:3], threads=1)
    print("| Typing | Span micro F1 | Review micro F1 |\n|---|---|---|")
    for name, style in STYLES.items():
        gold = [
            Review(
                style(text), [(len(style(text[:a])), len(style(text[:b])), x) for a, b, x in old]
            )
            for text, old in dev
        ]
        scores = metrics.evaluate(gold, tagger.tag([one.text for one in gold]), "aspect#polarity")
        cells = (scores[level]["aspect#polarity"]["micro"]["f1"] for level in metrics.LEVELS)
        print(f"| {name} | {' | '.join(f'{cell:.2f}' for cell in cells)} |")
