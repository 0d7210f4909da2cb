"""Fixtures that give each test a private akin, run from the real binaries."""

import os
from pathlib import Path

import pytest
from instance import Instance


@pytest.fixture
def akin(tmp_path):
    instance = Instance(tmp_path / "home")
    yield instance
    instance.close()


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path.resolve() / "photos"
    folder.mkdir()
    return folder


@pytest.fixture
def shared_data():
    if "AKIN_DATA" not in os.environ:
        pytest.skip("AKIN_DATA does not name the folder of research sets")
    return Path(os.environ["AKIN_DATA"])
