"""The folders of tools/cases: `akin dupes` never advises losing a picture, and is seldom wrong."""

import json
import os
import subprocess
import sys

from instance import BIN, TOP

# Of the rules on order and grouping, and of the files that should be redundant.
MOST_WRONG = 0.04
# A known fault, under "Limits" in docs/keeping.md: this case's two WebP files can be redundant.
FAINT_LINE = "meteor_in_the_small_one"


def test_no_file_that_holds_anything_of_its_own_is_redundant():
    command = [sys.executable, TOP / "tools" / "cases" / "check", "--same-dates"]
    environment = {**os.environ, "AKIN": str(BIN / "akin")}
    report = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    result = json.loads(report.splitlines()[-1])

    lost = result["kinds"].get("needed", 0) + result["kinds"].get("kept", 0)
    assert lost == result["cases"].get(FAINT_LINE, 0) and "-meteor.jpg" not in report, report
    assert result["cases"].get(FAINT_LINE, 0) <= 2, report
    assert result["wrong"] <= MOST_WRONG * result["rules"], report
