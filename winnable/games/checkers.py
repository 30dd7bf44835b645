"""Checkers' adapter."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from winnable.checkers import options as flags
from winnable.checkers import positions, results
from winnable.formats.checkers.fen import write_fen
from winnable.formats.checkers.records import PdnGame, write_pdn
from winnable.games.protocol import PLAYED_OR_DRAWN, Deal, Game, Outcome, Player, Result
from winnable.games.solitaire import DEAL, MOVES, SEED
from winnable.rules import checkers
from winnable.rules.checkers import Move, Position, Variant
from winnable.rules.errors import InputError
from winnable.solvers.core.budget import Budget
from winnable.views.checkers import draw_board, progress_bar

STUDY_NODES = 20_000  # for each move


def _prepare_engine(
    rules: Variant, budget: Budget, depth: int | None = None
) -> Callable[[Position], Outcome]:
    from winnable.solvers.checkers.play import Contestant, play_game

    engine = Contestant(rules, budget, depth, progress=progress_bar)

    def play(position: Position) -> Outcome:
        engine.new_game()
        moves, end = play_game(position, (), {"black": engine, "white": engine}, rules)
        verdict = "drawn" if end.winner is None else "won" if end.winner == rules.first else "lost"
        return Outcome(verdict, engine.nodes, len(moves))

    return play


class Checkers(Game[Variant, Position, Move]):
    name = "checkers"
    title = "Checkers"
    deal_formats = ("fen", "json", "pdn")
    rule_options = (flags.VARIANT,)
    position_options = (
        *(SEED, DEAL, MOVES),
        *(flags.FEN, flags.PDN, flags.PDN_GAME, flags.MOVE, flags.PLY),
    )
    solve_options = (flags.DEPTH, flags.LINES, flags.WEIGHTS)
    review_options = (flags.DEPTH, flags.WEIGHTS, flags.ANNOTATED, flags.PLOT)
    players = (
        Player(
            "engine",
            "the first player in self-play",
            _prepare_engine,
            (replace(flags.DEPTH, help=f"Plies to search, within --max-nodes ({STUDY_NODES:,})."),),
            PLAYED_OR_DRAWN,
            STUDY_NODES,
        ),
    )
    comparison: ClassVar = {"variant": ("casual", "english")}

    def rules(self, **options: Any) -> Variant:
        return checkers.named_variant(options.get("variant"))

    def rules_json(self, rules: Variant) -> dict[str, Any]:
        return {"variant": rules.name}

    def describe(self, rules: Variant) -> str:
        return rules.name

    def start(self, seed: int, numbering: str, rules: Variant) -> Position:
        if numbering != "native":
            raise InputError("checkers has only the native numbering")
        opening = checkers.seeded_opening(seed, rules)
        return checkers.positions(checkers.start(rules), opening, rules)[-1]

    def set_up(self, **options: Any) -> positions.CheckersDeal:
        return positions.set_up(self, **options)

    def legal_moves(self, position: Position, rules: Variant) -> Sequence[Move]:
        return checkers.legal_moves(position, rules)

    def play(self, position: Position, move: Move, rules: Variant) -> Position:
        return checkers.positions(position, [move], rules)[-1]

    def position_json(self, position: Position, rules: Variant) -> dict[str, Any]:
        return {"game": self.name, "variant": rules.name, "fen": write_fen(position, rules)}

    def write_deal(self, position: Position, rules: Variant, format: str) -> str:
        if format == "pdn":
            return write_pdn(PdnGame(rules, position))
        document = self.position_json(position, rules)
        return json.dumps(document) if format == "json" else str(document["fen"])

    def read_deals(self, text: str, rules: Variant) -> Sequence[Position]:
        return [position for _, position in positions.read_positions(text, rules)]

    def draw(self, position: Position, rules: Variant, fancy: bool) -> str:
        return draw_board(position, rules, fancy)

    def budget(self, limits: Mapping[str, Any], options: Mapping[str, Any]) -> Budget:
        return flags.open_budget(limits, options.get("depth"))

    def solve(self, deal: Deal[Variant, Position, Move], budget: Budget, **options: Any) -> Result:
        assert isinstance(deal, positions.CheckersDeal)
        if len(deal.records) > 1:
            raise InputError("solve takes one game; choose it with --pdn-game N")
        return results.solve(deal, budget, **options)

    def review(self, deal: Deal[Variant, Position, Move], budget: Budget, **options: Any) -> Result:
        from winnable.checkers.review import review

        assert isinstance(deal, positions.CheckersDeal)
        return review(deal, budget, **options)


GAME = Checkers()
