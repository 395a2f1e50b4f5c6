"""The requests that change something. A round leaves the shop as it found it."""

from collections.abc import Iterator

from benchmarks.scale.client import Client
from benchmarks.scale.routes import API, BOARD, PAGE

_TEXT = "Pin rất trâu nhưng loa hơi nhỏ."
_AT_ONCE = 100


def one_round(client: Client) -> Iterator[tuple[str, float]]:
    """What was done, and how many milliseconds it took."""
    yield f"API: tag {_AT_ONCE} texts", client.time(f"{API}/tag", {"texts": [_TEXT] * _AT_ONCE})
    yield "API: add a product", client.time(f"{API}/products", {"name": "Scratch"})
    product = f"{API}/products/scratch"
    yield "API: change a product", client.time(product, {"sku": "SCRATCH"}, "PATCH")
    yield "API: delete a product", client.time(product, method="DELETE")

    yield "API: add a review", client.time(f"{API}/products/phone-0/reviews", {"text": _TEXT})
    pk = client.answer()["id"]
    review, inbox = f"{API}/reviews/{pk}", f"{BOARD}/reviews"
    yield "API: change a review", client.time(review, {"rating": 4}, "PATCH")
    yield "Shopper: vote", client.time(f"{PAGE}reviews/{pk}/helpful/", {})
    yield "Shopper: report a tag", client.time(f"{PAGE}reviews/{pk}/report/", {})
    yield "Owner: reply", client.time(f"{inbox}/{pk}/reply/", {"reply": "Cảm ơn bạn."})
    labels = {"labels": '[[0, 12, "BATTERY", "POSITIVE"]]', "text_version": 1}
    yield "Owner: correct tags", client.time(f"{BOARD}/tags/{pk}/", labels)
    yield "API: delete a review", client.time(review, method="DELETE")

    items = {"items": [{"product": "phone-0", "text": _TEXT}] * _AT_ONCE}
    yield f"API: add {_AT_ONCE} reviews", client.time(f"{API}/reviews/bulk", items)
    confirmed = ",".join(map(str, client.answer()["ids"]))
    for action in ("hide", "approve", "delete"):
        order = {"action": action, "confirmed": confirmed}
        yield f"Owner: {action} {_AT_ONCE} reviews", client.time(f"{inbox}/moderate/", order)
    yield "Owner: check for alerts", client.time(f"{BOARD}/alerts/check/", {})
