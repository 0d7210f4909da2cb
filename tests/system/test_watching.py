"""The index follows the disk, and decodes only what is new."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from drawing import draw, draw_many
from holdings import children, holdings, indexed
from instance import until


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


def test_a_new_photo_turns_up_without_being_asked_for(akin, photos):
    akin.watch(photos)

    draw(photos / "new" / "deeper" / "a.jpg", 1)

    until(lambda: akin.status()["indexed"] == 1)


def test_new_changed_and_deleted_files_are_followed(akin, photos, meanwhile):
    kept, changed, deleted = draw_many(photos, 3)
    draw_many(photos / "doomed" / "inner", 2, 10)
    akin.watch(photos)
    before = holdings(akin)

    def edit():
        draw(changed, 50)
        draw(photos / "new.png", 51)
        deleted.unlink()
        shutil.rmtree(photos / "doomed")

    assert meanwhile(edit) == 2
    after = holdings(akin)
    assert set(after) == {kept, changed, photos / "new.png"}
    assert after[kept] == before[kept] and after[changed] != before[changed]


def test_renaming_copying_and_touching_decode_nothing(akin, photos, meanwhile):
    a, b, c = draw_many(photos, 3)
    draw_many(photos / "old" / "inner", 40, 10)
    akin.watch(photos)

    def rearrange():
        a.rename(photos / "renamed.jpg")
        shutil.copy(b, photos / "copied.jpg")
        c.touch()
        (photos / "new").mkdir()
        (photos / "old").rename(photos / "new" / "moved")

    assert meanwhile(rearrange) == 0
    assert indexed(akin) == set(photos.rglob("*.jpg"))


def test_moving_every_file_decodes_nothing(akin, photos, meanwhile):
    files = draw_many(photos / "from", 150)
    (photos / "to").mkdir()
    akin.watch(photos)

    assert meanwhile(lambda: [file.rename(photos / "to" / file.name) for file in files]) == 0
    assert indexed(akin) == set((photos / "to").iterdir())


def test_renaming_a_folder_adds_no_rows(akin, photos):
    draw_many(photos / "old", 8)
    akin.watch(photos)
    size = akin.status()["index_bytes"]

    (photos / "old").rename(photos / "new")

    assert indexed(akin) == set((photos / "new").iterdir())
    assert akin.status()["index_bytes"] == size


def test_equal_bytes_are_decoded_once(akin, photos):
    first = draw(photos / "0.jpg", 1)
    for n in range(1, 30):
        shutil.copy(first, photos / f"{n}.jpg")

    akin.watch(photos)

    assert (akin.status()["indexed"], akin.status()["decoded"]) == (30, 1)


def test_an_edit_that_keeps_size_and_date_is_noticed(akin, photos, tmp_path, meanwhile):
    file = draw(photos / "a.bmp", 1)
    akin.watch(photos)
    before = holdings(akin)

    def edit():
        times = file.stat()
        file.write_bytes(draw(tmp_path / "other.bmp", 2).read_bytes())
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))

    assert meanwhile(edit) == 1
    assert holdings(akin)[file] != before[file]


def test_writing_through_one_hard_link_updates_the_other(akin, photos):
    first = draw(photos / "a" / "first.jpg", 1)
    (photos / "b").mkdir()
    akin.watch(photos)
    os.link(first, photos / "b" / "second.jpg")
    before = holdings(akin)

    draw(first, 2)

    after = holdings(akin)
    assert after[first] == after[photos / "b" / "second.jpg"] != before[first]


def test_renamed_and_recreated_folders_go_on_reporting(akin, photos, tmp_path):
    for name in ("renamed", "recreated", "left"):
        draw(photos / name / "inner" / "old.jpg", 1)
    akin.watch(photos)
    (photos / "renamed").rename(photos / "new-name")
    shutil.rmtree(photos / "recreated")
    (photos / "recreated" / "inner").mkdir(parents=True)
    (photos / "left").rename(tmp_path / "outside")
    akin.run("wait")

    for folder in (photos / "new-name", photos / "recreated", tmp_path / "outside"):
        draw(folder / "inner" / "new.jpg", 2)

    assert indexed(akin) == set(photos.rglob("*.jpg"))


def test_a_slow_copy_ends_as_one_correct_row(akin, photos, tmp_path):
    whole = draw(tmp_path / "whole.jpg", 1, (1200, 900))
    akin.watch(photos)

    data = whole.read_bytes()
    with open(photos / "slow.jpg", "wb", buffering=0) as file:
        for start in range(0, len(data), len(data) // 4):
            akin.run("wait")
            file.write(data[start : start + len(data) // 4])
    akin.run("wait")

    assert [match["relation"] for match in akin.matches(whole)] == ["identical"]
    assert akin.status()["skipped"] == 0


def test_after_a_queue_overflow_the_index_equals_the_disk(akin, photos):
    old = draw_many(photos / "old", 3)
    akin.watch(photos)
    pid = akin.status()["pid"]
    queue = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())

    os.kill(pid, signal.SIGSTOP)
    try:
        for n in range(queue + 10):
            os.utime(old[n % 2])
        old[2].unlink()
        (photos / "old").rename(photos / "moved")
        draw(photos / "new" / "a.jpg", 9)
    finally:
        os.kill(pid, signal.SIGCONT)

    assert indexed(akin) == set(photos.rglob("*.jpg"))
    late = draw(photos / "moved" / "late.jpg", 10)
    assert late in indexed(akin)


def test_links_pipes_and_overlapping_folders_give_one_picture(akin, photos, tmp_path):
    picture = draw(photos / "inner" / "a.jpg", 1)
    (photos / "dangling.jpg").symlink_to("nowhere")
    (photos / "loop").symlink_to(photos)
    (photos / "self.jpg").symlink_to("self.jpg")
    (photos / "link.jpg").symlink_to(picture)
    os.mkfifo(photos / "pipe.jpg")
    (tmp_path / "alias").symlink_to(photos)

    akin.watch(photos, photos / "inner", tmp_path / "alias")
    os.mkfifo(photos / "later.jpg")

    assert indexed(akin) == {picture}
    assert akin.status()["skipped"] == 0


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
        ('exclude = ["$HOME/raw"]', "would match nothing"),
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


def test_any_name_survives(akin, photos):
    names = [b"caf\xe9", b"new\nline", b'"quoted" \\', b"-dash", b"x" * 250]
    files = {photos / os.fsdecode(name) / os.fsdecode(name + b".jpg") for name in names}
    for seed, file in enumerate(files):
        draw(file, seed)
    akin.run("watch", *(os.fsencode(file.parent) for file in files))
    akin.run("stop")

    assert indexed(akin) == files


def test_unwatch_erases_at_once_and_spares_a_folder_watched_by_itself(akin, photos):
    draw(photos / "a-secret-name.jpg", 1)
    kept = draw(photos / "inner" / "b.jpg", 2)
    akin.watch(photos, photos / "inner")

    akin.run("unwatch", photos)

    assert b"a-secret-name" not in (akin.home / "index").read_bytes()
    draw(photos / "later.jpg", 3)
    assert indexed(akin) == {kept}


def test_a_folder_that_is_away_is_hidden_and_comes_back_undecoded(akin, tmp_path, meanwhile):
    drive = tmp_path / "drive"
    files = set(draw_many(drive / "photos" / "inner", 5))
    akin.watch(drive / "photos")

    meanwhile(lambda: drive.rename(tmp_path / "away"))
    assert indexed(akin) == set()
    assert [folder["state"] for folder in akin.status()["folders"]] == ["offline"]

    assert meanwhile(lambda: (tmp_path / "away").rename(drive)) == 0
    assert indexed(akin) == files


def test_a_folder_that_comes_back_is_noticed_without_being_asked(akin, tmp_path):
    draw(tmp_path / "drive" / "photos" / "a.jpg", 1)
    akin.watch(tmp_path / "drive" / "photos")

    (tmp_path / "drive").rename(tmp_path / "away")
    until(lambda: akin.status()["indexed"] == 0)
    (tmp_path / "away").rename(tmp_path / "drive")
    until(lambda: akin.status()["indexed"] == 1)


def test_under_churn_the_index_stays_within_twice_a_fresh_one(akin, photos):
    files = draw_many(photos, 60)
    akin.watch(photos)
    fresh = (akin.home / "index").stat().st_size

    for turn in range(12):
        for file in files[turn % 3 :: 3]:
            with open(file, "ab") as appended:
                appended.write(b"\0")
        akin.run("wait")
        assert (akin.home / "index").stat().st_size <= 2 * fresh


def test_files_that_are_no_pictures_are_opened_once_and_never_listed(akin, photos):
    for n in range(50):
        (photos / f"{n}.c").write_text(f"int f{n}();\n")
    nameless = draw(photos / "a.jpg", 1).rename(photos / "no-suffix")
    akin.watch(photos)
    assert indexed(akin) == {nameless}
    akin.run("stop")

    akin.run("wait")

    reads = int(Path(f"/proc/{akin.status()['pid']}/io").read_text().split()[5])
    akin.run("stop")
    (photos / "0.c").write_text("int changed();\n")
    akin.run("wait")
    reads_after_a_change = int(Path(f"/proc/{akin.status()['pid']}/io").read_text().split()[5])
    assert reads_after_a_change > reads + 40
    assert akin.status()["skipped"] == 0


def test_idle_it_has_no_decoders_and_never_wakes(akin, photos):
    draw_many(photos, 4)
    akin.watch(photos)
    pid = akin.status()["pid"]
    until(lambda: not children(pid))

    # A thread that sleeps in poll() with a time limit would wake by itself.
    def sleeps_for_good(thread):
        try:
            call = (thread / "syscall").read_text().split()
        except (FileNotFoundError, ProcessLookupError):
            return False
        return call[0] != "running" and (call[0] != "7" or int(call[3], 16) % 2**32 == 2**32 - 1)

    until(lambda: all(map(sleeps_for_good, Path(f"/proc/{pid}/task").iterdir())))


def test_the_first_answer_after_a_start_leaves_out_a_folder_that_is_away(akin, photos, tmp_path):
    example = draw_many(photos, 2)[0]
    for n in range(2000):
        (photos / str(n)).mkdir()
    draw_many(tmp_path / "vault", 3, 10)
    akin.watch(photos, tmp_path / "vault")
    akin.run("stop")

    (tmp_path / "vault").rename(tmp_path / "locked")

    assert len(akin.matches(example)) == 1


@pytest.mark.parametrize("named", ["media", "media/DISK1"])
def test_borrowing_around_an_absent_drive_costs_it_nothing(akin, tmp_path, named):
    drive = tmp_path / "media" / "DISK"
    files = set(draw_many(drive / "photos", 30))
    akin.watch(drive / "photos")
    elsewhere = drive.rename(tmp_path / ("away" if named == "media" else named))

    akin.json("find", draw(tmp_path / "example.jpg", 99), "--in", tmp_path / named)
    akin.run("unwatch", tmp_path / named)
    elsewhere.rename(drive)

    assert indexed(akin) == files
    assert akin.status()["decoded"] == 30


def test_a_watched_folder_recreated_under_a_shell_goes_on_reporting(akin, photos):
    draw(photos / "old.jpg", 1)
    akin.watch(photos)
    held = os.open(photos, os.O_RDONLY)

    shutil.rmtree(photos)
    new = draw(photos / "new.jpg", 2)

    assert indexed(akin) == {new}
    os.close(held)


def test_equal_bytes_that_do_not_decode_are_tried_once(akin, photos):
    for n in range(600):
        (photos / f"{n}.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(200))

    akin.watch(photos)

    assert (akin.status()["skipped"], akin.status()["decoded"]) == (600, 1)


def test_folders_that_come_and_go_do_not_grow_the_index(akin, photos, tmp_path):
    draw_many(photos, 3)
    akin.watch(photos)
    fresh = akin.status()["index_bytes"]

    for turn in range(10):
        for n in range(500):
            (tmp_path / "tree" / f"a-long-folder-name-{turn}-{n}").mkdir(parents=True)
        (tmp_path / "tree").rename(photos / "tree")
        akin.run("wait")
        (photos / "tree").rename(tmp_path / f"left-{turn}")
        akin.run("wait")
        assert akin.status()["index_bytes"] <= 2 * fresh


def test_wait_covers_a_folder_that_is_renamed_meanwhile(akin, photos):
    data = draw(photos / "old" / "first.jpg", 1, (800, 600)).read_bytes()
    for n in range(600):
        (photos / "old" / f"{n}.jpg").write_bytes(data + str(n).encode())
    akin.run("watch", photos)

    with akin.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(b'{"v":1,"op":"wait"}\n')
        line = replies.readline()
        (photos / "old").rename(photos / "new")
        while b"result" not in line:
            line = replies.readline()

    assert akin.status()["indexed"] == 601


def test_a_borrowed_folder_joins_a_watched_one_when_it_is_no_longer_excluded(akin, photos):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text('exclude = ["raw"]\n')
    files = {draw(photos / "a.jpg", 1), draw(photos / "raw" / "b.jpg", 2)}
    akin.watch(photos)
    akin.matches(photos / "a.jpg", "--in", photos / "raw")

    (akin.home / "config.toml").unlink()

    assert indexed(akin) == files
