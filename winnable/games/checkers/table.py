"""Checkers on the page."""

import dataclasses
import random
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from winnable.core.game import AnyDeal
from winnable.core.patterns import regex
from winnable.core.table import Line, Offer, Picture, Table, Viewer
from winnable.core.text import quoted
from winnable.games.checkers import results
from winnable.games.checkers.drawing import score_text
from winnable.games.checkers.formats.records import PdnGame, Ply, result_for, write_pdn
from winnable.games.checkers.players import CheckersEngine
from winnable.games.checkers.positions import CheckersDeal
from winnable.games.checkers.scene import SQUARE, Board, occupied, ply_numbers
from winnable.rules import checkers
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.solvers.core.budget import Budget

# The engine's limits for a move, and the share of moves that it makes at random instead.
LEVELS: dict[str, tuple[dict[str, Any], float]] = {
    "beginner": ({"depth": 1}, 0.3),
    "easy": ({"depth": 2}, 0.05),
    "medium": ({"depth": 5}, 0),
    "hard": ({"max_nodes": 50_000}, 0),
    "strongest": ({"time_limit": 1.5}, 0),
}
EVALUATION = Budget(max_nodes=1_000_000)
PLIES_SHOWN = 8

_FEN = regex(r'\s*(\{\s*"|[BW]\s*:)', re.I)  # alone, or in JSON


class CheckersTable(Table):
    sides = ("black", "white")
    strengths = tuple(LEVELS)
    pastes = "A game in PDN, a list of moves, or a position in FEN."

    def pasted(self, text: str) -> dict[str, Any]:
        return {"deal" if _FEN.match(text) else "pdn": text}

    def record(self, deal: AnyDeal) -> tuple[str, str]:
        end = checkers.outcome(_history(deal), deal.rules)
        result = result_for(end.winner, deal.rules) if end else "*"
        plies = tuple(map(Ply, deal.played))
        return "pdn", write_pdn(PdnGame(deal.rules, deal.start, plies, result=result))

    def written(self, move: Any, rules: Any) -> str:
        return checkers.move_name(move, rules)

    def replayed(self, deal: AnyDeal, written: Sequence[Any]) -> AnyDeal:
        position, moves = deal.start, []
        for number, name in enumerate(written, 1):
            routes = checkers.legal_routes(position, deal.rules)
            if not (move := next((m for m in routes if self.written(m, deal.rules) == name), None)):
                raise IllegalMoveError(f"{quoted(name)} is not among the legal moves", number)
            position = checkers.after(position, move)
            moves.append(move)
        return deal.after(moves)

    def numbers(self, deal: AnyDeal) -> list[str]:
        return ply_numbers(deal.start, len(deal.played), deal.rules)

    def picture(self, deal: AnyDeal, viewer: Viewer) -> Picture:
        board, line, position = Board(deal.rules, viewer.side), _history(deal), deal.position
        frame = board.frame(line, deal.played)
        scene = board.scene([frame], deal.start, ())
        if checkers.outcome(line, deal.rules):
            return Picture(scene, (), frame.status)
        offers = [
            Offer(
                [move],
                self.written(move, deal.rules),
                [occupied(position).index(move.path[0])],
                [(*board.corner(move.path[-1]), SQUARE, SQUARE)],
                board.trail(move),
            )
            for move in deal.legal_moves()
        ]
        return Picture(scene, offers, turn=position.turn)

    def reply(self, deal: AnyDeal, strength: str) -> Any:
        if strength not in LEVELS:
            raise InputError(f"the strength is one of {', '.join(LEVELS)}")
        limits, careless = LEVELS[strength]
        if (legal := deal.legal_moves()) and (len(legal) == 1 or random.random() < careless):
            return random.choice(legal)
        return CheckersEngine(**limits).move(deal)

    def lines(self, deal: AnyDeal) -> tuple[str, list[Line]]:
        assert isinstance(deal, CheckersDeal)
        found = results.solve(dataclasses.replace(deal, records=()), EVALUATION)
        lines = []
        for line in filter(lambda line: line.moves, found.lines):
            names = self.game.move_texts(deal.position, line.moves[:PLIES_SHOWN], deal.rules)
            lines.append(Line(score_text(line), " ".join(names), line.moves[:1]))
        return found.summary, lines


def _history(deal: AnyDeal) -> list[checkers.Position]:
    return list(accumulate(deal.played, checkers.after, initial=deal.start))
