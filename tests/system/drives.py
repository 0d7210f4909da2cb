"""Real file systems in image files, on loop devices."""

import contextlib
import subprocess

import pytest

# How to make each kind, how to mount it, and the megabytes that it needs.
KINDS = {
    "exfat": (["mkfs.exfat"], ["mount.exfat-fuse"], 16),
    "ntfs": (["mkntfs", "--fast", "--force"], ["ntfs-3g"], 16),
    "btrfs": (["mkfs.btrfs"], ["mount", "-t", "btrfs"], 128),
}


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class Slot:
    """Mount points, as a card reader has."""

    def __init__(self, folder):
        self.folder = folder

    def new_drive(self, name, kind="exfat", label=None):
        image = self.folder / f"{name}.{kind}"
        with open(image, "wb") as file:
            file.truncate(KINDS[kind][2] << 20)
        run(*KINDS[kind][0], *(("-L", label) if label else ()), image)
        return image

    @contextlib.contextmanager
    def holding(self, image, name="card"):
        place = self.folder / "media" / name
        place.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as undo:
            try:
                device = run("losetup", "--find", "--show", image)
                undo.callback(run, "losetup", "--detach", device)
                run(*KINDS[image.suffix[1:]][1], device, place)
                undo.callback(run, "umount", "--lazy", place)
            except subprocess.CalledProcessError as error:
                pytest.skip(f"this system cannot mount {image.name}: {error.stderr}")
            yield place

    @contextlib.contextmanager
    def showing(self, folder, name, *options):
        """The same folder once more, through FUSE."""
        place = self.folder / name
        place.mkdir()
        run("bindfs", *options, folder, place)
        try:
            yield place
        finally:
            run("umount", "--lazy", place)
