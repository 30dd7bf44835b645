"""Other programs' deal numbers. Each is a generator, a starting deck and an order of dealing.

A number means the same deal for ever, so nothing here may change. docs/deals.md says how far
each numbering has been checked.
"""

import math
import random
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from winnable.rules import hopscotch, klondike
from winnable.rules.cards import DECK, RANKS, Card, Pile
from winnable.rules.errors import InputError
from winnable.rules.shuffle import MAX_SEED, shuffled

_WORD = 2**32
_PYSOL_FIRST_TWISTER = 32000  # smaller PySolFC numbers are FreeCell's


def _by_suit(suits: str) -> list[Card]:
    return [rank + suit for suit in suits for rank in RANKS]


def _by_rank(suits: str) -> list[Card]:
    return [rank + suit for rank in RANKS for suit in suits]


def _shuffle_down(cards: list[Card], below: Callable[[int], int]) -> Pile:
    """Fisher-Yates from the last card down. `below(n)` picks a place from 0 to n - 1."""
    for i in range(len(cards) - 1, 0, -1):
        j = below(i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return tuple(cards)


def _congruential(state: int, multiplier: int, increment: int, modulus: int) -> Iterator[int]:
    while True:
        state = (multiplier * state + increment) % modulus
        yield state


def freecell_shuffle(number: int) -> Pile:
    """The cards in the order that Microsoft's FreeCell deals them."""
    states = _congruential(number, 214013, 2531011, 2**31)
    return _shuffle_down(_by_rank("CDHS"), lambda n: (next(states) >> 16) % n)[::-1]


def pysol_shuffle(number: int) -> Pile:
    """The cards in the order that PySolFC deals them."""
    if number < _PYSOL_FIRST_TWISTER:
        return freecell_shuffle(number)
    twister = random.Random(number)  # Python promises that `random()` keeps its sequence
    return _shuffle_down(_by_suit("CSHD"), lambda n: int(twister.random() * n))[::-1]


def _greenfelt(number: int) -> Pile:
    cards = _by_suit("CDHS")
    for step, state in enumerate(islice(_congruential(number, 16807, 0, 2**31 - 1), 7 * 52)):
        i, j = step % 52, state % 52
        cards[i], cards[j] = cards[j], cards[i]
    return tuple(reversed(cards))


def _solvitaire(number: int) -> Pile:
    state = [number % _WORD]  # MT19937's seeding from one word, which Python does not offer
    for i in range(1, 624):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + i) % _WORD)
    twister = random.Random()
    twister.setstate((3, (*state, len(state)), None))

    def below(count: int) -> int:
        while (place := twister.getrandbits(32) // (_WORD // count)) >= count:
            pass
        return place

    cards = _shuffle_down(_by_rank("CHSD"), below)
    return cards[27::-1] + cards[28:]


def _klondike_solver(number: int) -> Pile:
    def signed(word: int) -> int:
        return (word + _WORD // 2) % _WORD - _WORD // 2

    a, b, c = number, 51651237, 895213268
    places = []
    for step in range(1000 + 2 * 269):
        if step == 50:
            a = signed(0x9417B3AF ^ number ^ number >> 15)
        y = (c - b) ^ a ^ b ^ c
        b ^= a ^ c
        a ^= c - b
        c = signed(c ^ a ^ y)
        a = signed(a ^ c << 7 ^ b >> 16 ^ y << 8)
        places.append(a % 2**31 % 52)
    cards = _by_suit("CDSH")
    for i, j in zip(places[1000::2], places[1001::2], strict=True):
        cards[i], cards[j] = cards[j], cards[i]
    return tuple(cards)


def _microsoft(number: int) -> Pile:
    def below(count: int) -> int:
        nonlocal number
        number, digit = divmod(number, count)
        return digit

    return _shuffle_down(_by_suit("SHCD"), below)[::-1]


def _leftwards(last_piles: Iterable[int]) -> Callable[[Pile], klondike.Position]:
    """A dealer whose rounds go from the seventh pile leftwards, each to one of `last_piles`."""
    order = [pile for last in last_piles for pile in range(7, last - 1, -1)]

    def deal(cards: Pile) -> klondike.Position:
        dealt = list(zip(order, cards, strict=False))
        piles = (tuple(card for to, card in dealt if to == pile) for pile in range(1, 8))
        return klondike.Position(tuple(piles), cards[len(order) :])

    return deal


class _Numbering(NamedTuple):
    low: int
    high: int
    shuffle: Callable[[int], Pile]  # the cards in the order that they are dealt
    deal: Callable[[Pile], klondike.Position] = klondike.deal_rows


_NUMBERINGS = {
    "native": _Numbering(0, MAX_SEED, shuffled),
    "pysol": _Numbering(1, 10**20 - 1, pysol_shuffle, _leftwards((2, 3, 4, 5, 6, 7, 1))),
    "greenfelt": _Numbering(1, _WORD - 1, _greenfelt),
    "solvitaire": _Numbering(-(2**31), 2**31 - 1, _solvitaire, _leftwards(range(1, 8))),
    "klondike-solver": _Numbering(-(2**31), 2**31 - 1, _klondike_solver),
    "microsoft": _Numbering(0, math.factorial(len(DECK)) - 1, _microsoft),
}
NUMBERINGS = tuple(_NUMBERINGS)
HOPSCOTCH_NUMBERINGS = ("native", "pysol")


def parse_number(value: object, numbering: str = "native") -> int:
    """A deal number, given as an integer or as its program shows it. Refuses any out of range."""
    if numbering not in _NUMBERINGS:
        raise InputError(
            f"no numbering is called {numbering!r}; choose from {', '.join(NUMBERINGS)}"
        )
    low, high, _, _ = _NUMBERINGS[numbering]
    number = None
    if isinstance(value, str):
        text = value.strip()
        if numbering == "pysol" and not text.startswith("-"):
            text = re.sub(r"[\s#_.,-]", "", text)  # as PySolFC does
        elif numbering == "greenfelt":
            text = re.sub(r"^\S*greenfelt\.net/\S*[?&]game=", "", text)
        if re.fullmatch(r"[+-]?[0-9]{1,100}", text):
            number = int(text)
    elif not isinstance(value, bool) and hasattr(value, "__index__"):
        number = value.__index__()
    name = "a seed" if numbering == "native" else f"a {numbering} deal number"
    if number is None or not low <= number <= high:
        shown = "a longer one" if number and abs(number) > 10**100 else repr(value)[:110]
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {shown}")
    if number == -1:
        raise InputError(f"{name} of -1 asks that program for a random deal; it names none")
    return int(number)


def klondike_deal(number: int | str, numbering: str = "native") -> klondike.Position:
    """The Klondike deal that a program gives this number."""
    checked = parse_number(number, numbering)
    program = _NUMBERINGS[numbering]
    return program.deal(program.shuffle(checked))


def hopscotch_deal(number: int | str, numbering: str = "native") -> hopscotch.Position:
    """The Hopscotch deal that a program gives this number."""
    if numbering in _NUMBERINGS and numbering not in HOPSCOTCH_NUMBERINGS:
        choices = " or ".join(HOPSCOTCH_NUMBERINGS)
        raise InputError(f"the {numbering} numbering has no Hopscotch deals; use {choices}")
    checked = parse_number(number, numbering)
    return hopscotch.deal_cards(_NUMBERINGS[numbering].shuffle(checked))
