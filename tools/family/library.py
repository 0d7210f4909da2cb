"""Builds the kind of library that a family has after some years, and notes what each file holds."""

from __future__ import annotations

import io
import json
import os
import random
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from audit import Entry, fingerprint, tags_in
from PIL import Image, ImageDraw, ImageEnhance

EVENTS = ["Birthday", "Garden", "Holiday", "Grandma", "School", "Snow", "Wedding", "Zoo"]
FIRST_DAY = datetime(2016, 3, 1, 9)
# Each event is a folder.
PHOTOS_AN_EVENT = 12


@dataclass
class File:
    """A picture with its companions, or a video by itself."""

    name: str
    data: bytes
    holds: list[str]
    moment: datetime
    companions: dict[str, bytes]


def jpeg(picture: Image.Image, quality: int, exif: bytes = b"") -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality, exif=exif)
    return file.getvalue()


def camera_tags(moment: datetime, number: int) -> bytes:
    exif = Image.Exif()
    exif[0x010F], exif[0x0110] = "Example", "Model 1"
    exif[0x8769] = {0x9003: moment.strftime("%Y:%m:%d %H:%M:%S")}
    exif[0x8825] = {1: "N", 2: (48.0, number % 60, 1.0), 3: "E", 4: (11.0, number // 60 % 60, 2.0)}
    return bytes(exif.tobytes())


def shrunk(picture: Image.Image, share: float) -> Image.Image:
    size = (round(picture.width * share), round(picture.height * share))
    return picture.resize(size, Image.LANCZOS)


def edited(picture: Image.Image, rng: random.Random) -> Image.Image:
    width, height = picture.size
    captioned = picture.copy()
    ImageDraw.Draw(captioned).text((width // 4, height - 30), "Summer with Grandma", "magenta")
    return rng.choice(
        [
            picture.crop((width // 12, height // 10, width - width // 9, height)),
            ImageEnhance.Brightness(picture).enhance(1.15),
            ImageEnhance.Contrast(picture.convert("L")).enhance(1.2),
            captioned,
        ]
    )


class Library:
    def __init__(self, top: Path, rng: random.Random) -> None:
        self.top = top
        self.rng = rng
        self.entries: dict[str, Entry] = {}

    def video(self, size: int) -> bytes:
        return b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + self.rng.randbytes(size)

    def put(self, folder: str, file: File, name: str = "") -> None:
        """Writes it with its dates, as `cp -p` would."""
        path = f"{folder}/{name or file.name}"
        self.write(path, file.data, file.moment, file.holds + tags_in(file.data), "")
        for companion, data in file.companions.items():
            holds = [f"companion {companion} {fingerprint(data)}"]
            self.write(f"{folder}/{companion}", data, file.moment, holds, path)

    def write(self, path: str, data: bytes, moment: datetime, holds: list[str], owner: str) -> None:
        place = self.top / path
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(data)
        os.utime(place, (moment.timestamp(), moment.timestamp()))
        self.entries[path] = Entry(
            fingerprint(data), len(data), place.stat().st_mtime_ns, holds, owner
        )

    def shoot(self, photo: Image.Image, number: int, moment: datetime) -> list[File]:
        """The camera's file, and then any further frames of a burst."""
        chance, stem = self.rng.random, f"IMG_{number:04}"
        frames = self.rng.randint(2, 4) if chance() < 0.08 else 1
        files = []
        for frame in range(frames):
            view = photo.crop((2 * frame, frame, photo.width - 8 + 2 * frame, photo.height))
            taken = moment + timedelta(seconds=frame)
            name = f"{stem}_BURST{frame}.jpg" if frame else f"{stem}.jpg"
            holds = [f"scene {name}", f"original {name}"]
            files.append(File(name, jpeg(view, 93, camera_tags(taken, number)), holds, taken, {}))

        if chance() < 0.15:
            files[0].companions[f"{stem}.jpg.xmp"] = f"<xmp rating='5' of='{stem}'/>".encode()
        if chance() < 0.08:
            files[0].companions[f"{stem}.MOV"] = self.video(60_000)
        return files

    def add(self, photo: Image.Image, number: int, progress: float) -> None:
        """`progress` runs from 0 for the first photo to 1 for the last."""
        chance = self.rng.random
        event = number // PHOTOS_AN_EVENT
        moment = FIRST_DAY + timedelta(days=40 * event, minutes=7 * (number % PHOTOS_AN_EVENT))
        folder = f"{moment:%Y}/{moment:%m-%d} {EVENTS[event % len(EVENTS)]}"
        files = self.shoot(photo, number, moment)
        shot, stem = files[0], Path(files[0].name).stem
        pixels = Image.open(io.BytesIO(shot.data)).convert("RGB")
        later = moment + timedelta(days=3)

        if chance() < 0.1:
            edit = jpeg(edited(pixels, self.rng), 92)
            files.append(File(f"{stem}-edited.jpg", edit, [f"edit {stem}"], later, {}))
        if chance() < 0.03:
            clip = self.video(200_000)
            files.append(File(f"VID_{number:04}.mp4", clip, [f"video {number}"], moment, {}))

        backups = ["Old laptop/Pictures"] * (progress < 0.6) + ["USB backup"] * (
            0.3 < progress < 0.9
        )
        # Some were deleted from the library by mistake, and live on only in a backup.
        is_lost = backups and chance() < 0.04
        for tree in backups if is_lost else ["Photos", *backups]:
            for file in files:
                self.put(f"{tree}/{folder}", file)

        if chance() < 0.2:
            sent = jpeg(shrunk(pixels, self.rng.uniform(0.5, 0.9)), self.rng.choice([70, 80]))
            name = f"IMG-{later:%Y%m%d}-WA{number:04}.jpg"
            self.put("Messenger", File(name, sent, shot.holds[:1], later, {}))
        if chance() < 0.04:
            self.put(
                "Downloads", File(shot.name, shot.data, shot.holds, later, {}), f"{stem} (1).jpg"
            )
        if progress > 0.75:
            self.export(shot, pixels, later)

    def export(self, shot: File, pixels: Image.Image, moment: datetime) -> None:
        """As a cloud service gives a photo back: whole or compressed, with a sidecar."""
        note = {"title": shot.name, "description": f"Taken on {shot.moment:%A}"}
        sidecar = {f"{shot.name}.json": json.dumps(note).encode()}
        if self.rng.random() < 0.3:
            file = File(shot.name, shot.data, shot.holds, moment, sidecar)
        else:
            file = File(shot.name, jpeg(pixels, 80), shot.holds[:1], moment, sidecar)
        self.put(f"Takeout/Photos from {shot.moment:%Y}", file)


def build(top: Path, photos: Iterable[Image.Image], count: int, seed: int) -> dict[str, Entry]:
    """Writes a library from `count` photos. Gives its files by their paths within `top`."""
    library = Library(top, random.Random(seed))
    for number, photo in zip(range(count), photos, strict=False):
        library.add(photo.convert("RGB"), number, (number + 0.5) / count)
    return library.entries
