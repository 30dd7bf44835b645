"""Reviewing a played game: where it was lost, and what would have won."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from winnable.core.advice import plain
from winnable.core.game import Deal, Result
from winnable.core.solitaire.result import OUT_OF_BUDGET
from winnable.core.terminal import fancy_cards, paint
from winnable.rules.solitaire import positions
from winnable.solvers.core.budget import Solution, Verdict

SCREEN_LINES = 24

_LABELS = {"winnable": "still winnable", "unwinnable": "lost", "unknown": "unknown"}
_COLOURS = {"winnable": "green", "unwinnable": "red", "unknown": "yellow"}


@dataclass(frozen=True)
class Review(Result):
    """A reviewed game for one. `verdicts` has one for the deal and then one after each move.

    `winning_line` wins from the last position known to be winnable, after `branch` moves.
    """

    deal: Deal[Any, Any, Any] = field(repr=False)
    verdict: Verdict  # of the final position
    first_losing_move: int | None  # its number from 1, if that is proved
    verdicts: tuple[Verdict, ...] = field(repr=False)
    winning_line: tuple[Any, ...] = field(repr=False)
    nodes: int
    seconds: float

    @property
    def branch(self) -> int:
        return max(0, self.verdicts.count("winnable") - 1)

    @property
    def line(self) -> Sequence[Any]:
        """How to win from the final position, if that can be done."""
        return self.winning_line if self.verdict == "winnable" else ()

    @property
    def alternative(self) -> Sequence[Any]:
        """A win that leaves the game played after `branch` moves."""
        return () if self.verdict == "winnable" else self.winning_line

    @property
    def notes(self) -> Sequence[str]:
        """A label for each move played."""
        return [
            "the losing move" if number == self.first_losing_move else _LABELS[verdict]
            for number, verdict in enumerate(self.verdicts[1:], 1)
        ]

    @property
    def exit_status(self) -> int:
        return OUT_OF_BUDGET if "unknown" in self.verdicts else 0

    @property
    def summary(self) -> str:
        length = self.deal.game.line_length(self.winning_line)
        moves = f"{length} more move{'s' * (length != 1)}"
        if self.verdict == "winnable":
            return f"No move lost the game: it {f'can be won in {moves}' if length else 'is won'}."
        if self.verdicts[0] == "unwinnable":
            return "No move lost the game: it could not be won from the start."
        if number := self.first_losing_move:
            return (
                f"Move {number} lost the game: {self._texts(self.deal.played)[number - 1]}.\n"
                f"Instead, a win in {moves} begins: {self._opening()}."
            )
        facts = []
        if self.verdicts[0] == "winnable":
            when = f"after move {self.branch}" if self.branch else "at the start"
            facts.append(f"could be won {when}")
        if self.verdict == "unwinnable":
            facts.append(f"was lost after move {self.verdicts.index('unwinnable')}")
        proved = f"The game {' and '.join(facts)}. " * bool(facts)
        return f"{proved}The budget ran out; raise --max-nodes, --time-limit or --memory."

    def to_json(self) -> dict[str, Any]:
        judged = zip(self.deal.played, self.verdicts[1:], strict=True)
        return {
            "game": self.deal.game.name,
            "rules": self.deal.game.rules_json(self.deal.rules),
            "start": self.verdicts[0],
            "verdict": self.verdict,
            "moves": [_fields(move) | {"verdict": verdict} for move, verdict in judged],
            "first_losing_move": self.first_losing_move,
            "alternative": list(map(plain, self.alternative)),
            "alternative_after": self.branch if self.alternative else None,
            "continuation": list(map(plain, self.line)),
            "nodes": self.nodes,
            "seconds": round(self.seconds, 6),
        }

    def text(self, fancy: bool = False) -> str:
        deal, game = self.deal, self.deal.game
        cards: Callable[[str], str] = fancy_cards if fancy else str
        played = game.move_lines(deal.start, deal.played, deal.rules)
        width = max(map(len, played)) + 2
        lines = [deal.title, f"Rules: {game.describe(deal.rules)}", "", cards(self.summary), ""]
        for move, note, verdict in zip(played, self.notes, self.verdicts[1:], strict=True):
            lines.append(cards(move.ljust(width)) + paint(note, _COLOURS[verdict], fancy))
        if self.winning_line:
            *_, fork = positions(game.play, deal.start, deal.played[: self.branch], deal.rules)
            win = game.move_lines(deal.start, self._won_game, deal.rules)[self.branch :]
            lines += ["", f"Before move {self.branch + 1}:", "", game.draw(fork, deal.rules, fancy)]
            lines += ["", "A win from there:", "", *map(cards, win)]
        if len("\n".join(lines).split("\n")) >= SCREEN_LINES:
            lines += ["", cards(self.summary)]  # again, since the first has scrolled away
        if self.first_losing_move and game.review_options:
            lines.append("That is with all cards known; --fair judges from what could be seen.")
        return "\n".join(lines)

    @property
    def _won_game(self) -> tuple[Any, ...]:
        return self.deal.played[: self.branch] + self.winning_line

    def _opening(self) -> str:
        """The winning line in words, up to its first card move."""
        words = []
        texts = self._texts(self._won_game)[self.branch :]
        for _, same in groupby(zip(self.winning_line, texts, strict=True), itemgetter(0)):
            first, *more = (text for _, text in same)
            words.append(f"draw {1 + len(more)} times" if more else first)
            if not first.startswith(("draw", "turn")):
                break
        return "; ".join(words)

    def _texts(self, moves: Sequence[Any]) -> Sequence[str]:
        return list(self.deal.game.move_texts(self.deal.start, moves, self.deal.rules))


def _fields(move: Any) -> dict[str, Any]:
    written = plain(move)
    return written if isinstance(written, dict) else {"move": written}


def review_line(deal: Deal[Any, Any, Any], search: Callable[[Any], Solution]) -> Review:
    """A lost game stays lost, so bisection finds the turning point in a few searches."""
    started = time.perf_counter()
    line = list(positions(deal.game.play, deal.start, deal.played, deal.rules))
    found: dict[int, Solution] = {}
    won, lost = -1, len(line)  # the last position proved winnable, and the first proved lost
    win: tuple[Any, ...] = ()

    while (index := _next_to_solve(won, lost, list(found), len(line))) is not None:
        found[index] = solution = search(line[index])
        if solution.verdict == "unwinnable":
            lost = index
        elif solution.verdict == "winnable":
            won, win = index, solution.moves
            while win and deal.played[won : won + 1] == win[:1]:  # the player went this way too
                won, win = won + 1, win[1:]
        if won >= lost:
            raise RuntimeError("a position that was proved lost has a winning line")

    verdicts: tuple[Verdict, ...] = tuple(
        "winnable" if index <= won else "unwinnable" if index >= lost else "unknown"
        for index in range(len(line))
    )
    losing_move = lost if 0 < lost == won + 1 < len(line) else None
    nodes = sum(solution.nodes for solution in found.values())
    seconds = time.perf_counter() - started
    return Review(deal, verdicts[-1], losing_move, verdicts, win, nodes, seconds)


def _next_to_solve(won: int, lost: int, tried: list[int], count: int) -> int | None:
    """The last position, then the first, then a middle: of the open span, or either side of
    the positions in it that ran out of budget."""
    for end in (count - 1, 0):
        if won < end < lost and end not in tried:
            return end
    marks = sorted([won, lost, *(index for index in tried if won < index < lost)])
    for low, high in (marks[-2:], marks[:2]):
        if high - low > 1:
            return (low + high) // 2
    return None
