"""The command line and its pages say in words what the JSON says of each file."""

import html
import os
import re
import shutil

import pytest
from drawing import draw
from PIL import Image, ImageOps

ODD_LINK = "link <b>\x1b.jpg"
SHOWN_LINK = r"link <b>\x1b.jpg"


@pytest.fixture
def library(akin, photos):
    """A picture with a second name and four copies, one with a sidecar; and a damaged picture."""
    original = draw(photos / "a.jpg", 1, (640, 480))
    os.link(original, photos / ODD_LINK)
    for name in "twin.jpg", "backup.jpg":
        shutil.copy(original, photos / name)
    small = Image.open(original).resize((320, 240), Image.LANCZOS)
    small.save(photos / "small.jpg")
    ImageOps.mirror(small).save(photos / "mirrored.jpg")
    (photos / "mirrored.jpg.xmp").write_text('<x:xmpmeta xmlns:x="adobe:ns:meta/"/>')
    whole = draw(photos / "cut.jpg", 2).read_bytes()
    (photos / "cut.jpg").write_bytes(whole[: len(whole) * 9 // 10])
    akin.watch(photos)
    return photos


def said(akin, form, *args):
    """For each file's name, the text of its row or its card."""
    if form == "plain":
        entries = re.split(r"\n(?= {0,2}\S)", akin.run(*args).stdout.decode())
    else:
        page = akin.run(*args, "--html", "-").stdout.decode()
        cards = re.findall(r"<figcaption>(.*?)</figcaption>", page)
        entries = [html.unescape(re.sub("<.*?>", " ", card)) for card in cards]
    return {name[0]: entry for entry in entries if (name := re.search(r"\w+\.jpg", entry))}


@pytest.mark.parametrize("form", ["plain", "page"])
def test_dupes_says_which_file_to_keep_and_which_can_go(akin, library, form):
    [group] = akin.json("dupes")
    files = {os.path.basename(file["path"]): file for file in group["files"]}
    text = said(akin, form, "dupes")

    assert group["why"] and f"why: {group['why']}" in text["a.jpg"]
    assert "keep" in text["a.jpg"] and f"also named {library}/{SHOWN_LINK}" in text["a.jpg"]
    going = {name for name, file in files.items() if file.get("redundant")}
    assert {name for name in files if " can go" in text[name]} == going
    assert {"twin.jpg", "backup.jpg"} <= going
    assert "review" in text["mirrored.jpg"]
    assert re.search("has its own: .*sidecar", text["mirrored.jpg"])


@pytest.mark.parametrize("form", ["plain", "page"])
def test_dupes_names_the_damage_of_a_file_to_keep(akin, library, form):
    shutil.copy(library / "cut.jpg", library / "cut_again.jpg")
    akin.run("wait")
    assert re.search("keep.*damaged: it is cut short", said(akin, form, "dupes")["cut.jpg"], re.S)


def test_the_total_counts_only_what_can_go(akin, library):
    [group] = akin.json("dupes")
    going = [file["size"] for file in group["files"] if file.get("redundant")]
    total = f"{len(going)} files can go ({sum(going) / 1000:.1f} kB to reclaim)"
    assert (
        akin.run("dupes")
        .stdout.decode()
        .endswith(f"1 group: {total}, {4 - len(going)} to review\n")
    )


@pytest.mark.parametrize("form", ["plain", "page"])
def test_find_names_damage_and_other_names(akin, library, form):
    text = said(akin, form, "find", library / "small.jpg")
    assert [name for name in text if "damaged: it is" in text[name]] == ["cut.jpg"]
    assert f"also named {library}/{SHOWN_LINK}" in text["a.jpg"]
    for match in akin.matches(library / "small.jpg"):
        assert not {"redundant", "has", "content"} & set(match)


def test_status_counts_damaged_files_and_links_that_it_passed_over(akin, library):
    assert not re.search(rb"^links", akin.run("status").stdout, re.M)
    (library / "dangling.jpg").symlink_to("absent.jpg")
    akin.run("wait")

    status = akin.run("status", "--skipped").stdout.decode()
    assert re.search(r"^damaged +1 file, still searchable\nlinks +1 symbolic link ", status, re.M)
    assert f"Damaged, but searchable:\n  {library}/cut.jpg " in status
    assert "Skipped:" not in status


def test_any_widens_against_to_files_that_cannot_go(akin, photos):
    original = draw(photos / "library" / "a.jpg", 1)
    card = photos / "card"
    card.mkdir()
    ImageOps.mirror(Image.open(original)).save(card / "mirrored.jpg")

    akin.run("dupes", card, "--against", original.parent, codes=(1,))
    text = said(akin, "plain", "dupes", card, "--against", original.parent, "--any")
    assert "have" in text["a.jpg"] and "review" in text["mirrored.jpg"]
    assert "--any needs --against" in akin.error("dupes", card, "--any")
