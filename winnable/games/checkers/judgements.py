"""What a review says of each move of a game: its cost, its mark and a remark."""

import dataclasses
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from winnable.core.terminal import paint
from winnable.games.checkers.drawing import score_text
from winnable.games.checkers.formats.records import PdnGame, Ply
from winnable.games.checkers.formats.records import Variation as Aside
from winnable.games.checkers.results import line_json
from winnable.rules.checkers import OPPONENT, Side, move_name

if TYPE_CHECKING:
    from winnable.solvers.checkers.analysis import Variation

# The share of the game's point that a move must give away to earn each mark.
MARKS = {"??": 0.30, "?": 0.20, "?!": 0.12}
DECIDED = 0.15  # no move is marked for what it does this near to a certain win or loss
HOLDING, BAD = 0.40, 0.30  # expected results
SCORE_SCALE = 60  # the points of score in one unit of log-odds
BETTER_PLIES = 8

_WORDS = {"??": "blunder", "?": "mistake", "?!": "inaccuracy"}
_PROVED = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def expectation(line: "Variation") -> float:
    """The mover's expected result, from 0 to 1."""
    return _PROVED.get(line.verdict, 1 / (1 + math.exp(-line.score / SCORE_SCALE)))


def cost(played: "Variation", best: "Variation") -> float:
    """The share of the game's point that a move gives away."""
    return max(0.0, min(expectation(best), 1 - DECIDED) - max(expectation(played), DECIDED))


@dataclass(frozen=True)
class Judgement:
    """One move, named like `12... 23-19`. Both lines are scored for the side that made it."""

    name: str
    side: Side
    played: "Variation"
    best: "Variation"
    loses: bool = False  # whether it is the game's losing move

    @property
    def cost(self) -> float:
        return cost(self.played, self.best)

    @property
    def mark(self) -> str:
        mark = next((mark for mark, least in MARKS.items() if self.cost >= least), "")
        return "?" if self.loses and mark == "?!" else mark

    @property
    def proved(self) -> bool:
        """Whether the move is proved to have changed the result."""
        return bool(self.mark) and "unknown" not in (self.played.verdict, self.best.verdict)

    @property
    def already_bad(self) -> bool:
        """Whether no move would have kept a playable game."""
        return expectation(self.best) < BAD


@dataclass(frozen=True)
class GameReview:
    """`end` is the last position's own line, for the side to move there."""

    game: PdnGame
    moves: tuple[Judgement, ...] = field(repr=False)
    end: "Variation" = field(repr=False)

    def with_losing_move(self) -> "GameReview":
        """It is the costliest marked move that took the loser from a playable game to a bad one."""
        turning = (m for m in self._decline if not m.already_bad and expectation(m.played) < BAD)
        worst = max((move for move in turning if move.mark), key=lambda m: m.cost, default=None)
        moves = tuple(dataclasses.replace(move, loses=move is worst) for move in self.moves)
        return dataclasses.replace(self, moves=moves)

    @property
    def decisive(self) -> Judgement | None:
        return next((move for move in self.moves if move.loses), None)

    @property
    def _decline(self) -> list[Judgement]:
        """The moves of a side that ends up losing, since it last held its own."""
        last = OPPONENT[self.moves[-1].side] if self.moves else self.game.start.turn
        if BAD <= (final := expectation(self.end)) <= 1 - BAD:
            return []
        own = [move for move in self.moves if (move.side == last) == (final < 0.5)]
        held = [index for index, move in enumerate(own) if expectation(move.best) >= HOLDING]
        return own[max(held, default=0) :]

    @property
    def conclusion(self) -> str:
        if lost := self.decisive:
            basis = "proved" if lost.proved else "by the engine's estimate"
            return f"{lost.side.title()} lost the game with {lost.name} ({basis})."
        if bad := next((move for move in self._decline if move.already_bad), None):
            state = "lost" if bad.best.verdict == "loss" else "bad"
            when = f"before {bad.name} ({score_text(bad.best)})"
            return f"No losing move found: {bad.side.title()}'s game was already {state} {when}."
        if any(move.mark for move in self.moves):
            return "No single move lost the game."
        return f"No mistake found in {len(self.moves)} plies."

    def remark(self, move: Judgement) -> str:
        if not move.mark:
            return ""
        better = move_name(move.best.moves[0], self.game.variant)
        kind = "The losing move" if move.loses else _WORDS[move.mark].capitalize()
        kind += ", in a bad position" * move.already_bad
        return f"{kind} ({score_text(move.played)}). Better is {better} ({score_text(move.best)})."

    def annotated(self) -> PdnGame:
        """The game with its own notes kept, and a mark, remark and better line for each mistake."""
        plies = list(self.game.plies)
        for index, move in enumerate(self.moves):
            ply = plies[index]
            if move.mark and self.remark(move) not in ply.comment:
                better = Aside(tuple(map(Ply, move.best.moves[:BETTER_PLIES])))
                comment = f"{ply.comment} {self.remark(move)}".strip()
                variations = (*ply.variations, better)
                plies[index] = Ply(ply.move, ply.mark or move.mark, ply.glyphs, comment, variations)
        tags = {"Annotator": "Winnable", **self.game.tags}
        return dataclasses.replace(self.game, plies=tuple(plies), tags=tags)

    def to_json(self) -> dict[str, Any]:
        variant, decisive = self.game.variant, self.decisive
        moves = [
            {"ply": ply, "side": move.side, **line_json(move.played, variant)}
            | {"mark": move.mark, "cost": round(move.cost, 3), "proved": move.proved}
            | {"best": line_json(move.best, variant)}
            for ply, move in enumerate(self.moves, 1)
        ]
        return {
            "number": self.game.number,
            "variant": variant.name,
            "tags": dict(self.game.tags),
            "result": self.game.result,
            "moves": moves,
            "mistakes": [move["ply"] for move in moves if move["mark"]],
            "losing_move": self.moves.index(decisive) + 1 if decisive else None,
            "conclusion": self.conclusion,
        }

    def text(self, fancy: bool = False) -> str:
        game = self.game
        result = f", {game.result}" * (game.result != "*")
        rows = [f"{game.title or f'Game {game.number}'} ({game.variant.name}{result})"]
        marked = [move for move in self.moves if move.mark]
        width = max((len(move.name + move.mark) for move in marked), default=0)
        for move in marked:
            name = f"{move.name + move.mark:<{width}}"
            name = paint(name, "yellow" if move.mark == "?!" else "red", fancy)
            rows.append(f"  {name}  {move.side.title()}  {self.remark(move)}")
        return "\n".join([*rows, self.conclusion])
