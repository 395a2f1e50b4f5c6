"""The sample shop's phones: all invented, and named after birds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Variant:
    colour: str
    storage: str

    def __str__(self) -> str:
        return f"{self.colour.capitalize()}, {self.storage}"


@dataclass(frozen=True)
class Phone:
    name: str
    sku: str
    variants: tuple[Variant, ...]
    popularity: int  # per cent of the shop's reviews on an ordinary day
    strengths: tuple[str, ...]
    weaknesses: tuple[str, ...]


def _variants(colours: str, *sizes: int) -> tuple[Variant, ...]:
    return tuple(Variant(colour, f"{size}GB") for colour in colours.split(", ") for size in sizes)


# A software update ruins this one's battery in the last weeks.
FAILING_PHONE = Phone(
    name="Hải Âu 12",
    sku="HA-12",
    variants=_variants("đen, xanh biển, trắng", 128, 256),
    popularity=29,
    strengths=("SCREEN", "PRICE"),
    weaknesses=("FEATURES",),
)

PHONES: tuple[Phone, ...] = (
    FAILING_PHONE,
    Phone(
        name="Sơn Ca A5",
        sku="SC-A5",
        variants=_variants("đen, xanh lá", 64, 128),
        popularity=14,
        strengths=("BATTERY", "PRICE"),
        weaknesses=("PERFORMANCE", "CAMERA"),
    ),
    Phone(
        name="Hải Âu 12 Pro",
        sku="HA-12P",
        variants=_variants("xám, xanh biển", 256, 512),
        popularity=11,
        strengths=("CAMERA", "SCREEN", "PERFORMANCE"),
        weaknesses=("PRICE",),
    ),
    Phone(
        name="Chim Ưng GT",
        sku="CU-GT",
        variants=_variants("đen, bạc", 256),
        popularity=10,
        strengths=("PERFORMANCE", "STORAGE"),
        weaknesses=("BATTERY", "DESIGN"),
    ),
    Phone(
        name="Sơn Ca A7",
        sku="SC-A7",
        variants=_variants("đen, tím, xanh lá", 128),
        popularity=9,
        strengths=("BATTERY", "FEATURES"),
        weaknesses=("SCREEN",),
    ),
    Phone(
        name="Thiên Nga V3",
        sku="TN-V3",
        variants=_variants("trắng, hồng, tím", 128, 256),
        popularity=8,
        strengths=("CAMERA", "DESIGN"),
        weaknesses=("PERFORMANCE",),
    ),
    Phone(
        name="Bói Cá Max",
        sku="BC-MAX",
        variants=_variants("xanh ngọc, đen", 128, 256),
        popularity=6,
        strengths=("BATTERY", "SCREEN"),
        weaknesses=("DESIGN", "CAMERA"),
    ),
    Phone(
        name="Bồ Câu Lite",
        sku="BC-LITE",
        variants=_variants("xám, vàng", 64),
        popularity=5,
        strengths=("PRICE",),
        weaknesses=("PERFORMANCE", "STORAGE", "SCREEN"),
    ),
    Phone(
        name="Vành Khuyên Mini",
        sku="VK-MINI",
        variants=_variants("xanh lá, kem", 128),
        popularity=4,
        strengths=("DESIGN", "PERFORMANCE"),
        weaknesses=("BATTERY",),
    ),
    Phone(
        name="Sếu Đỏ Ultra",
        sku="SD-ULTRA",
        variants=_variants("đỏ, đen", 256, 512),
        popularity=4,
        strengths=("CAMERA", "FEATURES", "STORAGE"),
        weaknesses=("PRICE",),
    ),
)
