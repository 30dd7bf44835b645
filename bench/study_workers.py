"""How much faster a study is with several workers than with one, saving to a folder.

    python -m bench.study_workers --deals 200k [--jobs 2]

The ratio of wall times means something only on an idle machine. The CPU times give the most that
the ratio could be: the cores can share the work out, but not shrink it.
"""

import argparse
import os
import tempfile

import numpy as np

import winnable
from winnable.core.options import count

TURNS = 3


def _clock() -> np.ndarray:
    """Wall time, this process's CPU time, and that of its finished workers."""
    now = os.times()
    return np.array([now.elapsed, now.user + now.system, now.children_user + now.children_system])


def _run(seeds: range, jobs: int) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        before = _clock()
        winnable.study(rules="standard", draw=3, seeds=seeds, jobs=jobs, out=folder)
        return _clock() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=count, default=200_000)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    _run(range(10), 1)  # pays for starting up
    one, several, size = np.zeros(3), np.zeros(3), given.deals // TURNS
    for turn in range(TURNS):
        seeds = range(1 + turn * size, 1 + (turn + 1) * size)
        one, several = one + _run(seeds, 1), several + _run(seeds, given.jobs)
    for jobs, (wall, own, workers) in ((1, one), (given.jobs, several)):
        print(f"--jobs {jobs}: {wall:.1f} s; CPU {own:.1f} s here and {workers:.1f} s in workers")
    most = given.jobs * one[1:].sum() / several[1:].sum()
    print(f"{one[0] / several[0]:.2f} times as fast; the CPU times allow {most:.2f}")


if __name__ == "__main__":
    main()
