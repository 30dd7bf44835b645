"""What the card games' adapters share. A position is a named tuple of piles."""

import dataclasses
import re
from abc import abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType
from typing import Any, Protocol, TypeVar

from winnable.core.advice import Advice
from winnable.core.cards import fair_review, panel, reasons, sampling, unseen
from winnable.core.cards.documents import DealReader, DealSource, Entry
from winnable.core.cards.move_lists import check_count
from winnable.core.cards.moves import MoveFormat
from winnable.core.cards.scene import Layout, card_scene
from winnable.core.cards.stated import GAME
from winnable.core.files import as_typed, opened
from winnable.core.game import D, Deal, R, View
from winnable.core.options import Option
from winnable.core.scene import Scene
from winnable.core.solitaire.game import BEST_SCORE, VERDICT_ONLY, WHY, Solitaire
from winnable.core.solitaire.grades import GRADE, Trial
from winnable.core.solitaire.reason import Reason
from winnable.core.solitaire.review import Review
from winnable.core.text import only_trying, quoted, warn
from winnable.rules.cards import DECK, UNKNOWN, Card, Pile
from winnable.rules.errors import IllegalMoveError, InputError, for_reader
from winnable.rules.solitaire import STOCK, WASTE, CardMove, line_length, positions
from winnable.solvers.core.budget import Budget

Seen = frozenset[Card]  # the cards of the stock and waste that have been shown

_NEWS = {STOCK: "see more of the stock", WASTE: "uncover the next card of the waste"}


class Piles(Protocol):
    @property
    def stock(self) -> Pile: ...
    @property
    def waste(self) -> Pile: ...
    @property
    def score(self) -> int: ...
    @property
    def is_won(self) -> bool: ...
    def cards(self) -> Iterator[Card]: ...


P = TypeVar("P", bound=Piles)


class CardGame(Solitaire[R, P, Any]):
    # The rule options that most programs play by, where those are not the default.
    usual_rules: Mapping[str, str] = MappingProxyType({})
    table = "winnable.core.cards.table:CardTable"
    solve_options: tuple[Option, ...] = (WHY, GRADE, VERDICT_ONLY)
    review_options = (fair_review.FAIR, fair_review.EFFORT)
    review_effort = sampling.NODES // 5  # of each hint that a fair review asks for
    least_mistake = 0.2  # a smaller gap between two of a hint's figures may be its own error

    @abstractmethod
    def reader(self, rules: R) -> DealReader[P]: ...

    @abstractmethod
    def notation(self, rules: R) -> MoveFormat[P, R]: ...

    @abstractmethod
    def layout(self, position: P, rules: R) -> Layout:
        """Where each pile lies on the table."""

    @abstractmethod
    def shown(self, before: P, move: CardMove, after: P, rules: R) -> Pile:
        """The cards that a move turns face up or uncovers on the waste, in that order."""

    @abstractmethod
    def targets(self, rules: R) -> Sequence[str]:
        """Every pile that a card can be played to."""

    @abstractmethod
    def is_untouched(self, position: P, rules: R) -> bool:
        """Whether this is a deal as it was dealt, or could be."""

    @property
    def usual_flags(self) -> str:
        return " ".join(f"--{name} {value}" for name, value in self.usual_rules.items())

    def deck(self, rules: R) -> Pile:
        return DECK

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

    def known(self, position: P) -> P:
        if count := sum(card == UNKNOWN for card in position.cards()):
            raise InputError(
                f"the deal has {count} unknown card{'s' * (count > 1)} (?? or ##), and this needs "
                "every card; `winnable hint` works from the cards that can be seen"
            )
        return position

    def check_position(self, position: P, rules: R) -> None:
        self.reader(rules).check(position)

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

    # Reading

    def set_up(self, **options: Any) -> Deal[R, P, Any]:
        """A game that only the usual rules allow is refused with a pointer to them."""
        if options.get("deal") == options.get("moves") == "-":
            raise InputError("only one of --deal and --moves can come from standard input")
        options |= {name: opened(options[name]) for name in ("deal", "moves") if name in options}
        try:
            return self._set_up(options)
        except InputError as error:
            raise self._pointing(error, options) from None

    def _set_up(self, options: Mapping[str, Any]) -> Deal[R, P, Any]:
        source = options.get("deal")
        if isinstance(source, DealSource) and "moves" in options:
            options = {**options, "deal": dataclasses.replace(source, plays_moves=False)}
        return super().set_up(**options)

    def _pointing(self, error: InputError, options: Mapping[str, Any]) -> InputError:
        if not self.usual_rules or options.keys() & {"passes", *self.usual_rules}:
            return error
        number = error.number if isinstance(error, IllegalMoveError) else None
        try:
            with only_trying():
                self._set_up({**options, **self.usual_rules})
        except IllegalMoveError as later:
            if number is not None and (later.number or 0) <= number:
                return error
        except InputError:
            return error
        advice = f"; most programs play {self.usual_flags}, which allows that"
        if isinstance(error, IllegalMoveError):
            return IllegalMoveError(error.reason + for_reader(advice), number)
        return InputError(error.args[0] + advice)

    def read_deal(self, source: Any, options: Mapping[str, Any]) -> Deal[R, P, Any]:
        rules = self.rules(**options)
        if hasattr(source, "cards"):
            source = self.position_json(source, rules)
        deals = source if isinstance(source, DealSource) else DealSource(opened(source))
        with as_typed(deals.source), deals.naming_other_games():
            entry = self.reader(rules).read_entry(deals.source)
        for note in entry.notes:
            warn(note)
        if entry.is_list and (other := deals.other_games()):
            warn(f"this was read as {self.title}, but {other}")
        position, listed = entry.position, entry.seen
        if listed is None and UNKNOWN in position.cards():  # a player's own record
            listed = position.waste + position.stock
        seen = None if listed is None else self.seen_at(position, rules).union(listed) - {UNKNOWN}
        deal = Deal(self, rules, position, position, seen_before=seen)
        if entry.moves is None or not deals.plays_moves:
            return deal
        warn("the moves that were saved with the deal have been played; --moves would replace them")
        return self.read_moves(deal, entry.moves)

    def read_deals(self, text: str, rules: R) -> Sequence[P]:
        return list(self.stream_deals(DealSource(text), rules))

    def stream_deals(self, source: Any, rules: R) -> Iterator[P]:
        deals = source if isinstance(source, DealSource) else DealSource(opened(source))
        agreed = deals.stated
        with as_typed(deals.source), deals.naming_other_games():
            for number, entry in enumerate(self.reader(rules).entries(deals.source), 1):
                try:
                    if entry.stated and entry.stated != agreed:
                        self._check_agrees(entry, deals, rules)
                        agreed = entry.stated
                    yield self.known(entry.position)
                except InputError as error:
                    raise InputError(f"deal {number}: {error.args[0]}") from None

    def _check_agrees(self, entry: Entry[P], deals: DealSource, rules: R) -> None:
        """Refuse a later deal of a file that states another game or rules than are being played."""
        game = entry.stated.get(GAME, self.name)
        if game != deals.stated.get(GAME) and game.strip().lower() not in (
            self.name,
            *self.aliases,
        ):
            raise InputError(f"this is a deal of {quoted(game)}, not of {self.name}")
        stated = {key: value for key, value in entry.stated.items() if key != GAME}
        if stated.items() <= deals.stated.items():
            return
        first = {key: value for key, value in deals.stated.items() if key != GAME}
        ours, theirs = (
            self.overridden(self.rule_keywords(s), deals.given) for s in (first, stated)
        )
        playing = self.rules_json(rules)
        for key, value in theirs.items():
            if value not in (ours.get(key), playing.get(key)):
                raise InputError(
                    f"it states {key} {quoted(value)}, unlike the first deal; a study has one set "
                    "of rules, so name them with flags"
                )

    def read_moves(self, deal: D, source: Any) -> D:
        """Unknown cards that the moves name are written into the deal, from its start."""
        rules, moves = deal.rules, list[CardMove]()
        start, position = deal.start, deal.position
        if has_unknown := UNKNOWN in position.cards():
            start = position = unseen.marked(start)
            for move in deal.played:
                position = self.play(position, move, rules)
        unnamed: Pile = ()
        for step, names in self.notation(rules).steps(source):
            try:
                shown: Pile = ()
                for move in step(position):
                    if unnamed and STOCK not in (move.source, move.target):
                        raise _ask_for(unnamed, len(moves))
                    before, position = position, self.play(position, move, rules)
                    moves.append(move)
                    shown = self.shown(before, move, position, rules)
                    unnamed = tuple(card for card in shown[-1:] if card == UNKNOWN)
            except IllegalMoveError as error:
                raise IllegalMoveError(error.reason, len(moves) + 1) from None
            check_count(len(moves))
            if names:
                for blank, name in self._naming(position, shown, names, rules, len(moves)):
                    start, before = (unseen.named(old, blank, name) for old in (start, before))
                    unnamed = tuple(card for card in unnamed if card is not blank)
                if has_unknown:  # knowing a card may set more off, such as a whole suit lifting
                    position = self.play(before, moves[-1], rules)
                    shown = self.shown(before, moves[-1], position, rules)
            if UNKNOWN in shown and moves[-1].target != WASTE:
                raise _ask_for(tuple(card for card in shown if card == UNKNOWN), len(moves))
        if unnamed:
            raise _ask_for(unnamed, len(moves))
        if has_unknown:
            deal = dataclasses.replace(deal, start=unseen.unmarked(start)).rewound(len(deal.played))
        return deal.after(moves)

    def _naming(
        self, position: P, shown: Pile, names: Pile, rules: R, number: int
    ) -> Iterator[tuple[Card, Card]]:
        """Each unknown card among those shown, and its name. A bare rank takes a free suit."""
        try:
            pairs = unseen.paired(shown, names)
        except IllegalMoveError as error:
            raise IllegalMoveError(error.reason, number) from None
        free = unseen.missing(self.deck(rules), position.cards()) if pairs else []
        for blank, name in pairs:
            if not (card := next((card for card in free if card.startswith(name)), None)):
                raise InputError(f"move {number} cannot turn up {name}, which lies elsewhere")
            free.remove(card)
            yield blank, card

    # Writing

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


def _ask_for(unknown: Pile, number: int) -> InputError:
    cards, example = ("an unknown card", "6S") if len(unknown) == 1 else ("unknown cards", "6S 9C")
    return InputError(f"move {number} turns up {cards}: say which, as in `, turning up {example}`")
