"""Klondike's adapter."""

import dataclasses
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from winnable.core.advice import Advice
from winnable.core.cards.documents import DealReader
from winnable.core.cards.game import CardGame, Seen
from winnable.core.cards.moves import MoveFormat
from winnable.core.cards.scene import Layout
from winnable.core.game import Deal, View
from winnable.core.players import Player
from winnable.core.solitaire.game import BEST_SCORE, SHORTEST, VERDICT_ONLY, WHY
from winnable.core.solitaire.grades import GRADE, Trial
from winnable.core.solitaire.reason import Reason
from winnable.games.klondike import features, formats, hints, rule_sets
from winnable.games.klondike.drawing import draw_table, lay_out
from winnable.games.klondike.moves import MOVES
from winnable.games.klondike.players import players_of
from winnable.games.klondike.reasons import blockage
from winnable.rules import klondike, klondike_seen
from winnable.rules.cards import Pile
from winnable.rules.klondike import FOUNDATION, PILES, Position, Rules
from winnable.rules.numberings import klondike_deal
from winnable.rules.solitaire import Move
from winnable.solvers.core.budget import Budget, Solution

NEARBY_NODES = 1_000_000  # for each rule set that is tried on a lost deal


class Klondike(CardGame[Rules, Position]):
    name = "klondike"
    deal_formats = formats.FORMATS
    rule_options = rule_sets.OPTIONS
    solve_options = (WHY, SHORTEST, BEST_SCORE, GRADE, VERDICT_ONLY)
    hint_options = hints.OPTIONS
    review_effort, least_mistake = hints.REVIEW_EFFORT, hints.LEAST_MISTAKE
    scales, reference_deals = Path(__file__).with_name("scales.json"), 500
    usual_rules = MappingProxyType({"rules": "standard"})
    comparison = MappingProxyType({"rules": ("classic", "standard"), "draw": (1, 3)})

    @property
    def players(self) -> tuple[Player, ...]:
        return players_of(self)

    def rules(self, **options: Any) -> Rules:
        return rule_sets.rules_of(**options)

    def rules_json(self, rules: Rules) -> dict[str, Any]:
        return rule_sets.to_json(rules)

    def rule_keywords(self, whole: Rules | Mapping[str, Any]) -> dict[str, Any]:
        return rule_sets.keywords(super().rule_keywords(whole))

    def overridden(self, stated: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """Naming a rule set replaces all that a rule set fixes."""
        kept = ("draw", *rule_sets.HOUSE) if "rules" in given else stated
        return {key: value for key, value in stated.items() if key in kept} | dict(given)

    def house_rules(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return rule_sets.house_rules(options)

    def explain(self, rules: Rules) -> str:
        return rule_sets.explain(rules)

    def describe(self, rules: Rules) -> str:
        return rule_sets.describe(rules)

    def conditions(self, rules: Rules) -> tuple[str, ...]:
        return () if rules.draw == 1 else ("draws fanned" if rules.fan else "draws squared",)

    def is_looser(self, rules: Rules, other: Rules) -> bool:
        return rules.is_looser(other)

    def start(self, seed: int, numbering: str, rules: Rules) -> Position:
        return klondike_deal(seed, numbering)

    def legal_moves(self, position: Position, rules: Rules) -> Sequence[Move]:
        return klondike.legal_moves(position, rules)

    def play(self, position: Position, move: Move, rules: Rules) -> Position:
        return klondike.play(position, move, rules)

    def draw(self, position: Position, rules: Rules, fancy: bool) -> str:
        return draw_table(position, rules, fancy)

    def layout(self, position: Position, rules: Rules) -> Layout:
        return lay_out(position, rules)

    def targets(self, rules: Rules) -> Sequence[str]:
        return (FOUNDATION, *PILES)

    def reader(self, rules: Rules) -> DealReader[Position]:
        return formats.reader_for(rules)

    def notation(self, rules: Rules) -> MoveFormat[Position, Rules]:
        return MOVES

    def write_deal(self, deal: Deal[Rules, Position, Move], format: str) -> str:
        seen = self.seen_list(deal.position, deal.seen, deal.rules)
        return formats.write_deal(deal.position, format, seen)

    def position_json(self, position: Position, rules: Rules) -> dict[str, Any]:
        return formats.to_json(position)

    def is_untouched(self, position: Position, rules: Rules) -> bool:
        return formats.is_fresh(position)

    def seen_at(self, position: Position, rules: Rules) -> Seen:
        return klondike_seen.seen_at(position, rules)

    def shown(self, before: Position, move: Any, after: Position, rules: Rules) -> Pile:
        return klondike_seen.shown(before, move, after, rules)

    def masked(self, position: Position, seen: Seen, rules: Rules) -> Position:
        return klondike_seen.masked(position, seen)

    def advise(self, view: View[Rules, Position, Move], **options: Any) -> Advice:
        return hints.advise(view, **options)

    def appraise(
        self, view: View[Rules, Position, Move], line: Sequence[Move], effort: int
    ) -> float:
        return hints.appraise(view, line, effort)

    def trial(self, position: Position, rules: Rules) -> Trial:
        from winnable.solvers.klondike.fair.panel import try_deal

        return Trial(*try_deal(position, rules))

    def features(self, position: Position, rules: Rules) -> dict[str, int]:
        return features.features(position, rules)

    def payout(self, score: int, rules: Rules) -> int | None:
        return klondike.vegas_payout(score) if rules.vegas else None

    def search(self, position: Position, rules: Rules, budget: Budget, **options: Any) -> Solution:
        from winnable.solvers.klondike.score.solve import solve_best_score
        from winnable.solvers.klondike.shortest.solve import shorten, shorten_briefly
        from winnable.solvers.klondike.solve import decide, solve

        if options.get(VERDICT_ONLY.name):
            return decide(position, rules, budget)
        if options.get(BEST_SCORE.name):
            found = solve_best_score(position, rules, budget, tidy=True)
        else:
            found = solve(position, rules, budget)
        improve = shorten if options.get(SHORTEST.name) else shorten_briefly
        return improve(position, rules, found, budget)

    def same(self, position: Position, rules: Rules) -> Hashable:
        piles = tuple(sorted(zip(position.tableau, position.face_down, strict=True)))
        return piles, position.stock, position.waste, rules.passes and position.pass_number

    def why_lost(
        self, deal: Deal[Rules, Position, Move], budget: Budget, thorough: bool
    ) -> Reason | None:
        found = blockage(deal.position, deal.rules, budget, thorough)
        return found or super().why_lost(deal, budget, thorough)

    def nearby_wins(self, deal: Deal[Rules, Position, Move], budget: Budget) -> str:
        from winnable.solvers.klondike.solve import solve

        quick = dataclasses.replace(budget, max_nodes=min(budget.max_nodes, NEARBY_NODES))
        wins = []
        for changes in rule_sets.nearby(deal.rules):
            for words, rules in changes:
                if solve(deal.position, rules, quick).verdict == "winnable":
                    wins.append(words)
                    break
        return f"It can be won {', or '.join(wins)}." if wins else ""


GAMES = (Klondike(),)
