"""A position and its rules, in the form that the kernels take."""

import functools

import numpy as np

from winnable.rules.cards import ACE, KING, SUIT, Card, card_of
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.building import fits
from winnable.rules.patience.position import STEP, stepped
from winnable.rules.patience.rules import CHOICES, SUITS_IN_PLAY
from winnable.solvers.core.arrays import Records
from winnable.solvers.patience.building.state import (
    ALL_FACES,
    FACE_DOWN,
    FACES,
    FIRST_STEP,
    GAME,
    HOME,
    IN_CELL,
    IN_RESERVE,
    IN_TALON,
    LENT,
    REDEALS,
    SPACE,
    SUITS,
    TOP_STEP,
    TURNED,
)
from winnable.solvers.patience.pruning import Pruning, sound_prunings, stock_is_loose

_CARDS = [card_of(face // SUITS + 1, face % SUITS) for face in range(FACES)]
_SAME_COLOUR = (3, 2, 1, 0)  # for each of clubs, diamonds, hearts and spades


def face_of(card: Card, base: int) -> int:
    return SUITS * STEP[base][card] + SUIT[card]


def describe(position: Position, rules: Rules, prunings: Pruning) -> tuple[Records, list[Card]]:
    """An array of one GAME, and the card that each number stands for."""
    games = _rules_record(rules, prunings).copy()
    game = games[0]
    talon = position.waste + position.stock
    placed = [(card, IN_TALON) for card in talon]
    placed += [(card, IN_RESERVE) for pile in position.reserve for card in reversed(pile)]
    placed += [(card, IN_CELL) for card in position.cells]
    for index, (pile, hidden) in enumerate(zip(position.tableau, position.face_down, strict=True)):
        for height, card in enumerate(pile):
            below = len(placed) - 1 if height else SPACE + index
            placed.append((card, below + FACE_DOWN * (height < hidden)))
    step = STEP[position.base]
    for top in position.foundations:
        placed += [(stepped(top, -down), HOME) for down in range(step[top] + 1)]

    cards, places = zip(*placed, strict=True)
    game["face"][: len(cards)] = [face_of(card, position.base) for card in cards]
    game["start"][: len(cards)] = places
    game["start"][len(cards) + TURNED] = len(position.waste)
    # A card is taken after each redeal that is worth making, so more are as good as unlimited.
    redeals = len(talon) if rules.passes is None else rules.passes - position.pass_number
    if rules.passes is None or (redeals >= len(talon) and game["late_draws"]):
        game["unlimited"] = True
    else:
        game["start"][len(cards) + REDEALS] = min(redeals, len(talon))
    return games, list(cards)


@functools.lru_cache(maxsize=64)
def _rules_record(rules: Rules, prunings: Pruning) -> Records:
    games = np.zeros(1, GAME)
    game = games[0]
    game["cards"], game["words"] = len(rules.pack), (len(rules.pack) + LENT) // 8 + 1
    for name in ("copies", "piles", "cells", "draw", "worry_back", "deal_on_spaces"):
        game[name] = getattr(rules, name)
    for name in ("goal", "runs", "refill"):
        game[name] = CHOICES[name].index(getattr(rules, name))
    game["stacked"], game["rows"] = rules.stacked_reserve, rules.stock == "rows"
    game["fills"] = {"any": ALL_FACES, "kings": FIRST_STEP << (SUITS * TOP_STEP), "none": 0}[
        rules.spaces
    ]
    game["parents"], game["children"] = _relations(rules.build)
    if rules.runs == "unordered":
        game["carriers"] = ALL_FACES
    elif rules.runs != "none":
        game["carriers"] = _relations("suit" if rules.runs == "suit" else rules.build)[0]
    game["needs"] = np.transpose([_needs(face, rules) for face in range(FACES)])

    prunings &= sound_prunings(rules)
    for pruning in prunings:
        game[str(pruning.name).lower()] = True
    game["loose_stock"] = stock_is_loose(rules) and Pruning.LATE_DRAWS in prunings
    game["safe_stock"] &= game["loose_stock"]
    return games


@functools.cache
def _relations(build: str) -> tuple[list[int], list[int]]:
    """For each face, the faces that it may be built on, and those that may be built on it."""
    table = np.array([[fits(card, onto, build, ACE) for onto in _CARDS] for card in _CARDS])
    bits = 1 << np.arange(FACES)
    return (table @ bits).tolist(), (table.T @ bits).tolist()


def _needs(face: int, rules: Rules) -> tuple[int, int]:
    """Two sets of faces. With all copies of either at home, this card is safe to send there."""
    step, suit = divmod(face, SUITS)
    in_play = [SUIT["A" + letter] for letter in SUITS_IN_PLAY[rules.suits]]

    def lower(by: int, suits: list[int]) -> int:
        ranks = range(min(step - by + 1, KING))
        return sum(
            1 << (SUITS * rank + each) for rank in ranks for each in suits if each in in_play
        )

    own, partner = lower(1, [suit]), [_SAME_COLOUR[suit]]
    opposite = [each for each in range(SUITS) if each not in (suit, *partner)]
    builders = {"suit": [], "alternate": opposite, "any": opposite + partner}[rules.build]
    childless = own | lower(1, builders)
    if rules.runs == "unordered":
        return childless, childless
    spare = own | lower(2, builders) | (lower(3, partner) if builders else 0)
    return spare, spare if rules.worry_back else childless
