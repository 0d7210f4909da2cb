"""config.toml, and what it excludes."""

import os
import pwd
from pathlib import Path

import pytest
from contents import indexed
from drawing import draw
from instance import until


def watch_count(pid):
    infos = Path(f"/proc/{pid}/fdinfo").iterdir()
    return sum(info.read_text().count("inotify wd:") for info in infos if info.exists())


def test_excluded_folders_get_no_watch_decode_or_match(akin, photos):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text('exclude = ["Rejects", "*.tmp.jpg"]\n')
    kept = draw(photos / "a.jpg", 0)
    akin.watch(photos)
    watches = until(lambda: watch_count(akin.status()["pid"]))

    names = [".hidden", ".Trash-1000/files", ".cache/thumbnails", "@eaDir", "rejects"]
    for seed, name in enumerate(names, 1):
        draw(photos / name / "b.jpg", seed)
    draw(photos / "c.tmp.jpg", 9)

    assert indexed(akin) == {kept}
    assert akin.status()["decoded"] == 1
    assert watch_count(akin.status()["pid"]) == watches


@pytest.mark.parametrize(
    "pattern, folder",
    [
        ("PRIVÉ", "privé"),
        ("priv?", "privé"),
        ("Privé", "prive\u0301"),
        ("prive\u0301", "privé"),
        ("{raw,t{ax,ex}}", "tax"),
        ("{a,b}", "{a,b}"),
        ("$old", "$old"),
        ("личное", "Личное"),
        ("Scans [Öld]", "scans [öld]"),
        ("2020/scans [old]", "2020/scans [old]"),
        ("CAF*", "caf\udce9"),
    ],
)
def test_a_pattern_means_what_it_says_in_any_alphabet(akin, photos, pattern, folder):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text(f'exclude = ["{pattern}"]')
    akin.env["LC_ALL"] = "C"
    kept = draw(photos / "a.jpg", 1)
    draw(photos / folder / "b.jpg", 2)

    akin.watch(photos)

    assert indexed(akin) == {kept}


@pytest.mark.parametrize("pattern", ["private", "a-secret*"])
def test_a_change_of_settings_takes_effect_and_erases_what_it_excludes(akin, photos, pattern):
    kept = draw(photos / "a.jpg", 1)
    draw(photos / "private" / "a-secret-name.jpg", 2)
    akin.watch(photos)

    (akin.home / "config.toml").write_text(f'exclude = ["{pattern}"]\n')

    assert indexed(akin) == {kept}
    assert b"a-secret-name" not in (akin.home / "index").read_bytes()


def test_a_mistake_in_the_settings_names_its_line_and_stops_no_running_daemon(akin, photos):
    akin.watch(photos)
    pid = akin.status()["pid"]

    (akin.home / "config.toml").write_text("workers = 1\nexlude = []\n")
    assert 'line 2: there is no setting "exlude"' in akin.error("status")
    (akin.home / "config.toml").unlink()
    assert akin.status()["pid"] == pid

    akin.run("stop")
    (akin.home / "config.toml").write_text("\n\nworkers = many\n")
    assert "config.toml, line 3" in akin.error("status")


@pytest.mark.parametrize(
    "setting, words",
    [
        ('exclude = ["./raw"]', "would match nothing"),
        ('keep = ["~/*/raw"]', "no patterns"),
        (r'exclude = ["raw\rejects"]', "write / between folders"),
        ("exclude = [node_modules]", 'exclude = ["raw", "*.tmp"], with straight quotes'),
    ],
)
def test_an_exclusion_that_cannot_work_is_refused(akin, setting, words):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text(setting)
    assert words in akin.error("status")


@pytest.mark.parametrize("pattern", ["~/Pictures/private", "~/Pictures//./priv*/"])
def test_an_exclusion_holds_through_a_link_to_a_drive_that_comes_later(akin, photos, pattern):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text(f'exclude = ["{pattern}", "~/loop/a"]')
    akin.env["HOME"] = str(photos.parent)
    (photos.parent / "Pictures").symlink_to("photos/drive")
    (photos.parent / "loop").symlink_to("loop")
    akin.run("status")

    kept = draw(photos / "drive" / "a.jpg", 1)
    draw(photos / "drive" / "private" / "b.jpg", 2)
    akin.watch(photos.parent / "Pictures")

    assert indexed(akin) == {kept}


def test_a_borrowed_folder_joins_a_watched_one_when_it_is_no_longer_excluded(akin, photos):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text('exclude = ["raw"]\n')
    files = {draw(photos / "a.jpg", 1), draw(photos / "raw" / "b.jpg", 2)}
    akin.watch(photos)
    akin.matches(photos / "a.jpg", "--in", photos / "raw")

    (akin.home / "config.toml").unlink()

    assert indexed(akin) == files


def test_a_whole_path_may_start_as_in_a_shell_or_a_file_manager(akin, photos):
    akin.env |= {"HOME": str(photos.parent), "XDG_CONFIG_HOME": str(photos.parent)}
    (photos.parent / "user-dirs.dirs").write_text('XDG_PICTURES_DIR="$HOME/photos"\n')
    user = pwd.getpwuid(os.getuid())
    patterns = [
        "$XDG_PICTURES_DIR/a",
        "${HOME}/photos/b",
        (photos / "c d").as_uri(),
        f"~{user.pw_name}/{os.path.relpath(photos, os.path.realpath(user.pw_dir))}/e",
    ]
    akin.home.mkdir()
    (akin.home / "config.toml").write_text(f"exclude = {patterns}")
    kept, *_ = [draw(photos / name / "1.jpg", 1) for name in ("f", "a", "b", "c d", "e")]

    akin.watch(photos)

    assert indexed(akin) == {kept}


def test_a_folder_is_kept_however_its_accents_are_written(akin, photos):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text(f'keep = ["{photos}/Été/{{x,Privé}}"]')
    for path in "a.jpg", "Été/Prive\u0301/a.jpg", "Été/x/a.jpg":
        draw(photos / path, 1)

    (group,) = akin.json("dupes", photos)

    assert [f["path"] for f in group["files"] if f.get("redundant")] == [str(photos / "a.jpg")]
    assert all(map(os.path.isdir, akin.ask("dupes", folders=[str(photos)])[-1]["result"]["keep"]))


def test_settings_that_are_a_link_to_nothing_are_not_taken_for_none(akin):
    akin.home.mkdir()
    (akin.home / "config.toml").symlink_to("dotfiles/config.toml")
    assert "is a link to nothing" in akin.error("status")
