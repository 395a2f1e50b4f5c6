"""How sure a share of reviews is."""

from math import sqrt

Z_95 = 1.959964


def wilson(hits: float, total: int, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval of a share. Unlike the normal one, it holds for small samples."""
    if total == 0:
        return 0.0, 1.0
    centre = (hits + z * z / 2) / (total + z * z)
    spread = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return max(centre - spread, 0.0), min(centre + spread, 1.0)
