import tempfile
from pathlib import Path

import pytest

from support import Agent, Home


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def other(tmp_path):
    """A second machine."""
    return Home(tmp_path / "other")


@pytest.fixture
def sandboxed_home():
    """A home that is not under /tmp, which a client's sandbox may leave open."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Home(Path(folder))


@pytest.fixture
def repo(home):
    return home.repo()


@pytest.fixture
def agent(home, repo):
    return Agent(home, repo)
