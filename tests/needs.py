import os

import pytest


def need(is_there, what):
    """Skip a test for want of something outside the project, but never in CI."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
