import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skip is a failure, since it means that something was left untested."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and not item.get_closest_marker("cuda"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("KHENCHE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("KHENCHE_TEST_DATA does not name the folder of public data")
    return Path(folder).resolve()
