"""Lints random configurations, and has crm_simulate try to break each, and what --fix makes of it. Exits 1
on a miss, on a harmful fix, or on more than 2% suspected false alarms."""

import argparse
import collections
import itertools
import sys
import tempfile
from pathlib import Path

from .compare import COMPARED, FALSE_ALARM, HARMED, MENDINGS, MISS, SET_ASIDE, UNSAFE, compare, mend, shrink
from .generator import generate


def main():
    parser = argparse.ArgumentParser(prog="python3 -m differential", description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="configurations to compare (default: 100)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each disagreement here, also shrunk")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")

    tally = collections.Counter()
    with tempfile.TemporaryDirectory(prefix="ocfkit-differential-") as folder:
        for number in itertools.count():
            name = f"{options.seed}-{number}"
            text = generate(name)
            outcome, scene = compare(text, Path(folder))
            tally[outcome] += 1
            if outcome == UNSAFE:
                outcome, scene = mend(text, Path(folder))
                tally[outcome] += 1
            if outcome in (MISS, FALSE_ALARM, HARMED):
                print(f"{name}: {outcome}" + (f": {scene}" if scene else ""), flush=True)
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / f"{name}.xml").write_text(text)
                if options.keep and outcome != HARMED:
                    (options.keep / f"{name}-shrunk.xml").write_text(shrink(text, scene, Path(folder)))
            if sum(tally[outcome] for outcome in COMPARED) == options.count:
                break
    for outcome in COMPARED + SET_ASIDE + MENDINGS:
        print(f"{tally[outcome]:6} {outcome}")
    return 1 if tally[MISS] or tally[HARMED] or tally[FALSE_ALARM] > 0.02 * options.count else 0


sys.exit(main())
