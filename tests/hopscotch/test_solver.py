import pytest

from tests.hopscotch.plain_search import scored_cases, small_case
from winnable.rules import hopscotch
from winnable.rules.hopscotch import Rules
from winnable.solvers.core.budget import MIN_MEMORY, Budget, Meter
from winnable.solvers.hopscotch import beam
from winnable.solvers.hopscotch.ceiling import ceiling
from winnable.solvers.hopscotch.exhaustive import explore
from winnable.solvers.hopscotch.network import solver_network
from winnable.solvers.hopscotch.solve import solve
from winnable.solvers.hopscotch.task import task_of
from winnable.solvers.hopscotch.view import view_of


def task(position, rules):
    return task_of(view_of(position, rules), position.waste + position.stock)


def swept(position, rules, losses, foresight=True):
    """The score of a search over plans with room for them all, or None if it finds no plan."""
    job = task(position, rules)
    slots, piles, complete = beam.sweep(
        job, solver_network(job.ranks), 1 << 15, losses, Meter(Budget()), foresight
    )
    assert complete
    if not len(slots):
        return None
    return hopscotch.replay(position, job.moves(slots[0].tolist(), piles[0].tolist()), rules).score


def test_verdicts_and_best_scores_equal_an_unpruned_search():
    assert 40 < sum(score < 48 for *_, score in scored_cases()) < 110
    for position, rules, score in scored_cases():
        verdict = "winnable" if score == 48 else "unwinnable"
        plain, scored = (solve(position, rules, Budget(), best) for best in (False, True))
        assert (plain.verdict, scored.verdict) == (verdict, verdict)
        assert (scored.best_score, scored.proved) == (score, True)
        assert hopscotch.replay(position, scored.moves, rules).score == score
        assert hopscotch.replay(position, plain.moves, rules).is_won == (score == 48)


def test_each_search_is_right_by_itself():
    for position, rules, score in scored_cases():
        found = explore(task(position, rules), 1 << 16, Meter(Budget()))
        assert found.complete
        assert hopscotch.replay(position, found.moves, rules).score == score
        assert swept(position, rules, 48 - score) == score
        if score < 48:
            assert swept(position, rules, 0) is swept(position, rules, 47 - score) is None
        top = ceiling(task(position, rules), Meter(Budget())).score
        assert top >= score if position.stock or position.waste else top == score


def test_foresight_drops_no_plan_that_wins():
    """Positions too large for the unpruned search, against plans that foresee nothing."""
    larger = [small_case(seed, (24, 13, 8, 6)) for seed in range(200)]
    foreseen = [swept(*case, 0) for case in larger]
    assert foreseen == [swept(*case, 0, foresight=False) for case in larger]
    assert 40 < foreseen.count(48) < 160


def test_slices_change_nothing(monkeypatch):
    whole = solve(hopscotch.deal(3), Rules(3), Budget())
    monkeypatch.setattr(beam, "SLICE", 3)
    sliced = solve(hopscotch.deal(3), Rules(3), Budget())
    assert (sliced.moves, sliced.nodes) == (whole.moves, whole.nodes)


@pytest.mark.parametrize(
    ("reserves", "verdict"), [(4, "winnable"), (3, "winnable"), (1, "unwinnable")]
)
def test_whole_deals_are_decided_in_few_nodes(reserves, verdict):
    found = [solve(hopscotch.deal(seed), Rules(reserves), Budget(200_000)) for seed in range(1, 21)]
    assert {solution.verdict for solution in found} == {verdict}


@pytest.mark.parametrize(
    "budget", [Budget(max_nodes=500), Budget(time_limit=1e-9), Budget(memory=MIN_MEMORY)]
)
def test_a_spent_budget_is_unknown_and_proves_no_score(budget):
    found = solve(hopscotch.deal(100_002), Rules(2), budget, best_score=True)
    assert (found.verdict, found.proved) == ("unknown", False)
    assert found.nodes <= budget.max_nodes
    assert (
        hopscotch.replay(hopscotch.deal(100_002), found.moves, Rules(2)).score == found.best_score
    )


def test_no_budget_gives_a_wrong_answer():
    for position, rules, score in scored_cases()[:60]:
        for nodes in (1, 5, 20, 80):
            found = solve(position, rules, Budget(nodes), best_score=True)
            assert found.verdict in ("unknown", "winnable" if score == 48 else "unwinnable")
            assert found.best_score == score if found.proved else found.best_score <= score
