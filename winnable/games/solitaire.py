"""What the card games' adapters share: naming a deal, solving it, and the result."""

import os
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from winnable.formats.cards import known
from winnable.formats.text import MAX_BYTES, read_text
from winnable.games.protocol import Deal, Game, Outcome, P, R, Result
from winnable.options import Option, truth
from winnable.rules.errors import InputError
from winnable.rules.numberings import NUMBERINGS, parse_number
from winnable.rules.solitaire import Move, line_length, positions
from winnable.solvers.core.budget import Budget, Solution, Verdict
from winnable.views.terminal import fancy_cards, paint

OUT_OF_BUDGET = 3  # the exit status of an unknown verdict

SEED = Option("seed", "The number of the deal.", metavar="N")
NUMBERING = Option(
    "numbering", "Whose deal numbers to use.  [default: native]", choices=tuple(NUMBERINGS)
)
DEAL = Option("deal", "A file that holds the deal; - is standard input.", metavar="FILE")
MOVES = Option("moves", "A file of the moves played from the deal.", metavar="FILE")
SHORTEST = Option("shortest", "Keep shortening the line while the budget lasts.", truth)
BEST_SCORE = Option("best_score", "Find the highest score of a lost deal.", truth)


def contents(source: Any, limit: int = MAX_BYTES) -> Any:
    """The text of a file. Text of several lines, JSON text and Python objects stand as they are."""
    if isinstance(source, str) and ("\n" in source or source.lstrip()[:2] in ('{"', "[{", "[]")):
        return source
    return read_text(os.fspath(source), limit) if isinstance(source, str | os.PathLike) else source


def solved(solution: Solution, payout: int | None = None) -> Outcome:
    """A solver's answer as a study's row."""
    length = line_length(solution.moves) if solution.verdict == "winnable" else None
    return Outcome(solution.verdict, solution.nodes, length, solution.best_score, payout)


@dataclass(frozen=True)
class SolitaireResult(Result):
    """The answer for one deal. `moves` is the winning or best-scoring line, replayed by the rules.

    `proved` says whether a best score or shortest line that was asked for is exact.
    """

    deal: Deal[Any, Any, Move] = field(repr=False)
    verdict: Verdict
    moves: tuple[Move, ...] = field(repr=False)
    nodes: int
    seconds: float
    best_score: int | None = None
    payout: int | None = None
    shortest: bool = field(default=False, repr=False)  # whether the shortest line was asked for
    proved: bool | None = None
    budget: Budget = field(default=Budget(), repr=False)

    @property
    def rules(self) -> Any:
        return self.deal.rules

    @property
    def line(self) -> Sequence[Move]:
        return self.moves

    @property
    def length(self) -> int:
        """Card moves and draws; redeals do not count."""
        return line_length(self.moves)

    @property
    def exit_status(self) -> int:
        return OUT_OF_BUDGET if self.verdict == "unknown" else 0

    def to_json(self) -> dict[str, Any]:
        extras = {"best_score": self.best_score, "payout": self.payout, "proved": self.proved}
        return {
            "game": self.deal.game.name,
            "rules": self.deal.game.rules_json(self.rules),
            "verdict": self.verdict,
            "moves": [move.to_json() for move in self.moves],
            "length": self.length,
            "nodes": self.nodes,
            "seconds": round(self.seconds, 6),
        } | {name: value for name, value in extras.items() if value is not None}

    def text(self, fancy: bool = False) -> str:
        game = self.deal.game
        assert isinstance(game, Solitaire)
        lines = [self.deal.text(fancy), "", self._headline(fancy)]
        if self.best_score is not None and self.verdict != "winnable":
            money = "" if self.payout is None else f", paying {_dollars(self.payout)}"
            proof = "proved the best" if self.proved else "not proved the best"
            lines.append(f"Best score: {self.best_score}{money} ({proof}).")
        if self.verdict == "unwinnable" and (advice := game.nearby_wins(self.deal, self.budget)):
            lines.append(advice)
        if self.moves:
            moves = "\n".join(game.formats.move_lines(self.deal.position, self.moves, self.rules))
            lines += ["", fancy_cards(moves) if fancy else moves]
        return "\n".join(lines)

    def _headline(self, fancy: bool) -> str:
        effort = f"({self.nodes:,} nodes, {self.seconds:.2f} s)"
        if self.verdict == "unwinnable":
            return f"{paint('Unwinnable', 'red', fancy)}: no line of play wins {effort}."
        if self.verdict == "unknown":
            advice = "Raise --max-nodes, --time-limit or --memory."
            return f"{paint('Unknown', 'yellow', fancy)}: the budget ran out {effort}. {advice}"
        proof = ", proved the fewest" if self.proved else ", not proved the fewest"
        moves = f"{self.length} move{'s' * (self.length != 1)}{proof * self.shortest}"
        return f"{paint('Winnable', 'green', fancy)} in {moves} {effort}."


def _dollars(amount: int) -> str:
    return f"{'-' * (amount < 0)}${abs(amount)}"


class Solitaire(Game[R, P, Move]):
    """A card game for one. Its positions are named tuples with `score`, `is_won` and `cards()`."""

    position_options = (SEED, NUMBERING, DEAL, MOVES)
    formats: ModuleType  # its module in winnable.formats.cards

    @abstractmethod
    def search(self, position: P, rules: R, budget: Budget, **options: Any) -> Solution:
        """Solve a position whose cards are all known, as its `solve_options` ask."""

    def payout(self, score: int, rules: R) -> int | None:
        """What a score pays, under rules that are played for money."""
        return None

    def nearby_wins(self, deal: Deal[R, P, Move], budget: Budget) -> str:
        """A line saying which nearby rules win a lost deal, if that is quick to find."""
        return ""

    def set_up(self, **options: Any) -> Deal[R, P, Move]:
        seed, numbering, source, moves = (options.pop(o.name, None) for o in self.position_options)
        rules = self.rules(**options)
        if (seed is None) == (source is None):
            raise InputError("name the deal with either --seed or --deal")
        if source == moves == "-":
            raise InputError("only one of --deal and --moves can come from standard input")
        if seed is not None:
            numbering = numbering or "native"
            seed = parse_number(seed, numbering)
            start = self.start(seed, numbering, rules)
            name = f"seed {seed}" if numbering == "native" else f"{numbering} deal {seed}"
        elif numbering is not None:
            raise InputError("--numbering goes with --seed, not with --deal")
        else:
            start, name = self.formats.read_deal(self._deal_contents(source), rules), ""
        played = () if moves is None else self.formats.read_moves(contents(moves), start, rules)
        *_, position = positions(self.play, start, played, rules)
        if played:
            name += f"{', ' * bool(name)}after {len(played)} move{'s' * (len(played) != 1)}"
        return Deal(self, rules, start, position, tuple(played), name)

    def _deal_contents(self, source: Any) -> Any:
        if isinstance(source, Deal):
            return source.to_json()
        return self.formats.to_json(source) if hasattr(source, "cards") else contents(source)

    def is_won(self, position: Any, rules: R) -> bool:
        return bool(position.is_won)

    def position_json(self, position: P, rules: R) -> dict[str, Any]:
        return dict(self.formats.to_json(position))

    def write_deal(self, position: P, rules: R, format: str) -> str:
        return str(self.formats.write_deal(position, format))

    def read_deals(self, text: str, rules: R) -> Sequence[P]:
        deals = self.formats.read_deals(text, rules)
        for position in deals:
            known(position)
        return list(deals)

    def solve(self, deal: Deal[R, P, Move], budget: Budget, **options: Any) -> SolitaireResult:
        position: Any = deal.position
        known(position)
        found = self.search(deal.position, deal.rules, budget, **options)
        score = found.best_score
        return SolitaireResult(
            deal,
            found.verdict,
            found.moves,
            found.nodes,
            found.seconds,
            best_score=score,
            payout=None if score is None else self.payout(score, deal.rules),
            shortest=bool(options.get(SHORTEST.name)),
            proved=found.proved,
            budget=budget,
        )
