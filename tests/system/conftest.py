"""Fixtures that give each test a private akin, run from the real binaries."""

import os
import shutil
from pathlib import Path

import pytest
from akin import Client
from cataloguing import Machine, new_server
from drawing import draw, scene
from drives import Slot
from instance import BIN, Instance
from mounting import Namespace
from PIL import Image
from screen import Screen, Window
from tidying import User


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
def client(akin):
    """The Python package's."""
    with Client(home=akin.home, daemon=BIN / "akind") as opened:
        yield opened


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


@pytest.fixture(scope="session")
def real_model():
    if "AKIN_MODEL" not in os.environ:
        pytest.skip("AKIN_MODEL does not name the folder of the real model; see tools/fetch-model")
    return Path(os.environ["AKIN_MODEL"])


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


@pytest.fixture(scope="module")
def screen():
    if not (BIN / "akin-window").exists():
        pytest.skip("akin-window is not built, for want of GTK 4")
    server = Screen()
    yield server
    server.close()


@pytest.fixture
def show(screen, akin, tmp_path):
    windows = []

    def open_window(command, *args, launcher=()):
        """`akin COMMAND --window ARGS`, or akin-window itself where the command is an option."""
        words = (
            ["akin-window", command] if command.startswith("-") else ["akin", command, "--window"]
        )
        windows.append(Window(screen, akin, tmp_path, [*words, *args], launcher))
        return windows[-1]

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def duplicates(akin, photos):
    """One group, in the order that akin gives it: two identical files and a mirrored copy."""
    shutil.copy(draw(photos / "a.jpg", 1, (640, 480)), photos / "b.jpg")
    scene(1, (640, 480)).resize((320, 240)).transpose(Image.FLIP_LEFT_RIGHT).save(
        photos / "small.jpg"
    )
    draw(photos / "other.jpg", 2)
    akin.watch(photos)
    [group] = akin.json("dupes")
    return [photos / os.path.basename(file["path"]) for file in group["files"]]


@pytest.fixture
def owner(akin, tmp_path):
    """Of a home with a trash."""
    return User(akin, tmp_path.resolve() / "me")


@pytest.fixture
def mounter(akin, tmp_path, namespace):
    """The same, who can plug drives in."""
    return User(akin, tmp_path.resolve() / "me", namespace)


@pytest.fixture(scope="session")
def postgres():
    server = new_server()
    yield server
    server.close()


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture
def machine(database, tmp_path):
    """Makes one with a name. They share a database, which has no catalogue yet."""
    made = []

    def make(name):
        made.append(Machine(tmp_path, name, database))
        return made[-1]

    yield make
    for instance in made:
        instance.close()


@pytest.fixture
def laptop_and_nas(machine):
    pair = machine("laptop"), machine("nas")
    pair[0].catalog("init")
    return pair
