"""Prints the totals of a lit JSON report, and exits with 1 unless tests ran and all passed."""

import json
import sys
from collections import Counter
from pathlib import Path


def main(report: Path) -> int:
    codes = Counter(test["code"] for test in json.loads(report.read_text())["tests"])
    del codes["EXCLUDED"]
    passed = codes["PASS"]
    skipped = codes["UNSUPPORTED"] + codes["SKIPPED"]
    failed = codes.total() - passed - skipped
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
