"""Fixtures that give each test a private akin, run from the real binaries."""

import os
from pathlib import Path

import pytest
from drives import Slot
from instance import Instance
from mounting import Namespace


@pytest.fixture
def akin(tmp_path):
    instance = Instance(tmp_path / "home")
    yield instance
    instance.close()


@pytest.fixture
def daemon(akin):
    """One that is running already."""
    akin.status()
    return akin


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path.resolve() / "photos"
    folder.mkdir()
    return folder


@pytest.fixture
def card(tmp_path):
    folder = tmp_path.resolve() / "card"
    folder.mkdir()
    return folder


@pytest.fixture
def slot(tmp_path):
    if os.geteuid() != 0 or not os.access("/dev/fuse", os.W_OK):
        pytest.skip("only root can mount a drive, and it needs FUSE")
    return Slot(tmp_path.resolve())


@pytest.fixture
def namespace(akin):
    entered = Namespace(akin)
    yield entered
    akin.close()
    entered.holder.communicate()


@pytest.fixture
def shared_data():
    if "AKIN_DATA" not in os.environ:
        pytest.skip("AKIN_DATA does not name the folder of research sets")
    return Path(os.environ["AKIN_DATA"])


@pytest.fixture(params=["running", "stopped"])
def meanwhile(request, akin):
    """Makes a change with the daemon running or stopped, and gives how many files it decoded."""

    def change(action):
        akin.run("wait")
        before = akin.status()["decoded"]
        if request.param == "stopped":
            akin.run("stop")
            before = 0
        action()
        akin.run("wait")
        return akin.status()["decoded"] - before

    return change
