"""What outsiders may see of a review."""

import re

MASK = "•"

_DOMAIN = r"[\w-]{1,63}+(?:\.[\w-]{1,63}+)+"
# These are plain however they end: phone keyboards put a space after a full stop.
_PROVIDER = r"(?i:(?:gmail|yahoo|hotmail|outlook|icloud)(?: ?[.,] ?(?:com|vn))*)\b"
_EMAIL = rf"(?<![\w.+-])[\w.+-]++ ?@ ?(?:{_DOMAIN}|{_PROVIDER})"
# After 0 or 84 come nine digits, or ten for a landline, in whatever groups people like. The
# look-behinds keep the tail of a price such as 10.000.000 from passing for the start of one.
_GAP = r"[ .\-\u2013_)\u00a0]{0,3}"
_PHONE = (
    rf"(?<!\d)(?:(?<!\d[.,])|(?=0[35789]\d{{8}}))"
    r"(?!\d\d[.-]\d\d[.-](?:19|20)\d\d\b)"  # a date and an hour
    rf"\(?(?:(?:\+|00)?84{_GAP}\(?0?|[0oO]{_GAP})[1-9](?:{_GAP}\d){{8,9}}(?!\d)"
)
# Numbers abroad, and ones typed without their first zero.
_OTHER_NUMBER = rf"\+\d(?:{_GAP}\d){{8,14}}|\d{{9,}}"
# Signs that also part prices and dates count only in a mobile number's usual groups.
_GROUPED_MOBILE = r"(?<![\d.,/])0[35789]\d\d?[/,*]\d{3,4}[/,*]\d{3,4}(?!\d)"
_CONTACT = re.compile(f"{_EMAIL}|{_PHONE}|{_GROUPED_MOBILE}|{_OTHER_NUMBER}")
_MAY_HOLD_CONTACT = re.compile(r"@|\d(?:\D{0,4}\d){8}")


def mask(text: str) -> str:
    """Hide phone numbers and e-mail addresses. The length stays, so spans stay in place."""
    if not _MAY_HOLD_CONTACT.search(text):
        return text
    return _CONTACT.sub(lambda match: MASK * len(match[0]), text)


def shorten_name(author: str) -> str:
    """`Nguyễn Văn An` becomes `N. V. An`, and a one-word handle keeps its first two letters."""
    words = mask(author).replace(MASK, " ").split()
    if not words:
        return ""
    *others, last = words
    if others and last.isalpha():
        return " ".join([*(f"{word[0].upper()}." for word in others[:3]), last])
    return f"{words[0][:2]}…" if len(words[0]) > 2 or others else words[0]
