"""Turning the players' moves into physical steps at a table."""

from collections.abc import Iterable, Set

from winnable.rules import klondike_seen
from winnable.rules.cards import RANK, SUIT, UNKNOWN, Card
from winnable.rules.klondike import FOUNDATION, PILES, Position, Rules, play
from winnable.rules.solitaire import DRAW, REDEAL, Move
from winnable.solvers.klondike.cardsets import CARD
from winnable.solvers.klondike.fair.moves import CARD_BITS, TO_HOME, TURN
from winnable.solvers.klondike.steps import Step, moves_for


class Table:
    """A game, or a view of one, that is played through the rules with a memory of what showed."""

    def __init__(self, start: Position, rules: Rules, seen: Set[Card] | None = None) -> None:
        self.position = start
        self.rules = rules
        self.moves: list[Move] = []
        self.seen = set(klondike_seen.seen_at(start, rules) if seen is None else seen)

    @classmethod
    def of_view(cls, view: Position, rules: Rules) -> "Table":
        return cls(view, rules, {*view.waste, *view.stock})

    def play(self, move: Move) -> None:
        self.follow(move, play(self.position, move, self.rules))

    def follow(self, move: Move, after: Position) -> None:
        """Note a move that the referee has taken."""
        if after.waste is not self.position.waste:
            self.seen.update(klondike_seen.shown(self.position, move, after, self.rules))
        self.position = after
        self.moves.append(move)

    def view(self) -> Position:
        return klondike_seen.masked(self.position, self.seen)


def take_steps(table: Table, moves: Iterable[int]) -> None:
    """Play the moves, with the draws and the crossings between twins that they leave unsaid."""
    for move in moves:
        if (move & CARD_BITS) == TURN:
            _draw_until_news(table)
            continue
        step = Step(CARD[move & CARD_BITS], bool(move & TO_HOME))
        for physical, after in moves_for(table.position, table.rules, step):
            table.follow(physical, after)


def send_home(table: Table) -> None:
    """Play the tableau's cards to the foundations while any can go without turning one up."""
    score = -1
    while score < table.position.score:
        score = table.position.score
        for index, name in enumerate(PILES):
            position = table.position
            pile, hidden = position.tableau[index], position.face_down[index]
            if (
                len(pile) > hidden + (hidden > 0)
                and position.foundations[SUIT[pile[-1]]] == RANK[pile[-1]] - 1
            ):
                table.play(Move(name, FOUNDATION, pile[-1]))


def _draw_until_news(table: Table) -> None:
    table.seen.discard(UNKNOWN)  # on a view, it stands for whatever shows next
    known = len(table.seen)
    while len(table.seen) == known:
        table.play(DRAW if table.position.stock else REDEAL)
