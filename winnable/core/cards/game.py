"""What the card games' adapters share: what is seen, hints, reviews, reasons and drawing."""

import dataclasses
import re
from abc import abstractmethod
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import Any

from winnable.core.advice import Advice
from winnable.core.cards import fair_review, panel, reasons, sampling, unseen
from winnable.core.cards.reading import CardReading, P
from winnable.core.cards.scene import Layout, card_scene
from winnable.core.game import Deal, View
from winnable.core.game_rules import R
from winnable.core.options import Option
from winnable.core.scene import Scene
from winnable.core.solitaire.game import BEST_SCORE, VERDICT_ONLY, WHY
from winnable.core.solitaire.grades import GRADE, Trial
from winnable.core.solitaire.reason import Reason
from winnable.core.solitaire.review import Review
from winnable.rules.cards import DECK, UNKNOWN, Card
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK, WASTE, CardMove, line_length, positions
from winnable.solvers.core.budget import Budget

Seen = frozenset[Card]  # the cards of the stock and waste that have been shown

_NEWS = {STOCK: "see more of the stock", WASTE: "uncover the next card of the waste"}


class CardGame(CardReading[R, P]):
    table = "winnable.core.cards.table:CardTable"
    solve_options: tuple[Option, ...] = (WHY, GRADE, VERDICT_ONLY)
    review_options = (fair_review.FAIR, fair_review.EFFORT)
    review_effort = sampling.NODES // 5  # of each hint that a fair review asks for
    least_mistake = 0.2  # a smaller gap between two of a hint's figures may be its own error

    @abstractmethod
    def layout(self, position: P, rules: R) -> Layout:
        """Where each pile lies on the table."""

    @abstractmethod
    def targets(self, rules: R) -> Sequence[str]:
        """Every pile that a card can be played to."""

    @abstractmethod
    def is_untouched(self, position: P, rules: R) -> bool:
        """Whether this is a deal as it was dealt, or could be."""

    def actions(self, rules: R) -> Sequence[Hashable]:
        """Every value that `action` can take."""
        turns = [(None, WASTE), (None, STOCK)]
        return turns + [(card, target) for card in DECK for target in self.targets(rules)]

    def action(self, move: Any, rules: R) -> Hashable:
        """What tells a move from the others of any position."""
        return move.card, move.target

    def is_won(self, position: P, rules: R) -> bool:
        return position.is_won

    def score(self, position: P, rules: R) -> int:
        return position.score

    def line_length(self, moves: Sequence[CardMove]) -> int:
        return line_length(moves)

    # What has been seen

    def seen_at(self, position: P, rules: R) -> Seen:
        return frozenset(position.waste) - {UNKNOWN}

    def remember(self, seen: Seen, before: P, move: CardMove, after: P, rules: R) -> Seen:
        if before.waste == after.waste:
            return seen
        return seen.union(self.shown(before, move, after, rules))

    def unseen_cards(self, position: P, seen: Seen, rules: R) -> list[Card]:
        """The cards that the `??` of a masked position could be."""
        return unseen.missing(self.deck(rules), position.cards())

    # Hints, reviews and reasons

    def advise(self, view: View[R, P, Any], **options: Any) -> Advice:
        """By default, from samples of the unseen cards. `effort` is the nodes for each."""
        return sampling.advise_by_sampling(
            view,
            self.unseen_cards(view.position, view.seen, view.rules),
            lambda position, budget: self.search(position, view.rules, budget),
            options.get(sampling.EFFORT.name, sampling.NODES),
        )

    def appraise(self, view: View[R, P, Any], line: Sequence[Any], effort: int) -> float:
        """The figure that `advise` would give any line whose last move shows an unseen card."""
        return sampling.appraise_by_sampling(
            view,
            self.unseen_cards(view.position, view.seen, view.rules),
            lambda position, budget: self.search(position, view.rules, budget),
            effort,
            line,
        )

    def purpose(self, view: View[R, P, Any], line: Sequence[Any]) -> str:
        if not line:
            return ""
        *_, before, end = positions(self.play, view.position, line, view.rules)
        if end.is_won:
            return "win"
        if UNKNOWN in self.shown(before, line[-1], end, view.rules):
            pile = re.fullmatch(r"t(\d+)", line[-1].source)
            return _NEWS.get(
                line[-1].source, f"turn up a card{f' in pile {pile[1]}' if pile else ''}"
            )
        gain = end.score - view.position.score
        return f"score {gain} card{'s' * (gain > 1)}" if gain > 0 else ""

    def trial(self, position: P, rules: R) -> Trial:
        return panel.try_deal(self, position, rules, self.shown, self.layout)

    def review(self, deal: Deal[R, P, Any], budget: Budget, **options: Any) -> Review:
        fair, effort = (options.get(option.name) for option in CardGame.review_options)
        if effort is not None and not fair:
            raise InputError("--effort goes with --fair")
        if not (deal.played and UNKNOWN in deal.start.cards()):
            hindsight = super().review(deal, budget)
            return fair_review.review_fairly(self, deal, hindsight, effort) if fair else hindsight
        if not fair:
            raise InputError("the deal has unknown cards (?? or ##), so only --fair can review it")
        return fair_review.review_fairly(self, deal, None, effort)

    def same(self, position: P, rules: R) -> Hashable:
        """Equal for positions that have the same future."""
        return position

    def referee(self, rules: R) -> reasons.Referee:
        return reasons.Referee(
            lambda position: self.legal_moves(position, rules),
            lambda position, move: self.play(position, move, rules),
            lambda before, move, after: self.shown(before, move, after, rules),
            lambda position: self.same(position, rules),
            lambda position: self.layout(position, rules).spots,
            lambda position: self.check_position(position, rules),
            lambda position, budget: self.search(position, rules, budget, verdict_only=True),
        )

    def why_lost(self, deal: Deal[R, P, Any], budget: Budget, thorough: bool) -> Reason | None:
        def best_score() -> int | None:
            if BEST_SCORE not in self.solve_options:
                return None
            brief = dataclasses.replace(
                budget, max_nodes=min(budget.max_nodes, reasons.SCORE_NODES)
            )
            found = self.search(deal.position, deal.rules, brief, best_score=True)
            return found.best_score if found.proved else None

        if not thorough:
            return None
        return reasons.general_reason(self.referee(deal.rules), deal.position, best_score, budget)

    def certain_loss(self, view: View[R, P, Any]) -> str:
        hidden = self.unseen_cards(view.position, view.seen, view.rules)
        return reasons.certain_loss(self.referee(view.rules), view.position, hidden)

    # Writing

    def seen_list(self, position: P, seen: Seen, rules: R) -> list[Card] | None:
        """The `seen` that is written with a position, or None if it goes without saying."""
        talon = [card for card in position.waste + position.stock if card != UNKNOWN]
        listed = [card for card in talon if card in seen]
        if (
            not self.is_untouched(position, rules)
            or listed
            or (talon and UNKNOWN in position.cards())
        ):
            return listed
        return None

    def deal_json(self, position: P, seen: Seen, rules: R) -> dict[str, Any]:
        listed = self.seen_list(position, seen, rules)
        return self.position_json(position, rules) | ({} if listed is None else {"seen": listed})

    def caveat(self, deal: Deal[R, P, Any]) -> str:
        if deal.seen_before is not None or self.is_untouched(deal.start, deal.rules):
            return ""
        if not (
            hidden := sum(c not in deal.seen for c in deal.position.waste + deal.position.stock)
        ):
            return ""
        return (
            f"the deal names every card, so {hidden} of the stock and waste were taken as not yet "
            "seen; list those that you have seen as `seen`"
        )

    def move_texts(self, start: P, moves: Sequence[Any], rules: R) -> list[str]:
        return self.notation(rules).move_texts(start, moves, rules)

    def steps(self, start: P, moves: Sequence[CardMove], rules: R) -> list[str]:
        texts = self.move_texts(start, moves, rules)
        steps = []
        for piles, run in groupby(zip(moves, texts, strict=True), lambda pair: pair[0][:2]):
            words = [text.removesuffix(f", turning up {UNKNOWN}") for _, text in run]
            if piles == (STOCK, WASTE) and len(words) > 1:
                words = [words[-1].replace("draw", f"draw {len(words)} times", 1)]
            steps += words
        return steps

    def scene(self, start: P, moves: Sequence[CardMove], rules: R) -> Scene:
        layouts = [self.layout(start, rules)]
        position = start
        for move in moves:
            position = self.play(position, move, rules)
            layouts.append(self.layout(position, rules))
        return card_scene(layouts, self.move_texts(start, moves, rules))
