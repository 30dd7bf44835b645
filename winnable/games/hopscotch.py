"""Hopscotch's adapter."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from winnable.formats.cards import hopscotch as hopscotch_formats
from winnable.games.hopscotch_players import FAIR, GREEDY
from winnable.games.protocol import PROVED, Deal, Outcome, Player
from winnable.games.solitaire import BEST_SCORE, Solitaire, solved
from winnable.options import Option, whole
from winnable.rules import hopscotch
from winnable.rules.hopscotch import RESERVES, Position, Rules
from winnable.rules.numberings import hopscotch_deal
from winnable.rules.solitaire import Move
from winnable.solvers.core.budget import Budget, Solution
from winnable.views.hopscotch import draw_table

NEARBY_NODES = 200_000  # for each larger number of reserves that is tried on a lost deal


def _prepare_solver(
    rules: Rules, budget: Budget, best_score: bool = False
) -> Callable[[Position], Outcome]:
    from winnable.solvers.hopscotch.solve import solve, warm_up

    warm_up()
    return lambda position: solved(solve(position, rules, budget, best_score))


class Hopscotch(Solitaire[Rules, Position]):
    name = "hopscotch"
    title = "Hopscotch"
    formats = hopscotch_formats
    deal_formats = hopscotch_formats.FORMATS
    rule_options = (Option("reserves", "Reserve piles, 1 to 4.  [default: 4]", whole, "N"),)
    solve_options = (BEST_SCORE,)
    players = (
        Player("solver", "all cards known", _prepare_solver, (BEST_SCORE,), PROVED),
        GREEDY,
        FAIR,
    )
    comparison: ClassVar[dict[str, Sequence[Any]]] = {"player": ("greedy", "fair", "solver")}

    def rules(self, **options: Any) -> Rules:
        return Rules(**options)

    def rules_json(self, rules: Rules) -> dict[str, Any]:
        return {"reserves": rules.reserves}

    def describe(self, rules: Rules) -> str:
        return f"{rules.reserves} reserve{'s' * (rules.reserves != 1)}"

    def is_looser(self, rules: Rules, other: Rules) -> bool:
        return rules.is_looser(other)

    def start(self, seed: int, numbering: str, rules: Rules) -> Position:
        return hopscotch_deal(seed, numbering)

    def legal_moves(self, position: Position, rules: Rules) -> Sequence[Move]:
        return hopscotch.legal_moves(position, rules)

    def play(self, position: Position, move: Move, rules: Rules) -> Position:
        return hopscotch.play(position, move, rules)

    def draw(self, position: Position, rules: Rules, fancy: bool) -> str:
        return draw_table(position, rules, fancy)

    def search(self, position: Position, rules: Rules, budget: Budget, **options: Any) -> Solution:
        from winnable.solvers.hopscotch.solve import solve

        return solve(position, rules, budget, bool(options.get(BEST_SCORE.name)))

    def nearby_wins(self, deal: Deal[Rules, Position, Move], budget: Budget) -> str:
        quick = dataclasses.replace(budget, max_nodes=min(budget.max_nodes, NEARBY_NODES))
        for rules in map(Rules, range(deal.rules.reserves + 1, len(RESERVES) + 1)):
            if self.search(deal.position, rules, quick).verdict == "winnable":
                return f"It can be won with {self.describe(rules)}."
        return ""


GAME = Hopscotch()
