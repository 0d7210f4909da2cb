"""A struct of the protocol whose wire form is incomplete does not compile."""

import shutil
import subprocess

import pytest
from instance import PATIENCE, TOP

INCLUDE = TOP / "client/protocol/include"

PROGRAM = """#include "client/protocol/wire.hpp"
auto lines = akin::wire::request_line(akin::Find()) + akin::wire::result_line(akin::Answer());
"""


def compiled(folder, *edits):
    shutil.copytree(INCLUDE / "akin", folder / "akin")
    for old, new in edits:
        (header,) = (path for path in folder.rglob("*.hpp") if old in path.read_text())
        header.write_text(header.read_text().replace(old, new))
    command = ["c++", "-std=c++20", "-fsyntax-only", f"-I{folder}", f"-I{TOP}", "-xc++", "-"]
    return subprocess.run(command, input=PROGRAM, capture_output=True, text=True, timeout=PATIENCE)


def test_a_field_that_is_added_and_listed_compiles(tmp_path):
    done = compiled(
        tmp_path,
        ("AKIN_FIELDS(examples, unlike,", "AKIN_FIELDS(added, examples, unlike,"),
        ("struct Find {", "struct Find { std::optional<Path> added;"),
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "old, new",
    [
        ("struct Find {", "struct Find { std::optional<Path> added;"),
        ("AKIN_FIELDS(examples, unlike,", "bool added; AKIN_FIELDS(examples, unlike,"),
        ("AKIN_FIELDS(examples, unlike,", "AKIN_FIELDS(examples, examples,"),
        ("struct Match : File {", "struct Match : File { int added = 0;"),
        ("AKIN_FIELDS(path, width, height, size, modified);", "int added;"),
    ],
    ids=["first", "last", "named twice", "derived", "inherited"],
)
def test_a_field_that_is_left_out_does_not(tmp_path, old, new):
    done = compiled(tmp_path, (old, new))
    assert "AKIN_FIELDS must name every field" in done.stderr and done.returncode != 0
