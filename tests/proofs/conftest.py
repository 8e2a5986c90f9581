import shutil

import pytest


@pytest.fixture
def lean():
    if not shutil.which("lean"):
        pytest.skip("lean is not installed")
