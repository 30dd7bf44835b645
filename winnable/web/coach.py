"""The coach's answers. Each is about the position that it was asked in, and no other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from winnable.api import deals, hints
from winnable.core.game import AnyDeal, Result
from winnable.core.table import Line, Table, table_of
from winnable.core.wording import told

GLANCE_SECONDS, SEARCH_SECONDS, REVIEW_SECONDS = 5, 20, 5  # the last is for each position
REVIEW_NODES = 500_000  # for each move of a game for two
CHOICES_SHOWN, STEPS_SHOWN = 3, 3

_VERDICTS = {
    "winnable": "This game can still be won.",
    "unwinnable": "This game can no longer be won.",
    "unknown": "The solver could not decide this position in the time allowed.",
}


@dataclass(frozen=True)
class Answer:
    text: str
    verdict: str = ""
    key: str = ""  # to its figures
    lines: Sequence[Line] = ()
    marked: Sequence[str] = ()
    play: Sequence[Any] = ()  # moves to make at once
    back: int | None = None  # how many moves to keep
    remarks: Sequence[str] = ()  # one for each move played
    better: Mapping[int, Sequence[Any]] = field(default_factory=dict)


class Topic(NamedTuple):
    label: str
    answer: Callable[[AnyDeal], Answer]
    watches: bool = False  # once asked, it is asked again after every move
    needs_all_cards: bool = False
    needs_moves: bool = False


def _winnable(deal: AnyDeal) -> Answer:
    verdict = deals.solve(deal, time_limit=GLANCE_SECONDS, verdict_only=True).verdict
    return Answer("The game is won." if deal.is_won else _VERDICTS[verdict], verdict)


def _hint(deal: AnyDeal) -> Answer:
    hint = hints.hint(deal)
    lines = [
        Line(
            choice.figure,
            told(deal.view(), choice.moves, STEPS_SHOWN),
            choice.moves,
        )
        for choice in hint.choices[:CHOICES_SHOWN]
    ]
    text = " ".join(filter(None, (hint.headline, hint.note)))
    verdict = "unwinnable" * hint.certainly_lost
    return Answer(text, verdict, key=hint.estimate_means * bool(lines), lines=lines)


def _why(deal: AnyDeal) -> Answer:
    result = deals.solve(deal, time_limit=SEARCH_SECONDS, why=True)
    if result.reason is None:
        return Answer(_VERDICTS[result.verdict], result.verdict)
    return Answer(result.reason.text, result.verdict, marked=result.marked)


def _win(deal: AnyDeal) -> Answer:
    result = deals.solve(deal, time_limit=SEARCH_SECONDS)
    if result.verdict != "winnable":
        return Answer(_VERDICTS[result.verdict], result.verdict)
    return Answer(f"A win in {len(result.line)} more moves.", result.verdict, play=result.line)


def _back(deal: AnyDeal) -> Answer:
    review = deals.review(deal, time_limit=REVIEW_SECONDS)
    if not review.alternative:
        return Answer(review.summary, review.verdict)
    better = {review.branch: review.alternative[:1]}
    return Answer(review.summary, back=review.branch, remarks=review.notes, better=better)


def _reviewed(review: Result) -> Answer:
    better = {index: line[:1] for index, line in review.better.items()}
    return Answer(review.summary, key=review.key, remarks=review.notes, better=better)


def _fair_review(deal: AnyDeal) -> Answer:
    return _reviewed(deals.review(deal, time_limit=REVIEW_SECONDS, fair=True))


def _engine_review(deal: AnyDeal) -> Answer:
    return _reviewed(deals.review(deal, max_nodes=REVIEW_NODES))


def _evaluation(deal: AnyDeal) -> Answer:
    text, lines = table_of(deal.game).lines(deal)
    return Answer(text, lines=lines)


def _best_move(deal: AnyDeal) -> Answer:
    found = _evaluation(deal)
    return replace(found, lines=found.lines[:1])


_FOR_ONE = {
    "winnable": Topic("Is it still winnable?", _winnable, watches=True, needs_all_cards=True),
    "hint": Topic("Hint", _hint),
    "back": Topic("Back to where I lost it", _back, needs_all_cards=True, needs_moves=True),
    "why": Topic("Why is it lost?", _why, needs_all_cards=True),
    "win": Topic("Play out the win", _win, needs_all_cards=True),
    "review": Topic("Review my game", _fair_review, needs_moves=True),
}
_FOR_TWO = {
    "evaluation": Topic("Evaluation and best lines", _evaluation, watches=True),
    "hint": Topic("Hint", _best_move),
    "review": Topic("Review the game", _engine_review, needs_moves=True),
}


def topics(table: Table) -> Mapping[str, Topic]:
    return _FOR_TWO if table.sides else _FOR_ONE
