"""What `akin export` says that it left out, and what `akin import` says of a spoilt line."""

import json
import re

import pytest
from drawing import draw
from test_retries import stand_in  # noqa: F401


@pytest.mark.parametrize(
    "summary, status, words",
    [
        ({}, 0, ""),
        ({"offline": ["/mnt/a", "/mnt/\x1b"]}, 1, "left out /mnt/\\x1b, which is offline"),
        ({"pending": 3}, 1, "left out 3 files or folders still pending; run 'akin wait'"),
        ({"skipped": 1}, 0, "1 file that could not be read; 'akin status --skipped'"),
        ({"omitted": ["/a b", "/c"]}, 0, "must be named: akin export '/a b' /c"),
        ({"borrowed": ["/c"]}, 0, "akin watch /c"),
    ],
)
def test_an_export_says_what_is_left_out(akin, stand_in, summary, status, words):  # noqa: F811
    stand_in([{"item": {"path": "/a.jpg"}}, {"result": {"count": 1, **summary}}])
    done = akin.run("export", codes=(status,))
    assert json.loads(done.stdout)["path"] == "/a.jpg"
    assert words in done.stderr.decode() and bool(done.stderr) == bool(words)


@pytest.mark.parametrize(
    "pattern, spoilt, cause",
    [
        (rb'"width":\d+', b'"width":null', '"width" must not be null'),
        (rb'"size":\d+,', b"", '"size" is missing'),
        (rb'"modified":\d+', rb"\g<0>.0", '"modified" has a decimal point'),
    ],
)
def test_an_import_names_the_fact_that_is_spoilt(akin, photos, pattern, spoilt, cause):
    line = akin.run("signature", "--json", draw(photos / "a.jpg", 1)).stdout
    done = akin.run("import", "-", input=re.sub(pattern, spoilt, line), codes=(2,))
    assert f"line 1: {cause}" in done.stderr.decode()
    assert akin.status()["indexed"] == 0
