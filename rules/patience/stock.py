"""A stock that is turned onto a waste."""

from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience.position import Position
from winnable.rules.patience.rules import Rules
from winnable.rules.solitaire import DRAW, REDEAL, CardMove


def stock_moves(position: Position, rules: Rules) -> list[CardMove]:
    """The draw or the redeal, if either is allowed."""
    if rules.stock != "waste":
        return []
    if position.stock:
        return [DRAW]
    return [REDEAL] if position.waste and position.pass_number != rules.passes else []


def turn_stock(position: Position, move: CardMove, rules: Rules) -> Position:
    """The position after a draw or a redeal."""
    stock, waste = position.stock, position.waste
    if rules.stock != "waste":
        raise IllegalMoveError(f"this game has no {'stock' if rules.stock == 'none' else 'waste'}")
    if move[:2] == DRAW[:2]:
        if not stock:
            raise IllegalMoveError("the stock is empty")
        return position._replace(stock=stock[rules.draw :], waste=waste + stock[: rules.draw])
    if move[:2] != REDEAL[:2]:
        raise IllegalMoveError("cards pass only between the stock and the waste")
    if stock or not waste:
        raise IllegalMoveError("the stock is not empty" if stock else "the waste is empty")
    if position.pass_number == rules.passes:
        raise IllegalMoveError("no pass through the stock is left")
    return position._replace(stock=waste, waste=(), pass_number=position.pass_number + 1)
