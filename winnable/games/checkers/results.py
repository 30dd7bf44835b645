"""What `solve` says about a checkers position."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from winnable.core.game import Result
from winnable.core.progress import progress_bar
from winnable.core.terminal import paint
from winnable.games.checkers.drawing import score_text
from winnable.games.checkers.formats.fen import write_fen
from winnable.games.checkers.options import or_else
from winnable.games.checkers.positions import FLYING_KINGS, CheckersDeal
from winnable.rules.checkers import OPPONENT, Move, Variant, move_name, outcome
from winnable.rules.errors import check_range, for_reader
from winnable.solvers.core.budget import Budget

if TYPE_CHECKING:
    from winnable.solvers.checkers.analysis import Variation
    from winnable.solvers.checkers.engine import Engine

SECONDS = 2.0
MAX_LINES = 200
_COLUMNS = 79
_PLIES_SHOWN = 12  # of a line, but all of a proved best one


def line_json(line: "Variation", variant: Variant) -> dict[str, Any]:
    """`plies` is the exact distance to the end, and `plies_at_most` the limit that is proved."""
    names = [move_name(move, variant) for move in line.moves]
    return {
        "move": names[0] if names else None,
        "score": line.score,
        "pv": names,
        "verdict": line.verdict,
        "plies": line.plies if line.exact else None,
        "plies_at_most": line.plies,
    }


@dataclass(frozen=True)
class CheckersResult(Result):
    """One position, for the side to move. A verdict other than `unknown` is proved.

    `score` is an estimate of at most 5000 either way, or for a proved win or loss 16000 less its
    plies, or 13000 if it has no count. `plies` is the distance to the end, if that is known
    exactly. `lines` are best first.
    """

    deal: CheckersDeal = field(repr=False)
    verdict: str
    best_move: str | None
    score: int
    plies: int | None
    pv: tuple[str, ...] = field(repr=False)
    lines: tuple["Variation", ...] = field(repr=False)
    depth: int
    nodes: int
    seconds: float

    @property
    def variant(self) -> str:
        return self.deal.rules.name

    @property
    def line(self) -> Sequence[Move]:
        return self.lines[0].moves

    def to_json(self) -> dict[str, Any]:
        rules = self.deal.rules
        best = line_json(self.lines[0], rules)
        return {
            "game": self.deal.game.name,
            "variant": rules.name,
            "fen": write_fen(self.deal.position, rules),
            "best_move": best.pop("move"),
            **best,
            "depth": self.depth,
            "nodes": self.nodes,
            "seconds": round(self.seconds, 6),
            "lines": [line_json(line, rules) for line in self.lines if line.moves],
        } | ({"note": FLYING_KINGS} if self.deal.doubts_rules else {})

    @property
    def summary(self) -> str:
        return self._conclusion(False)

    def text(self, fancy: bool = False) -> str:
        """The answer comes last, where a short terminal still shows it."""
        rows = [self.deal.text(fancy), ""]
        if self.best_move:
            scores = [score_text(line) for line in self.lines]
            width = max(map(len, scores))
            for place, (score, line) in enumerate(zip(scores, self.lines, strict=True)):
                moves = line.moves if place == 0 and line.plies else line.moves[:_PLIES_SHOWN]
                names = " ".join(move_name(move, self.deal.rules) for move in moves)
                margin, *wrapped = [f"{score:>{width}}  ", *_rows(names, _COLUMNS - width - 2)]
                rows.append(margin + wrapped[0])
                rows += [" " * len(margin) + row for row in wrapped[1:] if place == 0]
            rows += [f"Depth {self.depth}, {self.nodes:,} nodes, {self.seconds:.2f} s.", ""]
        return "\n".join([*rows, self._conclusion(fancy)])

    def _conclusion(self, fancy: bool) -> str:
        rows = [self._headline(fancy)]
        if (end := outcome(self.deal.history, self.deal.rules)) and end.winner is None:
            rows.append(f"The game that led here is already drawn ({end.reason}).")
        return "\n".join([*rows, *[for_reader(FLYING_KINGS)] * self.deal.doubts_rules])

    def _headline(self, fancy: bool) -> str:
        best, turn = self.lines[0], self.deal.position.turn
        if not best.moves:
            return f"{turn.title()} has no move: {OPPONENT[turn].title()} has won."
        move = f"Best move: {paint(str(self.best_move), 'cyan', fancy)}."
        if best.verdict == "unknown":
            estimate = f"about {best.score:+d} for {turn.title()} (a man is 100)"
            return f"{move} Nothing is proved; {estimate}."
        if best.verdict == "draw":
            return f"{move} {paint('Proved', 'yellow', fancy)}: a draw."
        verb, colour = ("wins", "green") if best.verdict == "win" else ("loses", "red")
        proved = f"{move} {paint('Proved', colour, fancy)}: {turn.title()} {verb}"
        if best.plies is None:
            return f"{proved}."
        unit = "ply" if best.plies == 1 else "plies"
        return f"{proved} {'in' if best.exact else 'within'} {best.plies} {unit}."


def _rows(names: str, width: int) -> list[str]:
    return textwrap.wrap(names, width, break_on_hyphens=False, break_long_words=False)


def new_engine(
    variant: Variant, budget: Budget, depth: int | None, weights: Any, jobs: int = 1
) -> "Engine":
    """An engine for analysis, with the largest tables at hand."""
    from winnable.solvers.checkers.endgames.store import largest
    from winnable.solvers.checkers.engine import Engine, table_bytes
    from winnable.solvers.checkers.weights import load

    size, network = table_bytes(budget, depth), load(variant, weights)
    return Engine(variant, largest(variant, budget.memory, progress_bar), network, size, jobs)


def solve(
    deal: CheckersDeal,
    budget: Budget,
    depth: int | None = None,
    lines: int = 3,
    weights: Any = None,
    jobs: int = 1,
) -> CheckersResult:
    from winnable.solvers.checkers.analysis import analyse

    lines, budget = check_range("--lines", lines, 1, MAX_LINES), or_else(budget, time_limit=SECONDS)
    engine = new_engine(deal.rules, budget, depth, weights, jobs)
    best, others, reached, nodes, seconds = analyse(engine, deal.history, budget, depth, lines)
    shown = line_json(best, deal.rules)
    summary = best.verdict, shown["move"], best.score, shown["plies"], tuple(shown["pv"])
    return CheckersResult(deal, *summary, (best, *others), reached, nodes, seconds)
