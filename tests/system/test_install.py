"""What `cmake --install` and the Debian packages put in place, used as their users would."""

import fcntl
import hashlib
import os
import re
import shlex
import subprocess

import pytest
from drawing import draw
from instance import BIN, PATIENCE, TOP

BUILD = BIN.parent

# What the public headers declared under each name of the shared library.
DECLARATIONS = {"libakin.so.0.1": "ea31a19ff8a081b2", "libakin.so.0.2": "83b958bb6950d152"}

pytestmark = pytest.mark.skipif(
    not re.search(r"^AKIN_SANITIZE:\w+=$", (BUILD / "CMakeCache.txt").read_text(), re.M),
    reason="a build with sanitizers is not for installing",
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(*command):
    """One at a time, since installing writes the prefix into files in the build folder."""
    with open(BUILD / "CMakeCache.txt") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # The list of what the developer has really installed is needed to remove that.
        manifest = BUILD / "install_manifest.txt"
        listed = manifest.read_bytes() if manifest.exists() else b""
        run(*command)
        manifest.unlink(missing_ok=True)
        manifest.write_bytes(listed)


def example_in(page, language):
    return re.search(rf"```{language}\n(.*?)```", (TOP / "docs" / page).read_text(), re.S)[1]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a home") / ".local"
    install("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture
def pair(photos):
    """An example and its copy, in a format that needs one of the daemon's modules."""
    draw(photos / "other.jpg", 2)
    return draw(photos / "a.jpg", 1), draw(photos / "a.webp", 1)


def test_the_installed_programs_find_each_other(prefix, akin, photos, pair):
    env = {"AKIN_HOME": str(akin.home), "PATH": "/nowhere"}
    found = run(prefix / "bin/akin", "find", pair[0], "--in", photos, "--paths", "-n1", env=env)
    assert found == f"{pair[1]}\n"
    assert f'"{prefix}/bin/akind"' in (prefix / "share/systemd/user/akin.service").read_text()


def test_integrate_leaves_alone_what_is_installed_in_the_same_home(prefix):
    def files():
        return {path: path.read_bytes() for path in (prefix / "share").rglob("*") if path.is_file()}

    before = files()
    env = {"HOME": str(prefix.parent), "PATH": "/nowhere"}
    run(prefix / "bin/akin", "integrate", env=env)
    assert before.items() <= files().items()
    run(prefix / "bin/akin", "integrate", "--remove", env=env)
    assert files() == before


def test_the_clients_in_the_docs_work(prefix, akin, photos, pair, tmp_path):
    sources = {
        "similar.cpp": example_in("library.md", "cpp"),
        "CMakeLists.txt": example_in("library.md", "cmake"),
        "similar.py": example_in("protocol.md", "python"),
    }
    for name, text in sources.items():
        assert len([line for line in text.splitlines() if line]) <= 10
        (tmp_path / name).write_text(text)
    assert not any("boost" in path.read_text().lower() for path in prefix.glob("include/**/*.hpp"))

    run("cmake", "-GNinja", "-S", tmp_path, "-B", tmp_path / "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("ninja", "-C", tmp_path / "b")
    [package] = prefix.rglob("akin.pc")
    env = os.environ | {"PKG_CONFIG_PATH": str(package.parent)}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "akin", env=env))
    run("c++", "-std=c++20", tmp_path / "similar.cpp", *flags, "-o", tmp_path / "similar")

    akin.watch(photos)
    akin.run("stop")
    env = {"AKIN_HOME": str(akin.home), "LD_LIBRARY_PATH": str(package.parents[1]), "PATH": ""}
    for client in ["b/similar"], ["./similar"], ["/usr/bin/python3", "similar.py"]:
        first, second = run(*client, "photos/a.jpg", env=env, cwd=tmp_path).splitlines()
        assert first.endswith(f" {pair[1]}") and second.endswith("other.jpg")


def test_the_library_changes_its_name_whenever_its_structs_change(prefix):
    """Programs hold these structs by value, so even a field added at the end would break them."""
    headers = "".join(path.read_text() for path in sorted(prefix.glob("include/**/*.hpp")))
    digest = hashlib.sha256(re.sub(r"//.*|\s", "", headers).encode()).hexdigest()[:16]
    name = next(prefix.rglob("libakin.so")).readlink().name
    assert DECLARATIONS.get(name) == digest, "raise the minor version, and add its line above"


def test_the_manual_pages_are_sound_and_the_shells_complete(prefix, photos):
    share = prefix / "share"
    pages = list(share.glob("man/man1/*"))
    assert share / "man/man1/akin.1" in pages
    remarks = subprocess.run(["mandoc", "-Tlint", "-Wwarning", *pages], capture_output=True).stdout
    assert [line for line in remarks.splitlines() if b"missing date" not in line] == []

    def in_bash(*words):
        script = 'source "$0"; COMP_WORDS=(akin "$@"); COMP_CWORD=$#; _akin akin "${@: -1}" '
        script += '"${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"'
        return run("bash", "-c", script, share / "bash-completion/completions/akin", *words).split()

    def in_fish(*words):
        script = 'source $argv[1]; complete -C "akin $argv[2..]"'
        path = share / "fish/vendor_completions.d/akin.fish"
        offers = run("fish", "-Nc", script, path, *words, env=os.environ | {"HOME": str(photos)})
        return [line.split("\t")[0] for line in offers.splitlines()]

    for complete in in_bash, in_fish:
        assert complete("unw") == ["unwatch"]
        assert complete("dupes", "--ag") == ["--against"]
        assert complete("train", "--method", "it") == ["itq"]
    assert in_bash("train", "--method", "=", "it") == ["itq"]
    run("zsh", "-n", share / "zsh/site-functions/_akin")


@pytest.mark.skipif(not (BIN / "akin-window").exists(), reason="akin-window is not built")
def test_the_packages_have_their_dependencies_and_a_server_needs_no_gtk(akin, tmp_path):
    install("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    debs = {path.name.partition("_")[0]: path for path in tmp_path.glob("*.deb")}
    depends = {name: run("dpkg-deb", "--field", path, "Depends") for name, path in debs.items()}
    assert all(name in depends["akin"] for name in ("libvips", "libraw", "libjpeg", "libseccomp"))
    assert "gtk" not in depends["akin"] and "libpq" not in depends["akin"]
    assert "libgtk-4" in depends["akin-window"] and "akin (= " in depends["akin-window"]

    for path in debs.values():
        run("dpkg-deb", "--extract", path, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert 'ExecStart="/usr/bin/akind"' in (usr / "lib/systemd/user/akin.service").read_text()
    entry = usr / "share/kio/servicemenus/akin-similar.desktop"
    assert 'Exec="/usr/bin/akin-window"' in entry.read_text()
    if (BIN / "akin-catalog").exists():
        assert "libpq5" in depends["akin-catalog"] and "akin (= " in depends["akin-catalog"]
        unit = usr / "lib/systemd/user/akin-catalog.service"
        assert 'ExecStart="/usr/bin/akin-catalog" sync' in unit.read_text()
        assert (usr / "share/man/man1/akin-catalog.1.gz").exists()
    assert (usr / "share/man/man1/akin.1.gz").exists()
    assert (usr / "share/zsh/vendor-completions/_akin").exists()

    # With no PATH, the Python package starts the daemon that it was installed with.
    env = {"AKIN_HOME": str(akin.home), "PYTHONPATH": str(usr / "lib/python3/dist-packages")}
    script = "import akin; print(akin.Client().status().pid)"
    pid = run("/usr/bin/python3", "-c", script, env=env | {"PATH": "/nowhere"})
    assert os.readlink(f"/proc/{int(pid)}/exe") == str(usr.resolve() / "bin/akind")

    run("lintian", "--fail-on", "error,warning", "--no-user-dirs", "--no-cfg", *debs.values())
