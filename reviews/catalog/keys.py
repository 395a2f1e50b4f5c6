"""Issues and recognises API keys. Only a digest of each is stored."""

import hashlib
import secrets

from reviews.catalog.models import ApiKey, Shop

PREFIX = "khenche_"


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """A fast hash is enough, since a secret is 256 random bits and cannot be guessed."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(shop: Shop, name: str, *, can_write: bool = False) -> str:
    """Returns the key itself, which cannot be had again."""
    secret = PREFIX + new_secret()
    hint = secret[: len(PREFIX) + 4]
    shop.keys.create(name=name, can_write=can_write, digest=digest(secret), hint=hint)
    return secret


def find(secret: str) -> ApiKey | None:
    return ApiKey.objects.select_related("shop").filter(digest=digest(secret)).first()
