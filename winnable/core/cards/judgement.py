"""Judging a played game from what its player could see.

A *decision* is the moves from one new card to the next. The hint's best figure before it, less the
figure of the moves played, is what it gave away. What the new card then changes is luck.
"""

import functools
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

from winnable.core.advice import Advice, Choice
from winnable.core.game import AnyDeal, AnyView
from winnable.core.progress import progress_bar
from winnable.rules.cards import UNKNOWN, Pile


class Coach(Protocol):
    """What judging needs of a game, beyond its hints. `CardGame` has it all."""

    review_effort: int
    least_mistake: float

    def deck(self, rules: Any) -> Pile: ...
    def shown(self, before: Any, move: Any, after: Any, rules: Any) -> Pile: ...
    def appraise(self, view: AnyView, line: Sequence[Any], effort: int) -> float: ...


class Decision(NamedTuple):
    """The moves numbered `first` to `last`, from 1. Figures are a hint's, from 0 to 1.

    If it is a mistake, `move` is the one at fault and `better` is a line to play in its place.
    """

    first: int
    last: int
    best: float
    played: float
    luck: float
    move: int
    better: tuple[Any, ...] = ()

    @property
    def given_away(self) -> float:
        return self.best - self.played

    @property
    def is_mistake(self) -> bool:
        return bool(self.better)


class Judge:
    """Asks for each hint once, showing it nothing but a view."""

    def __init__(self, coach: Coach, deal: AnyDeal, effort: int) -> None:
        self._game, self._rules, self._moves = deal.game, deal.rules, deal.played
        self._coach, self._effort = coach, effort
        so_far = deal.rewound(0)
        self._views = [so_far.view()]
        self._unnamed = set()  # the moves that turn a stock card which the record passes over
        for number, move in enumerate(deal.played, 1):
            before, so_far = so_far, so_far.after([move])
            self._views.append(so_far.view())
            if UNKNOWN in coach.shown(before.position, move, so_far.position, deal.rules)[-1:]:
                self._unnamed.add(number)
        self.advice = functools.cache(self._advise)

    def figure(self, count: int) -> float:
        """The best that can be expected after so many moves."""
        position = self._views[count].position
        if self._game.is_won(position, self._rules):
            return 1.0
        if choices := self.advice(count).choices:
            return choices[0].estimate
        score: int = position.score
        for_money = self._game.payout(score, self._rules) is not None
        return score / len(self._coach.deck(self._rules)) if for_money else 0.0

    def decisions(self) -> list[Decision]:
        news = [count for count in range(1, len(self._views)) if self._is_news(count)]
        spans = list(pairwise(sorted({0, *news, len(self._moves)})))
        decisions = []
        with progress_bar("Judging the decisions", len(spans), announce=False) as advance:
            for start, end in spans:
                decisions.append(self._decide(start, end))
                advance(1)
        return decisions

    def _advise(self, count: int) -> Advice:
        view = self._views[count]
        if self._game.is_won(view.position, self._rules):
            return Advice((), "")
        return self._game.advise(view, effort=self._effort)

    def _is_news(self, count: int) -> bool:
        """Whether move number `count` shows a new card, and leaves none unnamed on top."""
        before, after = (_unknown(view) for view in self._views[count - 1 : count + 1])
        return after < before and count not in self._unnamed

    def _decide(self, start: int, end: int) -> Decision:
        best = self.figure(start)
        played = min(best, self._figure_of(start, end)) if best else 0.0
        decision = Decision(start + 1, end, best, played, self.figure(end) - played, end)
        if decision.given_away < self._coach.least_mistake:
            return decision
        count = self._last_sound(start, end, (best + played) / 2)
        better = _departure(self.advice(count).choices, self._moves[count:end])
        if better is None:  # the hint makes these very moves, so the gap is its own error
            return decision._replace(played=best, luck=self.figure(end) - best)
        shared, line = better
        return decision._replace(move=count + shared + 1, better=line)

    def _figure_of(self, start: int, end: int) -> float:
        """What the moves between these counts were worth, before their last showed anything."""
        line = self._moves[start:end]
        for choice in self.advice(start).choices:
            if choice.moves[: len(line)] == line:
                return choice.estimate
        if not self._is_news(end):
            return self.figure(end)
        return self._coach.appraise(self._views[start], line, self._effort)

    def _last_sound(self, start: int, end: int, bar: float) -> int:
        """By bisection, the moves made before the figure fell below `bar`."""
        counts = [start, *(n for n in range(start + 1, end) if n not in self._unnamed)]
        low, high = 0, len(counts)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.figure(counts[middle]) >= bar else (low, middle)
        return counts[low]


def _unknown(view: AnyView) -> int:
    return sum(card == UNKNOWN for card in view.position.cards())


def _departure(
    choices: Sequence[Choice], played: Sequence[Any]
) -> tuple[int, tuple[Any, ...]] | None:
    """How many of the moves played the best choice shares, and how it goes on from there."""
    best = choices[0].moves if choices else ()
    for shared, (advised, made) in enumerate(zip(best, played, strict=False)):
        if advised != made:
            return shared, best[shared:]
    return None
