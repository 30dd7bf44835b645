"""What a patience player has been shown."""

from collections import Counter
from collections.abc import Iterator, Set

from winnable.rules.cards import UNKNOWN, Card, Pile
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.position import FOUNDATION, GAP, is_covered
from winnable.rules.solitaire import STOCK, WASTE, CardMove


def hides_cards(rules: Rules) -> bool:
    hidden_rows = rules.layout == "peaks"
    return hidden_rows or any(rules.hidden) or rules.stacked_reserve or rules.dealt_stock > 0


def masked(position: Position, seen: Set[Card], rules: Rules, fanned: bool) -> Position:
    """The position with `??` for each card that is face down, or in the talon and not yet seen."""
    if rules.copies > 1 and UNKNOWN not in position.cards():
        seen = frozenset()  # a name does not say which of its copies was seen

    def talon(cards: Pile, all_shown: bool) -> Pile:
        return cards if all_shown else tuple(c if c in seen else UNKNOWN for c in cards)

    stock = talon(position.stock, fanned and position.pass_number > 1)
    return position._replace(
        tableau=tuple(_tableau(position, rules)),
        stock=position.stock[:1] + stock[1:] if rules.goal == "pairs" else stock,
        waste=talon(position.waste[:-1], fanned) + position.waste[-1:],
        reserve=tuple((UNKNOWN,) * (len(pile) - 1) + pile[-1:] for pile in position.reserve),
    )


def shown(before: Position, move: CardMove, after: Position, rules: Rules, fanned: bool) -> Pile:
    """The cards that a move turns face up, or uncovers."""
    if move.source == FOUNDATION:
        return ()
    if rules.builds and (move.source, move.target) == (STOCK, WASTE):
        return before.stock[: rules.draw] if fanned else after.waste[-1:]

    def key(card: Card) -> object:
        return id(card) if card == UNKNOWN else card

    showing = Counter(map(key, _face_up(before, rules)))
    new = []
    for card in _face_up(after, rules):
        showing[key(card)] -= 1
        if showing[key(card)] < 0:
            new.append(card)
    return tuple(new)


def is_face_down(position: Position, rules: Rules, row: int, place: int) -> bool:
    """For a place in overlapping rows."""
    return rules.layout == "peaks" and is_covered(position, rules, row, place)


def _tableau(position: Position, rules: Rules) -> Iterator[Pile]:
    if rules.overlaps:
        for row, cards in enumerate(position.tableau):
            down = (is_face_down(position, rules, row, place) for place in range(len(cards)))
            yield tuple(
                UNKNOWN if hidden else card for card, hidden in zip(cards, down, strict=True)
            )
    else:
        for pile, count in zip(position.tableau, position.face_down, strict=True):
            yield (UNKNOWN,) * count + pile[count:]


def _face_up(position: Position, rules: Rules) -> Iterator[Card]:
    """The cards that show, but for the foundations' and those beneath the waste's top."""
    for index, cards in enumerate(position.tableau):
        if not rules.overlaps:
            yield from cards[position.face_down[index] :]
            continue
        for place, card in enumerate(cards):
            if card != GAP and not is_face_down(position, rules, index, place):
                yield card
    yield from position.cells
    yield from (pile[-1] for pile in (*position.reserve, position.waste) if pile)
    if rules.goal == "pairs":
        yield from position.stock[:1]
    if position.hole is not None:
        yield position.hole
