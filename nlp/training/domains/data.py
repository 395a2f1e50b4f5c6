"""The public fashion and lipstick sets, and the model-labelled spans over them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from nlp.bundle import Aspect, checksum
from nlp.files import Review
from nlp.text import fold
from nlp.training.corpus import text_key
from nlp.training.sheets import read_sheet

HERE = Path(__file__).parent

PRICE = Aspect("PRICE", "Giá", "Price")
DELIVERY = Aspect("DELIVERY", "Giao hàng", "Delivery")
PACKAGING = Aspect("PACKAGING", "Đóng gói", "Packaging")
SERVICE = Aspect("SERVICE", "Phục vụ", "Service")
GENERAL = (PRICE, DELIVERY, PACKAGING, SERVICE)


# Shopee's template, without diacritics. The second group is a value that says nothing of its field.
_FIELDS = {"ket cau": "TEXTURE#NEUTRAL", "do ben mau": "STAYING_POWER#NEUTRAL"}
_EMPTY_FIELD = re.compile(
    r"(ket cau|do ben mau):[^\w\n]*"
    r"([a-z]?[^\w\n]*$|\w*[^\Waeiouy\d]{4}|(shop |len |son len )?(giao|dong goi|goi|mau)\b)",
    re.MULTILINE,
)


def without_empty_fields(review: Review) -> Review:
    """The lipstick set calls a template's field neutral even if it is blank, mashed or astray."""
    empty = {_FIELDS[match[1]] for match in _EMPTY_FIELD.finditer(fold(review.text))}
    return Review(review.text, [label for label in review.labels if label[2] not in empty])


class Domain(NamedTuple):
    name: str
    file: str
    text_column: str
    columns: dict[Aspect, str]
    terms: str

    @property
    def aspects(self) -> list[Aspect]:
        return list(self.columns)

    def read(self, data: Path) -> tuple[list[Review], list[Review]]:
        """Reviews to train on, and the tenth held out. Copies of a review stay on one side."""
        headers = {aspect.code: column for aspect, column in self.columns.items()}
        path = data / "other-domains" / self.file
        sides: tuple[list[Review], list[Review]] = ([], [])
        for review in read_sheet(path, self.aspects, headers | {"text": self.text_column}):
            sides[crc32(text_key(review.text).encode()) % 10 == 0].append(review)
        return list(map(without_empty_fields, sides[0])), sides[1]

    def spans(self, part: str, reviews: Sequence[Review]) -> list[Review]:
        """The "seed" or "test" spans that belong to `reviews`. Their files hold no text."""
        texts = {checksum(review.text.encode())[:16]: review.text for review in reviews}
        lines = (HERE / f"{self.name}-{part}.jsonl").read_bytes().splitlines()
        return [
            Review(texts[row["sha256"]], [tuple(label) for label in row["labels"]])
            for row in map(json.loads, lines)
            if row["sha256"] in texts
        ]


FASHION = Domain(
    "fashion",
    "fashion.csv",
    "text",
    {
        Aspect("APPEARANCE", "Kiểu dáng", "Appearance"): "sentiment_appearance",
        Aspect("FABRIC", "Chất vải", "Fabric"): "sentiment_fabric_quality",
        Aspect("SIZE", "Kích cỡ", "Size and fit"): "sentiment_size_fit",
        PRICE: "sentiment_price",
        DELIVERY: "sentiment_delivery",
        PACKAGING: "sentiment_packaging",
        SERVICE: "sentiment_service",
    },
    "Fashion reviews labelled by the authors of github.com/imdhiep/Aspect-based-Sentiment-"
    "Analysis-for-Vietnamese-Reviews-about-Fashion-Product-on-E-commerce-Websites: MIT licence.",
)
BEAUTY = Domain(
    "beauty",
    "lipstick.csv",
    "data",
    {
        Aspect("COLOUR", "Màu sắc", "Colour"): "colour",
        Aspect("TEXTURE", "Kết cấu", "Texture"): "texture",
        Aspect("SMELL", "Mùi hương", "Smell"): "smell",
        Aspect("STAYING_POWER", "Độ bền màu", "Staying power"): "stayingpower",
        PRICE: "price",
        DELIVERY: "shipping",
        PACKAGING: "packing",
    },
    "Lipstick reviews labelled by the authors of github.com/linh222/Aspect-based-Sentiment-"
    "Analysis-for-Vietnamese-Reviews-about-Beauty-Product-on-E-commerce-Websites: no licence "
    "is stated.",
)
