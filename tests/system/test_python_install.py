"""The Python package as it is installed, and the examples of its page."""

import re
import shlex
import shutil
import sys

import pytest
from drawing import draw, draw_many, scene
from instance import BIN, TOP, Instance
from PIL import Image
from test_install import run
from test_meaning import tiny_pack, turn_on  # noqa: F401

PAGE = (TOP / "docs/python.md").read_text()
EXAMPLES = re.findall(r"^```python\n(.*?)^```", PAGE, re.S | re.M)

# Python's -S leaves out everything but the standard library.
WITHOUT_NUMPY = """
import akin, sys
paths, rows = akin.Client().vectors(sys.argv[1])
print(akin.__file__, len(paths), type(rows[0]).__name__, len(rows[0]))
"""


@pytest.fixture
def checkout(tmp_path):
    """A repository of what the package is built from."""
    top = tmp_path / "checkout"
    shutil.copytree(TOP / "client/python", top / "client/python", symlinks=True)
    shutil.copy(TOP / "LICENSE", top)
    shutil.copy(TOP / ".gitignore", top)
    git = ["git", "-C", top, "-c", "user.name=akin", "-c", "user.email=nobody@akin.invalid"]
    for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add the package"]:
        run(*git, *words)
    return top


@pytest.mark.parametrize("shown", re.findall(r"pip install (.*)", PAGE))
def test_it_installs_and_needs_only_the_standard_library(akin, photos, checkout, tmp_path, shown):
    [source] = shlex.split(shown.replace("$PWD", str(checkout)))
    if source.endswith(".whl"):
        [build] = re.findall(r".* flit_core\.wheel .*", (TOP / "tools/package").read_text())
        run("bash", "-c", f"mkdir build && {build}", cwd=checkout)
        [source] = checkout.glob(source)
    site = tmp_path / "site"
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--target", site]
    run(sys.executable, "-m", "pip", "--isolated", "install", *offline, source, cwd=checkout)
    assert (site / "akin/py.typed").exists() and list(site.glob("akin-*.dist-info/**/LICENSE"))

    draw_many(photos, 2)
    env = akin.env | {"PYTHONPATH": str(site), "PATH": str(BIN)}
    printed = run(sys.executable, "-S", "-c", WITHOUT_NUMPY, photos, env=env, cwd=tmp_path)
    assert printed == f"{site}/akin/__init__.py 2 array 256\n"


def test_the_examples_do_what_the_page_says(akin, tmp_path, tiny_pack):  # noqa: F811
    top = tmp_path.resolve()
    train = draw_many(top / "data/train", 4)
    test = draw_many(top / "data/test", 2, 10)
    shutil.copy(train[0], top / "data/train/copy of 0000.jpg")
    scene(1).transpose(Image.FLIP_LEFT_RIGHT).save(mirrored := top / "data/train/mirrored.jpg")
    scene(2).resize((240, 180)).save(leak := top / "data/test/leak.jpg")
    draw_many(top / "photos", 12)
    draw(top / "some.jpg", 1)
    draw(top / "logo.png", 50)
    env = akin.env | {"PYTHONPATH": str(TOP / "client/python"), "PATH": str(BIN)}

    def printed_by(example):
        return run(sys.executable, "-c", example, env=env, cwd=top)

    leaks, clean_up, search, vectors, service = EXAMPLES
    assert all(len(re.findall(".+", example)) <= 5 for example in (leaks, clean_up))
    assert printed_by(leaks) == f"{leak} copy {train[2]}\n"
    printed_by(clean_up)
    assert set(top.glob("data/*/*")) == {*train, mirrored, *test, leak}
    assert printed_by(vectors).startswith(f"{train[0]} is most like {top}/data/train/")

    turn_on(akin, tiny_pack)
    assert f"{top}/photos/0001.jpg identical 1.0\n" in printed_by(search)
    try:
        assert printed_by(service + "print(mirror, changes.summary.count, jpeg[:2])") == (
            "{} 0 b'\\xff\\xd8'\n"
        )
    finally:
        Instance(top / "service").close()


def test_the_examples_pass_a_type_check_that_a_misuse_fails(tmp_path):
    for number, example in enumerate([*EXAMPLES, EXAMPLES[1] + "            file.path + 1\n"]):
        (tmp_path / f"example{number}.py").write_text(example)
    command = (
        f"{sys.executable} -m mypy --strict --cache-dir /dev/null --follow-imports silent *.py"
    )
    report = run(
        "sh", "-c", f"{command} || true", cwd=tmp_path, env={"MYPYPATH": TOP / "client/python"}
    )
    [error] = re.findall(r".*: error: .*", report)
    assert error.startswith(f"example{len(EXAMPLES)}.py") and "Path" in error
