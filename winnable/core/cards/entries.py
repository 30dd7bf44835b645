"""A deal whose cards are entered as they show. Each is known by its place in the deal, so an
entry can be changed later, and what was learnt survives taking a move back."""

import dataclasses
import functools
from collections.abc import Sequence
from itertools import count
from typing import Any

from winnable.core.cards.game import CardGame
from winnable.core.cards.scene import Layout
from winnable.core.cards.unseen import with_cards
from winnable.core.game import AnyDeal, Deal
from winnable.core.table import Names, Question
from winnable.core.text import quoted
from winnable.rules.cards import UNKNOWN, Card
from winnable.rules.errors import InputError

SAMPLES = 12  # a card that lies in the same place in this many deals is put there by the rules
NAME = "your own cards"


class Gap(str):
    """An unknown card that remembers its place in the deal."""

    place: int
    is_dealt_face_up: bool

    @classmethod
    def at(cls, place: int, is_dealt_face_up: bool = False) -> "Gap":
        gap = cls(UNKNOWN)
        gap.place, gap.is_dealt_face_up = place, is_dealt_face_up
        return gap


@dataclasses.dataclass(frozen=True)
class EnteredDeal(Deal[Any, Any, Any]):
    unnamed: tuple[Gap, ...] = ()  # dealt face up


def _flat(position: Any) -> list[Card]:
    cards: list[Card] = []

    def note(card: Card) -> Card:
        cards.append(card)
        return card

    with_cards(position, note)
    return cards


@functools.lru_cache(maxsize=64)
def blank_deal(game: CardGame[Any, Any], rules: Any) -> AnyDeal:
    starts = [game.start(seed, "native", rules) for seed in range(SAMPLES)]
    showing = _flat(game.masked(starts[0], game.seen_at(starts[0], rules), rules))
    cards = (
        samples[0] if len(set(samples)) == 1 else Gap.at(place, showing[place] != UNKNOWN)
        for place, samples in enumerate(zip(*map(_flat, starts), strict=True))
    )
    start = with_cards(starts[0], lambda _: next(cards))
    return Deal(game, rules, start, start, name=NAME)


def with_names(deal: AnyDeal, names: Names, free: list[Card]) -> AnyDeal:
    """`free` are the cards that the unknown ones may be."""
    game, cards = deal.game, _flat(deal.start)
    if UNKNOWN not in cards and not names:
        return deal
    for place, name in names.items():
        if cards[place : place + 1] != [UNKNOWN] or place < 0:
            raise InputError(f"place {place} of the deal holds no unknown card")
        if name not in free:
            raise InputError(f"{quoted(name)} is not among the cards still unseen")
        free.remove(name)
    places = count()

    def fill(card: Card) -> Card:
        place = next(places)
        gap = Gap.at(place) if card == UNKNOWN and not isinstance(card, Gap) else card
        return names.get(place, gap)

    start = with_cards(deal.start, fill)
    unnamed = tuple(c for c in _flat(start) if isinstance(c, Gap) and c.is_dealt_face_up)
    return EnteredDeal(
        game, deal.rules, start, start, (), deal.name, unnamed, seen_before=deal.seen_before
    )


def questions(gaps: Sequence[Card], layout: Layout) -> list[Question]:
    """In the order of the table, pile by pile. Any that it does not draw come first."""
    left = {gap.place for gap in gaps if isinstance(gap, Gap)}
    drawn = [(spot, card) for spot in layout.spots for card in spot.cards]
    found = []
    for index, (spot, card) in enumerate(drawn):
        if isinstance(card, Gap) and card.place in left:
            left.remove(card.place)
            name = spot.caption.partition(" ")[0].lower() or spot.pile
            where = f"pile {name}" if name.isdigit() else f"the {name}"
            found.append(Question(card.place, where, index))
    return [*(Question(place, "the foundations", None) for place in sorted(left)), *found]
