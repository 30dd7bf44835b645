"""What `review --fair` says: the chance that each decision gave away, and what lost a game."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import fill
from typing import Any, Literal

from winnable.core.advice import dollars, percent, plain
from winnable.core.cards.judgement import Coach, Decision, Judge
from winnable.core.game import AnyDeal
from winnable.core.options import Option, count, truth
from winnable.core.solitaire.review import Review
from winnable.core.terminal import fancy_cards, paint
from winnable.core.wording import WIDTH, told
from winnable.solvers.core.budget import Verdict

FAIR = Option("fair", "Judge each decision from what the player could see.", truth)
EFFORT = Option("effort", "With --fair: the effort of each hint, as for `hint`.", count, "N")

HOPELESS = 0.005  # a game with no more than this to gain has been lost
SHOWN = 3  # mistakes told in full

Cause = Literal["won", "unfinished", "play", "luck", "unknown"]


@dataclass(frozen=True)
class FairReview(Review):
    """A review from what could be seen. Figures are a hint's, from 0 to 1.

    The fields of `Review` give the other judgement, with all cards known. If some never were,
    its verdicts are all `unknown`.
    """

    decisions: tuple[Decision, ...] = field(repr=False)
    start_estimate: float
    end_estimate: float
    estimate_means: str = field(repr=False)
    all_known: bool

    @property
    def mistakes(self) -> list[Decision]:
        """The worst first."""
        found = [decision for decision in self.decisions if decision.is_mistake]
        return sorted(found, key=lambda decision: -decision.given_away)

    @property
    def given_away(self) -> float:
        """By the mistakes. Smaller gaps are within the hint's own error."""
        return sum(mistake.given_away for mistake in self.mistakes)

    @property
    def luck(self) -> float:
        """The rest of the way from the first figure to the last."""
        return self.end_estimate - self.start_estimate + self.given_away

    @property
    def cause(self) -> Cause:
        """A loss is put down to `play` if mistakes took more than the cards did."""
        deal = self.deal
        if deal.is_won:
            return "won"
        banked = deal.position.score / self._cards if self._for_money else 0
        if self.end_estimate - banked > HOPELESS or self.verdict == "winnable":
            return "unfinished"
        if not any(d.best for d in self.decisions) and self.verdicts[0] != "unwinnable":
            return "unknown"  # the hints may only have been too weak
        return "play" if self.given_away > max(0, -self.luck) else "luck"

    @property
    def exit_status(self) -> int:
        return super().exit_status if self.all_known else 0

    @property
    def summary(self) -> str:
        return "\n".join(self._paragraphs())

    @property
    def notes(self) -> Sequence[str]:
        notes = list(super().notes) if self.all_known else [""] * len(self.deal.played)
        for mistake in self.mistakes:
            cost = f"gave away {self._amount(mistake.given_away)}"
            notes[mistake.move - 1] = "; ".join(filter(None, (notes[mistake.move - 1], cost)))
        return notes

    @property
    def better(self) -> Mapping[int, Sequence[Any]]:
        return {mistake.move - 1: mistake.better for mistake in self.mistakes}

    @property
    def key(self) -> str:
        return self.estimate_means

    def to_json(self) -> dict[str, Any]:
        def figures(**named: float) -> dict[str, float]:
            return {name: round(figure, 4) for name, figure in named.items()}

        decisions = [
            {"first": d.first, "last": d.last, "move": d.move, "mistake": d.is_mistake}
            | figures(best=d.best, played=d.played, given_away=d.given_away, luck=d.luck)
            | {"better": list(map(plain, d.better)), "text": self._told(d) if d.better else ""}
            for d in self.decisions
        ]
        fair = figures(
            start=self.start_estimate,
            end=self.end_estimate,
            given_away=self.given_away,
            luck=self.luck,
        )
        words = {"cause": self.cause, "text": self._ruling(), "estimate_means": self.estimate_means}
        return super().to_json() | {"fair": fair | words | {"decisions": decisions}}

    def text(self, fancy: bool = False) -> str:
        """The moves come first, so that the judgement is on the last screen."""
        deal, game = self.deal, self.deal.game
        cards: Callable[[str], str] = fancy_cards if fancy else str
        played = list(map(game.spoken, game.move_lines(deal.start, deal.played, deal.rules)))
        width = max(map(len, played)) + 2
        figures = {d.first: self._figure(d.best) for d in self.decisions}
        faults = {self.first_losing_move, *(mistake.move for mistake in self.mistakes)}
        lines = [deal.title, f"Rules: {game.describe(deal.rules)}", ""]
        lines.append(f"{'Expected' if self._for_money else 'Chance':>8} before the move")
        for number, (move, note) in enumerate(zip(played, self.notes, strict=True), 1):
            remark = paint(note, "red", fancy) if number in faults else ""
            lines.append(
                f"{figures.get(number, ''):>8} {cards(move.ljust(width))}{remark}".rstrip()
            )
        paragraphs = (cards(fill(words, WIDTH)) for words in (self.key, *self._paragraphs()))
        return "\n\n".join(["\n".join(lines), *filter(None, paragraphs)])

    def _paragraphs(self) -> list[str]:
        paragraphs = [self._ruling(), *map(self._told, self.mistakes[:SHOWN])]
        if self.all_known:
            paragraphs.append(f"With all cards known: {self._hindsight()}")
        return paragraphs

    def _ruling(self) -> str:
        if self.cause == "unknown":
            return "No hint found a way to win, so no play can be judged; try a higher --effort."
        start, end = self._figure(self.start_estimate), self._figure(self.end_estimate)
        opening = {
            "won": "The game was won.",
            "unfinished": f"The game is not over: it stands at {end}.",
            "play": "Bad play, more than bad luck.",
            "luck": "Bad luck, more than bad play." if self.mistakes else "Bad luck, not bad play.",
        }[self.cause]
        made = len(self.mistakes)
        play = f"{made} mistake{'s' * (made > 1)} gave away {self._amount(self.given_away)}"
        play = play if made else "No decision was a clear mistake"
        luck = f"{'brought' if self.luck > 0 else 'took'} {self._amount(abs(self.luck))}"
        expected = "the payout to expect" if self._for_money else "the chance of winning"
        return (
            f"{opening} From what could be seen, {expected} began at {start}. {play}, and the "
            f"cards that turned up {luck}."
        )

    def _told(self, mistake: Decision) -> str:
        view = self.deal.rewound(mistake.move - 1).view()
        made = told(view, self.deal.played[mistake.move - 1 : mistake.move])
        fall = f"{self._figure(mistake.best)} to {self._figure(mistake.played)}"
        return (
            f"Move {mistake.move} ({made}) fell from {fall}. Better: {told(view, mistake.better)}."
        )

    def _hindsight(self) -> str:
        words = self.deal.game.spoken(" ".join(super().summary.split("\n")))
        number = self.first_losing_move
        if number and not any(d.first <= number <= d.last for d in self.mistakes):
            words += f" On what could be seen, move {number} was no mistake."
        return words[0].lower() + words[1:]

    @property
    def _for_money(self) -> bool:
        return self.deal.game.payout(0, self.deal.rules) is not None

    @property
    def _cards(self) -> int:
        return sum(1 for _ in self.deal.start.cards())

    def _payout(self, share: float) -> float:
        lowest, highest = (self.deal.game.payout(n, self.deal.rules) or 0 for n in (0, self._cards))
        return lowest + share * (highest - lowest)

    def _figure(self, share: float) -> str:
        return dollars(self._payout(share)) if self._for_money else percent(share)

    def _amount(self, share: float) -> str:
        if self._for_money:
            return f"${self._payout(share) - self._payout(0):.0f}"
        points = round(100 * share)
        return f"{points} point{'s' * (points != 1)}"


def review_fairly(
    game: Coach, deal: AnyDeal, hindsight: Review | None, effort: int | None
) -> FairReview:
    started = time.perf_counter()
    judge = Judge(game, deal, game.review_effort if effort is None else effort)
    decisions = tuple(judge.decisions())
    undecided: Verdict = "unknown"
    unknown = (undecided,) * (len(deal.played) + 1)
    other: dict[str, Any] = dict(
        vars(hindsight or Review(deal, "unknown", None, unknown, (), 0, 0))
    )
    other["seconds"] += time.perf_counter() - started
    return FairReview(
        **other,
        decisions=decisions,
        start_estimate=judge.figure(0),
        end_estimate=judge.figure(len(deal.played)),
        estimate_means=judge.advice(0).estimate_means,
        all_known=hindsight is not None,
    )
