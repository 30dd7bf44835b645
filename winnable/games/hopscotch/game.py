"""Hopscotch's adapter."""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from winnable.core.advice import Advice
from winnable.core.cards.documents import DealReader
from winnable.core.cards.game import CardGame, Seen
from winnable.core.cards.moves import MoveFormat
from winnable.core.cards.scene import Layout
from winnable.core.game import Deal, View
from winnable.core.options import Option, whole
from winnable.core.players import Player
from winnable.core.solitaire.game import BEST_SCORE, VERDICT_ONLY, WHY
from winnable.core.solitaire.grades import GRADE, Trial
from winnable.games.hopscotch import features, formats, hints
from winnable.games.hopscotch.drawing import draw_table, lay_out
from winnable.games.hopscotch.players import players_of
from winnable.rules import hopscotch
from winnable.rules.cards import UNKNOWN, Card, Pile
from winnable.rules.hopscotch import FOUNDATIONS, RESERVES, Position, Rules
from winnable.rules.numberings import hopscotch_deal
from winnable.rules.solitaire import STOCK, Move
from winnable.solvers.core.budget import Budget, Solution

NEARBY_NODES = 200_000  # for each larger number of reserves that is tried on a lost deal


class Hopscotch(CardGame[Rules, Position]):
    name = "hopscotch"
    aliases = ("calculation",)
    deal_formats = formats.FORMATS
    rule_options = (Option("reserves", "Reserve piles, 1 to 4.  [default: 4]", whole, "N"),)
    solve_options = (WHY, BEST_SCORE, GRADE, VERDICT_ONLY)
    hint_options = hints.OPTIONS
    review_effort, least_mistake = hints.REVIEW_EFFORT, hints.LEAST_MISTAKE
    scales, reference_deals = Path(__file__).with_name("scales.json"), 100
    comparison = MappingProxyType({"player": ("greedy", "fair", "solver")})

    @property
    def players(self) -> tuple[Player, ...]:
        return players_of(self)

    def rules(self, **options: Any) -> Rules:
        return Rules(**options)

    def rules_json(self, rules: Rules) -> dict[str, Any]:
        return {"reserves": rules.reserves}

    def describe(self, rules: Rules) -> str:
        return f"{rules.reserves} reserve{'s' * (rules.reserves != 1)}"

    def explain(self, rules: Rules) -> str:
        return (
            "The ace, 2, 3 and 4 of clubs start four foundations, which go up by 1, 2, 3 and 4 in "
            "any suit, wrapping past the king. The other 48 cards are turned one at a time, once. "
            f"Each must go to a foundation or onto one of {self.describe(rules)}, whose top cards "
            "may go only to a foundation. The game is won when every foundation ends on its king."
        )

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

    def layout(self, position: Position, rules: Rules) -> Layout:
        return lay_out(position, rules)

    def targets(self, rules: Rules) -> Sequence[str]:
        return (*FOUNDATIONS, *RESERVES[: rules.reserves])

    def reader(self, rules: Rules) -> DealReader[Position]:
        check = functools.partial(hopscotch.check_position, rules=rules)
        return DealReader(formats.SHAPE, self.rule_options, check)

    def notation(self, rules: Rules) -> MoveFormat[Position, Rules]:
        return formats.MOVES

    def write_deal(self, deal: Deal[Rules, Position, Move], format: str) -> str:
        seen = self.seen_list(deal.position, deal.seen, deal.rules)
        return formats.write_deal(deal.position, format, seen)

    def position_json(self, position: Position, rules: Rules) -> dict[str, Any]:
        return formats.to_json(position)

    def is_untouched(self, position: Position, rules: Rules) -> bool:
        return position == Position(position.stock)

    # The stock is turned once, so play leaves nothing to remember; only a record names its cards.

    def shown(self, before: Position, move: Any, after: Position, rules: Rules) -> Pile:
        return after.waste if move.source == STOCK else ()

    def remember(
        self, seen: Seen, before: Position, move: Any, after: Position, rules: Rules
    ) -> Seen:
        return seen

    def seen_list(self, position: Position, seen: Seen, rules: Rules) -> list[Card] | None:
        known = [card for card in position.stock if card in seen]
        implied = UNKNOWN in position.stock and set(position.stock) == {UNKNOWN, *known}
        return None if implied or not (known or UNKNOWN in position.stock) else known

    def caveat(self, deal: Deal[Rules, Position, Move]) -> str:
        return ""

    def masked(self, position: Position, seen: Seen, rules: Rules) -> Position:
        stock, waste, foundations, reserves = position
        if seen.isdisjoint(stock):
            return Position((UNKNOWN,) * len(stock), waste, foundations, reserves)
        return position._replace(stock=tuple(card if card in seen else UNKNOWN for card in stock))

    def advise(self, view: View[Rules, Position, Move], **options: Any) -> Advice:
        return hints.advise(view, **options)

    def appraise(
        self, view: View[Rules, Position, Move], line: Sequence[Move], effort: int
    ) -> float:
        return hints.appraise(view, line, effort)

    def purpose(self, view: View[Rules, Position, Move], line: Sequence[Move]) -> str:
        return hints.purpose(view, line) or super().purpose(view, line)

    def spoken(self, text: str) -> str:
        return hints.without_suits(text)

    def trial(self, position: Position, rules: Rules) -> Trial:
        from winnable.solvers.hopscotch.panel import try_deal

        return Trial(*try_deal(position, rules))

    def features(self, position: Position, rules: Rules) -> dict[str, int]:
        return features.features(position)

    def search(self, position: Position, rules: Rules, budget: Budget, **options: Any) -> Solution:
        from winnable.solvers.hopscotch.solve import solve

        return solve(position, rules, budget, bool(options.get(BEST_SCORE.name)))

    def nearby_wins(self, deal: Deal[Rules, Position, Move], budget: Budget) -> str:
        quick = dataclasses.replace(budget, max_nodes=min(budget.max_nodes, NEARBY_NODES))
        for rules in map(Rules, range(deal.rules.reserves + 1, len(RESERVES) + 1)):
            if self.search(deal.position, rules, quick).verdict == "winnable":
                return f"It can be won with {self.describe(rules)}."
        return ""


GAMES = (Hopscotch(),)
