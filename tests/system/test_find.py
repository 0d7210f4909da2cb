"""Searching: examples, folders, rankings, and what is said when a search cannot be made."""

import json
import os
import shutil
import subprocess
import time

import pytest
from contents import path_of
from drawing import draw, draw_many, scene
from editing import captioned
from instance import BIN, is_running, until
from PIL import Image


def paths(matches):
    return [path_of(match) for match in matches]


def test_identical_files_come_first_then_copies_then_look_alikes(akin, photos):
    example = draw_many(photos, 8)[0]
    shutil.copy(example, photos / "same.jpg")
    scene(0).resize((200, 150)).save(photos / "small.png")
    akin.watch(photos)

    matches = akin.matches(example)

    assert [m["relation"] for m in matches] == ["identical", "copy"] + ["similar"] * 7
    assert paths(matches[:2]) == [photos / "same.jpg", photos / "small.png"]
    assert (matches[1]["width"], matches[1]["height"]) == (200, 150)
    assert matches[1]["size"] == (photos / "small.png").stat().st_size


def test_an_example_is_not_its_own_match_under_any_name(akin, photos, tmp_path):
    example, other = draw_many(photos, 2)
    os.link(example, photos / "linked.jpg")
    os.link(other, photos / "other-linked.jpg")
    (tmp_path / "link.jpg").symlink_to(example)
    akin.watch(photos)

    for name in (example, photos / "linked.jpg", tmp_path / "link.jpg"):
        assert paths(akin.matches(name)) == [other]


def test_hard_links_do_not_use_up_the_count(akin, photos):
    example, *others = draw_many(photos, 6)
    for other in others:
        for n in range(7):
            os.link(other, other.with_stem(f"{other.stem}-{n}"))
    akin.watch(photos)

    assert len({path.stat().st_ino for path in paths(akin.matches(example, "-n", 4))}) == 4


@pytest.mark.parametrize("by", ["color", "hash", "color+texture+shape", "color,shape"])
def test_every_ranking_finds_the_same_picture_near_and_calls_it_a_copy(akin, photos, tmp_path, by):
    draw_many(photos, 12)
    akin.watch(photos)

    matches = akin.matches(draw(tmp_path / "again.png", 5), "--by", by)

    copies = [match for match in matches if match["relation"] == "copy"]
    assert paths(copies) == [photos / "0005.jpg"] and copies[0]["score"] >= 0.9
    scores = [match["score"] for match in matches]
    assert len(scores) == 12 and scores == sorted(scores, reverse=True)


def test_the_best_ranking_may_be_named(akin, photos):
    example = draw_many(photos, 6)[0]
    akin.watch(photos)

    for name in ("default", "best"):
        assert akin.matches(example, "--by", name) == akin.matches(example)


def test_keep_then_reorder_gives_the_nearest_of_one_code_in_the_order_of_another(akin, photos):
    example = draw_many(photos, 30)[0]
    akin.watch(photos)

    staged = akin.matches(example, "--by", "color:8,shape")

    assert set(paths(staged)) == set(paths(akin.matches(example, "--by", "color", "-n", 8)))
    by_shape = {m["path"]: m["score"] for m in akin.matches(example, "--by", "shape", "-n", 30)}
    assert [m["score"] for m in staged] == sorted(by_shape[m["path"]] for m in staged)[::-1]


def test_in_keeps_to_a_folder_and_not_to_names_that_start_like_it(akin, photos):
    inside = draw_many(photos / "trip", 3) + draw_many(photos / "trip" / "day", 2, 10)
    example = draw_many(photos / "trip2", 70, 20)[0]
    akin.watch(photos)

    assert set(paths(akin.matches(example, "--in", photos / "trip"))) == set(inside)


def test_a_borrowed_folder_shows_only_to_commands_that_name_it(akin, photos, tmp_path):
    example, watched = draw_many(photos, 2)
    hidden = draw(photos / ".hidden" / "a.jpg", 7)
    elsewhere = draw(tmp_path / "elsewhere" / "b.jpg", 8)
    akin.watch(photos)

    assert paths(akin.matches(example, "--in", hidden.parent)) == [hidden]
    assert paths(akin.matches(example, "--in", elsewhere.parent)) == [elsewhere]
    assert paths(akin.matches(example)) == [watched]
    assert paths(akin.matches(example, "--in", photos)) == [watched]

    akin.watch(elsewhere.parent)
    assert set(paths(akin.matches(example))) == {watched, elsewhere}
    assert akin.status()["decoded"] == 4


def test_a_borrowed_folder_is_current_each_time_it_is_named(akin, photos):
    example = draw(photos / "a.jpg", 0)
    for n in range(1, 4):
        draw(photos / f"{n}.jpg", n)
        assert len(akin.matches(example, "--in", photos)) == n


def test_a_borrowed_folder_is_erased_when_it_goes_offline(akin, photos, tmp_path):
    example = draw(photos / "a-secret-name.jpg", 1)
    akin.matches(example, "--in", photos)
    assert b"a-secret-name" in (akin.home / "index").read_bytes()

    photos.rename(tmp_path / "locked")

    until(lambda: b"a-secret-name" not in (akin.home / "index").read_bytes())
    assert akin.status()["folders"] == []


def test_a_borrowed_folder_is_erased_after_a_day_unused(akin, photos):
    akin.matches(draw(photos / "a-secret-name.jpg", 1), "--in", photos)
    akin.run("stop")
    nearly_a_day_ago = int(time.time()) - 24 * 3600 + 2
    (akin.home / "folders").write_text(f'akin folders 1\nborrowed {nearly_a_day_ago} "{photos}"\n')

    akin.status()

    until(lambda: b"a-secret-name" not in (akin.home / "index").read_bytes())
    assert akin.status()["folders"] == []


def test_an_example_that_changed_is_read_again(akin, photos):
    example, other = draw_many(photos, 2)
    akin.watch(photos)

    shutil.copy(other, example)

    assert [(path_of(m), m["relation"]) for m in akin.matches(example)] == [(other, "identical")]


def test_answers_do_not_depend_on_the_order_of_indexing(akin, photos):
    files = [draw(photos / str(n % 3) / f"{n}.jpg", n) for n in range(30)]
    answers = []
    for order in ("012", "210"):
        for folder in order:
            akin.watch(photos / folder)
        answers.append([akin.matches(files[0], "-n", 9, *by) for by in ([], ["--by", "color"])])
        akin.run("unwatch", *(photos / folder for folder in order))

    assert answers[0] == answers[1]


def test_what_cannot_be_searched_says_what_to_do(akin, photos):
    example = draw(photos / "a.jpg", 1)
    (photos / "notes.txt").write_text("not a picture at all")
    Image.new("RGB", (64, 64)).save(photos / "broken.png")
    (photos / "broken.png").write_bytes((photos / "broken.png").read_bytes()[:40])

    assert "akin watch DIR" in akin.error("find", example)
    akin.watch(photos)
    assert "no such file" in akin.error("find", photos / "missing.jpg")
    assert "notes.txt is not a picture" in akin.error("find", photos / "notes.txt")
    assert "broken.png" in akin.error("find", photos / "broken.png")
    assert "--in" in akin.error("find", photos)
    assert "color:200,shape" in akin.error("find", example, "--by", "colr")
    assert "not a folder" in akin.error("find", example, "--in", example)
    assert "no such file or folder" in akin.error("watch", photos / "missing")
    assert "is not watched" in akin.error("unwatch", photos.parent)


def test_of_many_identical_files_the_first_by_path_are_given(akin, photos):
    example = draw(photos / "example.jpg", 1)
    akin.watch(photos)
    for name in "edcba":
        shutil.copy(example, photos / f"{name}.jpg")
        akin.run("wait")

    assert paths(akin.matches(example, "-n", 2)) == [photos / "a.jpg", photos / "b.jpg"]


def test_an_index_that_takes_several_threads_gives_the_same_best_match(akin, photos):
    subprocess.run([BIN / "akin-bench", "fill", "--rows", "260000"], env=akin.env, check=True)
    files = draw_many(photos, 8)
    scene(0).resize((200, 150)).save(photos / "small.png")
    akin.watch(photos)

    for example, relation in ((files[0], "copy"), (files[1], "similar")):
        best = akin.matches(example, "--in", photos)[0]
        assert best["relation"] == relation
        assert akin.matches(example)[0] == best
    akin.run("unwatch", "/virtual")


def test_the_lookup_tables_of_a_large_index_change_no_answer_and_are_erased_with_it(akin, photos):
    subprocess.run([BIN / "akin-bench", "fill", "--rows", "17000"], env=akin.env, check=True)
    files = draw_many(photos, 8)
    scene(0).resize((200, 150)).save(photos / "small.png")
    shutil.copy(files[1], photos / "twin.jpg")
    akin.watch(photos)
    lookups = akin.home / "lookups"

    def answers():
        examples = [*files[:2], "/virtual/0003/0003001.jpg"]
        return [akin.matches(e, "--by", by) for e in examples for by in ("look", "color,hash")]

    # The photos came after the tables were made, and are scanned.
    scanned = answers()
    assert [scanned[n][0]["relation"] for n in (0, 2)] == ["copy", "identical"]
    first = lookups.read_bytes()
    assert akin.status()["index_bytes"] > len(first) + 0.99 * (akin.home / "index").stat().st_size

    os.truncate(lookups, 5000)
    assert answers() == scanned
    akin.run("wait")
    sound = lookups.read_bytes()
    assert sound != first and len(sound) >= len(first)
    assert answers() == scanned

    with open(lookups, "r+b") as damaged:
        damaged.write(bytes(len(sound) // 2))
    akin.run("check")
    assert lookups.read_bytes() == sound
    made = lookups.stat().st_mtime_ns
    akin.run("stop")
    akin.run("wait")
    assert answers() == scanned and lookups.stat().st_mtime_ns == made

    akin.run("unwatch", "/virtual")
    assert not lookups.exists()


@pytest.mark.parametrize("by", ["look", "hash", "color,texture,shape", "color:30,shape"])
def test_each_gives_the_answers_of_single_queries_in_their_order(akin, photos, tmp_path, by):
    subprocess.run([BIN / "akin-bench", "fill", "--rows", "17000"], env=akin.env, check=True)
    files = draw_many(photos, 6)
    shutil.copy(files[1], photos / "twin.jpg")
    scene(0).resize((200, 150)).save(photos / "small.png")
    akin.watch(photos)
    imported = [f"/virtual/0001/000{n}.jpg" for n in range(1000, 1140)]
    examples = [*files, draw(tmp_path / "new.jpg", 3, (240, 180)), photos / "absent", *imported]

    done = akin.run("find", "--each", "--json", "--by", by, "-n", 7, *examples, codes=(2,))

    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["examples"] for answer in answers] == [[str(path)] for path in examples]
    for example, answer in zip(examples, answers, strict=True):
        alone = akin.ask("find", examples=[str(example)], by=by, count=7)[-1]
        assert answer["matches"] == alone.get("result", {"matches": []})["matches"]
        assert answer.get("error") == alone.get("error")


@pytest.mark.parametrize("reads_on", ["at once", "when it has gone"])
def test_each_goes_on_with_a_daemon_that_takes_over_halfway(akin, photos, reads_on):
    examples = draw_many(photos, 30) * 30
    akin.watch(photos)
    command = [BIN / "akin", "find", "--each", "--json", *examples]

    # Until it is read, the pipe holds up the client, and that the daemon.
    with subprocess.Popen(command, env=akin.env, stdout=subprocess.PIPE) as client:
        lines = [client.stdout.readline()]
        pid = akin.status()["pid"]
        akin.ask("stop", replace=True)
        until(lambda: reads_on == "at once" or not is_running(pid))
        lines += client.stdout.readlines()

    assert client.returncode == 0
    assert [json.loads(line)["examples"] for line in lines] == [[str(path)] for path in examples]


def test_a_score_belongs_to_its_pair(akin, photos):
    example, *others = draw_many(photos, 40)
    twins = [shutil.copy(others[0], photos / f"twin {n}.jpg") for n in range(2)]
    scene(0).resize((200, 150)).save(photos / "small.png")
    akin.watch(photos)

    matches = {m["path"]: (m["relation"], m["score"]) for m in akin.matches(example, "-n", 50)}

    assert len({matches[str(path)] for path in [others[0], *twins]}) == 1
    for path, found in matches.items():
        [comparison] = akin.json("compare", example, path)
        assert (comparison["relation"], comparison["score"]) == found


@pytest.mark.parametrize("seed", range(1, 4))
def test_edits_stack_below_their_original_whichever_ranks_first(akin, photos, card, seed):
    original = Image.open(draw(photos / "original.jpg", seed, (640, 480)))
    original.convert("L").save(photos / "grey.jpg")
    captioned(original.crop((40, 30, 600, 450))).save(photos / "captioned.jpg")
    original.resize((320, 240)).save(photos / "small.jpg")
    akin.watch(photos)

    stranger = scene(9)
    for name, example in ("colour.jpg", stranger), ("grey.jpg", stranger.convert("L")):
        example.save(card / name)
        [stack] = akin.ask("find", examples=[str(card / name)], stack=True)[-1]["result"]["matches"]
        assert stack["path"] == str(photos / "original.jpg") and len(stack["copies"]) == 3
