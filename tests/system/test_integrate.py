"""`akin integrate`, in a home of its own, with a stand-in for systemctl and for the window."""

import configparser
import json
import os
import shlex
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from instance import BIN, PATIENCE, TOP

ODD_NAME = '-it\'s "a" $(x);\n.jpg'
OWN_ACTIONS = "<actions>\n<!-- mine -->\n<action><name>Mine &amp; more</name></action>\n</actions>"

OPTIONS = {
    "Find Similar Images": [],
    "Find Duplicate Images": ["--dupes"],
    "Find Series of Shots": ["--series"],
    "Find Files Not in My Library": ["--missing"],
}

SYSTEMCTL = """#!/bin/sh
echo "$*" >> "$HOME/../systemctl.log"
case $* in
  *is-enabled*) test -e "$HOME/../enabled" ;;
  *" enable "*) touch "$HOME/../enabled" ;;
  *" disable "*) rm "$HOME/../enabled" ;;
esac
"""


class Desktop:
    def __init__(self, top):
        self.top = top
        self.home = top / "home"
        self.data = self.home / ".local/share"
        self.thunar = self.home / ".config/Thunar/uca.xml"
        self.bin = top / "my programs"
        self.home.mkdir()
        self.bin.mkdir()
        shutil.copy(BIN / "akin", self.bin)
        self.script("akin-window", "#!/bin/sh\nprintf '%s\\0' \"$@\"\n")
        self.script("systemctl", SYSTEMCTL)
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:{os.defpath}",
            "XDG_DATA_DIRS": str(top / "share"),
            "XDG_CONFIG_DIRS": str(top / "xdg"),
        }

    def script(self, name, text):
        write(self.bin / name, text).chmod(0o755)

    def akin(self, *args, code=0):
        done = subprocess.run(
            [self.bin / "akin", *args], env=self.env, capture_output=True, timeout=PATIENCE
        )
        assert done.returncode == code, done.stderr
        return done

    def files(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

    def thunar_actions(self):
        return {
            a.findtext("name"): a.findtext("command")
            for a in ElementTree.parse(self.thunar).getroot()
        }


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def desktop(tmp_path):
    return Desktop(tmp_path.resolve())


def test_it_can_be_run_twice_and_remove_undoes_it(desktop):
    write(desktop.thunar, OWN_ACTIONS)
    before = desktop.files()
    desktop.akin("integrate")
    once = desktop.files()
    assert list(desktop.thunar_actions()) == [
        "Mine & more",
        "Find Similar Images",
        "Find Duplicate Images",
        "Find Series of Shots",
        "Find Files Not in My Library",
    ]
    assert (desktop.top / "enabled").exists()
    assert (desktop.top / "systemctl.log").read_text().endswith("restart akin.service\n")
    service = (desktop.data / "systemd/user/akin.service").read_text()
    assert f'ExecStart="{desktop.bin}/akind"' in service

    assert b"wrote" not in desktop.akin("integrate").stdout
    assert desktop.files() == once
    desktop.akin("integrate", "--remove")
    assert desktop.files() == before
    assert not (desktop.top / "enabled").exists()


def test_thunar_keeps_the_actions_of_the_system(desktop):
    write(desktop.top / "xdg/Thunar/uca.xml", OWN_ACTIONS)
    desktop.akin("integrate")
    assert "Mine & more" in desktop.thunar_actions()
    desktop.akin("integrate", "--remove")
    assert not desktop.files()


def test_a_linked_list_stays_linked_and_a_broken_one_stays_as_it_is(desktop):
    kept = write(desktop.home / "dotfiles/uca.xml", OWN_ACTIONS)
    desktop.thunar.parent.mkdir(parents=True)
    desktop.thunar.symlink_to(kept)
    desktop.akin("integrate")
    assert desktop.thunar.is_symlink() and "akin-similar" in kept.read_text()

    kept.write_text("<actions>\n<action>")
    assert b"uca.xml as it is: line 2" in desktop.akin("integrate", code=2).stderr
    assert kept.read_text() == "<actions>\n<action>"


def test_the_users_own_files_stay_and_the_systems_are_not_doubled(desktop):
    own = write(desktop.data / "nemo/actions/akin-similar.nemo_action", "mine")
    extension = (TOP / "client/desktop/entries/akin_menu.py").read_text()
    place = "nautilus-python/extensions/akin_menu.py"
    installed = extension.replace("@AKIN_WINDOW@", str(desktop.bin / "akin-window"))
    write(desktop.top / "share" / place, installed)

    assert str(own).encode() in desktop.akin("integrate").stderr
    assert not (desktop.data / place).exists()
    desktop.akin("integrate", "--remove")
    assert desktop.files() == {own: b"mine"}


def test_without_systemd_the_desktop_starts_the_daemon(desktop):
    desktop.script("systemctl", "#!/bin/sh\nexit 1\n")
    desktop.akin("integrate")
    autostart = desktop.home / ".config/autostart/akind.desktop"
    assert f'Exec="{desktop.bin}/akind" --detach' in autostart.read_text()
    for entry in autostart, desktop.data / "applications/akin-window.desktop":
        subprocess.run(["desktop-file-validate", entry], check=True)


def test_a_daemon_is_started_through_systemd_once_the_units_are_enabled(desktop):
    desktop.akin("integrate")
    starting = f'  *" start "*) exec "{BIN}/akind" --detach ;;\nesac'
    desktop.script("systemctl", SYSTEMCTL.replace("esac", starting))
    desktop.akin("status")
    desktop.akin("stop")
    assert (desktop.top / "systemctl.log").read_text().splitlines()[-2:] == [
        "--user reset-failed akin.socket akin.service",
        "--user start akin.service",
    ]


def test_a_daemon_that_systemd_runs_gives_way_after_an_upgrade(desktop):
    def daemon():
        return json.loads(desktop.akin("status", "--json").stdout)["pid"]

    desktop.akin("integrate")
    program = shutil.copy(BIN / "akind", desktop.bin)
    os.utime(program, (1, 1))
    try:
        old = daemon()
        os.replace(shutil.copy(program, desktop.bin / "new"), program)
        assert daemon() != old
    finally:
        desktop.akin("stop")


def test_every_entry_hands_its_files_to_the_window_and_no_shell(desktop):
    desktop.akin("integrate")
    entries = [
        path
        for folder in ("kio/servicemenus", "nemo/actions", "file-manager/actions")
        for path in sorted((desktop.data / folder).iterdir())
    ]
    commands = list(desktop.thunar_actions().values())
    for path in entries:
        entry = configparser.ConfigParser(interpolation=None)
        entry.read(path)
        commands += [group["Exec"] for group in entry.values() if "Exec" in group]
        assert os.access(path, os.X_OK) == ("kio" in path.parts)

    window = str(desktop.bin / "akin-window")
    expected = [[window, *options, "--", "%F"] for options in OPTIONS.values()]
    assert sorted(map(shlex.split, commands)) == sorted(4 * expected)


def test_the_script_for_nautilus_and_caja_passes_any_name(desktop):
    script = (TOP / "client/desktop/entries/menu-script.sh").read_text()
    script = script.replace("@AKIN_WINDOW@", str(desktop.bin / "akin-window"))
    uris = [(desktop.home / name).as_uri() for name in (ODD_NAME, "b")] + ["file:///*"]
    for label, options in OPTIONS.items():
        desktop.script(label, script)
        for manager in "NAUTILUS", "CAJA":
            env = {f"{manager}_SCRIPT_SELECTED_URIS": "\n".join(uris) + "\n"}
            passed = subprocess.check_output([desktop.bin / label, ODD_NAME], env=env, text=True)
            assert passed.split("\0") == [*options, "--", *uris, ""]
