"""Klondike with real piles, compiled, to replay a study's wins.

It shares no code or state with the search, and even numbers the cards differently: by their places
in `rules.cards.DECK`. The tests hold it equal to `rules.klondike`, on illegal moves too.
"""

from collections.abc import Iterable

import numpy as np

from winnable.rules.cards import DECK
from winnable.rules.klondike import FOUNDATION, PILES, Position, Rules
from winnable.rules.solitaire import STOCK, WASTE, Move
from winnable.solvers.core.arrays import Bytes, Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel

PILE_NAMES = (*PILES, FOUNDATION, WASTE, STOCK)
ON_FOUNDATION, ON_WASTE, ON_STOCK = range(len(PILES), len(PILE_NAMES))
SOURCE, TARGET, MOVED = range(3)  # the columns of a line
NO_CARD = len(DECK)
NOT_A_WIN = -1

_RANKS, _KING = 13, 12
_NUMBER = {card: number for number, card in enumerate(DECK)}
_MOST_PASSES = 2**62

REFEREE = np.dtype(
    [
        ("draw", np.int64),
        ("passes", np.int64),
        ("worry_back", np.int64),
        ("pass_number", np.int64),
        ("sizes", np.int64, len(PILE_NAMES)),
        ("face_down", np.int64, len(PILES)),
        ("foundations", np.int64, 4),
        ("cards", np.uint8, (len(PILE_NAMES), 32)),  # from the bottom; the stock lies face down
    ]
)


def adopt_rules(referee: Record, rules: Rules) -> None:
    referee["draw"], referee["worry_back"] = rules.draw, rules.worry_back
    referee["passes"] = min(rules.passes or _MOST_PASSES, _MOST_PASSES)


def lay_out(referee: Record, position: Position, rules: Rules) -> None:
    adopt_rules(referee, rules)
    piles, cards = (*position.tableau, (), position.waste, position.stock[::-1]), referee["cards"]
    for index, pile in enumerate(piles):
        cards[index, : len(pile)] = [_NUMBER[card] for card in pile]
    referee["sizes"] = [len(pile) for pile in piles]
    referee["face_down"], referee["foundations"] = position.face_down, position.foundations
    # Only the passes left matter, and this keeps any pass's number within a word.
    referee["pass_number"] = 1
    if rules.passes is not None:
        referee["passes"] = min(rules.passes - position.pass_number + 1, _MOST_PASSES)


def as_moves(line: Iterable[Iterable[int]]) -> tuple[Move, ...]:
    names = (*DECK, None)
    return tuple(
        Move(PILE_NAMES[source], PILE_NAMES[target], names[card]) for source, target, card in line
    )


@kernel(inline=True)
def _put(referee: Record, pile: int, card: int) -> None:
    referee.cards[pile, referee.sizes[pile]] = card
    referee.sizes[pile] += 1


@kernel(inline=True)
def _turn_over(referee: Record, source: int, target: int, count: int) -> None:
    """Move so many cards, one at a time."""
    top, size = referee.sizes[source] - 1, referee.sizes[target]
    for turned in range(count):
        referee.cards[target, np.uint64(size + turned)] = referee.cards[
            source, np.uint64(top - turned)
        ]
    referee.sizes[source] -= count
    referee.sizes[target] += count


@kernel
def deal_out(referee: Record, deck: Bytes) -> None:
    """Deal in rows. The rest is the stock, with its first card on top."""
    for pile in range(ON_STOCK + 1):
        referee.sizes[pile] = 0
    for suit in range(4):
        referee.foundations[suit] = 0
    referee.pass_number, dealt = 1, 0
    for row in range(ON_FOUNDATION):
        referee.face_down[row] = row
        for pile in range(row, ON_FOUNDATION):
            _put(referee, pile, deck[dealt])
            dealt += 1
    for place in range(len(deck) - 1, dealt - 1, -1):
        _put(referee, ON_STOCK, deck[place])


@kernel(inline=True)
def _turn_stock(referee: Record, source: int, target: int) -> bool:
    stock, waste = referee.sizes[ON_STOCK], referee.sizes[ON_WASTE]
    if source == ON_STOCK and target == ON_WASTE and stock:
        _turn_over(referee, source, target, min(referee.draw, stock))
        return True
    can_redeal = waste and not stock and referee.pass_number < referee.passes
    if source == ON_WASTE and target == ON_STOCK and can_redeal:
        _turn_over(referee, source, target, waste)
        referee.pass_number += 1
        return True
    return False


@kernel(inline=True)
def _is_red(card: int) -> bool:
    return _RANKS <= card < 3 * _RANKS


@kernel(inline=True)
def _accepts(referee: Record, pile: int, card: int) -> bool:
    if not referee.sizes[pile]:
        return card % _RANKS == _KING
    top = wide(referee.cards[pile, referee.sizes[pile] - 1])
    return bool(top % _RANKS == card % _RANKS + 1 and _is_red(top) != _is_red(card))


@kernel(inline=True)
def play(referee: Record, source: int, target: int, card: int) -> bool:
    """Make a move, and return whether it was legal. An illegal one changes nothing."""
    if source == ON_STOCK or target == ON_STOCK:
        return _turn_stock(referee, source, target)
    if not (0 <= source <= ON_WASTE and 0 <= target <= ON_FOUNDATION and 0 <= card < NO_CARD):
        return False
    suit, rank = card // _RANKS, card % _RANKS

    # 1. Find the card. `cut` is the number of cards that stay under it.
    size = referee.sizes[source]
    cut = size - 1
    if source == ON_FOUNDATION:
        if not referee.worry_back or referee.foundations[suit] != rank + 1:
            return False
    else:
        lowest = max(cut, 0) if source == ON_WASTE else referee.face_down[source]
        while cut >= lowest and referee.cards[source, cut] != card:
            cut -= 1
        if cut < lowest:
            return False

    # 2. Put it down, with the cards on it.
    if target == source:
        return False
    if target == ON_FOUNDATION:
        if cut != size - 1 or referee.foundations[suit] != rank:
            return False
        referee.foundations[suit] += 1
    elif _accepts(referee, target, card):
        _put(referee, target, card)
        for place in range(cut + 1, size):
            _put(referee, target, referee.cards[source, place])
    else:
        return False

    # 3. Take them from where they were, and turn up the card beneath.
    if source == ON_FOUNDATION:
        referee.foundations[suit] -= 1
    else:
        referee.sizes[source] = cut
        if source != ON_WASTE and cut and referee.face_down[source] == cut:
            referee.face_down[source] -= 1
    return True


@kernel
def replay(referee: Record, line: Bytes, count: int) -> int:
    """Play the first `count` moves. Return their length, without redeals, or else NOT_A_WIN."""
    length = 0
    for step in range(count):
        source, target = wide(line[step, SOURCE]), wide(line[step, TARGET])
        if not play(referee, source, target, wide(line[step, MOVED])):
            return NOT_A_WIN
        length += target != ON_STOCK
    for suit in range(4):
        if referee.foundations[suit] != _RANKS:
            return NOT_A_WIN
    return length
