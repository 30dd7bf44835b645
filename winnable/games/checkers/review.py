"""Judge each move of a game against the best one."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from winnable.core.files import STANDARD_OUTPUT, plot_format, text_output, writable
from winnable.core.game import Result
from winnable.core.progress import progress_bar
from winnable.games.checkers.formats.moves import numbered
from winnable.games.checkers.formats.records import PdnGame, Ply, result_for, write_pdn
from winnable.games.checkers.judgements import BETTER_PLIES, GameReview, Judgement
from winnable.games.checkers.options import or_else
from winnable.games.checkers.positions import FLYING_KINGS, CheckersDeal
from winnable.games.checkers.results import new_engine
from winnable.rules.checkers import Move, outcome, positions
from winnable.rules.errors import InputError, for_reader
from winnable.solvers.core.budget import Budget

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from winnable.games.checkers.hindsight import Reviewer

SECONDS = 0.25  # for each move
KEY = (
    "?! is an inaccuracy, ? a mistake and ?? a blunder. Scores are for the side\n"
    "that moved: numbers are estimates (a man is about 100), and words are proved."
)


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

    @property
    def summary(self) -> str:
        return self.games[0].conclusion + self._pointer

    @property
    def key(self) -> str:
        return KEY

    @property
    def better(self) -> Mapping[int, Sequence[Move]]:
        return {ply: m.best.moves[:BETTER_PLIES] for ply, m in enumerate(self.moves) if m.mark}

    @property
    def parts(self) -> Sequence[Result]:
        if len(self.games) == 1:
            return ()
        deals = [self.deal, *(self.deal.of_record(game.game) for game in self.games[1:])]
        pairs = zip(deals, self.games, strict=True)
        return [CheckersReview(deal, game.end.verdict, (game,)) for deal, game in pairs]

    @property
    def _pointer(self) -> str:
        return f"\n{for_reader(FLYING_KINGS)}" * self.deal.doubts_rules

    def to_json(self) -> dict[str, Any]:
        first, *others = games = [game.to_json() for game in self.games]
        return {"game": self.deal.game.name, **first} | ({"games": games} if others else {})

    def text(self, fancy: bool = False) -> str:
        *games, last = (game.text(fancy) for game in self.games)
        return "\n\n".join([self.key, *games, last + self._pointer])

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
    jobs: int = 1,
) -> CheckersReview:
    from winnable.games.checkers.hindsight import TRIAL, Reviewer, scaled
    from winnable.solvers.checkers.engine import check_depth

    check_depth(depth)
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
    piped = out is not None and os.fspath(out) == STANDARD_OUTPUT
    if out is not None and not piped:
        writable(out, deal.source)

    reviewers = {
        variant: Reviewer(
            new_engine(variant, *scaled(budget, depth, TRIAL), weights, jobs), budget, depth
        )
        for variant in dict.fromkeys(game.variant for game, _ in wanted)
    }
    games = []
    with contextlib.ExitStack() as stack:
        advance = stack.enter_context(progress_bar("Reviewing", total, announce=False))
        file = None
        for game, plies in wanted:
            games.append(_judge(game, plies, reviewers[game.variant], advance))
            if out is not None:  # game by game, so that Ctrl-C loses only the one in hand
                file = file or stack.enter_context(text_output(out))
                print(write_pdn(games[-1].annotated()), end="", file=file, flush=True)
    found = CheckersReview(deal, games[0].end.verdict, tuple(games))
    if plot is not None:
        found.plot(plot)
    return found


def _judge(
    game: PdnGame, plies: int, reviewer: "Reviewer", advance: Callable[[int], None]
) -> GameReview:
    moves, variant = game.moves[:plies], game.variant
    history, names = positions(game.start, moves, variant), numbered(game.start, moves, variant)
    weighed, end = reviewer.weigh_game(game.start, moves, advance)
    judged = (
        Judgement(name, position.turn, move.played, move.best)
        for name, position, move in zip(names, history, weighed, strict=False)
    )
    return GameReview(game, tuple(judged), end).with_losing_move()
