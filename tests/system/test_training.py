"""`akin train` and `akin eval`, on pictures whose labels go against their looks."""

import csv
import os
import random
import threading

import pytest
from PIL import Image, ImageDraw

GROUNDS = ["#c03030", "#30a040", "#3050c0", "#d0c040", "#808080", "#202020"]
PER_CLASS = 36


def draw_marked(path, seed, kind):
    """A loud ground of any colour, with a small mark at the top or at the bottom."""
    rng = random.Random(f"{kind}{seed}")
    image = Image.new("RGB", (128, 128), GROUNDS[seed % len(GROUNDS)])
    pen = ImageDraw.Draw(image)
    for _ in range(25):
        x, y = rng.randrange(120), rng.randrange(24, 96)
        pen.ellipse((x, y, x + rng.randrange(4, 20), y + 8), fill=rng.choice(GROUNDS))
    x, y = rng.randrange(10, 90), 8 if kind == "top" else 112
    pen.rectangle((x, y, x + 24, y + 6), fill="white")
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


@pytest.fixture
def classes(photos):
    for kind in ("top", "bottom"):
        for seed in range(PER_CLASS):
            draw_marked(photos / kind / f"{seed}.png", seed, kind)
    return photos


def write_labels(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("path", "labels", "split"), *rows])
    return path


def precision(akin, *args):
    """P@20 for each ranking."""
    rankings = akin.json("eval", *args)[0]["rankings"]
    return [next(at["precision"] for at in r["precision"] if at["k"] == 20) for r in rankings]


def test_training_changes_what_is_found_until_it_is_reset(akin, classes, tmp_path):
    akin.watch(classes)
    decoded = akin.status()["decoded"]
    example = draw_marked(tmp_path / "new.png", 100, "top")

    def found_on_top():
        return sum("/top/" in match["path"] for match in akin.matches(example))

    untrained = akin.matches(example)
    before = found_on_top()
    report = akin.json("train", classes)[0]
    assert report["adopted"]
    assert report["after"] > report["before"] + 0.2
    assert report["hash_after"] > report["hash_before"] + 0.2
    assert report["labelled"] + report["held_out"] == 2 * PER_CLASS
    assert akin.status()["decoded"] == decoded
    assert found_on_top() >= 19 > before

    akin.run("stop")
    (akin.home / "index").unlink()
    akin.run("wait")
    assert akin.status()["model"] == "trained"
    assert found_on_top() >= 19

    akin.run("train", "--reset")
    assert akin.status()["model"] == "default"
    assert akin.matches(example) == untrained
    assert not (akin.home / "labels.csv").exists()


def test_the_labels_kept_beside_the_index_give_the_same_model_again(akin, classes):
    (classes / "top" / "0.png").rename(classes / "top" / 'a "b",\nc.png')
    akin.run("train", classes, "--method", "itq")
    first = (akin.home / "model").read_bytes()
    akin.run("train", "--labels", akin.home / "labels.csv", "--method", "itq")
    assert (akin.home / "model").read_bytes() == first


def test_unwatch_erases_a_folder_from_the_labels_and_keeps_the_model(akin, classes):
    for kind in ("top", "bottom"):
        (classes / kind / "0.png").rename(classes / kind / 'a ""b",\n"c"')
    akin.watch(classes, classes / "bottom")
    akin.run("train", classes, "--method", "itq")

    def rows():
        with (akin.home / "labels.csv").open(newline="") as file:
            return list(csv.reader(file))

    header, *before = rows()
    assert len(before) == 2 * PER_CLASS
    akin.run("unwatch", classes)
    assert rows() == [header, *(row for row in before if "/bottom/" in row[0])]
    akin.run("unwatch", classes / "bottom")
    assert rows() == [header]
    assert akin.status()["model"] == "trained"


def test_forget_erases_imports_from_the_labels_and_keeps_the_model(akin, classes):
    akin.run("train", classes, "--method", "itq")
    records = akin.json("signature", *classes.glob("*/*.png"))
    classes.rename(classes.with_name("away"))
    akin.ask("import", records=records)

    akin.run("forget", classes / "top", classes / "bottom/0.png")
    with (akin.home / "labels.csv").open(newline="") as file:
        left = {row["path"] for row in csv.DictReader(file)}
    assert left == {f"{classes}/bottom/{seed}.png" for seed in range(1, PER_CLASS)}
    assert akin.status()["model"] == "trained"


def test_a_worse_model_is_adopted_only_when_its_method_is_named(akin, classes, tmp_path):
    akin.run("train", classes)
    model = (akin.home / "model").read_bytes()
    files = sorted(classes.glob("*/*.png"))
    few = [(file, file.parent.name, "") for file in files if int(file.stem) < 11]
    labels = write_labels(tmp_path / "few.csv", few)

    report = akin.json("train", "--labels", labels)[0]
    assert report["after"] < report["before"]
    assert not report["adopted"]
    assert (akin.home / "model").read_bytes() == model

    assert akin.json("train", "--labels", labels, "--method", "lsh")[0]["adopted"]
    assert (akin.home / "model").read_bytes() != model


def test_query_rows_and_missing_files_are_not_learned_from(akin, classes):
    def train(query_label):
        rows = [
            (file.relative_to(classes), query_label, "query")
            if int(file.stem) < 5
            else (file.relative_to(classes), f"{file.parent.name} marked", "database")
            for file in classes.glob("*/*.png")
        ]
        labels = write_labels(classes / "labels.csv", [*rows, ("gone.png", "top", "")])
        report = akin.json("train", "--labels", labels, "--method", "lsh")[0]
        return report, (akin.home / "model").read_bytes()

    report, model = train("top")
    assert report["labelled"] + report["held_out"] == 2 * PER_CLASS - 10
    assert report["missing"] == [str(classes / "gone.png")]
    assert train("bottom")[1] == model


def test_queries_see_one_model_or_the_other_while_it_trains(akin, classes):
    akin.watch(classes)
    example = classes / "top" / "1.png"
    answers = [akin.matches(example)]
    training = threading.Thread(target=akin.run, args=("train", classes))
    training.start()
    while training.is_alive():
        answers.append(akin.matches(example))
    last = akin.matches(example)
    assert last != answers[0]
    assert all(answer in (answers[0], last) for answer in answers)


def test_too_few_labels_are_explained(akin, photos):
    for seed in range(6):
        draw_marked(photos / f"class{seed}" / "only.png", seed, "top")
    assert "at least 20 pictures" in akin.error("train", photos)
    assert "at least 2 pictures" in akin.error("eval", photos)
    labels = write_labels(photos / "labels.csv", [("nowhere/a.png", "x", "")])
    assert str(photos / "nowhere" / "a.png") in akin.error("train", "--labels", labels)
    assert akin.status()["model"] == "default"


@pytest.mark.parametrize("by", ["default", "hash", "color:30,shape"])
def test_eval_agrees_with_counting_what_find_returns(akin, classes, by):
    akin.watch(classes)
    files = sorted(classes.glob("*/*.png"))
    answers = akin.json("find", "--each", "--by", by, *files)
    right = sum(
        os.path.dirname(match["path"]) == str(file.parent)
        for file, answer in zip(files, answers, strict=True)
        for match in answer["matches"]
    )
    assert precision(akin, classes, "--by", by) == [pytest.approx(right / 20 / len(files))]


def test_eval_takes_query_rows_against_the_others_by_shared_labels(akin, classes):
    rows = [(f"top/{seed}.png", "up high", "") for seed in range(6)]
    rows += [(f"bottom/{seed}.png", "down", "") for seed in range(14)]
    rows += [("top/20.png", "high far", "query"), ("top/21.png", "high", "query")]
    labels = write_labels(classes / "labels.csv", rows)
    evaluation = akin.json("eval", "--labels", labels)[0]
    assert (evaluation["queries"], evaluation["pictures"]) == (2, 20)
    assert precision(akin, "--labels", labels) == [pytest.approx(6 / 20)]


def test_classes_may_be_nested_or_made_of_links(akin, classes, tmp_path):
    for file in classes.glob("*/*.png"):
        link = tmp_path / "links" / file.parent.name / f"part{int(file.stem) % 2}" / file.name
        link.parent.mkdir(parents=True, exist_ok=True)
        (link.symlink_to if int(file.stem) % 3 else link.hardlink_to)(file)
    assert precision(akin, tmp_path / "links") == precision(akin, classes)


@pytest.mark.parametrize(
    ("name", "by", "measure", "least"),
    [
        ("wang", "default", "p20", 0.85),
        ("wang", "hash", "p20", 0.70),
        ("wang", "color+texture+shape", "p20", 0.62),
        ("holidays", "default", "map", 0.85),
        ("textures", "texture", "p20", 0.45),
        ("shapes", "shape", "map", 0.25),
    ],
)
def test_quality_on_research_sets(akin, shared_data, name, by, measure, least):
    if measure == "map":
        assert akin.json("eval", shared_data / name, "--by", by)[0]["rankings"][0]["map"] >= least
    else:
        assert precision(akin, shared_data / name, "--by", by)[0] >= least


def test_a_row_for_a_picture_in_the_home_folder_does_not_index_that(akin, classes):
    akin.env["HOME"] = str(classes)
    stray = draw_marked(classes / "one.png", 0, "top")
    table = write_labels(classes / "labels.csv", [(stray, "top", "")])
    assert f"lies directly in {classes}" in akin.error("eval", "--labels", table)
    assert akin.status()["folders"] == []


def test_what_a_folder_of_classes_leaves_out_is_named(akin, classes, card):
    (classes / "linked").symlink_to(card)
    (classes / "top" / "bad.png").write_text("junk")
    missing = [str(classes / "linked"), str(classes / "top" / "bad.png")]
    assert akin.json("eval", classes)[0]["missing"] == missing
    assert b"linked, a link to a folder" in akin.run("eval", classes).stderr
