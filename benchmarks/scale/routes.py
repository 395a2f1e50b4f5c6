"""What is timed, by the target that it is held to. Phone 0 is the biggest product."""

from datetime import date, timedelta
from typing import Any
from urllib.parse import quote

TARGETS_MS = {"shopper": 50, "api": 50, "dashboard": 150, "combined": 300}

PAGE, WIDGET = "/shops/big/products/phone-0/", "/shops/big/widget/vi/"
API, BOARD = "/api/v1/shops/big", "/dashboard/big"
_BIGGEST = f"{API}/products/phone-0"
_DEEP = f"after={(date.today() - timedelta(days=900) - date(1970, 1, 1)).days * 86400}-1"
# The periods that running counts by month help least with.
_YEAR = date.today().year - 1
_MID_MONTHS = f"start={_YEAR}-08-16&end={_YEAR}-09-15"
_MID_YEARS = f"start={_YEAR - 1}-09-16&end={_YEAR}-09-15"
_VARIANT = f"variant={quote('Đen, 256GB')}"

Facts = dict[str, Any]


def routes(facts: Facts) -> dict[str, list[str]]:
    return {
        "shopper": _shopper(facts),
        "api": _api(facts),
        "dashboard": _dashboard(facts) + _housekeeping(facts),
        "combined": _combined(facts),
    }


def _shopper(facts: Facts) -> list[str]:
    return [
        "/shops/big/",
        "/shops/big/?sort=BATTERY",
        "/shops/big/?sort=stars&page=15",
        "/shops/big/?q=phone+49",
        "/shops/big/compare/?product=phone-0&product=phone-1&product=phone-2",
        PAGE,
        "/shops/big/products/phone-400/",
        f"{PAGE}?aspect=BATTERY&polarity=negative",
        f"{PAGE}?aspect=STORAGE&polarity=neutral",
        f"{PAGE}?aspect=STORAGE&polarity=negative&sort=helpful",
        f"{PAGE}?polarity=neutral",
        f"{PAGE}?stars=2",
        f"{PAGE}?sort=helpful",
        f"{PAGE}?{_DEEP}",
        f"{PAGE}?aspect=CAMERA&{_DEEP}",
        f"{PAGE}reviews/{facts['review']}/",
        f"{PAGE}write/",
        f"{WIDGET}?sku=SKU-0",
        f"{WIDGET}products/phone-0/",
        f"{WIDGET}products/phone-0/reviews/{facts['review']}/",
    ]


def _api(facts: Facts) -> list[str]:
    return [
        f"{API}/products",
        _BIGGEST,
        f"{_BIGGEST}/aspects",
        f"{_BIGGEST}/aspects?{_MID_YEARS}",
        f"{_BIGGEST}/trends",
        f"{_BIGGEST}/trends?by=day",
        f"{_BIGGEST}/trends?by=week&aspect=BATTERY",
        f"{_BIGGEST}/reviews",
        f"{_BIGGEST}/reviews?aspect=STORAGE&polarity=neutral",
        f"{_BIGGEST}/reviews?{_DEEP}",
        f"{API}/reviews",
        f"{API}/reviews?aspect=STORAGE&polarity=neutral",
        f"{API}/reviews?source=sendo",
        f"{API}/reviews/{facts['review']}",
        f"{API}/aspects",
        f"{API}/aspects?source=shopee",
        f"{API}/trends?by=day",
        f"{API}/trends?by=week&aspect=BATTERY",
        f"{API}/categories",
        f"{API}/jobs",
        f"{API}/jobs/imports/{facts['import']}",
        f"{API}/jobs/retags/{facts['retag']}",
    ]


def _dashboard(facts: Facts) -> list[str]:
    return [
        f"{BOARD}/",
        f"{BOARD}/?period=365",
        f"{BOARD}/?period=all",
        f"{BOARD}/?{_MID_MONTHS}",
        f"{BOARD}/?{_MID_YEARS}",
        f"{BOARD}/?stars=1,2",
        f"{BOARD}/?category={facts['category']}",
        f"{BOARD}/?source=sendo",
        f"{BOARD}/?source=shopee&period=all",
        f"{BOARD}/products/",
        f"{BOARD}/products/?period=90",
        f"{BOARD}/products/?{_MID_YEARS}",
        f"{BOARD}/products/phone-0/",
        f"{BOARD}/products/phone-0/?period=all",
        f"{BOARD}/products/phone-0/?period=365&step=day&aspect=BATTERY",
        f"{BOARD}/compare/?product={facts['product']}",
        f"{BOARD}/fix-first/",
        f"{BOARD}/words/",
        f"{BOARD}/words/reviews/?aspect=BATTERY&theme=none",
        f"{BOARD}/alerts/",
        f"{BOARD}/reviews/",
        f"{BOARD}/reviews/?aspect=STORAGE&polarity=neutral",
        f"{BOARD}/reviews/?status=pending",
        f"{BOARD}/reviews/?{_DEEP}",
    ]


def _housekeeping(facts: Facts) -> list[str]:
    review, upload, retag = facts["review"], facts["import"], facts["retag"]
    board = [
        *("imports/", f"imports/{upload}/", f"imports/{upload}/undo/", "export/"),
        *(f"imports/{upload}/rejected.csv", "tags/corrections.jsonl"),
        *("tags/", "tags/next/", f"tags/{review}/", "tags/jobs/", f"tags/jobs/{retag}/"),
        *("settings/", "settings/widget/", "settings/people/", "settings/keys/"),
        *("settings/backup/", "settings/categories/", "settings/products/"),
        *("settings/products/new/", "settings/products/phone-0/edit/"),
    ]
    admin = [
        *("", "auth/user/", "catalog/shop/", "catalog/category/", "catalog/product/"),
        "catalog/review/",
        *("catalog/bundle/", "catalog/bundle/add/", "catalog/bundle/serving/"),
        f"catalog/bundle/category/{facts['category']}/",
        *("tagging/retagjob/", "tagging/retagjob/add/", f"tagging/retagjob/{retag}/change/"),
        *("tagging/finetuning/", "tagging/activation/"),
    ]
    site = ["/", "/account/", "/new-shop/", "/login/", "/password/", "/status/", "/metrics"]
    site += ["/healthz", "/readyz", "/api/v1/docs", "/api/v1/openapi.json"]
    return [*(f"{BOARD}/{path}" for path in board), *(f"/admin/{path}" for path in admin), *site]


def _combined(facts: Facts) -> list[str]:
    return [
        f"{PAGE}?q=pin",
        f"{PAGE}?q=tut+nhanh",
        f"{PAGE}?q=may&aspect=STORAGE&polarity=neutral",
        f"{PAGE}?{_VARIANT}",
        f"{PAGE}?aspect=BATTERY&aspect=CAMERA",
        f"{PAGE}?aspect=BATTERY&polarity=negative&stars=5&q=nong",
        f"{_BIGGEST}/reviews?q=pin&rating=1",
        f"{_BIGGEST}/trends?by=day&rating=5&source=shopee",
        f"{BOARD}/?{_VARIANT}",
        f"{BOARD}/?period=all&{_VARIANT}",
        f"{BOARD}/?{_VARIANT}&source=shopee&period=all",
        f"{BOARD}/?{_VARIANT}&stars=5&period=all&aspect=BATTERY",
        f"{BOARD}/?{_VARIANT}&{_MID_YEARS}&step=day&aspect=BATTERY",
        f"{BOARD}/?source=shopee&{_MID_YEARS}",
        f"{BOARD}/products/?{_VARIANT}",
        f"{BOARD}/products/phone-0/?{_VARIANT}&period=all",
        f"{BOARD}/fix-first/?{_VARIANT}&period=all",
        f"{BOARD}/reviews/?aspect=STORAGE&aspect=DESIGN&polarity=neutral",
        f"{BOARD}/reviews/?q=nowhere",
        f"{BOARD}/reviews/?q=may&aspect=BATTERY&polarity=negative",
        f"{BOARD}/reviews/?q=pin&source=shopee",
        f"{BOARD}/reviews/?q=pin&status=all",
        f"{BOARD}/reviews/?q=tut+nhanh",
        f"{BOARD}/reviews/?q=pin",
        f"{BOARD}/reviews/?polarity=negative&answered=no",
        f"{BOARD}/reviews/?polarity=negative&stars=5",
    ]
