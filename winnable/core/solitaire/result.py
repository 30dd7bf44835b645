"""What `solve` says about a game for one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

from winnable.core.advice import plain
from winnable.core.game import Deal, Result
from winnable.core.options import given
from winnable.core.solitaire.grades import GRADE_NAMES
from winnable.core.solitaire.reason import Reason
from winnable.core.terminal import fancy_cards, paint, with_marks
from winnable.solvers.core.budget import Budget, Verdict

WIDTH = 80
FEW_MOVES = 12  # a longer line would push the verdict off the screen, so it is said again
OUT_OF_BUDGET = 3  # the exit status of an unknown verdict


@dataclass(frozen=True)
class SolitaireResult(Result):
    """The answer for one deal. `moves` is the winning or best-scoring line, replayed by the rules.

    `proved` says whether a best score or shortest line that was asked for is exact.
    """

    deal: Deal[Any, Any, Any] = field(repr=False)
    verdict: Verdict
    moves: tuple[Any, ...] = field(repr=False)
    nodes: int
    seconds: float
    best_score: int | None = None
    payout: int | None = None
    shortest: bool = field(default=False, repr=False)  # whether the shortest line was asked for
    proved: bool | None = None
    budget: Budget = field(default=Budget(), repr=False)
    fewest: bool | None = field(default=None, repr=False)  # of a best-scoring line, once shortened
    graded: bool = field(default=False, repr=False)  # whether a grade was asked for
    grade: int | None = None  # from 1, the easiest, to 5; only a winnable deal has one
    verdict_only: bool = field(default=False, repr=False)  # whether the line was left out
    reason: Reason | None = None  # why it is lost

    @property
    def rules(self) -> Any:
        return self.deal.rules

    @property
    def line(self) -> Sequence[Any]:
        return self.moves

    @property
    def length(self) -> int:
        """Card moves and draws; redeals do not count."""
        return self.deal.game.line_length(self.moves)

    @property
    def marked(self) -> tuple[str, ...]:
        return self.reason.cards if self.reason else ()

    @property
    def exit_status(self) -> int:
        return OUT_OF_BUDGET if self.verdict == "unknown" else 0

    def to_json(self) -> dict[str, Any]:
        extras: dict[str, Any] = {
            "best_score": self.best_score,
            "payout": self.payout,
            "proved": self.proved,
        }
        extras |= {"fewest": self.fewest, "verdict_only": self.verdict_only or None}
        extras |= {"reason": self.reason and self.reason.to_json()}
        grade = {"grade": self.grade} if self.graded else {}
        return (
            {
                "game": self.deal.game.name,
                "rules": self.deal.game.rules_json(self.rules),
                "verdict": self.verdict,
                "moves": list(map(plain, self.moves)),
                "length": self.length,
                "nodes": self.nodes,
                "seconds": round(self.seconds, 6),
            }
            | given(extras)
            | grade
        )

    @property
    def summary(self) -> str:
        if self.reason is None:
            return super().summary
        return f"{self._headline(False)}\n{self.deal.game.spoken(self.reason.text)}"

    def text(self, fancy: bool = False) -> str:
        game = self.deal.game
        lines = [with_marks(self.deal.text(fancy), self.marked), "", self._headline(fancy)]
        if self.verdict_only:
            return "\n".join(lines)
        if self.reason:
            told = fill(game.spoken(self.reason.text), WIDTH)
            lines.append(fancy_cards(told) if fancy else told)
        if self.best_score is not None and self.verdict != "winnable":
            money = "" if self.payout is None else f", paying {_dollars(self.payout)}"
            proof = "proved the best" if self.proved else "not proved the best"
            lines.append(f"Best score: {self.best_score}{money} ({proof}).")
            if self.fewest is not None:
                lines.append(f"It takes {self._moves_told(self.fewest)}.")
        if self.grade:
            lines.append(f"Grade {self.grade} of {len(GRADE_NAMES)}: {GRADE_NAMES[self.grade]}.")
        elif self.graded:
            lines.append("No grade: only a deal that is known to be winnable has one.")
        if self.verdict == "unwinnable" and (advice := game.nearby_wins(self.deal, self.budget)):
            lines.append(advice)
        if self.moves:
            moves = "\n".join(game.move_lines(self.deal.position, self.moves, self.rules))
            lines += ["", fancy_cards(moves) if fancy else moves]
        if len(self.moves) > FEW_MOVES:
            lines += ["", lines[2], *(line for line in lines if line.startswith("Best score"))]
        return "\n".join(lines)

    def _headline(self, fancy: bool) -> str:
        effort = f"({self.nodes:,} nodes, {self.seconds:.2f} s)"
        if self.verdict == "unwinnable":
            return f"{paint('Unwinnable', 'red', fancy)}: no line of play wins {effort}."
        if self.verdict == "unknown":
            advice = "Raise --max-nodes, --time-limit or --memory."
            return f"{paint('Unknown', 'yellow', fancy)}: the budget ran out {effort}. {advice}"
        length = "" if self.verdict_only else f" in {self._moves_told(self.proved)}"
        return f"{paint('Winnable', 'green', fancy)}{length} {effort}."

    def _moves_told(self, is_fewest: bool | None) -> str:
        proof = ", proved the fewest" if is_fewest else ", not proved the fewest"
        told = f"{self.length} move{'s' * (self.length != 1)}{proof * self.shortest}"
        if not (redeals := len(self.moves) - self.length):
            return told
        more = f"{redeals} redeal{'s' * (redeals > 1)}, {len(self.moves)} steps"
        return f"{told}{',' * self.shortest} and {more}"


def _dollars(amount: int) -> str:
    return f"{'-' * (amount < 0)}${abs(amount)}"
