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
HOLDING, LOSING = 0.40, 0.25  # expected results
SCORE_SCALE = 60  # the points of score in one unit of log-odds
_BETTER_PLIES = 8

_WORDS = {"??": "blunder", "?": "mistake", "?!": "inaccuracy"}
_PROVED = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def expectation(line: "Variation") -> float:
    """The mover's expected result, from 0 to 1."""
    return _PROVED.get(line.verdict, 1 / (1 + math.exp(-line.score / SCORE_SCALE)))


@dataclass(frozen=True)
class Judgement:
    """One move, named like `12... 23-19`. Both lines are scored for the side that made it."""

    name: str
    side: Side
    played: "Variation"
    best: "Variation"

    @property
    def cost(self) -> float:
        best, played = expectation(self.best), expectation(self.played)
        return max(0.0, min(best, 1 - DECIDED) - max(played, DECIDED))

    @property
    def mark(self) -> str:
        return next((mark for mark, least in MARKS.items() if self.cost >= least), "")

    @property
    def proved(self) -> bool:
        """Whether the move is proved to have changed the result."""
        return bool(self.mark) and "unknown" not in (self.played.verdict, self.best.verdict)


@dataclass(frozen=True)
class GameReview:
    """`end` is the last position's own line, for the side to move there."""

    game: PdnGame
    moves: tuple[Judgement, ...] = field(repr=False)
    end: "Variation" = field(repr=False)

    @property
    def decisive(self) -> Judgement | None:
        """The loser's costliest marked move since it last had a playable game."""
        last = OPPONENT[self.moves[-1].side] if self.moves else self.game.start.turn
        if LOSING < (final := expectation(self.end)) < 1 - LOSING:
            return None
        own = [move for move in self.moves if (move.side == last) == (final < 0.5)]
        held = [index for index, move in enumerate(own) if expectation(move.best) >= HOLDING]
        marked = [move for move in own[max(held, default=0) :] if move.mark]
        return max(marked, key=lambda move: move.cost, default=None)

    def remark(self, move: Judgement) -> str:
        if not move.mark:
            return ""
        better = move_name(move.best.moves[0], self.game.variant)
        kind = "The losing move" if move is self.decisive else _WORDS[move.mark].capitalize()
        return f"{kind} ({score_text(move.played)}). Better is {better} ({score_text(move.best)})."

    def annotated(self) -> PdnGame:
        """The game with its own notes kept, and a mark, remark and better line for each mistake."""
        plies = list(self.game.plies)
        for index, move in enumerate(self.moves):
            ply = plies[index]
            if move.mark and self.remark(move) not in ply.comment:
                better = Aside(tuple(map(Ply, move.best.moves[:_BETTER_PLIES])))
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
        if move_lost := self.decisive:
            basis = "proved" if move_lost.proved else "by the engine's estimate"
            rows.append(f"{move_lost.side.title()} lost the game with {move_lost.name} ({basis}).")
        elif not marked:
            rows.append(f"No mistake found in {len(self.moves)} plies.")
        else:
            rows.append("No single move lost the game.")
        return "\n".join(rows)
