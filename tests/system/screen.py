"""akin-window on an X server of its own, seen and driven only as a user could."""

import os
import subprocess

from instance import BIN, PATIENCE, until
from PIL import ImageGrab


class Screen:
    def __init__(self):
        reading, writing = os.pipe()
        command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1400x900x24", "-noreset"]
        self.server = subprocess.Popen(
            [*command, "-nolisten", "tcp"], pass_fds=[writing], stderr=subprocess.DEVNULL
        )
        os.close(writing)
        with open(reading) as number:
            self.display = ":" + number.readline().strip()

    def close(self):
        self.server.terminate()
        self.server.wait()


class Window:
    def __init__(self, screen, akin, home, command, launcher=()):
        env = {name: value for name, value in akin.env.items() if not name.startswith("XDG_")}
        self.env = env | {
            "HOME": str(home),
            "DISPLAY": screen.display,
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "GDK_BACKEND": "x11",
            # GTK and fontconfig leave their caches for the exit to free.
            "LSAN_OPTIONS": "detect_leaks=0",
            "GSK_RENDERER": "cairo",
            "GSETTINGS_BACKEND": "memory",
            "GTK_A11Y": "none",
            "G_DEBUG": "fatal-criticals",
            "LC_ALL": "C.UTF-8",
        }
        self.process = subprocess.Popen([*launcher, BIN / command[0], *command[1:]], env=self.env)
        self.helpers = []
        [self.id] = until(self.windows)
        self.xdotool("windowfocus", "--sync", self.id)

    def tool(self, *command):
        assert self.process.poll() is None, "the window is gone"
        done = subprocess.run(command, env=self.env, capture_output=True, timeout=PATIENCE)
        return done.stdout.decode(errors="replace")

    def xdotool(self, *args):
        return self.tool("xdotool", *map(str, args))

    def windows(self):
        return self.xdotool("search", "--onlyvisible", "--pid", self.process.pid).split()

    def press(self, *keys):
        self.xdotool("key", *keys)

    def shows(self, title):
        try:
            until(lambda: self.title() == title)
        except AssertionError:
            assert self.title() == title

    def title(self):
        return self.xdotool("getwindowname", self.id).removesuffix("\n")

    def look(self):
        """The whole screen."""
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"]).convert("RGB")

    def copies(self, paths, *keys):
        """Waits until these are what the keys select."""
        self.press(*keys, "ctrl+c")
        expected = "\n".join(map(str, paths))
        until(lambda: self.clipboard() == expected)

    def clipboard(self):
        return self.tool("xclip", "-selection", "clipboard", "-out")

    def paste(self, content, kind):
        command = ["xclip", "-quiet", "-selection", "clipboard", "-target", kind]
        owner = subprocess.Popen(
            command, env=self.env, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.helpers.append(owner)
        with owner.stdin:
            owner.stdin.write(content)
        targets = ["xclip", "-selection", "clipboard", "-out", "-target", "TARGETS"]
        until(lambda: kind in self.tool(*targets))

    def answer(self, key):
        """Presses a key in the dialog that is opening."""
        [dialog] = until(lambda: set(self.windows()) - {self.id})
        self.xdotool("windowfocus", "--sync", dialog)
        until(lambda: self.press(key) or self.windows() == [self.id])
        self.xdotool("windowfocus", "--sync", self.id)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        if self.process.returncode is not None:
            return
        try:
            self.xdotool("windowfocus", "--sync", self.id, "key", "ctrl+w")
            assert self.process.wait(PATIENCE) == 0
        finally:
            for process in [self.process, *self.helpers]:
                process.kill()
                process.wait()
