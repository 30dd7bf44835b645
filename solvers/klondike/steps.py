"""From a search's steps to moves at a table.

Searches and players say only which card goes home or to the tableau. They leave out the draws that
reach it, the run that must first cross from it to its twin, and the pile that it lands on.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from winnable.rules import klondike
from winnable.rules.cards import DECK, Card
from winnable.rules.errors import IllegalMoveError
from winnable.rules.klondike import FOUNDATION, PILES, Position, Rules
from winnable.rules.solitaire import DRAW, REDEAL, WASTE, Move

PARENTS = {card: {onto for onto in DECK if klondike.fits(card, onto)} for card in DECK}


class Step(NamedTuple):
    """A card goes home, or else to the tableau."""

    card: Card
    home: bool


# Given the two free parents of a card, from left to right, names the one to build on.
Choice: TypeAlias = Callable[[Sequence[Card]], Card]


def moves_for(
    position: Position, rules: Rules, step: Step, choose: Choice = lambda parents: parents[0]
) -> Iterator[tuple[Move, Position]]:
    """The moves of one step, each with the position that the referee makes of it.

    Raises IllegalMoveError if the step cannot be taken.
    """
    card, redeals = step.card, 0
    while card in position.stock or card in position.waste[:-1]:
        move = DRAW if position.stock else REDEAL
        if (redeals := redeals + (move == REDEAL)) > 1:
            raise IllegalMoveError(f"{card} never comes to the top of the waste")
        yield move, (position := klondike.play(position, move, rules))
    source = WASTE if card in position.waste else FOUNDATION
    for name, pile in zip(PILES, position.tableau, strict=True):
        if card in pile:
            source = name
            if step.home and pile[-1] != card:
                cover = pile[pile.index(card) + 1]
                move = Move(name, _pile_for(position, cover, choose), cover)
                yield move, (position := klondike.play(position, move, rules))
            break
    move = Move(source, FOUNDATION if step.home else _pile_for(position, card, choose), card)
    yield move, klondike.play(position, move, rules)


def _pile_for(position: Position, card: Card, choose: Choice) -> str:
    parents, tops = PARENTS[card], {}
    for name, pile in zip(PILES, position.tableau, strict=True):
        if not pile and not parents:
            return name
        if pile and pile[-1] in parents:
            tops[pile[-1]] = name
    if not tops:
        raise IllegalMoveError(f"{card} has no place in the tableau")
    free = list(tops)
    return tops[choose(free) if len(free) > 1 else free[0]]
