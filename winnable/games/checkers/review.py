"""Judge each move of a game against the best one."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from winnable.core.files import plot_format, writable
from winnable.core.game import Result
from winnable.core.progress import progress_bar
from winnable.games.checkers.formats.moves import numbered
from winnable.games.checkers.formats.records import PdnGame, Ply, result_for, write_pdn
from winnable.games.checkers.judgements import GameReview, Judgement
from winnable.games.checkers.options import or_else
from winnable.games.checkers.positions import CheckersDeal
from winnable.games.checkers.results import new_engine
from winnable.rules.checkers import Move, legal_moves, outcome, positions
from winnable.rules.errors import InputError
from winnable.solvers.core.budget import Budget

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from winnable.solvers.checkers.analysis import Analysis, Variation
    from winnable.solvers.checkers.engine import Engine

SECONDS = 0.25  # for each move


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
        from winnable.games.checkers.plot import plot_review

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


def _weigh(played: "Variation", found: "Analysis") -> tuple["Variation", "Variation", "Variation"]:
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
