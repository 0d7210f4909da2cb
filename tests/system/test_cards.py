"""Memory cards, whose file system keeps no inode numbers: real exFAT images on a loop device."""

import os
import shutil

import pytest
from contents import contents, indexed
from drawing import draw, draw_many


@pytest.mark.parametrize("watched", ["..", ".", "DCIM"])
def test_two_cards_in_one_slot_each_keep_their_rows(akin, slot, watched):
    cards = [slot.new_drive(name) for name in "ab"]
    held = []
    for number, card in enumerate(cards):
        with slot.holding(card) as top:
            draw_many(top / "DCIM", 4 + number, 10 * number)
            akin.watch((top / watched).resolve())
            held.append(contents(akin))
        assert indexed(akin) == set()

    # What a card's rows shared with dead ones would go with this.
    (slot.folder / "other").mkdir()
    akin.watch(slot.folder / "other")
    akin.run("unwatch", slot.folder / "other")
    for card, expected in 2 * list(zip(cards, held, strict=True)):
        with slot.holding(card):
            assert contents(akin) == expected
    assert akin.status()["decoded"] == 9


def test_after_a_remount_a_file_is_not_taken_for_another_of_its_size_and_time(akin, slot, photos):
    sources = [draw(photos / f"{seed}.bmp", seed, (64, 48)) for seed in range(6)]
    own = [record["content"] for record in akin.json("signature", *sources)]
    card = slot.new_drive("card")
    with slot.holding(card) as top:
        files = [shutil.copy(source, top) for source in sources]
        for file in files:
            os.utime(file, (1_600_000_000, 1_600_000_000))

    for order in (files, files[::-1]):
        with slot.holding(card) as top:
            # Inode numbers are dealt out as files are first looked at.
            akin.run("stop")
            for file in order:
                os.stat(file)
            akin.watch(top)
            assert [record["content"] for record in akin.json("signature", *files)] == own
            assert sorted(contents(akin).values()) == sorted(own)
            akin.run("stop")
