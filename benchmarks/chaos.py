"""Kill a tournament's runner and workers at random moments, then compare it with a clean run.

    python benchmarks/chaos.py --kills 1000

SIGTERM ends the killing early and goes on to the comparison.
"""

import argparse
import json
import signal
import sys
import tempfile
from pathlib import Path

from tests.support.chaos import run_with_kills, stop_killing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: stop_killing.set())
    with tempfile.TemporaryDirectory() as scratch:
        result = run_with_kills(Path(scratch), arguments.kills, arguments.seed)
    print(json.dumps(result, indent=2))
    sys.exit(not result["same_as_a_clean_run"] or result["games_in_the_file"] != result["games"])


if __name__ == "__main__":
    main()
