"""What the page needs of a patience game beyond its layout."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from winnable.core.cards.table import CardTable
from winnable.games.patience.groups import single_moves
from winnable.rules import patience
from winnable.rules.cards import KING, RANK, UNKNOWN
from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.position import PILES
from winnable.rules.solitaire import CardMove, CountedMove, Move


class PatienceTable(CardTable):
    move_kinds = (Move, CountedMove)

    def shortcuts(
        self, position: Position, rules: Rules
    ) -> Iterator[tuple[CardMove, Sequence[CardMove]]]:
        """Runs that go one card at a time, through cells and spaces."""
        if not rules.builds or rules.runs != "none" or rules.refill != "none":
            return
        piles = dict(zip(PILES, position.tableau, strict=False))
        for (source, pile), hidden in zip(piles.items(), position.face_down, strict=True):
            for count in range(2, len(pile) - hidden + 1):
                if not _is_one_below(pile[1 - count], card := pile[-count]):
                    break
                for target, other in piles.items():
                    if target != source and (not other or _is_one_below(card, other[-1])):
                        with contextlib.suppress(IllegalMoveError):
                            steps = single_moves(position, rules, source, target, count)
                            patience.replay(position, steps, rules)
                            yield Move(source, target, card), steps

    def as_dealt(self, position: Any, rules: Rules) -> Any:
        """A card that is dealt to the foundations sets their base."""
        if not (rules.builds and rules.start == "card"):
            return position
        (first,) = position.foundations
        if first == UNKNOWN:
            return position._replace(foundations=())
        return position._replace(base=RANK[first])


def _is_one_below(card: str, other: str) -> bool:
    return (RANK[other] - RANK[card]) % KING == 1
