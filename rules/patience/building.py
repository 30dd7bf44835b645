"""The referee of games that build on the tableau.

Building is always one rank down, counted from the base. What happens at once is no move: an
uncovered card turns up, a whole suit lifts off, and a space is refilled.
"""

from collections.abc import Iterator

from winnable.rules.cards import KING, RANK, RED, UNKNOWN, Card, Pile
from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience.position import (
    CELL,
    DEAL_ROW,
    FOUNDATION,
    PILE_INDEX,
    PILES,
    RESERVE,
    STEP,
    TABLEAU,
    WHOLE_SUITS,
    Position,
    in_order,
    stepped,
)
from winnable.rules.patience.rules import Rules
from winnable.rules.patience.stock import stock_moves, turn_stock
from winnable.rules.solitaire import STOCK, WASTE, CardMove, card_move, count_of, partner_of


def fits(card: Card, onto: Card, build: str, base: int) -> bool:
    """Whether `card` may be built on `onto`. Nothing is known to fit an unknown card."""
    step = STEP[base]
    if card not in step or step[card] + 1 != step.get(onto):
        return False
    if build == "alternate":
        return (card in RED) != (onto in RED)
    return build == "any" or card[1] == onto[1]


def movable_counts(shown: Pile, rules: Rules, base: int) -> range:
    """How many of a pile's face-up cards may move together to another pile."""
    most = len(shown) if rules.runs == "unordered" else min(1, len(shown))
    if rules.runs != "none":
        build = "suit" if rules.runs == "suit" else rules.build
        while most < len(shown) and fits(shown[-most], shown[-most - 1], build, base):
            most += 1
    return range(max(most, 1) if rules.runs == "longest" else 1, most + 1)


def legal_moves(position: Position, rules: Rules) -> list[CardMove]:
    moves: list[CardMove] = []
    for source, card in dict.fromkeys(_single_cards(position)):
        if source != FOUNDATION and _goes_home(position, rules, card):
            moves.append(card_move(source, FOUNDATION, card))
        if source not in (FOUNDATION, CELL) and len(position.cells) < rules.cells:
            moves.append(card_move(source, CELL, card))
    for source, card, count in dict.fromkeys(_runs(position, rules)):
        for target, pile in zip(PILES, position.tableau, strict=False):
            if target != source and _accepts(pile, card, rules, position.base):
                moves.append(card_move(source, target, card, count))
    if rules.stock != "rows":
        moves += stock_moves(position, rules)
    elif position.stock and (rules.deal_on_spaces or all(position.tableau)):
        moves.append(DEAL_ROW)
    return moves


def _single_cards(position: Position) -> Iterator[tuple[str, Card]]:
    places = [
        *zip(PILES, position.tableau, strict=False),
        (WASTE, position.waste),
        *((CELL, (card,)) for card in position.cells),
        *((RESERVE, pile) for pile in position.reserve),
    ]
    return ((source, pile[-1]) for source, pile in places if pile and pile[-1] != UNKNOWN)


def _runs(position: Position, rules: Rules) -> Iterator[tuple[str, Card, int]]:
    for source, pile, hidden in zip(PILES, position.tableau, position.face_down, strict=False):
        for count in movable_counts(pile[hidden:], rules, position.base):
            if pile[-count] != UNKNOWN:
                yield source, pile[-count], count
    yield from ((at, card, 1) for at, card in _single_cards(position) if at not in PILE_INDEX)
    if rules.worry_back:
        yield from ((FOUNDATION, top, 1) for top in position.foundations)


def _accepts(pile: Pile, card: Card, rules: Rules, base: int) -> bool:
    if pile:
        return fits(card, pile[-1], rules.build, base)
    return rules.spaces == "any" or (rules.spaces == "kings" and STEP[base][card] == KING - 1)


def _goes_home(position: Position, rules: Rules, card: Card) -> bool:
    return rules.goal == "foundations" and (
        RANK[card] == position.base or stepped(card, -1) in position.foundations
    )


def play(position: Position, move: CardMove, rules: Rules) -> Position:
    source, target, card = move.source, move.target, move.card
    if partner_of(move) is not None:
        raise IllegalMoveError("cards are not paired in this game")
    if (source, target) == (STOCK, TABLEAU):
        return settled(_deal_row(position, rules), rules)
    if STOCK in (source, target):
        return turn_stock(position, move, rules)
    if card is None or card not in RANK:
        raise IllegalMoveError(f"a move from {source} to {target} must name its card")
    if source == target:
        raise IllegalMoveError(f"{card} must go to another pile")
    if source in PILE_INDEX:
        position, run = _take_run(position, rules, move, card)
    elif count_of(move) != 1:
        raise IllegalMoveError(f"cards leave the {source} one at a time")
    else:
        position, run = _take_card(position, rules, move, card), (card,)
    return settled(_put(position, rules, target, run), rules)


def _pile_index(name: str, rules: Rules) -> int:
    if PILE_INDEX.get(name, rules.piles) >= rules.piles:
        raise IllegalMoveError(f"there is no pile called {name!r} that takes part in this move")
    return PILE_INDEX[name]


def _take_run(
    position: Position, rules: Rules, move: CardMove, card: Card
) -> tuple[Position, Pile]:
    index, count = _pile_index(move.source, rules), count_of(move)
    pile = position.tableau[index]
    shown = pile[position.face_down[index] :]
    if card not in shown:
        raise IllegalMoveError(f"{card} is not face up in {move.source}")
    if count == 1 and shown[-1] != card:  # a card that shows once needs no count
        if shown.count(card) > 1:
            raise IllegalMoveError(f"{move.source} shows {card} twice: say how many cards move")
        count = len(shown) - shown.index(card)
    if not 0 < count <= len(shown) or shown[-count] != card:
        raise IllegalMoveError(f"{card} does not head {count} cards in {move.source}")
    if move.target not in PILE_INDEX or rules.runs == "none":
        if count > 1:
            raise IllegalMoveError(f"{card} is covered by {shown[1 - count]}")
    elif count not in (counts := movable_counts(shown, rules, position.base)):
        if count < counts.start:
            raise IllegalMoveError(f"only the whole run from {shown[-counts.start]} may move")
        kind = "a run in one suit" if rules.runs == "suit" else "a run"
        raise IllegalMoveError(f"{card} and the cards on it are not {kind}")
    return _with_pile(position, index, pile[:-count]), pile[-count:]


def _take_card(position: Position, rules: Rules, move: CardMove, card: Card) -> Position:
    if move.source == WASTE:
        if position.waste[-1:] != (card,):
            raise IllegalMoveError(f"{card} is not on top of the waste")
        return position._replace(waste=position.waste[:-1])
    if move.source == CELL:
        if card not in position.cells:
            raise IllegalMoveError(f"{card} is not in a cell")
        return position._replace(cells=_without(position.cells, card))
    if move.source == RESERVE:
        piles = position.reserve
        for index, pile in enumerate(piles):
            if pile[-1:] == (card,):
                return position._replace(reserve=(*piles[:index], pile[:-1], *piles[index + 1 :]))
        raise IllegalMoveError(f"{card} is not free in the reserve")
    if move.source != FOUNDATION:
        raise IllegalMoveError(f"there is no pile called {move.source!r}")
    if not rules.worry_back:
        raise IllegalMoveError("these rules do not allow worrying back")
    if move.target == CELL:
        raise IllegalMoveError("a card is worried back only to the tableau")
    if card not in position.foundations:
        raise IllegalMoveError(f"{card} is not on top of its foundation")
    beneath = () if RANK[card] == position.base else (stepped(card, -1),)
    return position._replace(foundations=in_order(_without(position.foundations, card) + beneath))


def _put(position: Position, rules: Rules, target: str, run: Pile) -> Position:
    card = run[0]
    if target == FOUNDATION:
        if rules.goal != "foundations":
            raise IllegalMoveError("no card goes home alone in this game")
        if not _goes_home(position, rules, card):
            raise IllegalMoveError(f"{card} is not next on its foundation")
        tops = position.foundations
        others = tops if RANK[card] == position.base else _without(tops, stepped(card, -1))
        return position._replace(foundations=in_order(others + run))
    if target == CELL:
        if len(position.cells) >= rules.cells:
            raise IllegalMoveError("no cell is free" if rules.cells else "this game has no cells")
        return position._replace(cells=position.cells + run)
    index = _pile_index(target, rules)
    pile = position.tableau[index]
    if not _accepts(pile, card, rules, position.base):
        raise IllegalMoveError(f"{card} cannot go on {pile[-1] if pile else 'a space'}")
    return _with_pile(position, index, pile + run)


def _deal_row(position: Position, rules: Rules) -> Position:
    if rules.stock != "rows":
        raise IllegalMoveError("no rows are dealt in this game")
    if not position.stock:
        raise IllegalMoveError("the stock is empty")
    if not (rules.deal_on_spaces or all(position.tableau)):
        raise IllegalMoveError("no row is dealt while a pile is empty")
    row = position.stock[: rules.piles]
    tableau = tuple(pile + row[index : index + 1] for index, pile in enumerate(position.tableau))
    return position._replace(tableau=tableau, stock=position.stock[rules.piles :])


def settled(position: Position, rules: Rules) -> Position:
    """The position once whole suits have lifted off and spaces have been refilled."""
    if rules.goal == "suits":
        for index, pile in enumerate(position.tableau):
            while pile[position.face_down[index] :][-KING:] in WHOLE_SUITS:
                tops, pile = in_order((*position.foundations, pile[-KING])), pile[:-KING]
                position = _with_pile(position, index, pile)._replace(foundations=tops)
    if rules.refill != "none":
        for index, pile in enumerate(position.tableau):
            if not pile:
                position = _refilled(position, rules, index)
    return position


def _refilled(position: Position, rules: Rules, index: int) -> Position:
    if rules.refill == "reserve":
        if not any(position.reserve):
            return position
        (pile,) = position.reserve
        return _with_pile(position, index, pile[-1:])._replace(reserve=(pile[:-1],))
    if position.waste:
        return _with_pile(position, index, position.waste[-1:])._replace(waste=position.waste[:-1])
    return _with_pile(position, index, position.stock[:1])._replace(stock=position.stock[1:])


def _with_pile(position: Position, index: int, pile: Pile) -> Position:
    """The position with one pile replaced, and that pile's top card face up."""
    tableau, face_down, *rest = position
    if pile and face_down[index] >= len(pile):
        face_down = (*face_down[:index], len(pile) - 1, *face_down[index + 1 :])
    return Position._make(((*tableau[:index], pile, *tableau[index + 1 :]), face_down, *rest))


def _without(cards: Pile, card: Card) -> Pile:
    index = cards.index(card)
    return cards[:index] + cards[index + 1 :]
