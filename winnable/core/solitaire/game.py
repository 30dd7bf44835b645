"""A game for one player. Given its rules, everything else has a default."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from winnable.core.advice import plain
from winnable.core.files import read_given
from winnable.core.game import D, Deal, Game
from winnable.core.game_rules import M, P, R
from winnable.core.options import DEAL, MOVES, NUMBERING, SEED, Option, truth, whole
from winnable.core.players import PROVED, PlayDeal, Played, Player, PlaySeeds
from winnable.core.solitaire.grades import GRADE, Trial, scale_for
from winnable.core.solitaire.reason import EXHAUSTED, Reason
from winnable.core.solitaire.result import SolitaireResult
from winnable.core.solitaire.review import Review, review_line
from winnable.core.solitaire.search import search_all
from winnable.core.text import json_values, quoted, tidy
from winnable.rules.errors import IllegalMoveError, InputError, check_range
from winnable.solvers.core.budget import Budget, Solution

SHORTEST = Option("shortest", "Keep shortening the line while the budget lasts.", truth)
VERDICT_ONLY = Option("verdict_only", "Give the verdict alone, without a line.", truth)
PLY = Option("ply", "Stop after this many of the moves.  [default: at the end]", whole, "N")
WHY = Option("why", "Look for the most telling reason that a deal is lost.", truth)
BEST_SCORE = Option("best_score", "Find the highest score of a lost deal.", truth)


def solved(solution: Solution) -> Played:
    """A solver's answer as a player's."""
    return Played(solution.verdict, solution.moves, solution.nodes, solution.best_score)


def solver_player(
    prepare: Callable[..., PlayDeal],
    prepare_seeds: Callable[..., PlaySeeds | None] | None = None,
    options: tuple[Option, ...] = (),
) -> Player:
    """The player who sees every card, and whose verdicts are proved."""
    return Player(
        "solver", "all cards known", prepare, options, PROVED, prepare_seeds=prepare_seeds
    )


class Solitaire(Game[R, P, M]):
    """A game for one. A subclass needs `name`, `start`, `legal_moves`, `play` and `is_won`.

    Positions must be hashable, and each of a position's moves must have its own `str`.
    """

    position_options = (SEED, NUMBERING, DEAL, MOVES, PLY)
    scales: Path | None = None  # the file of the grades' scales that come with it
    reference_deals = 50  # the winnable deals on which any other scale is measured
    solve_options: tuple[Option, ...] = (VERDICT_ONLY,)

    @property
    def players(self) -> tuple[Player, ...]:
        def prepare(rules: R, budget: Budget) -> PlayDeal:
            return lambda start: solved(self.search(start.position, rules, budget))

        return (solver_player(prepare),)

    def rules(self, **options: Any) -> R:
        """By default, the rule options that were given, as pairs of a name and a value."""
        pairs: Any = tuple(sorted(options.items()))
        return pairs  # type: ignore[no-any-return]

    def rules_json(self, rules: Any) -> dict[str, Any]:
        return dict(rules)

    def describe(self, rules: R) -> str:
        stated = self.rules_json(rules).items()
        return ", ".join(f"{name} {value}" for name, value in stated) or "the usual rules"

    def position_json(self, position: P, rules: R) -> dict[str, Any]:
        return {"game": self.name, "position": json.loads(json.dumps(position, default=str))}

    def search(self, position: P, rules: R, budget: Budget, **options: Any) -> Solution:
        """Solve a position, as its `solve_options` ask."""
        return search_all(self, position, rules, budget)

    def read_deal(self, source: Any, options: Mapping[str, Any]) -> Deal[R, P, M]:
        """The deal in a file or a JSON object, under the rule options that were given."""
        raise InputError(f"{self.name} has no file format; name a deal with --seed")

    def read_moves(self, deal: D, source: Any) -> D:
        """The deal after moves given as a list, as a result's JSON, or as text, one to a line."""
        if isinstance(source, str):
            lines = (re.sub(r"^\s*\d+\.\s", "", line).strip() for line in tidy(source).split("\n"))
            source = (json_values(tidy(source)) or [list(filter(None, lines))])[0]
        moves = source.get("moves") if isinstance(source, Mapping) else source
        if not isinstance(moves, Sequence):
            raise InputError(f"the moves must be a list, not {quoted(moves)}")
        for number, written in enumerate(moves, 1):
            legal = (
                move for move in deal.legal_moves() if written in (move, str(move), plain(move))
            )
            if not (matching := list(legal)):
                raise IllegalMoveError(f"{quoted(written)} is not among the legal moves", number)
            deal = deal.after(matching[:1])
        return deal

    def play_written(self, deal: D, move: Any) -> D:
        try:
            return self.read_moves(deal, [move])
        except IllegalMoveError as error:
            raise IllegalMoveError(error.reason) from None

    def set_up(self, **options: Any) -> Deal[R, P, M]:
        if (ply := options.pop(PLY.name, None)) is not None:
            whole_game = self.set_up(**options)
            return whole_game.rewound(check_range(PLY.flag, ply, 0, len(whole_game.played)))
        named = (SEED, NUMBERING, DEAL, MOVES)
        seed, numbering, source, moves = (options.pop(option.name, None) for option in named)
        if (seed is None) == (source is None):
            self.rules(**options)
            raise InputError("name the deal with either --seed or --deal")
        if source == moves == "-":
            raise InputError("only one of --deal and --moves can come from standard input")
        if seed is not None:
            rules, numbering = self.rules(**options), numbering or "native"
            seed = self.deal_number(seed, numbering, rules)
            start = self.start(seed, numbering, rules)
            name = self.deal_name(seed, numbering)
            deal: Deal[R, P, M] = Deal(self, rules, start, start, (), name, seed=seed)
        elif numbering is not None:
            raise InputError("--numbering goes with --seed, not with --deal")
        elif isinstance(source, Deal):
            rules = self.rules(**options)
            deal = source if moves is None and rules == source.rules else source.restarted(rules)
            self.check_position(deal.position, rules)
        else:
            deal = self.read_deal(source, options)
        return deal if moves is None else read_given(moves, lambda it: self.read_moves(deal, it))

    def check_position(self, position: P, rules: R) -> None:
        """Refuse a position that cannot arise under these rules."""

    def why_lost(self, deal: Deal[R, P, M], budget: Budget, thorough: bool) -> Reason | None:
        """For a lost deal. Unless `thorough`, only a reason that is found quickly."""
        return EXHAUSTED if thorough else None

    def solve(self, deal: Deal[R, P, M], budget: Budget, **options: Any) -> SolitaireResult:
        graded = bool(options.pop(GRADE.name, False))
        verdict_only = bool(options.get(VERDICT_ONLY.name))
        for other in self.solve_options if verdict_only else ():
            if other != VERDICT_ONLY and options.get(other.name):
                raise InputError(f"{VERDICT_ONLY.flag} cannot be given with {other.flag}")
        why = bool(options.pop(WHY.name, False))
        found = self.search(self.known(deal.position), deal.rules, budget, **options)
        explained = found.verdict == "unwinnable" and not verdict_only
        score = found.best_score
        return SolitaireResult(
            deal,
            found.verdict,
            () if verdict_only else found.moves,
            found.nodes,
            found.seconds,
            best_score=score,
            payout=None if score is None else self.payout(score, deal.rules),
            shortest=bool(options.get(SHORTEST.name)),
            proved=found.proved,
            budget=budget,
            verdict_only=verdict_only,
            fewest=found.fewest,
            reason=self.why_lost(deal, budget, why) if explained else None,
            graded=graded,
            grade=self.grade(deal) if graded and found.verdict == "winnable" else None,
        )

    def trial(self, position: P, rules: R) -> Trial:
        """How a panel of imperfect players fares. It must depend on nothing else."""
        raise InputError(f"{self.name} has no grades")

    def grade(self, deal: Deal[R, P, M]) -> int:
        """From 1 to 5: in which fifth of the winnable deals a winnable position falls."""
        return scale_for(self, deal.rules).grade(self.trial(deal.position, deal.rules))

    def review(self, deal: Deal[R, P, M], budget: Budget, **options: Any) -> Review:
        if not deal.played:
            raise InputError("there are no moves to review: give them with --moves")
        self.known(deal.start)
        return review_line(deal, lambda position: self.search(position, deal.rules, budget))
