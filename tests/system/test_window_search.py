"""Words, stacks and unplugged drives in the real window."""

import select
import shutil
import socket

import network
from drawing import draw, draw_many
from instance import PATIENCE, until
from PIL import Image


def type_words(window, words):
    window.press("ctrl+f", "ctrl+a")
    window.xdotool("type", words)
    window.press("Return")


def test_words_offer_a_download_that_waits_for_consent_and_can_be_cancelled(akin, photos, show):
    draw_many(photos, 3)
    akin.watch(photos)
    with socket.create_server(("127.0.0.1", 0)) as hub:
        hub.settimeout(PATIENCE)
        akin.env = {
            name: value
            for name, value in akin.env.items()
            if not name.lower().endswith("_proxy") and not name.startswith("HF_")
        } | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}"}
        window = show("--")
        window.shows("Find Similar Images")
        type_words(window, "a dog")
        window.shows("Turn Meaning On?")
        assert not select.select([hub], [], [], 0)[0]

        window.press("Down", "Return")
        window.shows("Turning Meaning On…")
        with hub.accept()[0] as download:
            download.settimeout(PATIENCE)
            window.press("alt+c")
            assert download.makefile("rb").read().startswith(b"GET ")
        window.shows("Turn Meaning On?")
    assert akin.status().get("meaning") is None


def test_words_are_searched_alone_and_with_an_example(akin, photos, tmp_path, show):
    draw_many(photos, 6)
    akin.watch(photos)
    network.write_tiny_pack(akin.home / "meaning.pack", tmp_path / "model")
    akin.ask("meaning", on=True)

    # A random network's vectors of words fit no picture.
    show("find", "--words", "a dog").shows("Nothing Matches")
    window = show("find", "--words", "a dog", "--min-score", "0")
    window.shows("6 pictures of “a dog”")
    type_words(window, "<b>a cat")
    window.shows("6 pictures of “<b>a cat”")
    best = akin.matches("--words", "<b>a cat", "--min-score", "0")
    window.copies([match["path"] for match in best], "ctrl+a")
    window.press("Home", "ctrl+m")
    until(lambda: window.title().startswith("5 pictures of “<b>a cat” like "))


def test_the_copies_of_a_picture_are_one_tile_until_it_is_spread(akin, photos, tmp_path, show):
    original = draw(photos / "a.jpg", 1, (640, 480))
    shutil.copy(original, photos / "b.jpg")
    Image.open(original).resize((320, 240)).save(photos / "c.jpg")
    draw(photos / "other.jpg", 2)
    akin.watch(photos)

    window = show("find", draw(tmp_path / "example.jpg", 3))
    window.shows("2 pictures like example.jpg")
    window.press("ctrl+a", "space", "ctrl+a", "ctrl+c")
    everything = sorted(map(str, photos.iterdir()))
    until(lambda: sorted(window.clipboard().splitlines()) == everything)


def test_an_offline_folder_is_searched_on_request_and_shows_its_thumbnails(akin, photos, show):
    picture = Image.open(draw(photos / "a.jpg", 1))
    picture.paste((0, 255, 0), (60, 40, 260, 200))
    picture.save(photos / "a.jpg")
    akin.watch(photos)
    away = photos.rename(photos.with_name("away"))
    akin.run("wait")

    window = show("find", draw(away / "example.jpg", 2))
    window.shows("No Matches, but a Folder Is Offline")
    window.press("ctrl+u")
    window.shows("1 picture like example.jpg")
    window.copies([photos / "a.jpg"])

    def shows_green():
        colours = window.look().crop((0, 160, 300, 400)).getcolors(1 << 24)
        return sum(count for count, (r, g, b) in colours if g > max(r, b) + 100) > 500

    until(shows_green)
