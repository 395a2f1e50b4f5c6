import pytest
from django.core.cache import cache

from reviews.tagging import loading, registry
from tests.support.bundles import copy_model


@pytest.fixture(autouse=True)
def _forget_between_tests():
    yield
    loading._failures.clear()
    cache.clear()


@pytest.fixture
def power_model(db, tmp_path):
    """The phones model, with POWER where that has BATTERY."""
    return registry.add_folder(copy_model(tmp_path / "power", "power", rename={"BATTERY": "POWER"}))


@pytest.fixture
def broken_model(power_model, settings, tmp_path):
    """Its copy in the database is damaged, and no machine has it yet."""
    power_model.source.parts.update(content=b"damaged")
    settings.KHENCHE_HOME = tmp_path
    loading._load.cache_clear()
    return power_model
