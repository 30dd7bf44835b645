"""Setting a card game up from what a user gave: a deal, what has been seen, and moves."""

import dataclasses
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Protocol, TypeVar

from winnable.core.cards import unseen
from winnable.core.cards.documents import DealReader, DealSource, Entry
from winnable.core.cards.move_lists import check_count
from winnable.core.cards.moves import MoveFormat
from winnable.core.cards.stated import GAME
from winnable.core.files import as_typed, opened
from winnable.core.game import D, Deal
from winnable.core.game_rules import R
from winnable.core.solitaire.game import Solitaire
from winnable.core.text import only_trying, quoted, warn
from winnable.rules.cards import DECK, UNKNOWN, Card, Pile
from winnable.rules.errors import IllegalMoveError, InputError, for_reader
from winnable.rules.solitaire import STOCK, WASTE, CardMove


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
    def __hash__(self) -> int: ...


P = TypeVar("P", bound=Piles)


class CardReading(Solitaire[R, P, Any]):
    """The half of `CardGame` that reads. A position is a named tuple of piles."""

    # The rule options that most programs play by, where those are not the default.
    usual_rules: Mapping[str, str] = MappingProxyType({})

    @abstractmethod
    def reader(self, rules: R) -> DealReader[P]: ...

    @abstractmethod
    def notation(self, rules: R) -> MoveFormat[P, R]: ...

    @abstractmethod
    def shown(self, before: P, move: CardMove, after: P, rules: R) -> Pile:
        """The cards that a move turns face up or uncovers on the waste, in that order."""

    @property
    def usual_flags(self) -> str:
        return " ".join(f"--{name} {value}" for name, value in self.usual_rules.items())

    def deck(self, rules: R) -> Pile:
        return DECK

    def known(self, position: P) -> P:
        if count := sum(card == UNKNOWN for card in position.cards()):
            raise InputError(
                f"the deal has {count} unknown card{'s' * (count > 1)} (?? or ##), and this needs "
                "every card; `winnable hint` works from the cards that can be seen"
            )
        return position

    def check_position(self, position: P, rules: R) -> None:
        self.reader(rules).check(position)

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
        seen = (
            None
            if listed is None
            else frozenset(listed).union(self.seen_at(position, rules)) - {UNKNOWN}
        )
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


def _ask_for(unknown: Pile, number: int) -> InputError:
    cards, example = ("an unknown card", "6S") if len(unknown) == 1 else ("unknown cards", "6S 9C")
    return InputError(f"move {number} turns up {cards}: say which, as in `, turning up {example}`")
