from reviews.catalog.models.counts import (
    DayCount,
    DayTotal,
    FacetCount,
    MonthCount,
    MonthTotal,
    ProductCount,
    TaggedCount,
)
from reviews.catalog.models.gists import Gist
from reviews.catalog.models.keys import ApiKey
from reviews.catalog.models.reviews import Review, SearchWords, Status
from reviews.catalog.models.shops import Bundle, Category, Member, Product, ProductName, Role, Shop
from reviews.catalog.models.tags import (
    ANY_ASPECT,
    OVERALL_ASPECT,
    Correction,
    Mention,
    Polarity,
    Priority,
    Tagging,
    TagReport,
)

__all__ = [
    "ANY_ASPECT",
    "OVERALL_ASPECT",
    "ApiKey",
    "Bundle",
    "Category",
    "Correction",
    "DayCount",
    "DayTotal",
    "FacetCount",
    "Gist",
    "Member",
    "Mention",
    "MonthCount",
    "MonthTotal",
    "Polarity",
    "Priority",
    "Product",
    "ProductCount",
    "ProductName",
    "Review",
    "Role",
    "SearchWords",
    "Shop",
    "Status",
    "TagReport",
    "TaggedCount",
    "Tagging",
]
