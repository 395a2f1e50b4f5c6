"""Whether reviews are of the kind of goods that a category's model knows.

It counts tell-tale words, so it loads no model. Words are matched without diacritics only where
that leaves them unmistakable.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise

from nlp.text import fold, plain

ANY_GOODS = "general"
SIGNS = {
    "phones": """điện thoại, đt, dt, máy mượt, máy nóng, nóng máy, camera, cam trước, cam sau,
        màn hình, cảm ứng, vân tay, khuôn mặt, cấu hình, hiệu năng, chơi game, chiến game,
        liên quân, pubg, wifi, sim, ram, chip, lag, pin trâu, tụt pin,
        iphone, samsung, oppo, xiaomi, redmi, realme, vivo""",
    "fashion": """vải, áo, quần, váy, đầm, giày, dép, thun, jean, cotton, size, sz, form,
        phom, mặc vừa, mặc lên, mặc vào, mặc đẹp, mặc mát, mặc rất, mặc thoải, đường may,
        chỉ thừa, co giãn, tôn dáng, chật, chất vải""",
    "beauty": """son, môi, lì, lỳ, lên màu, lâu trôi, nhanh trôi, dễ trôi, dễ tán, mướt,
        dưỡng, serum, toner, mụn, kem nền, chất kem, chống nắng, tẩy trang, rửa mặt, mặt nạ,
        kích ứng, nâng tông, da dầu, da khô, mascara, cushion, nước hoa""",
}
MOST = 500  # reviews read
FEWEST = 8  # with words, to say that they are of another kind
FEWEST_FOR_NONE = 30  # to say that they are of no kind with a model of its own
PLAIN_SHARE = 0.25  # of reviews with a kind's words
ABSENT_SHARE = 0.06
LEAD = 3  # how many times commoner another kind's words must be

_WORD = re.compile(r"[\w\u0300-\u036f]+")
_KINDS = {
    spelling: kind
    for kind, signs in SIGNS.items()
    for sign in (" ".join(map(plain, sign.split())) for sign in signs.split(","))
    for spelling in ((sign, fold(sign)) if " " in sign else (sign,))
}


def better_model(texts: Iterable[str], model: str) -> str | None:
    """The shipped model to use if the texts plainly do not fit `model`, or else None.

    A shop's own model is never doubted: nothing here knows its goods.
    """
    if model not in (*SIGNS, ANY_GOODS):
        return None
    read = [list(map(plain, _WORD.findall(text[:1000]))) for text in islice(texts, MOST)]
    read = [words for words in read if len(words) >= 4]
    hits = Counter(kind for words in read for kind in _kinds(words))
    if len(read) < FEWEST:
        return None
    likeliest = max(SIGNS, key=hits.__getitem__)
    others = max(hits[kind] for kind in SIGNS if kind != likeliest)
    if hits[likeliest] >= max(PLAIN_SHARE * len(read), LEAD * others):
        return None if likeliest == model else likeliest
    if model != ANY_GOODS and len(read) >= FEWEST_FOR_NONE:
        return ANY_GOODS if hits[model] < ABSENT_SHARE * len(read) else None
    return None


def _kinds(words: list[str]) -> set[str]:
    signs = (*words, *map(" ".join, pairwise(words)))
    return {_KINDS[sign] for sign in signs if sign in _KINDS}
