"""Shorter lines: a brief effort for any line that is shown, or a search for the fewest moves."""

import dataclasses

from winnable.rules import klondike
from winnable.rules.cards import DECK
from winnable.rules.errors import IllegalMoveError
from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import Move, line_length
from winnable.solvers.core.budget import Budget, Meter, Solution
from winnable.solvers.klondike.shortest.plans import carry_out
from winnable.solvers.klondike.shortest.search import Search, warm_up

BRIEF_NODES = 250_000


def shorten_briefly(position: Position, rules: Rules, found: Solution, budget: Budget) -> Solution:
    """Shorten a win for some milliseconds, claiming nothing about its length."""
    if found.verdict != "winnable":
        return found
    brief = dataclasses.replace(budget, max_nodes=min(budget.max_nodes, found.nodes + BRIEF_NODES))
    shorter = shorten(position, rules, found, brief)
    return dataclasses.replace(shorter, proved=found.proved)


def shorten(position: Position, rules: Rules, found: Solution, budget: Budget) -> Solution:
    """Shorten a win or a best-scoring line with what it left of `budget`."""
    is_win = found.verdict == "winnable"
    if not (goal := len(DECK) if is_win else found.best_score) or not (is_win or found.moves):
        return found
    warm_up()
    meter = meter_after(found, budget)
    search = Search(position, rules, goal=goal)
    search.follow(found.moves)
    search.run(meter)
    line = best_line(search, position, rules)
    if klondike.replay(position, line, rules).score != goal or line_length(line) > search.bound:
        raise RuntimeError("the shortened line is not the one that the search counted")
    seconds = found.seconds + meter.seconds
    shorter = dataclasses.replace(found, moves=line, nodes=meter.nodes, seconds=seconds)
    if is_win:
        return dataclasses.replace(shorter, proved=search.is_proved)
    # The moves that the search leaves out spare none only on the way to the very best score.
    return dataclasses.replace(shorter, fewest=bool(found.proved) and search.is_proved)


def meter_after(found: Solution, budget: Budget) -> Meter:
    """A meter that counts on from the nodes of `found`, with the time that is left."""
    if budget.time_limit is not None:
        left = max(budget.time_limit - found.seconds, 1e-9)
        budget = dataclasses.replace(budget, time_limit=left)
    meter = Meter(budget)
    meter.nodes = found.nodes
    return meter


def best_line(search: Search, position: Position, rules: Rules) -> tuple[Move, ...]:
    try:
        return tuple(carry_out(position, rules, search.plan()))
    except IllegalMoveError as error:
        raise RuntimeError(f"the search planned an illegal move: {error}") from error
