from pathlib import Path

import pytest
from hypothesis import settings
from needs import need

from burble import Model

pytest.register_assert_rewrite("reference")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of sample files that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    need(folder.is_dir(), "the sample files in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[1] / "examples"


@pytest.fixture(scope="session")
def lighthouse(examples):
    """A model of the sample text. Tests must not change it."""
    return Model.from_files(examples / "lighthouse.txt")
