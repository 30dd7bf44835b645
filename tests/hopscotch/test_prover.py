"""Clause learning, against brute force and against the searches that share nothing with it."""

import itertools

import numpy as np
import pytest

from tests.hopscotch.plain_search import middle_game, scored_cases
from winnable.rules import hopscotch
from winnable.rules.hopscotch import Rules
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.hopscotch import prover, sat
from winnable.solvers.hopscotch.formula import Formula, truth
from winnable.solvers.hopscotch.solve import solve
from winnable.solvers.hopscotch.task import task_of
from winnable.solvers.hopscotch.view import view_of


def decided(formula, room):
    solver = formula.solver(room)
    sat.search(solver, 10**6)
    return solver, {sat.SATISFIED: True, sat.REFUTED: False}[solver.state[0]["status"]]


@pytest.mark.parametrize("room", [0, 10_000])
def test_random_formulas_agree_with_a_truth_table(room):
    random, size, answers = np.random.default_rng(1), 10, []
    table = np.array([*itertools.product((False, True), repeat=size)])
    for _ in range(100):
        chosen, signs = random.integers(size, size=(105, 4)), random.choice((-1, 1), (105, 4))
        formula = Formula()
        formula.some(clauses := formula.variables(size)[chosen] * signs)
        solver, satisfied = decided(formula, room)
        assert satisfied == (table[:, chosen] == (signs > 0)).any(axis=2).all(axis=1).any()
        assert not satisfied or truth(solver, clauses).any(axis=1).all()
        answers.append(satisfied)
    assert 10 < sum(answers) < 90


@pytest.mark.parametrize(("pigeons", "fits"), [(7, True), (8, False)])
def test_forgetting_clauses_changes_no_answer(pigeons, fits):
    formula = Formula()
    formula.exactly_one(sits := formula.variables(pigeons, 7))
    first, second = np.triu_indices(pigeons, 1)
    formula.either(-sits[first], -sits[second])
    solver, satisfied = decided(formula, 30_000)
    assert satisfied == fits
    assert fits or solver.state[0]["kept"] > sat.KEPT_CLAUSES


def wins(position, rules):
    task = task_of(view_of(position, rules), position.waste + position.stock)
    moves, lost = prover.Prover(task).search(10**6, Meter(Budget()))
    assert lost != hopscotch.replay(position, moves, rules).is_won
    return not lost


def test_verdicts_equal_an_unpruned_search():
    for position, rules, score in scored_cases():
        assert position.is_won or wins(position, rules) == (score == 48)


def test_verdicts_equal_the_search_over_plans_in_the_middle_of_a_game():
    cases = [middle_game(seed, 12) for seed in range(16)]
    verdicts = [solve(*case, Budget(), clauses=False).verdict for case in cases]
    assert ["winnable" if wins(*case) else "unwinnable" for case in cases] == verdicts
    assert 2 < verdicts.count("winnable") < 14


def test_whole_deals_with_two_reserves_are_decided(monkeypatch):
    """CaDiCaL gives the same verdicts, from a formula written separately."""
    found = [solve(hopscotch.deal(seed), Rules(2), Budget()) for seed in (1007, 1025, 1057)]
    assert [solution.verdict for solution in found] == ["winnable", "unwinnable", "unwinnable"]
    monkeypatch.setattr(prover, "SLICE", 7)
    assert solve(hopscotch.deal(1025), Rules(2), Budget()).nodes == found[1].nodes
