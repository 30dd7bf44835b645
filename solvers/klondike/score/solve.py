"""The best score of a position that may be lost."""

import contextlib
import dataclasses

from winnable.rules import klondike
from winnable.rules.cards import DECK
from winnable.rules.errors import IllegalMoveError
from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import Move, line_length
from winnable.solvers.core.budget import Budget, Solution, Verdict
from winnable.solvers.klondike.score.ceiling import stranded
from winnable.solvers.klondike.shortest.plans import carry_out
from winnable.solvers.klondike.shortest.search import Search, warm_up
from winnable.solvers.klondike.shortest.solve import best_line, meter_after
from winnable.solvers.klondike.solve import solve
from winnable.solvers.klondike.steps import Step

VERDICT_SHARE = 0.9  # of the budget, so that an undecided deal still gets a score


def solve_best_score(
    position: Position, rules: Rules, budget: Budget, tidy: bool = False
) -> Solution:
    """Decide a position and, unless it is won, search for the most cards that can go home.

    tidy: drop the moves that the score does not need, for a line that someone will read.
    """
    share = dataclasses.replace(
        budget,
        max_nodes=max(1, int(VERDICT_SHARE * budget.max_nodes)),
        time_limit=budget.time_limit and VERDICT_SHARE * budget.time_limit,
    )
    found = solve(position, rules, share)
    if found.verdict == "winnable":
        return dataclasses.replace(found, best_score=len(DECK), proved=True)

    warm_up()
    meter = meter_after(found, budget)
    search = Search(position, rules, max(stranded(position), found.verdict == "unwinnable"))
    search.run(meter)
    line = best_line(search, position, rules)
    end = klondike.replay(position, line, rules)
    if end.score != len(DECK) - search.bound:
        raise RuntimeError("the line does not reach the score that the search counted")
    if tidy:
        line = _without_idle_steps(position, rules, search.plan(), line)
        end = klondike.replay(position, line, rules)
    verdict: Verdict = "unwinnable" if search.is_proved else found.verdict
    if end.is_won:
        verdict = "winnable"
    seconds = found.seconds + meter.seconds
    return Solution(verdict, line, meter.nodes, seconds, end.score, search.is_proved)


def _without_idle_steps(
    position: Position, rules: Rules, plan: list[Step], line: tuple[Move, ...]
) -> tuple[Move, ...]:
    """Drop each step to the tableau that the rest can do without, the last first."""
    for time in reversed(range(len(plan))):
        if plan[time].home:
            continue
        with contextlib.suppress(IllegalMoveError):
            shorter = plan[:time] + plan[time + 1 :]
            moves = tuple(carry_out(position, rules, shorter))
            if line_length(moves) < line_length(line):
                plan, line = shorter, moves
    return line
