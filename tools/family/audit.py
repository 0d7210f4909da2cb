"""Compares a library with its inventory. It reads only the files, and asks akin nothing."""

from __future__ import annotations

import hashlib
import io
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, UnidentifiedImageError


@dataclass
class Entry:
    """One file, as it was written."""

    digest: str
    size: int
    modified: int
    # What would be lost with the last file that has it, such as "original IMG_1.jpg".
    holds: list[str]
    # The picture of which it is a companion, if any.
    owner: str


Inventory = dict[str, Entry]


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def tags_in(data: bytes) -> list[str]:
    try:
        exif = Image.open(io.BytesIO(data)).getexif()
    except UnidentifiedImageError:
        return []
    date, place = exif.get_ifd(0x8769).get(0x9003), exif.get_ifd(0x8825)
    return [f"date {date}"] * bool(date) + [f"place {dict(place)}"] * bool(place)


def intact_files(top: Path, inventory: Inventory) -> set[str]:
    def is_intact(file: Path, entry: Entry) -> bool:
        is_there = file.is_file() and file.stat().st_mtime_ns == entry.modified
        return is_there and fingerprint(file.read_bytes()) == entry.digest

    return {path for path, entry in inventory.items() if is_intact(top / path, entry)}


def held_by(files: set[str], inventory: Inventory) -> set[str]:
    """A companion counts only beside its picture."""
    owners = files | {""}
    entries = [inventory[path] for path in files if inventory[path].owner in owners]
    return {fact for entry in entries for fact in entry.holds}


def redundant_bytes(inventory: Inventory, of_videos: bool = False) -> int:
    """Of the pictures that, with their companions, hold nothing that one other does not."""
    facts: dict[str, set[str]] = defaultdict(set)
    sizes: Counter[str] = Counter()
    for path, entry in inventory.items():
        facts[entry.owner or path].update(entry.holds)
        sizes[entry.owner or path] += entry.size

    total = 0
    needed: dict[str, list[set[str]]] = defaultdict(list)
    for path in sorted(facts, key=lambda path: -len(facts[path])):
        subject = inventory[path].holds[0]
        if not any(facts[path] <= other for other in needed[subject]):
            needed[subject].append(facts[path])
        elif subject.startswith("video") == of_videos:
            total += sizes[path]
    return total


@dataclass
class Findings:
    # What no file holds any longer.
    lost: list[str]
    # Companions without their picture, and pictures without a companion that they had.
    parted: list[str]
    # Files that are not in the inventory, or not as it has them.
    strange: list[str]
    gone_by_tree: dict[str, str]
    bytes_gone: int
    redundant_bytes: int
    # akin looks for no copies of videos that belong to no picture.
    redundant_video_bytes: int

    def is_harmless(self) -> bool:
        return not (self.lost or self.parted or self.strange)

    def share_gone(self) -> float:
        return self.bytes_gone / self.redundant_bytes if self.redundant_bytes else 1


def audit(top: Path, inventory: Inventory) -> Findings:
    intact = intact_files(top, inventory)
    present = {str(path.relative_to(top)) for path in top.rglob("*") if not path.is_dir()}
    owners = {path: entry.owner for path, entry in inventory.items() if entry.owner}
    gone = inventory.keys() - intact
    trees = Counter(path.partition("/")[0] for path in inventory)
    emptied = Counter(path.partition("/")[0] for path in gone)
    return Findings(
        lost=sorted(held_by(set(inventory), inventory) - held_by(intact, inventory)),
        parted=sorted(path for path, owner in owners.items() if (path in gone) != (owner in gone)),
        strange=sorted(present - intact),
        gone_by_tree={tree: f"{emptied[tree]} of {trees[tree]}" for tree in sorted(trees)},
        bytes_gone=sum(inventory[path].size for path in gone),
        redundant_bytes=redundant_bytes(inventory),
        redundant_video_bytes=redundant_bytes(inventory, of_videos=True),
    )
