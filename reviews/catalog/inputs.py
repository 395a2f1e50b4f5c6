"""A review on its way in: normalised and checked once, whatever door it came through."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from reviews.catalog.models import Status

MAX_TEXT_LENGTH = 50_000
MAX_HELPFUL_COUNT = 1_000_000_000
MAX_LENGTHS = {
    "text": MAX_TEXT_LENGTH,
    "reply": MAX_TEXT_LENGTH,
    "author": 200,
    "variant": 300,
    "source": 100,
    "external_id": 200,
}
EARLIEST = datetime(1970, 1, 2, tzinfo=UTC)
LATEST = datetime(2200, 1, 1, tzinfo=UTC)

# PostgreSQL stores no NUL, and UTF-8 has no place for half a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_STATUSES = frozenset([*Status.values, ""])


def normalise(text: str) -> str:
    text = _UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def clean_text(field: str, value: str, limit: int) -> str:
    value = normalise(value) if value else ""
    if len(value) > limit:
        message = _("This is longer than %(limit)s characters.") % {"limit": limit}
        raise ValidationError({field: message})
    return value


@dataclass(kw_only=True, slots=True)
class ReviewInput:
    """Raises a ValidationError that names the field if a value cannot be stored."""

    product_id: int
    source: str
    # What tells this review from the others of its source and product. It defaults to
    # external_id; with neither, the review is always a new one.
    key: str = ""
    external_id: str = ""
    text: str = ""
    rating: int | None = None
    posted_at: datetime | None = None
    author: str = ""
    variant: str = ""
    reply: str = ""
    # Empty if the source does not say: a new review is published, and a stored one stays as it is.
    status: str = "published"
    helpful_count: int = 0

    def __post_init__(self) -> None:
        for field, limit in MAX_LENGTHS.items():
            if value := getattr(self, field):
                setattr(self, field, clean_text(field, value, limit))
        if self.rating is not None and self.rating not in (1, 2, 3, 4, 5):
            raise ValidationError({"rating": _("Stars run from 1 to 5.")})
        if not self.text and self.rating is None:
            raise ValidationError({"text": _("A review needs text or stars.")})
        if self.posted_at and not EARLIEST <= self.posted_at < LATEST:
            raise ValidationError({"posted_at": _("The date must be between 1970 and 2199.")})
        if self.status not in _STATUSES:
            raise ValidationError({"status": _("Use published, pending or hidden.")})
        if not 0 <= self.helpful_count <= MAX_HELPFUL_COUNT:
            raise ValidationError({"helpful_count": _("This number is out of range.")})
        self.status = str(self.status)

    @property
    def identity(self) -> UUID | None:
        key = self.key or self.external_id
        if not key:
            return None
        data = f"{self.source}\n{key}".encode(errors="surrogatepass")
        return UUID(bytes=hashlib.blake2b(data, digest_size=16).digest())
