"""Rebuild the fair Klondike player's networks from self-play.

    python -m bench.klondike_train [NAME ...] [--scale 0.1] [--out FOLDER]

Training deals come from the learner's own generator, so no numbered deal is ever seen.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from winnable.rules.klondike import Rules, named_rules
from winnable.solvers.core.arrays import Floats
from winnable.solvers.klondike.fair import weights as files
from winnable.solvers.klondike.fair.learning import (
    REPLAY_BUFFER,
    add_batch,
    least_decided,
    self_play,
)
from winnable.solvers.klondike.fair.network import FIRST_LAYER, blank_table
from winnable.solvers.klondike.fair.plan import TREE
from winnable.solvers.klondike.fair.state import blank_state
from winnable.solvers.learn.adam import Adam

SETTINGS = {"nodes": 50, "trace": 0.55, "rivals": 3}
WARM_UP_STEPS = 200
EPSILON, WEIGHT_DECAY = 2e-3, 0.02
REPORTS = 10


class Course(NamedTuple):
    """Each step plays `deals` new deals, and `replays` from open positions met before."""

    parent: str | None  # the network that it starts from
    rules: tuple[Rules, ...]  # taken in turn
    steps: int
    deals: int
    replays: int
    margin: float  # of its searches
    batch: int = 256  # examples learned from in a step
    rate: float = 3e-3  # Adam's, before it tapers off
    contrast: float = 8.0  # the weight of the error in the difference between two lines


def _mix(main: Rules, times: int, *changes: dict[str, Any]) -> tuple[Rules, ...]:
    """The main rules several times, and each variation of them once."""
    return (main,) * times + tuple(replace(main, **change) for change in changes)


_SQUARED = {"fan": False}
_NO_WORRY = {"worry_back": False}
_STANDARD = _mix(
    named_rules("standard", 3), 20, {"draw": 2}, {"draw": 5}, _SQUARED | _NO_WORRY, {"passes": 3}
)
_OTHER_DRAWS = ({"worry_back": True}, {"draw": 2, "passes": 2}, {"draw": 4})
_FANNED = _mix(named_rules("classic", 3, fan=True), 32, *_OTHER_DRAWS)
_CLASSIC = _mix(named_rules("classic", 3), 32, *_OTHER_DRAWS)
_ONE_PASS = _mix(named_rules("classic", 1), 30, {"passes": 3, "worry_back": True})
_DRAW_ONE = _mix(named_rules("standard", 1), 7, _NO_WORRY)
_VEGAS = (named_rules("vegas", 1), named_rules("vegas", 3))

COURSES = {
    "unlimited-packets": Course(None, _STANDARD, 20_000, 5, 0, margin=0.4),
    "limited-packets": Course("unlimited-packets", _FANNED, 50_000, 3, 4, margin=1.2),
    "limited-squared": Course("limited-packets", _CLASSIC, 10_000, 3, 4, margin=1.2),
    # Wins are rare in one pass, so it takes many more games to tell two lines apart.
    "limited-single": Course(
        "limited-packets",
        _ONE_PASS,
        90_000,
        12,
        24,
        margin=1.2,
        batch=1024,
        rate=1.5e-3,
        contrast=16,
    ),
    "unlimited-single": Course("unlimited-packets", _DRAW_ONE, 6_000, 3, 2, margin=0.4),
    "money": Course("limited-packets", _VEGAS, 16_000, 4, 1, margin=0.8),
}


def first_weights() -> Floats:
    weights = blank_table()
    weights[:] = np.random.default_rng(0).uniform(-0.07, 0.07, weights.shape)
    weights[FIRST_LAYER:] *= 2.5
    return weights


class Learner:
    """One course under way. Its arrays and the step's number are all its state."""

    def __init__(self, weights: Floats, course: Course) -> None:
        self.course = course
        self.adam = Adam(weights, EPSILON, WEIGHT_DECAY)
        self.buffer = np.zeros(1, REPLAY_BUFFER)[0]
        settings = SETTINGS | {"margin": course.margin, "contrast": course.contrast}
        for name, value in settings.items():
            self.buffer[name] = value
        self._tree = np.zeros(1, TREE)[0]
        self._blanks = [blank_state(rules) for rules in course.rules]

    def step(self, step: int) -> float:
        """Play, then learn from one batch. Return the new deals' mean result."""
        course, buffer, tree = self.course, self.buffer, self._tree
        weights = self.adam.weights
        results = [
            self_play(weights, tree, buffer, self._blanks[deal % len(self._blanks)])
            for deal in range(step * course.deals, (step + 1) * course.deals)
        ]
        for _ in range(course.replays):
            self_play(weights, tree, buffer, buffer["states"][least_decided(buffer, 4)])
        add_batch(weights, self.adam.gradient, buffer, course.batch)
        rate = course.rate * min(step / WARM_UP_STEPS, 1, 1.3 * (1.01 - step / course.steps))
        self.adam.step(rate)
        return sum(results) / len(results)


def train(weights: Floats, course: Course) -> None:
    learner, results, started = Learner(weights, course), [], time.process_time()
    for step in range(1, course.steps + 1):
        results.append(learner.step(step))
        if step % max(course.steps // REPORTS, 1) == 0:
            seconds = time.process_time() - started
            print(f"{step:9,} steps {seconds:5.0f} s  result {np.mean(results):.2%}", flush=True)
            results = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(COURSES))
    parser.add_argument("--scale", type=float, default=1.0, help="share of the usual steps")
    parser.add_argument("--out", type=Path, default=files.FOLDER, help="folder of the networks")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - COURSES.keys():
        parser.error(f"no network is called {min(unknown)}")
    arguments.out.mkdir(exist_ok=True)
    for name in arguments.names or COURSES:
        print(name, flush=True)
        course = COURSES[name]
        parent = arguments.out / f"{course.parent}.npz"
        weights = files.read_weights(parent) if course.parent else first_weights()
        train(weights, course._replace(steps=round(course.steps * arguments.scale)))
        files.write_weights(arguments.out / f"{name}.npz", weights)


if __name__ == "__main__":
    main()
