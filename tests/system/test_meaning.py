"""Meaning through the daemon, with a tiny random network that needs no download."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import network
import pytest
from drawing import draw, draw_many, scene
from instance import BIN, Instance, until

# A random network's vectors of words fit no picture.
ANY_SCORE = ("--min-score", 0)


@pytest.fixture(scope="session")
def tiny_pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    return network.write_tiny_pack(folder / "pack", folder / "model")


def turn_on(akin, pack):
    akin.status()
    shutil.copyfile(pack, akin.home / "draft")
    (akin.home / "draft").rename(akin.home / "meaning.pack")
    assert akin.ask("meaning", on=True)[-1] == {"result": {}}


@pytest.fixture
def library(akin, photos, tiny_pack):
    """Thirty pictures, whose meaning is known."""
    files = draw_many(photos, 30)
    akin.watch(photos)
    turn_on(akin, tiny_pack)
    akin.run("wait", "--all")
    return files


@pytest.fixture
def laptop(akin, namespace):
    """The folder of power supplies that the daemon sees. It starts on battery."""
    namespace.run("mount", "-t", "tmpfs", "none", "/sys/class")
    supplies = namespace.seen_from_outside("/sys/class/power_supply")
    (supplies / "BAT0").mkdir(parents=True)
    (supplies / "BAT0/type").write_text("Battery\n")
    (supplies / "BAT0/status").write_text("Discharging\n")
    namespace.start()
    return supplies


def paths(matches):
    return [match["path"] for match in matches]


def progress(akin):
    meaning = akin.status()["meaning"]
    return meaning["covered"], meaning["left"]


def test_while_meaning_is_off_words_say_how_to_turn_it_on(akin, photos):
    example = draw_many(photos, 3)[0]
    akin.watch(photos)
    assert "akin meaning on" in akin.error("find", "--words", "a dog")
    assert "akin meaning on" in akin.error("find", example, "--by", "meaning")
    assert akin.json("find", example) == akin.json("find", example, "--by", "look")
    assert akin.status().get("meaning") is None
    akin.run("wait", "--all")


def test_an_example_that_looks_like_words_gets_a_hint(akin, photos):
    akin.watch(photos)
    assert "--words 'red car'" in akin.error("find", "red", "car")
    assert "--words" not in akin.error("find", "holiday.jpg")


def test_words_rank_every_picture_and_other_words_otherwise(akin, library):
    dog, cat = (akin.json("find", "--words", w, "-n", 50, *ANY_SCORE)[0] for w in ("dog", "cat"))
    assert dog["uncovered"] == 0
    assert sorted(paths(dog["matches"])) == list(map(str, library))
    assert paths(dog["matches"]) != paths(cat["matches"])
    scores = [match["score"] for match in dog["matches"]]
    assert scores == sorted(scores, reverse=True)
    assert akin.matches("--words", "  DOG ", "-n", 50, *ANY_SCORE) == dog["matches"]


def test_words_that_fit_nothing_list_nothing(akin, library):
    assert "--words 'red car'" in akin.error("find", "--words", "red", "car")
    done = akin.run("find", "--words", "dog", codes=(1,))
    assert done.stdout == b"" and b'no picture matches "dog"' in done.stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("--words", " "), "example"),
        (("--words", "dog", "--by", "look"), "cannot be by look"),
        (("--words", "dog " * 1000), "2000 bytes"),
        (("--words", "dog", "--each"), "--each"),
    ],
)
def test_a_query_that_makes_no_sense_is_refused(akin, library, arguments, message):
    assert message in akin.error("find", *arguments)


def test_an_example_is_ranked_alike_whether_or_not_it_is_indexed(akin, library, tmp_path):
    outside = tmp_path / "outside.jpg"
    indexed = akin.matches(library[0], "--by", "meaning")
    library[0].rename(outside)
    akin.run("wait")
    akin.run("unwatch", library[0].parent)
    akin.watch(library[0].parent)
    akin.run("wait", "--all")
    assert akin.matches(outside, "--by", "meaning") == indexed
    assert indexed != akin.matches(outside, "--by", "look")


def test_a_score_is_the_same_in_find_and_compare(akin, library):
    for by, field in (("default", "score"), ("meaning", "meaning"), ("look", "look")):
        for match in akin.matches(library[0], "--by", by, "-n", 3):
            for pair in ((library[0], match["path"]), (match["path"], library[0])):
                assert akin.json("compare", *pair)[0][field] == match["score"]


def test_copies_still_come_first_and_can_be_stacked(akin, photos, library):
    scene(3).resize((200, 150)).save(photos / "small.jpg")
    shutil.copy(library[3], photos / "twin.jpg")
    akin.run("wait", "--all")
    assert [m["relation"] for m in akin.matches(library[3])[:3]] == ["identical", "copy", "similar"]

    answer = akin.ask("find", words="dog", count=30, stack=True, min_score=0)[-1]["result"]
    assert len(answer["matches"]) == 30
    (stack,) = (match for match in answer["matches"] if "copies" in match)
    names = {str(path) for path in (library[3], photos / "small.jpg", photos / "twin.jpg")}
    assert set(paths([stack, *stack["copies"]])) == names


def test_filters_and_folders_narrow_a_search_by_words(akin, photos, library):
    large = draw(photos / "sub" / "large.jpg", 99, (800, 600))
    akin.run("wait", "--all")
    for narrowing in (("--min-side", 500), ("--in", large.parent)):
        assert paths(akin.matches("--words", "dog", *narrowing, *ANY_SCORE)) == [str(large)]


def test_the_pass_pauses_on_battery_and_pictures_are_found_by_look(akin, laptop, photos, tiny_pack):
    files = draw_many(photos / "a", 5) + draw_many(photos / "b", 5, 5)
    akin.watch(photos)
    by_look = akin.matches(files[0])
    turn_on(akin, tiny_pack)
    until(lambda: akin.status()["meaning"]["paused"])
    assert progress(akin) == (0, 10) and akin.status()["pending"] == 0
    assert b"paused while on battery" in akin.run("status").stdout
    assert akin.matches(files[0]) == by_look
    done = akin.run("find", "--words", "dog", codes=(1,))
    assert b"10 pictures not searched" in done.stderr

    # Someone who asks about a folder is waiting, battery or not.
    answer = akin.json("find", "--words", "dog", "--in", photos / "b", *ANY_SCORE)[0]
    assert (len(answer["matches"]), answer["uncovered"]) == (5, 0)
    assert len(akin.matches(files[0])) == 9
    akin.run("wait", "--all")
    assert progress(akin) == (10, 0)


def test_a_borrowed_folder_gets_vectors_only_when_it_is_searched(akin, photos, tiny_pack):
    draw_many(photos, 4)
    turn_on(akin, tiny_pack)
    akin.json("dupes", photos)
    akin.run("wait", "--all")
    assert all("meaning" not in record for record in exported(akin, photos))
    assert len(akin.matches("--words", "dog", "--in", photos, *ANY_SCORE)) == 4


def test_queries_on_several_folders_at_once_each_wait_for_their_own(akin, photos, tiny_pack):
    folders = [draw_many(photos / str(n), 40, 100 * n)[0].parent for n in range(3)]
    turn_on(akin, tiny_pack)
    akin.json("dupes", "--identical", *folders)
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda one: akin.json("find", "--words", "dog", "--in", one), folders)
    assert [answer["uncovered"] for (answer,) in answers] == [0, 0, 0]


def test_the_pass_resumes_after_a_kill_and_follows_new_files(akin, photos, tiny_pack):
    draw_many(photos, 120)
    akin.watch(photos)
    turn_on(akin, tiny_pack)
    akin.kill()
    draw(photos / "new.jpg", 999)
    until(lambda: progress(akin) == (121, 0))
    akin.run("check")


def exported(akin, *folders):
    return [json.loads(line) for line in akin.run("export", *folders).stdout.splitlines()]


def test_vectors_take_under_a_kilobyte_and_off_erases_them(akin, photos, tiny_pack):
    draw_many(photos, 300)
    akin.watch(photos)
    akin.ask("meaning", on=False)
    without = akin.status()["index_bytes"]
    turn_on(akin, tiny_pack)
    akin.run("wait", "--all")
    assert 768 < (akin.status()["index_bytes"] - without) / 300 < 1100

    akin.run("meaning", "off")
    assert not (akin.home / "meaning.pack").exists()
    assert akin.status()["index_bytes"] == without
    assert all("meaning" not in record for record in exported(akin))


def test_vectors_travel_in_an_export_and_wait_until_meaning_is_on(
    akin, library, tiny_pack, tmp_path
):
    wanted = akin.matches("--words", "cat", *ANY_SCORE)
    records = exported(akin)
    shutil.rmtree(library[0].parent)
    other = Instance(tmp_path / "other")

    def load(lines):
        return other.run("import", "-", input="\n".join(map(json.dumps, lines)).encode())

    try:
        load({k: v for k, v in record.items() if k != "meaning"} for record in records)
        load(records)
        other.run("stop")
        (other.home / "index").unlink()
        turn_on(other, tiny_pack)
        other.run("wait", "--all")
        contents = {record["path"]: record["content"] for record in records}
        imported = [match | {"content": contents[match["path"]]} for match in wanted]
        assert other.matches("--words", "cat", *ANY_SCORE) == imported

        records[0]["meaning"] = records[1]["meaning"]
        with pytest.raises(AssertionError, match="meaning of .* is damaged"):
            load(records)
    finally:
        other.close()


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_a_damaged_pack_is_named_and_costs_no_vector(akin, photos, library, tiny_pack, damage):
    akin.run("stop")
    data = tiny_pack.read_bytes()
    kept = data[: len(data) // 8]
    (akin.home / "meaning.pack").write_bytes(kept.ljust(len(data) * (damage != "cut"), b"x"))
    draw(photos / "new.jpg", 999)
    akin.run("wait")

    assert "'akin meaning on' repairs it" in akin.error("find", "--words", "dog")
    until(lambda: any("repairs it" in problem for problem in akin.status()["problems"]))
    assert akin.status()["skipped"] == 0
    assert len(akin.matches(library[0], "-n", 50)) == 30

    turn_on(akin, tiny_pack)
    assert progress(akin)[0] >= 30
    akin.run("wait", "--all")
    assert progress(akin) == (31, 0) and akin.status()["problems"] == []


def test_a_trained_metric_is_used_and_outlasts_a_restart(akin, photos, tiny_pack):
    for label in range(4):
        draw_many(photos / str(label), 15, 100 * label)
    turn_on(akin, tiny_pack)
    (training,) = akin.json("train", photos, "--method", "itq")
    by = ("--by", "default", "--by", "look", "--by", "meaning")
    (evaluation,) = akin.json("eval", photos, *by)
    assert training["adopted"] and len({ranking["map"] for ranking in evaluation["rankings"]}) > 1
    akin.run("stop")
    assert akin.json("eval", photos, *by) == [evaluation]
    assert akin.status()["model"] == "trained"


def test_the_daemon_itself_never_loads_the_network(akin, library):
    akin.json("find", "--words", "dog")
    with open(f"/proc/{akin.status()['pid']}/maps") as maps:
        assert "meaning" not in maps.read()
    assert b"curl" not in subprocess.check_output(["ldd", BIN / "akind"])
