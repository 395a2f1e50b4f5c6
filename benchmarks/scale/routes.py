"""What is timed, by the target that it is held to. Phone 0 is the biggest product."""

from datetime import date, timedelta
from typing import Any
from urllib.parse import quote

TARGETS_MS = {"shopper": 50, "api": 50, "dashboard": 150, "combined": 300}


def routes(facts: dict[str, Any]) -> dict[str, list[str]]:
    page, api = "/shops/big/products/phone-0/", "/api/v1/shops/big"
    board, biggest = "/dashboard/big", f"{api}/products/phone-0"
    review, product = facts["review"], facts["product"]
    long_ago = date.today() - timedelta(days=900)
    deep = f"after={(long_ago - date(1970, 1, 1)).days * 86400}-1"
    # The period that running counts by month help least with.
    last_year = date.today().year - 1
    mid_months = f"start={last_year}-08-16&end={last_year}-09-15"
    variant = quote("Đen, 256GB")
    return {
        "shopper": [
            "/shops/big/",
            "/shops/big/?sort=BATTERY",
            "/shops/big/?sort=stars&page=15",
            "/shops/big/?q=phone+49",
            "/shops/big/compare/?product=phone-0&product=phone-1&product=phone-2",
            page,
            "/shops/big/products/phone-400/",
            f"{page}?aspect=BATTERY&polarity=negative",
            f"{page}?aspect=STORAGE&polarity=neutral",
            f"{page}?aspect=STORAGE&polarity=negative&sort=helpful",
            f"{page}?polarity=negative",
            f"{page}?stars=2",
            f"{page}?sort=helpful",
            f"{page}?{deep}",
            f"{page}?aspect=CAMERA&{deep}",
            f"{page}reviews/{review}/",
            f"{page}write/",
            "/shops/big/widget/vi/?sku=SKU-0",
        ],
        "api": [
            f"{api}/products",
            biggest,
            f"{biggest}/aspects",
            f"{biggest}/trends",
            f"{biggest}/reviews",
            f"{biggest}/reviews?aspect=STORAGE&polarity=neutral",
            f"{biggest}/reviews?{deep}",
            f"{api}/reviews",
            f"{api}/reviews?aspect=STORAGE&polarity=neutral",
            f"{api}/reviews/{review}",
            f"{api}/aspects",
            f"{api}/trends?by=week&aspect=BATTERY",
            f"{api}/categories",
            f"{api}/jobs",
        ],
        "dashboard": [
            f"{board}/",
            f"{board}/?period=365",
            f"{board}/?period=all",
            f"{board}/?{mid_months}",
            f"{board}/?stars=1,2",
            f"{board}/?category={facts['category']}",
            f"{board}/products/",
            f"{board}/products/?period=90",
            f"{board}/products/phone-0/",
            f"{board}/products/phone-0/?period=all",
            f"{board}/compare/?product={product}",
            f"{board}/fix-first/",
            f"{board}/words/",
            f"{board}/alerts/",
            f"{board}/reviews/",
            f"{board}/reviews/?aspect=STORAGE&polarity=neutral",
            f"{board}/reviews/?status=pending",
            f"{board}/reviews/?{deep}",
            f"{board}/imports/",
            f"{board}/tags/",
            f"{board}/tags/{review}/",
            f"{board}/tags/jobs/",
            f"{board}/settings/products/",
            "/admin/catalog/review/",
            "/status/",
        ],
        "combined": [
            f"{page}?q=pin",
            f"{page}?q=tut+nhanh",
            f"{page}?variant={variant}",
            f"{page}?aspect=BATTERY&aspect=CAMERA",
            f"{page}?aspect=BATTERY&polarity=negative&stars=5&q=nong",
            f"{biggest}/reviews?q=pin&rating=1",
            f"{board}/?source=file",
            f"{board}/?variant={variant}",
            f"{board}/reviews/?q=tut+nhanh",
            f"{board}/reviews/?q=pin",
            f"{board}/?period=all&variant={variant}",
            f"{board}/reviews/?polarity=negative&answered=no",
            f"{board}/reviews/?polarity=negative&stars=5",
        ],
    }
