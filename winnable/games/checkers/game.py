"""Checkers' adapter. Every command imports it, so the readers are imported only when used."""

import json
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from winnable.core.game import D, Deal, Game, Policy, Result
from winnable.core.options import DEAL, MOVES, SEED
from winnable.core.players import PLAYED_OR_DRAWN, Player
from winnable.core.scene import Scene
from winnable.games.checkers import options as flags
from winnable.games.checkers import players
from winnable.games.checkers.drawing import draw_board
from winnable.games.checkers.formats.fen import write_fen
from winnable.games.checkers.formats.records import PdnGame, write_pdn
from winnable.games.checkers.scene import checkers_scene
from winnable.rules import checkers
from winnable.rules.checkers import Move, Position, Variant
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.solvers.core.budget import Budget

_COMMANDS = ("perft", "match", "endgames", "pdn", "fit", "hub")

# A player remembers the positions since the last capture or move of a man: draws depend on them.
Recent = tuple[Position, ...]


class Checkers(Game[Variant, Position, Move]):
    name = "checkers"
    table = "winnable.games.checkers.table:CheckersTable"
    deal_formats = ("fen", "json", "pdn")
    rule_options = (flags.VARIANT,)
    position_options = (
        *(SEED, DEAL, MOVES),
        *(flags.FEN, flags.PDN, flags.PDN_GAME, flags.MOVE, flags.PLY),
    )
    solve_options = (flags.DEPTH, flags.LINES, flags.WEIGHTS, flags.THREADS)
    review_options = (flags.DEPTH, flags.WEIGHTS, flags.THREADS, flags.ANNOTATED, flags.PLOT)
    comparison = MappingProxyType({"variant": ("casual", "english")})
    commands = MappingProxyType({name: f"{__package__}.commands:{name}" for name in _COMMANDS})
    move_words = ("ply", "plies")
    endings = PLAYED_OR_DRAWN

    @property
    def players(self) -> tuple[Player, ...]:
        return players.players_of(self)

    def rules(self, **options: Any) -> Variant:
        name = options.get("variant")
        return checkers.named_variant(name and flags.VARIANT.read(name))

    def rules_json(self, rules: Variant) -> dict[str, Any]:
        return {"variant": rules.name}

    def describe(self, rules: Variant) -> str:
        return rules.name

    def explain(self, rules: Variant) -> str:
        priority = ", then ".join(rules.priorities) or "free"
        return (
            "Twelve men a side, on the dark squares of an 8x8 board. Men move one square forward "
            f"and capture {'either way' if rules.men_capture_backwards else 'forward'}. Kings "
            f"{'fly along a diagonal' if rules.flying_kings else 'move one square'}. Capture is "
            f"compulsory; the choice of capture is: {priority}. {rules.first.title()} moves first, "
            "and a side with no move loses."
        )

    def start(self, seed: int, numbering: str, rules: Variant) -> Position:
        if numbering != "native":
            raise InputError("checkers has only the native numbering")
        opening = checkers.seeded_opening(seed, rules)
        return checkers.positions(checkers.start(rules), opening, rules)[-1]

    def set_up(self, **options: Any) -> Deal[Variant, Position, Move]:
        from winnable.games.checkers import positions

        return positions.set_up(self, **options)

    def legal_moves(self, position: Position, rules: Variant) -> Sequence[Move]:
        return checkers.legal_moves(position, rules)

    def play(self, position: Position, move: Move, rules: Variant) -> Position:
        return checkers.positions(position, [move], rules)[-1]

    def play_written(self, deal: D, move: Any) -> D:
        from winnable.games.checkers import positions

        try:
            return deal.after(positions.read_move(move, deal.position, deal.rules))
        except IllegalMoveError as error:
            raise IllegalMoveError(error.reason) from None

    def is_won(self, position: Position, rules: Variant) -> bool:
        """Whether either side has won: the one that is not to move."""
        return not checkers.legal_routes(position, rules)

    def seen_at(self, position: Position, rules: Variant) -> Recent:
        return (position,)

    def remember(
        self, seen: Recent, before: Position, move: Move, after: Position, rules: Variant
    ) -> Recent:
        went_on = len(checkers.since_progress([before, after])) == 2
        return (*seen, after) if went_on else (after,)

    def ending(self, position: Position, seen: Recent, rules: Variant) -> str | None:
        """For the side that moves first in this variant."""
        if (end := checkers.outcome(list(seen), rules)) is None:
            return None
        return "drawn" if end.winner is None else "won" if end.winner == rules.first else "lost"

    def opposed(self, rules: Variant, budget: Budget) -> Callable[[Policy], Policy]:
        return players.engine_opposes(rules, budget)

    def position_json(self, position: Position, rules: Variant) -> dict[str, Any]:
        return {"game": self.name, "variant": rules.name, "fen": write_fen(position, rules)}

    def write_deal(self, deal: Deal[Variant, Position, Move], format: str) -> str:
        position, rules = deal.position, deal.rules
        if format == "pdn":
            return write_pdn(PdnGame(rules, position))
        document = self.position_json(position, rules)
        return json.dumps(document) if format == "json" else str(document["fen"])

    def read_deals(self, text: str, rules: Variant) -> Sequence[Position]:
        from winnable.games.checkers.listings import read_positions

        return [listed.position for listed in read_positions(text, rules, strict=True)]

    def draw(self, position: Position, rules: Variant, fancy: bool) -> str:
        return draw_board(position, rules, fancy)

    def move_texts(self, start: Position, moves: Sequence[Move], rules: Variant) -> list[str]:
        return [checkers.move_name(move, rules) for move in moves]

    def scene(self, start: Position, moves: Sequence[Move], rules: Variant) -> Scene:
        return checkers_scene(start, moves, rules)

    def budget(self, limits: Mapping[str, Any], options: Mapping[str, Any]) -> Budget:
        return flags.open_budget(limits, options.get("depth"))

    def solve(self, deal: Deal[Variant, Position, Move], budget: Budget, **options: Any) -> Result:
        from winnable.games.checkers import positions, results

        assert isinstance(deal, positions.CheckersDeal)
        if len(deal.records) > 1:
            raise InputError("solve takes one game; choose it with --pdn-game N")
        return results.solve(deal, budget, **options)

    def review(self, deal: Deal[Variant, Position, Move], budget: Budget, **options: Any) -> Result:
        from winnable.games.checkers import positions
        from winnable.games.checkers.review import review

        assert isinstance(deal, positions.CheckersDeal)
        return review(deal, budget, **options)


GAMES = (Checkers(),)
