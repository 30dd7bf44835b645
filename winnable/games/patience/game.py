"""The adapter of every patience game that is data."""

import functools
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations, product
from typing import Any

from winnable.core.cards import sampling, unseen
from winnable.core.cards.documents import DealReader
from winnable.core.cards.game import CardGame, Seen
from winnable.core.cards.moves import MoveFormat
from winnable.core.cards.scene import Layout
from winnable.core.game import Deal
from winnable.core.players import Outcome, PlayDeal, Player, PlaySeeds
from winnable.core.solitaire.game import solved, solver_player
from winnable.games.patience import drawing, formats, options, seen, words
from winnable.games.patience.moves import notation_for
from winnable.games.patience.options import OWN
from winnable.rules import patience
from winnable.rules.cards import DECK, KING, UNKNOWN, Card, Pile
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.position import CELL, FOUNDATION, HOLE, PILES, RESERVE, TABLEAU
from winnable.rules.solitaire import STOCK, WASTE, CardMove, count_of, partner_of
from winnable.solvers.core.budget import Budget, Solution

_TUNED = ("klondike",)  # these have a file too, for the house rules that their own solvers lack


class Patience(CardGame[Rules, Position]):
    table = "winnable.games.patience.table:PatienceTable"
    rule_options = options.OPTIONS
    hint_options = (sampling.EFFORT,)
    deal_formats = formats.FORMATS

    def __init__(self, name: str) -> None:
        self.name, self.listed = name, name != OWN

    @functools.cached_property
    def usual(self) -> Rules:
        return Rules() if self.name == OWN else patience.named_rules(self.name)

    @property
    def title(self) -> str:
        return self.usual.title

    @property
    def family(self) -> str:
        return OWN

    @property
    def players(self) -> tuple[Player, ...]:
        return (SOLVER,)

    def rules(self, **changes: Any) -> Rules:
        return options.rules_of(self.usual, **changes)

    def rules_json(self, rules: Rules) -> dict[str, Any]:
        return options.to_json(rules) | (
            {"title": rules.title} if rules.title != self.title else {}
        )

    def rule_keywords(self, whole: Rules | Mapping[str, Any]) -> dict[str, Any]:
        return options.keywords(super().rule_keywords(whole), self.usual)

    def describe(self, rules: Rules) -> str:
        return words.describe(rules, self.usual)

    def explain(self, rules: Rules) -> str:
        return words.explain(rules)

    def is_looser(self, rules: Rules, other: Rules) -> bool:
        return patience.is_looser(rules, other)

    def deal_number(self, written: Any, numbering: str, rules: Rules) -> Any:
        patience.numbered_deal(written, rules, numbering)
        is_microsoft = str(written).strip().lower().startswith("ms")  # as PySolFC writes them
        return written.strip() if is_microsoft else patience.deal_number(written, rules, numbering)

    def start(self, seed: int, numbering: str, rules: Rules) -> Position:
        return patience.numbered_deal(seed, rules, numbering)

    def legal_moves(self, position: Position, rules: Rules) -> Sequence[CardMove]:
        return patience.legal_moves(position, rules)

    def play(self, position: Position, move: CardMove, rules: Rules) -> Position:
        return patience.play(position, move, rules)

    def search(self, position: Position, rules: Rules, budget: Budget, **_: Any) -> Solution:
        from winnable.solvers.patience.solve import solve

        return solve(position, rules, budget)

    def same(self, position: Position, rules: Rules) -> Hashable:
        """Piles can change places, unless they overlap or a row is still to be dealt on them."""
        if rules.passes is None:
            position = position._replace(pass_number=1)
        if rules.overlaps or (rules.stock == "rows" and position.stock):
            return position
        piles = tuple(sorted(zip(position.tableau, position.face_down, strict=True)))
        return piles, position._replace(
            tableau=(), face_down=(), cells=tuple(sorted(position.cells))
        )

    def deck(self, rules: Rules) -> Pile:
        return rules.pack

    def targets(self, rules: Rules) -> Sequence[str]:
        if not rules.builds:
            return (HOLE if rules.goal == "hole" else FOUNDATION,)
        return (FOUNDATION, *[CELL] * bool(rules.cells), *PILES[: rules.piles])

    def actions(self, rules: Rules) -> Sequence[Hashable]:
        turns = [(None, target) for target in (WASTE, STOCK, TABLEAU, HOLE)]
        if rules.copies == 1:
            pairs = map(frozenset, combinations(DECK, 2) if rules.goal == "pairs" else ())
            return [*turns, *product(DECK, self.targets(rules)), *pairs]
        longest = len(rules.pack) if rules.runs == "unordered" else KING
        runs = product(PILES[: rules.piles], range(1, longest + 1), self.targets(rules))
        others = {WASTE: rules.stock == WASTE, CELL: rules.cells, RESERVE: rules.reserve}
        sources = [name for name, used in (others | {FOUNDATION: rules.worry_back}).items() if used]
        return [*turns, *runs, *product(sources, dict.fromkeys(rules.pack), self.targets(rules))]

    def action(self, move: Any, rules: Rules) -> Hashable:
        if partner := partner_of(move):
            return frozenset((move.card, partner))
        if rules.copies == 1 or move.card is None:
            return move.card, move.target
        return move.source, count_of(move) if move.source in PILES else move.card, move.target

    # What has been seen: stock cards that a record names, and the cards that have left the game.

    def is_fanned(self, rules: Rules) -> bool:
        """Whether a draw shows all its cards."""
        return True

    def seen_at(self, position: Position, rules: Rules) -> Seen:
        whole = UNKNOWN not in position.cards()
        gone = unseen.missing(rules.pack, position.cards()) if whole and not rules.builds else ()
        return frozenset((*gone, *position.waste[-1:])) - {UNKNOWN}

    def remember(
        self, known: Seen, before: Position, move: CardMove, after: Position, rules: Rules
    ) -> Seen:
        if not rules.builds:
            return known.union(filter(None, (move.card, partner_of(move), before.hole)))
        return known if self.is_fanned(rules) else known.union(after.waste[-1:])

    def shown(self, before: Position, move: CardMove, after: Position, rules: Rules) -> Pile:
        return seen.shown(before, move, after, rules, self.is_fanned(rules))

    def masked(self, position: Position, known: Seen, rules: Rules) -> Position:
        return seen.masked(position, known, rules, self.is_fanned(rules))

    def unseen_cards(self, position: Position, known: Seen, rules: Rules) -> list[Card]:
        cards = super().unseen_cards(position, known, rules)
        return cards if rules.builds else [card for card in cards if card not in known]

    def seen_list(self, position: Position, known: Seen, rules: Rules) -> list[Card] | None:
        if not seen.hides_cards(rules):
            return None
        view = self.masked(position, known, rules)
        listed = [card for card in view.waste + view.stock if card != UNKNOWN]
        if not rules.builds:
            listed += [
                card for card in unseen.missing(rules.pack, position.cards()) if card in known
            ]
        is_record = UNKNOWN in position.cards() and set(position.stock) - {UNKNOWN}
        return listed if listed or is_record or not self.is_untouched(position, rules) else None

    def caveat(self, deal: Deal[Rules, Position, CardMove]) -> str:
        return "" if self.is_fanned(deal.rules) else super().caveat(deal)

    # Reading and drawing

    def is_untouched(self, position: Position, rules: Rules) -> bool:
        return formats.is_untouched(position, rules)

    def reader(self, rules: Rules) -> DealReader[Position]:
        check = functools.partial(patience.check_position, rules=rules)
        return DealReader(formats.shape_of(rules, self.usual), self.rule_options, check)

    def notation(self, rules: Rules) -> MoveFormat[Position, Rules]:
        return notation_for(rules)

    def position_json(self, position: Position, rules: Rules) -> dict[str, Any]:
        return formats.to_json(position, rules, self.name)

    def write_deal(self, deal: Deal[Rules, Position, CardMove], format: str) -> str:
        listed = self.seen_list(deal.position, deal.seen, deal.rules)
        return formats.write_deal(deal.position, deal.rules, self.name, format, listed)

    def draw(self, position: Position, rules: Rules, fancy: bool) -> str:
        return drawing.draw_table(position, rules, fancy)

    def layout(self, position: Position, rules: Rules) -> Layout:
        return drawing.lay_out(position, rules)


def _prepare_solver(rules: Rules, budget: Budget) -> PlayDeal:
    from winnable.solvers.patience.solve import solve, warm_up

    warm_up(rules)
    return lambda start: solved(solve(start.position, rules, budget, short=False))


def _prepare_seeds(rules: Rules, budget: Budget) -> PlaySeeds | None:
    from winnable.solvers.patience.batch import batch_solver

    batch = batch_solver(rules, budget)
    return None if batch is None else lambda seeds: [Outcome(*row) for row in batch(seeds)]


SOLVER = solver_player(_prepare_solver, _prepare_seeds)
GAMES = tuple(Patience(name) for name in (*patience.GAMES, OWN) if name not in _TUNED)
