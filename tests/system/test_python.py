"""The Python package's requests and answers."""

import datetime
import html.parser
import json
import os
import pickle
import shutil
from pathlib import Path

import akin as package
import numpy as np
import pytest
from drawing import draw, draw_many, scene
from test_meaning import tiny_pack, turn_on  # noqa: F401


@pytest.fixture
def files(client, photos):
    drawn = draw_many(photos, 30)
    client.watch(photos, wait=True)
    return drawn


def paths(files):
    return [file.path for file in files]


def test_an_answer_is_that_of_the_command_line(akin, client, files):
    answer = client.find(files[0], files[1], unlike=files[2], count=np.int64(5), after=1999)
    [printed] = akin.json("find", *files[:2], "--unlike", files[2], "-n5", "--after", "1999")
    assert answer.to_json() == printed
    best = answer.matches[0]
    assert (best.path, best.score) == (Path(printed["matches"][0]["path"]), best.to_json()["score"])
    assert (best.redundant, best.names, best.damage, answer.cursor) == (None, [], "", None)
    assert answer.examples == files[:2] and f"path={best.path!r}" in repr(answer)
    assert pickle.loads(pickle.dumps(answer)) == answer and len({best, answer.matches[0]}) == 1
    with pytest.raises(AttributeError):
        best.score = 1


def test_dates_may_be_objects(client, files):
    os.utime(files[1], (0, datetime.datetime(2019, 5, 27, 12).timestamp()))
    client.wait()
    for before in datetime.date(2019, 5, 28), datetime.datetime(2019, 5, 27, 12, 0, 1, 5), 2020:
        assert paths(client.find(files[0], before=before).matches) == [files[1]]


def test_paths_may_be_relative_or_no_text(client, photos, monkeypatch):
    odd = draw(photos / os.fsdecode(b"caf\xe9 \xff") / os.fsdecode(b"\xfe\n.jpg"), 1)
    plain = Path(shutil.copy(odd, photos / "größe 猫.jpg"))
    monkeypatch.chdir(photos)
    monkeypatch.setenv("HOME", str(photos.parent))

    assert paths(client.find(plain.name, within=".").matches) == [odd]
    [entry] = os.scandir(os.fsencode(odd.parent))
    answer = client.find(entry, within=["~/photos"])
    assert answer.examples == [odd] and paths(answer.matches) == [plain]
    assert paths(client.find(answer.matches[0], within=odd.parent).matches) == [odd]
    assert client.vectors(photos)[0] == [odd, plain]
    assert set(paths(client.dupes(photos)[0].files)) == {odd, plain}

    client.import_records(client.signature(odd).with_path(Path("/far") / odd.name))
    assert paths(client.export()) == [Path("/far") / odd.name]
    assert client.forget(Path("/far") / odd.name) == 1


def test_refusals_are_typed_and_leave_the_client_usable(client, photos, files):
    (photos / "notes.txt").write_text("no picture")
    refusals = {
        package.NotFoundError: lambda: client.find(photos / "gone.jpg"),
        package.NotAPictureError: lambda: client.find(photos / "notes.txt"),
        package.BadRankingError: lambda: client.find(files[0], by="taste"),
        package.MeaningOffError: lambda: client.find(words="a dog"),
        package.NotWatchedError: lambda: client.unwatch(photos.parent),
        package.BadRequestError: lambda: client.find(files[0], count=0),
    }
    for kind, ask in refusals.items():
        with pytest.raises(kind) as caught:
            ask()
        again = pickle.loads(pickle.dumps(caught.value))
        assert type(again) is kind and str(again) == str(caught.value) != ""
    assert len(client.find(files[0]).matches) == 20


def test_an_empty_name_or_list_does_not_mean_everything(client, files):
    for ask in client.dupes, client.series, client.export, client.vectors:
        for nothing in "", [], iter(()):
            with pytest.raises(package.BadRequestError, match="empty"):
                ask(nothing)
    with pytest.raises(package.BadRequestError, match="empty"):
        client.find(files[0], within=[])


def test_many_queries_give_what_each_would(client, photos, files, monkeypatch):
    monkeypatch.setattr(package.arguments, "_BATCH_ENTRIES", 3)
    examples = [*files[:4], photos / "gone.jpg", scene(1), files[5].read_bytes()]
    findings = list(client.find_each(iter(examples), count=3, unlike=files[9]))
    missing = findings.pop(4)
    assert missing.answer is None and missing.error.code == "not-found"
    with pytest.raises(package.NotFoundError):
        missing.result()
    del examples[4]
    assert [finding.result() for finding in findings] == [
        client.find(example, count=3, unlike=files[9]) for example in examples
    ]
    assert list(client.find_each([])) == []


@pytest.mark.parametrize("stack", [False, True])
def test_pages_neither_repeat_nor_skip_while_the_index_changes(client, photos, files, stack):
    page = client.find(files[0], count=7, stack=stack, cursor="")
    seen = paths(page.matches)
    seen[0].unlink()
    seen[1].unlink()
    late = draw(photos / "late.png", 0)
    client.wait()
    while page.cursor is not None:
        assert len(page.matches) == 7
        page = client.find(files[0], count=7, stack=stack, cursor=page.cursor)
        seen += paths(page.matches)
    assert seen[7] == late and sorted(seen) == [*files[1:], late]
    with pytest.raises(package.BadRequestError):
        client.find(files[0], cursor="AAAA")


def test_vectors_of_look_are_those_that_rank(client, photos, files):
    twin = draw(photos / "twin.png", 3, (480, 360))
    (photos / "broken.jpg").write_bytes(files[0].read_bytes()[:100])
    names, vectors = found = client.vectors(photos)
    assert names == [*files, twin] and (found.summary.by, found.summary.skipped) == ("look", 1)
    assert vectors.dtype == np.float32 and vectors.shape == (31, 256) and vectors.flags.writeable
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)

    assert np.argmax(vectors[:30] @ vectors[30]) == 3
    scores = [client.compare(files[0], other).score for other in files[1:]]
    assert np.argmax(scores) == np.argmax(vectors[1:30] @ vectors[0])

    given, rows = client.vectors([files[4], files[2].read_bytes()], np.array(scene(3)))
    assert given == [files[4], Path("-"), Path("-")]
    assert np.array_equal(rows[:2], vectors[[4, 2]]) and rows[2] @ vectors[3] > 0.9
    assert client.vectors()[0] == names != files
    assert names[np.int64(2)] == files[2] and names[1:3] == files[1:3] and names.index(twin) == 30


def test_vectors_of_meaning_and_of_words(akin, client, photos, files, tiny_pack):  # noqa: F811
    with pytest.raises(package.MeaningOffError):
        client.vectors(photos, by="meaning")
    turn_on(akin, tiny_pack)
    names, vectors = found = client.vectors(photos)
    assert names == files and vectors.shape == (30, 768) and found.summary.by == "meaning"
    assert found.summary.space != client.vectors(photos, by="look").summary.space
    assert client.vectors(np.array(scene(7)))[1][0] @ vectors[7] > 0.95

    [dog] = client.vectors(words="a dog")[1]
    [finding] = client.find_each(words=["a dog"], min_score=0)
    assert finding.answer == client.find(words="a dog", min_score=0)
    assert finding.answer.matches[0].path in [files[n] for n in np.argsort(-vectors @ dog)[:3]]


def test_records_go_through_json_and_the_feed(client, akin, photos, files):
    records = client.export(photos)
    lines = [json.dumps(record.to_json()) for record in records]
    assert records.summary.count == len(lines) == 30 and list(records) == []
    cursor = client.changes().summary.cursor

    client.unwatch(photos)
    assert client.import_records(map(json.loads, lines[:2])) == 2
    changes = client.changes(cursor)
    assert [change.origin for change in changes] == 30 * ["watched"] + 2 * ["imported"]
    assert changes[0].record is None and changes[-1].record.to_json() == json.loads(lines[1])


def test_the_other_requests(client, photos, files):
    assert client.status(skipped=True).folders[0].path == photos
    assert client.check().rows == 30
    assert [facts.format for facts in client.describe(files[:2], files[2])] == ["JPEG"] * 3
    assert client.compare(files[0], scene(0), align=True).placement.xx == pytest.approx(1, abs=0.02)
    assert client.thumbnail(files[0], side=32).jpeg.startswith(b"\xff\xd8")
    region = client.thumbnail(scene(0), side=320, region=(10, 20, 4, 3)).pixels
    assert region.rgb == scene(0).crop((10, 20, 14, 23)).tobytes()
    assert client.series(photos) == []

    client.keep(files[0])
    assert paths(client.kept()) == [files[0]]
    labels = {file: number % 2 for number, file in enumerate(files)}
    assert client.train(labels=labels, method="itq").labelled > 0
    measured = client.eval(labels=labels, queries=files[:4], by="hash")
    with pytest.raises(package.BadRequestError, match="key of labels"):
        client.train(photos, queries=files[:4])
    gaps = {file: np.array(label) for file, label in labels.items()}
    gaps |= {files[-1]: None, files[-2]: float("nan"), files[-3]: None, files[-4]: np.nan}
    assert client.eval(labels=gaps).queries == len(files) - 4
    assert measured.queries == 4 and measured.rankings[0].by == "hash"


class Page(html.parser.HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(shown._repr_html_().encode().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.text += text


def test_a_notebook_shows_thumbnails_and_names_stay_text(client, photos):
    names = ['<img src=x onerror="alert(1)">', "\"'><script>$x$", "\u202egpj\x1b", "\udcff&amp;"]
    example = draw(photos / "a.jpg", 1)
    copies = [shutil.copy(example, photos / name) for name in names]
    answer, groups = client.find(example, within=photos), client.dupes(photos)
    os.unlink(copies[0])

    for shown, pictures in (answer, 3), (groups, 4), (groups[0], 4):
        page = Page(shown)
        assert (
            set(page.tags) == {"div", "img", "small", "br"} and page.tags.count("img") == pictures
        )
        assert page.attributes == {"class", "style", "title", "alt", "src"}
        assert all(text in page.text for text in (*names[:2], r"\u202egpj\x1b", r"\udcff&amp;"))


def test_a_notebook_shows_only_the_start_of_a_long_answer(client, photos):
    example = draw(photos / "a.jpg", 1, (64, 48))
    for number in range(70):
        shutil.copy(example, photos / f"{number}.jpg")
    page = Page(client.find(example, within=photos, count=100))
    assert page.tags.count("img") == 60 and "10 more" in page.text
    assert "11 more" in Page(client.dupes(photos)).text
