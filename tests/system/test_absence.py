"""A folder that is away is hidden, and loses nothing."""

import pytest
from contents import indexed
from drawing import draw, draw_many
from instance import until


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


def test_an_answer_names_the_folders_that_it_could_not_search(akin, photos, tmp_path, meanwhile):
    example = draw_many(photos, 2)[0]
    drive = tmp_path / "media" / "drive"
    draw_many(drive / "pictures", 2, 10)
    akin.watch(photos, drive / "pictures")

    meanwhile(lambda: drive.rename(tmp_path / "away"))

    def offline(op, **fields):
        return akin.ask(op, **fields)[-1]["result"].get("offline", [])

    assert offline("find", examples=[str(example)]) == [str(drive / "pictures")]
    assert offline("dupes") == [str(drive / "pictures")]
    assert offline("dupes", folders=[str(photos)]) == []
