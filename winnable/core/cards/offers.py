"""Which card to take hold of for each legal move, and where to drop it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from winnable.core.cards.game import CardGame
from winnable.core.cards.scene import CARD_HEIGHT, CARD_WIDTH, Felt, Layout
from winnable.core.table import Area, Offer
from winnable.rules.cards import UNKNOWN, Card
from winnable.rules.solitaire import STOCK, CardMove, count_of, partner_of


class Offers:
    """`position` is the player's view, so that no offer can tell of a hidden card."""

    def __init__(
        self, game: CardGame[Any, Any], position: Any, rules: Any, felt: Felt, layout: Layout
    ) -> None:
        self.game, self.position, self.rules = game, position, rules
        self.felt, self.spots = felt, layout.spots
        self.first = list(accumulate((len(spot.cards) for spot in self.spots), initial=0))

    def all(self, shortcuts: Iterable[tuple[CardMove, Sequence[CardMove]]]) -> list[Offer]:
        """For any one card, the likeliest to be wanted come first."""
        game, position, rules = self.game, self.position, self.rules
        singles = [(move, (move,)) for move in game.legal_moves(position, rules)]
        choices = [*singles, *shortcuts]
        ranked = sorted(choices, key=lambda choice: self._preference(choice[0]))
        return [offer for move, steps in ranked for offer in self._offers(move, steps)]

    def _preference(self, move: CardMove) -> int:
        """Home, then onto a card, into a space, and last of all to where it only waits."""
        targets = [spot for spot in self.spots if spot.pile == move.target]
        if not targets or move.card is None:
            return 3
        if targets[0].shape == "spread":
            return 1 if targets[0].cards else 2
        scores = self.game.play(self.position, move, self.rules).score > self.position.score
        return 0 if scores else 3

    def _offers(self, move: CardMove, steps: Sequence[CardMove]) -> Iterator[Offer]:
        texts = self.game.move_texts(self.position, steps, self.rules)
        text = "; ".join(text.partition(", turning up")[0] for text in texts)
        if move.target == STOCK:
            yield Offer(steps, text, (), [self._area(self._named(STOCK)[0])], draws=True)
        elif partner := partner_of(move):
            pair = [self._find(card) for card in (move.card or UNKNOWN, partner)]
            for held, other in (pair, pair[::-1]):
                yield Offer(steps, text, self._lifted(*held), [self._area(other[0])])
        else:
            lifted, targets = self._lifted(*self._source(move)), self._targets(move, steps)
            yield Offer(steps, text, lifted, targets, draws=move.card is None)

    def _named(self, pile: str) -> list[int]:
        return [index for index, spot in enumerate(self.spots) if spot.pile == pile]

    def _find(self, card: Card, among: Sequence[int] = ()) -> tuple[int, int]:
        """The spot and depth of a face-up card; of two alike, the one that is covered least."""
        _, index, depth = min(
            (len(spot.cards) - depth, index, depth)
            for index in among or range(len(self.spots))
            for spot in [self.spots[index]]
            for depth in range(spot.hidden, len(spot.cards))
            if spot.cards[depth] == card
        )
        return index, depth

    def _source(self, move: CardMove) -> tuple[int, int]:
        sources = self._named(move.source)
        if move.card is None or count_of(move) > 1:
            return sources[0], len(self.spots[sources[0]].cards) - count_of(move)
        return self._find(move.card, sources)

    def _lifted(self, index: int, depth: int) -> list[int]:
        return list(range(self.first[index] + depth, self.first[index + 1]))

    def _targets(self, move: CardMove, steps: Sequence[CardMove]) -> list[Area]:
        """Any spot of the target's name will do. A row that is dealt goes to every spread pile."""
        spread = [index for index, spot in enumerate(self.spots) if spot.shape == "spread"]
        targets = self._named(move.target) or spread
        if len(targets) > 1 and move.card and len(steps) == 1:
            after = self.game.layout(self.game.play(self.position, move, self.rules), self.rules)
            targets.sort(key=lambda index: after.spots[index].cards[-1:] != (move.card,))
        return list(map(self._area, targets))

    def _area(self, index: int) -> Area:
        spot = self.spots[index]
        left, top = corner = self.felt.corner(spot)
        x, y = [corner, *self.felt.points(spot)][-1]
        return left, top, x - left + CARD_WIDTH, y - top + CARD_HEIGHT
