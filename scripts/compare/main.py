"""Checks the command line against numpy, scipy, pandas, astropy and others."""

import argparse
import sys
import tempfile
from pathlib import Path

import clipping
import formats
import order
import quantiles
import sums
import trim
import wide
import windows
from checker import Checker

FAMILIES = {
    "order": order.compare,
    "sums": sums.compare,
    "trim": trim.compare,
    "quantiles": quantiles.compare,
    "clipping": clipping.compare,
    "windows": windows.compare,
    "wide": wide.compare,
    "formats": formats.compare,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="the rankfold program")
    parser.add_argument("--only", choices=FAMILIES, help="check one family of commands")
    parser.add_argument("folder", type=Path, nargs="?", help="real data, besides the generated")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")
    if arguments.folder is not None and not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")

    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(arguments.binary.resolve(), Path(scratch), arguments.folder)
        for name, compare in FAMILIES.items():
            if arguments.only in (None, name):
                compare(checker)
    print(f"{checker.passed} passed, {checker.failed} failed")
    return int(checker.failed > 0 or checker.passed == 0)


if __name__ == "__main__":
    sys.exit(main())
