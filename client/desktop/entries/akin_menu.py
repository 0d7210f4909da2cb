"""Adds akin to the context menus of Nautilus and of Caja, whose interfaces are nearly the same."""

import sys
from typing import Any

from gi.repository import Gio, GObject

WINDOW = "@AKIN_WINDOW@"

FOLDER_ITEMS = {
    "dupes": "Find Duplicate Images",
    "series": "Find Series of Shots",
    "missing": "Find Files Not in My Library",
}

# The file manager has loaded its own module, in the version that it needs.
manager: Any = sys.modules.get("gi.repository.Caja") or sys.modules["gi.repository.Nautilus"]


def local_path(file: Any) -> str | None:
    """In Recent and in search results, a file's own location is not the picture's."""
    location = Gio.File.new_for_uri(file.get_activation_uri())
    path: str | None = location.get_path()
    return path


def menu_item(name: str, label: str, options: list[str], files: list[Any]) -> list[Any]:
    paths = [local_path(file) for file in files]
    if None in paths:
        return []

    item = manager.MenuItem(name=f"Akin::{name}", label=label, icon="akin")
    command = [WINDOW, *options, "--", *paths]
    item.connect("activate", lambda _: Gio.Subprocess.new(command, Gio.SubprocessFlags.NONE))
    return [item]


def folder_items(suffix: str, folders: list[Any]) -> list[Any]:
    return [
        item
        for option, label in FOLDER_ITEMS.items()
        for item in menu_item(option + suffix, label, [f"--{option}"], folders)
    ]


class AkinMenu(GObject.GObject, manager.MenuProvider):  # type: ignore[misc]
    # Caja, and Nautilus before 43, pass the window first.

    def get_file_items(self, *arguments: Any) -> list[Any]:
        files = arguments[-1]
        if files and all(file.is_directory() for file in files):
            return folder_items("", files)
        if files and all(file.get_mime_type().startswith("image/") for file in files):
            return menu_item("similar", "Find Similar Images", [], files)
        return []

    def get_background_items(self, *arguments: Any) -> list[Any]:
        return folder_items("-here", [arguments[-1]])
