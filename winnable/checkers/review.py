"""Judge each move of a game against the best one."""

import dataclasses
import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from winnable.checkers.options import or_else, writable
from winnable.checkers.positions import CheckersDeal
from winnable.checkers.results import line_json, new_engine
from winnable.formats.checkers.moves import numbered
from winnable.formats.checkers.records import PdnGame, Ply, Variation, result_for, write_pdn
from winnable.games.protocol import Result
from winnable.rules.checkers import OPPONENT, Move, Side, legal_moves, move_name, outcome, positions
from winnable.rules.errors import InputError
from winnable.solvers.core.budget import Budget
from winnable.studies.options import plot_format
from winnable.views.checkers import progress_bar, score_text
from winnable.views.terminal import paint

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from winnable.solvers.checkers.analysis import Analysis, Line
    from winnable.solvers.checkers.engine import Engine

SECONDS = 0.25  # for each move

# The share of the game's point that a move must give away to earn each mark.
MARKS = {"??": 0.30, "?": 0.20, "?!": 0.12}
DECIDED = 0.15  # no move is marked for what it does this near to a certain win or loss
HOLDING, LOSING = 0.40, 0.25  # expected results
SCORE_SCALE = 60  # the points of score in one unit of log-odds
_BETTER_PLIES = 8

_WORDS = {"??": "blunder", "?": "mistake", "?!": "inaccuracy"}
_PROVED = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def expectation(line: "Line") -> float:
    """The mover's expected result, from 0 to 1."""
    return _PROVED.get(line.verdict, 1 / (1 + math.exp(-line.score / SCORE_SCALE)))


@dataclass(frozen=True)
class Judgement:
    """One move, named like `12... 23-19`. Both lines are scored for the side that made it."""

    name: str
    side: Side
    played: "Line"
    best: "Line"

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
    end: "Line" = field(repr=False)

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
                better = Variation(tuple(map(Ply, move.best.moves[:_BETTER_PLIES])))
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


@dataclass(frozen=True)
class CheckersReview(Result):
    """The games reviewed. `verdict`, `moves`, `notes` and the plot are the first game's."""

    deal: CheckersDeal = field(repr=False)
    verdict: str
    games: tuple[GameReview, ...]

    @property
    def line(self) -> Sequence[Move]:
        return ()

    @property
    def moves(self) -> tuple[Judgement, ...]:
        return self.games[0].moves

    @property
    def notes(self) -> list[str]:
        return [self.games[0].remark(move) for move in self.moves]

    def to_json(self) -> dict[str, Any]:
        first, *others = games = [game.to_json() for game in self.games]
        return {"game": self.deal.game.name, **first} | ({"games": games} if others else {})

    def text(self, fancy: bool = False) -> str:
        key = "Scores are for the side that moved, and estimates (a man is about 100) unless named."
        return "\n\n".join([*(game.text(fancy) for game in self.games), key])

    def pdn(self) -> str:
        """The games as annotated PDN."""
        return write_pdn(game.annotated() for game in self.games)

    def plot(self, file: str | os.PathLike[str] | None = None) -> "Figure":
        """The evaluation through the game, saved to `file` if one is given."""
        from winnable.views.checkers_plot import plot_review

        return plot_review(self.games[0], file)


def review(
    deal: CheckersDeal,
    budget: Budget,
    depth: int | None = None,
    weights: Any = None,
    out: str | Path | None = None,
    plot: str | Path | None = None,
) -> CheckersReview:
    budget = or_else(budget, time_limit=SECONDS)
    first, *others = deal.records
    if first.moves[: len(deal.played)] != deal.played:  # moves were added to it
        end = outcome(deal.history, deal.rules)
        result = result_for(end.winner, deal.rules) if end else "*"
        first = dataclasses.replace(first, plies=tuple(map(Ply, deal.played)), result=result)
    wanted = [(first, len(deal.played)), *((game, len(game.plies)) for game in others)]
    if not (total := sum(plies for _, plies in wanted)):
        raise InputError("there are no moves to review: give a game with --pdn or --moves")
    if plot is not None:
        if others:
            raise InputError("--plot draws one game; choose it with --pdn-game")
        plot_format(writable(plot, deal.source))
    path = None if out is None else writable(out, deal.source)

    variants = dict.fromkeys(game.variant for game, _ in wanted)
    engines = {variant: new_engine(variant, budget, depth, weights) for variant in variants}
    games = []
    with progress_bar("Reviewing", total, announce=False) as advance:
        for game, plies in wanted:
            games.append(_judge(game, plies, engines[game.variant], budget, depth, advance))
            if path is not None:  # game by game, so that Ctrl-C loses only the one in hand
                with path.open("a" if games[1:] else "w", encoding="utf-8") as file:
                    file.write(write_pdn(games[-1].annotated()))
    found = CheckersReview(deal, games[0].end.verdict, tuple(games))
    if plot is not None:
        found.plot(plot)
    return found


def _judge(
    game: PdnGame,
    plies: int,
    engine: "Engine",
    budget: Budget,
    depth: int | None,
    advance: Callable[[int], None],
) -> GameReview:
    """Work from the last move back, so that a move is scored by the best that followed it."""
    from winnable.solvers.checkers.analysis import analyse

    moves, variant = game.moves[:plies], game.variant
    history, names = positions(game.start, moves, variant), numbered(game.start, moves, variant)
    engine.forget()
    following = end = analyse(engine, history, budget, depth).best
    judged = []
    for ply in reversed(range(plies)):
        best = played = following = following.after(moves[ply])
        if len(legal_moves(history[ply], variant)) > 1:
            found = analyse(engine, history[: ply + 1], budget, depth, lines=2)
            played, best, following = _weigh(played, found)
        judged.append(Judgement(names[ply], history[ply].turn, played, best))
        advance(1)
    return GameReview(game, tuple(reversed(judged)), end)


def _weigh(played: "Line", found: "Analysis") -> tuple["Line", "Line", "Line"]:
    """The move played, the best move, and the line that stands for the position itself.

    `played` comes from the rest of the game, so it sees further than the search does.
    """
    searched = found.best
    if searched.verdict != "unknown" and searched.moves[0] == played.moves[0]:
        return searched, searched, searched
    rivals = [line for line in (searched, *found.others) if line.moves[0] != played.moves[0]]
    best = max([played, *rivals], key=lambda line: line.score)
    if searched.verdict != "unknown":
        return played, best, searched
    if best.verdict == "win":  # another move may win sooner
        return played, best, dataclasses.replace(best, exact=False)
    # One move's draw or loss proves nothing about the position.
    return played, best, best if best.verdict == "unknown" else searched
