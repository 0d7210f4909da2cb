"""The folders of tools/cases: `akin dupes` never advises losing a picture, and is seldom wrong."""

import json
import os
import subprocess
import sys

from instance import BIN, TOP

# Of the rules on order and grouping, and of the files that should be redundant.
MOST_WRONG = 0.04


def test_no_file_that_holds_anything_of_its_own_is_redundant():
    command = [sys.executable, TOP / "tools" / "cases" / "check", "--same-dates"]
    environment = {**os.environ, "AKIN": str(BIN / "akin")}
    report = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    result = json.loads(report.splitlines()[-1])

    assert result["kinds"].get("needed", 0) + result["kinds"].get("kept", 0) == 0, report
    assert result["wrong"] <= MOST_WRONG * result["rules"], report
