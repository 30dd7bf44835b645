"""Patience moves in words and in JSON."""

import functools
from collections.abc import Iterable

from winnable.core.cards.moves import MoveFormat, Phrase
from winnable.games.patience.groups import single_moves
from winnable.rules import patience
from winnable.rules.cards import Card
from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.position import (
    CELL,
    DEAL_ROW,
    FOUNDATION,
    HOLE,
    PILE_INDEX,
    RESERVE,
    TABLEAU,
    TURN,
)
from winnable.rules.solitaire import DRAW, STOCK, WASTE, CardMove, card_move, count_of, partner_of

_SPACE = "a space"
_PILE_WORDS = {
    r"(?:(?:pile|column|col|cascade|t) ?#?)?(1[0-9]|20|[1-9])": r"t\1",
    r"(?:free ?)?cells?": CELL,
    r"foundations?|home|up|off": FOUNDATION,
    r"(?:a |an )?(?:space|empty (?:pile|column))": _SPACE,
    **{name: name for name in (RESERVE, STOCK, WASTE, HOLE, TABLEAU)},
}


@functools.lru_cache(maxsize=64)
def notation_for(rules: Rules) -> MoveFormat[Position, Rules]:
    def drawn(after: Position) -> Card | None:
        return after.waste[-1] if rules.builds and rules.stock == WASTE else after.hole

    return MoveFormat(
        play=patience.play,
        piles=_PILE_WORDS,
        complete=functools.partial(_complete, rules=rules),
        describe=lambda move, before, _after: _describe(move, before, rules),
        drawn=drawn,
        draw={"rows": DEAL_ROW, "hole": TURN}.get(rules.stock, DRAW),
    )


def _describe(move: CardMove, before: Position, rules: Rules) -> str:
    cards = f" ({count_of(move)} cards)" * (count_of(move) > 1)
    cards += f" and {partner_of(move)}" * bool(partner_of(move))
    if rules.goal == "pairs":
        return f"{move.card}{cards} to the foundation"
    under = before.tableau[PILE_INDEX[move.target]][-1:] if move.target in PILE_INDEX else ()
    onto = f", on {under[0]}" if under else ""
    return f"{move.card}{cards} from {_words(move.source)} to {_words(move.target)}{onto}"


def _complete(phrase: Phrase, position: Position, rules: Rules) -> Iterable[CardMove]:
    """The one legal move that fits; failing that, a run's steps or a move to be refused."""
    card, source, target, onto, cards, partner = phrase
    piles = dict(zip(PILE_INDEX, position.tableau, strict=False))
    if absent := {source, target} & PILE_INDEX.keys() - piles.keys():
        raise IllegalMoveError(f"there is no pile {min(map(str, absent))[1:]}")
    if target == _SPACE and not (target := next((n for n in piles if not piles[n]), None)):
        raise IllegalMoveError("no pile is empty")

    def lands(name: str) -> bool:
        top = (position.hole,) if name == HOLE else piles.get(name, ())[-1:]
        return target in (None, name) and (onto is None or top == (onto,))

    def fits(move: CardMove) -> bool:
        if partner or partner_of(move):
            return {card, partner} == {move.card, partner_of(move)} and lands(move.target)
        named = card in (None, move.card) and cards in (None, count_of(move))
        return named and source in (None, move.source) and lands(move.target)

    if len(fitting := list(filter(fits, patience.legal_moves(position, rules)))) == 1:
        return fitting
    if fitting:
        raise IllegalMoveError("more than one move fits; name its card and both its piles")
    source = source or next((name for name, pile in piles.items() if card in pile), None)
    target = target or next((name for name in piles if onto and lands(name)), None)
    if source is None or target is None or not (target not in piles or lands(target)):
        raise IllegalMoveError(f"{card or 'no card'} has no such move")
    if rules.runs == "none" and {source, target} <= piles.keys() and card in piles[source]:
        above = piles[source][position.face_down[PILE_INDEX[source]] :][::-1]
        if card in above[1:] and cards in (None, above.index(card) + 1):
            return single_moves(position, rules, source, target, above.index(card) + 1)
    return [card_move(source, target, card, cards or 1, partner)]


def _words(name: str) -> str:
    return f"pile {name[1:]}" if name in PILE_INDEX else "a cell" if name == CELL else f"the {name}"
