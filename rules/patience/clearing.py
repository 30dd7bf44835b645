"""The referee of games that clear the table: into a hole, or in pairs that total 13.

An uncovered card goes on the hole if it is one rank above or below the hole's top card, and the
stock's next card goes there at any time. In a pairing game the top cards of the stock and the
waste are both in play, and a king leaves alone.
"""

from itertools import combinations

from winnable.rules.cards import KING, RANK, UNKNOWN, Card
from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience.position import (
    FOUNDATION,
    GAP,
    HOLE,
    PILE_INDEX,
    PILES,
    TABLEAU,
    TURN,
    Position,
    is_covered,
)
from winnable.rules.patience.rules import Rules
from winnable.rules.patience.stock import stock_moves, turn_stock
from winnable.rules.solitaire import STOCK, WASTE, CardMove, card_move, count_of, partner_of


def free_cards(position: Position, rules: Rules) -> dict[Card, str]:
    """The known cards that are in play, each with the name of its pile."""
    if rules.overlaps:
        free = {
            card: TABLEAU
            for row, cards in enumerate(position.tableau)
            for place, card in enumerate(cards)
            if card != GAP and not is_covered(position, rules, row, place)
        }
    else:
        free = {pile[-1]: name for name, pile in zip(PILES, position.tableau, strict=False) if pile}
    if rules.goal == "pairs":
        free |= dict.fromkeys(position.waste[-1:], WASTE) | dict.fromkeys(position.stock[:1], STOCK)
    free.pop(UNKNOWN, None)
    return free


def are_neighbours(card: Card, other: Card | None, rules: Rules) -> bool:
    if other not in RANK:
        return False
    apart = abs(RANK[card] - RANK[other])
    return apart == 1 or (rules.wrap and apart == KING - 1)


def legal_moves(position: Position, rules: Rules) -> list[CardMove]:
    free = free_cards(position, rules)
    if rules.goal == "hole":
        cards = (card for card in free if are_neighbours(card, position.hole, rules))
        moves = [card_move(free[card], HOLE, card) for card in cards]
        return [*moves, TURN] if position.stock else moves
    moves = [card_move(free[card], FOUNDATION, card) for card in free if RANK[card] == KING]
    for card, partner in combinations(free, 2):
        if RANK[card] + RANK[partner] == KING:
            moves.append(card_move(free[card], FOUNDATION, card, partner=partner))
    return moves + stock_moves(position, rules)


def play(position: Position, move: CardMove, rules: Rules) -> Position:
    source, target, card, partner = move.source, move.target, move.card, partner_of(move)
    if count_of(move) != 1:
        raise IllegalMoveError("no runs move in this game")
    if rules.goal == "pairs" and target in (STOCK, WASTE):
        return turn_stock(position, move, rules)
    home = HOLE if rules.goal == "hole" else FOUNDATION
    if target != home:
        raise IllegalMoveError(f"cards go only to the {home} in this game")
    if target == HOLE and partner is not None:
        raise IllegalMoveError("cards are not paired in this game")
    if (source, target) == (STOCK, HOLE):
        if not position.stock:
            raise IllegalMoveError("the stock is empty")
        if card not in (None, position.stock[0]):
            raise IllegalMoveError(f"{card} is not next in the stock")
        return position._replace(stock=position.stock[1:], hole=position.stock[0])
    if card is None:
        raise IllegalMoveError(f"a move from {source} to {target} must name its card")

    free = free_cards(position, rules)
    if free.get(card) != source:
        raise IllegalMoveError(f"{card} is not uncovered in {source}")
    if target == HOLE:
        if not are_neighbours(card, position.hole, rules):
            raise IllegalMoveError(f"{card} is not one rank from {position.hole}")
        return _without(position, card, source)._replace(hole=card)
    if partner is None:
        if RANK[card] != KING:
            raise IllegalMoveError(f"{card} needs a partner: only a king leaves alone")
        return _without(position, card, source)
    if partner not in free:
        raise IllegalMoveError(f"{partner} is not uncovered")
    if RANK[card] + RANK[partner] != KING:
        raise IllegalMoveError(f"{card} and {partner} do not total {KING}")
    return _without(_without(position, card, source), partner, free[partner])


def _without(position: Position, card: Card, source: str) -> Position:
    if source == STOCK:
        return position._replace(stock=position.stock[1:])
    if source == WASTE:
        return position._replace(waste=position.waste[:-1])
    tableau = list(position.tableau)
    if source in PILE_INDEX:
        tableau[PILE_INDEX[source]] = tableau[PILE_INDEX[source]][:-1]
    else:
        row = next(row for row, cards in enumerate(tableau) if card in cards)
        tableau[row] = tuple(GAP if other == card else other for other in tableau[row])
    return position._replace(tableau=tuple(tableau))
