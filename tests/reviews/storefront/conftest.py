from datetime import UTC, datetime, timedelta

import pytest

from reviews.catalog import products
from tests.support.store import add_reviews

FILLER = "Mình mua máy này cho mẹ dùng ở quê. " * 20
MARKUP = "<img src=x onerror=alert(1)></script><b>đậm</b>"
ROWS = [
    {
        "text": f"👨‍👩‍👧😀 {MARKUP} [pin tụt rất nhanh|BATTERY-], "
        "gọi 0912 345 678. [Máy đẹp|DESIGN+]",
        "rating": 1,
        "author": "Phạm Quốc Bảo",
        "variant": "Đen",
        "reply": "Bạn nhắn cho hotro@example.com nhé",
    },
    {"text": f"Mở đầu. {FILLER}[sạc quá chậm|BATTERY-] {FILLER}Hết rồi.", "rating": 2},
    {"text": "[pin yếu|BATTERY-] và [ảnh mờ|CAMERA-]", "rating": 2, "helpful_count": 7},
    {"text": "[pin trâu|BATTERY+] mà [sạc nóng|BATTERY-], có thể mua", "rating": 3},
    {"text": "[nhân viên tốt|SER&ACC+], [pin tạm|BATTERY=], thế thôi", "variant": "Xanh"},
    *[{"text": "[Pin mau hết|BATTERY-]", "rating": 2, "variant": "Đen"}] * 4,
    *[{"text": "[chụp ảnh rất nét|CAMERA+]", "rating": 5, "variant": "Xanh"}] * 12,
    {"rating": 4},
]


@pytest.fixture
def alpha(shop):
    """A product with ROWS, newest first, and two reviews that shoppers must not see."""
    product = products.find_or_create(shop, name="Alpha", external_id="1001", sku="AL-1")
    start = datetime(2025, 6, 1, tzinfo=UTC)
    unpublished = [
        {"text": "[pin bí mật chưa được đăng lên|BATTERY-]", "variant": "bí mật", "status": status}
        for status in ("pending", "hidden")
    ]
    rows = [*unpublished, *ROWS]
    dated = [row | {"posted_at": start - timedelta(days=age)} for age, row in enumerate(rows)]
    add_reviews(shop, dated, product=product)
    return product
