"""The pages that --html writes."""

import base64
import io
import os
import re
import shutil
import signal
import subprocess
from html.parser import HTMLParser

import pytest
from drawing import draw_many
from instance import BIN, PATIENCE, until
from PIL import Image

MARKUP_NAME = "<img src=x onerror=\"alert('&amp;')\">.jpg"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.texts = []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


@pytest.fixture
def library(akin, photos):
    files = draw_many(photos, 5)
    akin.watch(photos)
    return files


@pytest.mark.parametrize("command, pictures", [("find", 6), ("dupes", 2)])
def test_a_contact_sheet_is_private_self_contained_and_keeps_names_as_text(
    akin, photos, library, tmp_path, command, pictures
):
    shutil.copy(library[0], photos / MARKUP_NAME)
    akin.run("wait")
    target = tmp_path / "sheet.html"
    target.write_text("an older page")
    akin.run(command, library[0] if command == "find" else photos, "--html", target)

    page = Page(target)
    assert target.stat().st_mode & 0o777 == 0o600
    assert MARKUP_NAME in page.texts
    assert (photos / MARKUP_NAME).as_uri() in [link["href"] for link in page.all("a")]
    assert not page.all("script") and not page.all("link")
    assert len(page.all("img")) == pictures
    for image in page.all("img"):
        jpeg = base64.b64decode(image["src"].removeprefix("data:image/jpeg;base64,"))
        assert Image.open(io.BytesIO(jpeg)).size == (256, 192)


def test_a_page_names_every_identical_file_and_repeats_their_thumbnail_only_so_often(
    akin, photos, library, tmp_path
):
    names = [MARKUP_NAME, *(f"{n}.jpeg" for n in range(200))]
    for name in names:
        shutil.copy(library[0], photos / name)
    akin.run("wait")

    for command in ("dupes", photos), ("find", library[0], "-n", len(names)):
        akin.run(*command, "--html", tmp_path / "sheet.html")
        page = Page(tmp_path / "sheet.html")
        assert {link["href"] for link in page.all("a")} >= {(photos / n).as_uri() for n in names}
        assert 2 < len(page.all("img")) < 15
        assert any(text.endswith(MARKUP_NAME) for text in page.texts)


def test_a_page_is_never_written_over_a_picture(akin, library):
    before = library[0].read_bytes()
    assert "is not a web page" in akin.error("find", "--html", library[0], library[1])
    assert library[0].read_bytes() == before


def test_eval_reads_a_table_of_labels_and_draws_a_curve_for_each_ranking(akin, photos, tmp_path):
    rows = [f"photos/{path.name};Class{n % 2}" for n, path in enumerate(draw_many(photos, 8))]
    table = tmp_path / "labels.csv"
    table.write_text("\r\n".join(["\ufeffPath;Labels", *rows, "photos/absent.jpg;class0"]))
    rankings = ["--by", "default", "--by", "color,shape"]

    done = akin.run("eval", "--labels", table, *rankings)
    assert re.search(rb"8 pictures as queries.*\nranking +P@.*mAP\ndefault .*\ncolor,", done.stdout)
    assert b"left out 1 labelled file" in done.stderr

    akin.run("eval", "--labels", table, *rankings, "--html", tmp_path / "curves.html")
    lines = Page(tmp_path / "curves.html").all("polyline")
    assert len([line for line in lines if len(line["points"].split()) > 2]) == 2


@pytest.fixture
def older_page(tmp_path):
    (tmp_path / "pages").mkdir()
    page = tmp_path / "pages/sheet.html"
    page.write_text("an older page")
    return page


def is_untouched(page):
    return list(page.parent.iterdir()) == [page] and page.read_text() == "an older page"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_page_leaves_the_older_one_and_nothing_else(
    akin, library, older_page, ending
):
    daemon = akin.status()["pid"]
    command = ["env", "--default-signal", BIN / "akin", "find", library[0], "--html", older_page]
    os.kill(daemon, signal.SIGSTOP)
    try:
        process = subprocess.Popen(command, env=akin.env)
        until(lambda: len(os.listdir(older_page.parent)) == 2)
        process.send_signal(ending)
        assert process.wait(PATIENCE) == -ending
    finally:
        os.kill(daemon, signal.SIGCONT)
    assert is_untouched(older_page)


@pytest.mark.parametrize("trap, status", [("''", 2), ("-", -signal.SIGXFSZ)])
def test_a_page_that_does_not_fit_leaves_the_older_one(akin, library, older_page, trap, status):
    limited = ["bash", "-c", f'trap {trap} XFSZ; ulimit -c 0 -f 20; exec "$@"', "-"]
    command = [*limited, BIN / "akin", "find", library[0], "--html", older_page]
    assert subprocess.run(command, env=akin.env, timeout=PATIENCE).returncode == status
    assert is_untouched(older_page)


def test_a_page_goes_through_a_link_or_into_a_pipe(akin, library, older_page, tmp_path):
    (tmp_path / "link.html").symlink_to(older_page)
    akin.run("find", library[0], "--html", tmp_path / "link.html")
    assert (tmp_path / "link.html").is_symlink()
    for target in "-", "/dev/stdout", "/dev/fd/1":
        assert akin.run("find", library[0], "--html", target).stdout == older_page.read_bytes()
