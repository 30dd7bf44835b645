"""Klondike's adapter."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

from winnable.formats.cards import klondike as klondike_formats
from winnable.games.klondike_players import FAIR, GREEDY
from winnable.games.protocol import PROVED, Deal, Outcome, Player
from winnable.games.solitaire import BEST_SCORE, SHORTEST, Solitaire, solved
from winnable.options import Option, truth, whole
from winnable.rules import klondike
from winnable.rules.klondike import Position, Rules
from winnable.rules.numberings import klondike_deal
from winnable.rules.solitaire import Move
from winnable.solvers.core.budget import Budget, Solution
from winnable.views.klondike import draw_table

NEARBY_NODES = 1_000_000  # for each rule set that is tried on a lost deal
NEARBY_PASSES = (2, 3, None)
NEARBY_DRAWS = (1, 3)


def _passes(text: str) -> int | str:
    if text.lower() == "unlimited":
        return "unlimited"
    try:
        return int(text)
    except ValueError:
        raise ValueError("a whole number or 'unlimited'") from None


def _passes_in_words(passes: int | None) -> str:
    return "1 pass" if passes == 1 else f"{passes or 'unlimited'} passes"


def _prepare_solver(
    rules: Rules, budget: Budget, best_score: bool = False
) -> Callable[[Position], Outcome]:
    from winnable.solvers.klondike.score.solve import solve_best_score
    from winnable.solvers.klondike.shortest import search
    from winnable.solvers.klondike.solve import solve, warm_up

    def scored(position: Position) -> Outcome:
        found = solve_best_score(position, rules, budget)
        return solved(found, GAME.payout(found.best_score or 0, rules))

    warm_up()
    if best_score:
        search.warm_up()
    return scored if best_score else lambda position: solved(solve(position, rules, budget))


class Klondike(Solitaire[Rules, Position]):
    name = "klondike"
    title = "Klondike"
    formats = klondike_formats
    deal_formats = tuple(klondike_formats.FORMATS)
    rule_options = (
        Option("rules", "A named rule set.  [default: classic]", choices=tuple(klondike.RULE_SETS)),
        Option("draw", "Cards turned by a draw, 1 to 7.  [default: 1]", whole, "N"),
        Option("passes", "Passes through the stock.", _passes, "N|unlimited"),
        Option("worry_back", "Let cards come back from the foundations.", truth, negatable=True),
        Option("fan", "Show a player every card of a draw.", truth, negatable=True),
    )
    solve_options = (SHORTEST, BEST_SCORE)
    players = (
        Player("solver", "all cards known", _prepare_solver, (BEST_SCORE,), PROVED),
        GREEDY,
        FAIR,
    )
    comparison: ClassVar[dict[str, Sequence[Any]]] = {
        "rules": ("classic", "standard"),
        "draw": (1, 3),
    }

    def rules(self, **options: Any) -> Rules:
        return klondike.named_rules(options.pop("rules", "classic"), **options)

    def rules_json(self, rules: Rules) -> dict[str, Any]:
        return {"draw": rules.draw, "passes": rules.passes, "worry_back": rules.worry_back}

    def describe(self, rules: Rules) -> str:
        worry = "worrying back" if rules.worry_back else "no worrying back"
        money = ", Vegas scoring" * rules.vegas
        return f"draw {rules.draw}, {_passes_in_words(rules.passes)}, {worry}{money}"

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

    def payout(self, score: int, rules: Rules) -> int | None:
        return klondike.vegas_payout(score) if rules.vegas else None

    def search(self, position: Position, rules: Rules, budget: Budget, **options: Any) -> Solution:
        from winnable.solvers.klondike.score.solve import solve_best_score
        from winnable.solvers.klondike.shortest.solve import shorten, shorten_briefly
        from winnable.solvers.klondike.solve import solve

        if options.get(BEST_SCORE.name):
            found = solve_best_score(position, rules, budget, tidy=True)
        else:
            found = solve(position, rules, budget)
        improve = shorten if options.get(SHORTEST.name) else shorten_briefly
        return improve(position, rules, found, budget)

    def nearby_wins(self, deal: Deal[Rules, Position, Move], budget: Budget) -> str:
        from winnable.solvers.klondike.solve import solve

        quick = dataclasses.replace(budget, max_nodes=min(budget.max_nodes, NEARBY_NODES))
        wins = []
        for changes in _nearby_rules(deal.rules):
            for words, rules in changes:
                if solve(deal.position, rules, quick).verdict == "winnable":
                    wins.append(words)
                    break
        return f"It can be won {', or '.join(wins)}." if wins else ""


def _nearby_rules(rules: Rules) -> Iterator[list[tuple[str, Rules]]]:
    """For each kind of change, the rules to try and their words, the nearest first."""
    yield [
        (f"with {_passes_in_words(passes)}", dataclasses.replace(rules, passes=passes))
        for passes in NEARBY_PASSES
        if rules.passes is not None and (passes is None or passes > rules.passes)
    ]
    if not rules.worry_back:
        yield [("with worrying back", dataclasses.replace(rules, worry_back=True))]
    for draw in NEARBY_DRAWS:
        if draw != rules.draw:
            # The printed rules go from one pass at draw one to three at a larger draw.
            passes = 3 if (rules.draw, rules.passes) == (1, 1) else rules.passes
            words = f"at draw {draw} with {_passes_in_words(passes)}"
            yield [(words, dataclasses.replace(rules, draw=draw, passes=passes))]


GAME = Klondike()
