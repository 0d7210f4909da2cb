"""The index follows the disk, and decodes only what is new."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from contents import children, contents, indexed
from drawing import draw, draw_many
from instance import until


def repaint(bitmap):
    """Draws another picture in the same file, and keeps its size and its date."""
    times = bitmap.stat()
    draw(bitmap, 2)
    os.utime(bitmap, ns=(times.st_atime_ns, times.st_mtime_ns))
    return bitmap


def test_a_new_photo_turns_up_without_being_asked_for(akin, photos):
    akin.watch(photos)

    draw(photos / "new" / "deeper" / "a.jpg", 1)

    until(lambda: akin.status()["indexed"] == 1)


def test_new_changed_and_deleted_files_are_followed(akin, photos, meanwhile):
    kept, changed, deleted = draw_many(photos, 3)
    draw_many(photos / "doomed" / "inner", 2, 10)
    akin.watch(photos)
    before = contents(akin)

    def edit():
        draw(changed, 50)
        draw(photos / "new.png", 51)
        deleted.unlink()
        shutil.rmtree(photos / "doomed")

    assert meanwhile(edit) == 2
    after = contents(akin)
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


def test_equal_bytes_are_decoded_once(akin, photos):
    first = draw(photos / "0.jpg", 1)
    for n in range(1, 30):
        shutil.copy(first, photos / f"{n}.jpg")

    akin.watch(photos)

    assert (akin.status()["indexed"], akin.status()["decoded"]) == (30, 1)


@pytest.mark.parametrize("way", [["a.bmp"], ["b.bmp"], ["b.bmp", "c.bmp"]])
def test_an_edit_that_keeps_size_and_date_is_noticed_under_any_name(akin, photos, meanwhile, way):
    file = draw(photos / "a.bmp", 1)
    akin.watch(photos)
    before = contents(akin)

    def edit_and_rename():
        moved = repaint(file)
        for name in way:
            moved = moved.rename(photos / name)

    assert meanwhile(edit_and_rename) == 1
    assert contents(akin)[photos / way[-1]] != before[file]


def test_such_an_edit_is_noticed_if_it_was_made_outside_the_folder(akin, photos, meanwhile):
    file = draw(photos / "a.bmp", 1)
    akin.watch(photos)

    def take_out_and_edit():
        repaint(file.rename(photos.parent / "a.bmp")).rename(photos / "b.bmp")

    assert meanwhile(take_out_and_edit) == 1


def test_a_file_that_is_seen_to_be_renamed_is_not_even_opened(akin, photos):
    file = draw(photos / "a.jpg", 1)
    akin.watch(photos)
    pid = akin.status()["pid"]
    until(lambda: not children(pid))

    renamed = file.rename(photos / "b.jpg")

    assert indexed(akin) == {renamed}
    assert not children(pid)


def test_writing_through_one_hard_link_updates_the_other(akin, photos):
    first = draw(photos / "a" / "first.jpg", 1)
    (photos / "b").mkdir()
    akin.watch(photos)
    os.link(first, photos / "b" / "second.jpg")
    before = contents(akin)

    draw(first, 2)

    after = contents(akin)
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

    assert indexed(akin) == {picture, photos / "link.jpg"}
    assert (akin.status()["skipped"], akin.status()["links"]) == (0, 3)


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
