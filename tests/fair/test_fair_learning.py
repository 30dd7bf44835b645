"""The network's gradient, its files, and the command that trains it."""

import math

import numpy as np
import pytest

from bench.klondike_train import COURSES, first_weights, train
from tests.fair.observing import observe
from winnable.rules.klondike import deal, named_rules
from winnable.rules.solitaire import DRAW
from winnable.solvers.klondike.fair.learning import add_gradient
from winnable.solvers.klondike.fair.network import SCRATCH, blank_table, worth
from winnable.solvers.klondike.fair.view import encode
from winnable.solvers.klondike.fair.weights import (
    FOLDER,
    network_for,
    read_weights,
    shipped,
    write_weights,
)

RULES = named_rules("standard", 3)


def state_of(start):
    return encode(observe(start, [DRAW] * 8, RULES), RULES)


def log_odds(weights, state, scratch):
    chance = worth(weights, state, scratch)
    return math.log(chance / (1 - chance))


def test_the_gradient_matches_finite_differences():
    weights, gradient, scratch = first_weights(), blank_table(), np.zeros(1, SCRATCH)[0]
    state, step = state_of(deal(1)), 1e-4
    worth(weights, state, scratch)
    add_gradient(weights, gradient, state, scratch, 1.0)
    direction = np.sign(gradient) + np.random.default_rng(1).normal(size=gradient.shape)
    up, down = (
        log_odds((weights + sign * step * direction).astype("f4"), state, scratch)
        for sign in (1, -1)
    )
    assert (up - down) / (2 * step) == pytest.approx((gradient * direction).sum(), rel=0.03)


def test_swapping_the_red_and_black_suits_changes_no_value():
    start, scratch = deal(5), np.zeros(1, SCRATCH)[0]

    def swapped(pile):
        return tuple(card.translate(str.maketrans("CDHS", "HSCD")) for card in pile)

    mirror = start._replace(tableau=tuple(map(swapped, start.tableau)), stock=swapped(start.stock))
    first, second = (
        worth(shipped(network_for(RULES)), state_of(s), scratch) for s in (start, mirror)
    )
    assert first == pytest.approx(second, abs=1e-5)


def test_a_file_keeps_the_weights_to_a_byte(tmp_path):
    weights = first_weights()
    write_weights(tmp_path / "net.npz", weights)
    assert np.abs(read_weights(tmp_path / "net.npz") - weights).max() <= weights.max() / 250


def test_every_shipped_network_has_a_course_on_its_own_rules():
    assert {file.stem for file in FOLDER.glob("*.npz")} == set(COURSES)
    assert all(network_for(course.rules[0]) == name for name, course in COURSES.items())


def test_training_repeats_and_learns_that_a_wasted_pass_loses():
    first, second, scratch = first_weights(), first_weights(), np.zeros(1, SCRATCH)[0]
    for weights in (first, second):
        train(weights, COURSES["limited-single"]._replace(steps=150))
    assert (first == second).all()
    rules = named_rules("classic", 1)
    state = encode(observe(deal(1), [DRAW] * 23, rules), rules)
    assert worth(first, state, scratch) < 0.2 < worth(first_weights(), state, scratch)
