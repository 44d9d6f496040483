import os

import pytest
from hypothesis import HealthCheck, settings

from support.data import DATA, ROOT

pytest_plugins = ["support.host_fixtures", "support.packaging"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _environment(tmp_path_factory):
    """Child processes test this checkout too, and nothing touches the user's cache."""
    os.environ["PYTHONPATH"] = str(ROOT / "pyhost")
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the public test data is absent: see docs/development.md")
    return DATA
