"""Card tables for a page. A game says where its piles lie; a card is 90 by 126."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from winnable.core.scene import Frame, Place, Point, Scene, Slot, move_numbers
from winnable.rules.cards import UNKNOWN, Pile

MARGIN, COLUMN = 12, 100
TOP, BELOW = 36, 204  # the two usual rows of piles
HEIGHT, CARD_WIDTH, CARD_HEIGHT = 720, 90, 126  # the table grows if a pile needs it to
SHAPE = 0.8  # a wide table is at least this tall for its width
LEAST_ROOM = 290  # for a row of spread piles
FAN = 44  # between the waste's last cards
LEAST_COLUMNS = 7

# What shows of a card in a spread pile: usually, and at the least, which still shows its rank.
FACE_UP, FACE_DOWN, UNSEEN = (42, 32), (24, 23), (15, 8)


class Spot(NamedTuple):
    """One pile on the table. `cards` run from bottom to top, the first `hidden` face down."""

    pile: str  # as moves name it
    column: float
    y: int
    caption: str
    cards: Pile
    hidden: int = 0
    shape: Literal["stacked", "spread", "fanned"] = "stacked"
    fanned: int = 0  # how many of its top cards a fanned pile shows

    @property
    def x(self) -> int:
        return MARGIN + round(COLUMN * self.column)


class Layout(NamedTuple):
    """Every position of a game has the same spots, in the same order."""

    spots: Sequence[Spot]
    status: str


def stock_spot(stock: Pile) -> Spot:
    return Spot("stock", 0, TOP, f"Stock {len(stock)}", stock[::-1], len(stock))


class Felt:
    """A table with room for each of these layouts."""

    def __init__(self, layouts: Sequence[Layout]) -> None:
        spots = layouts[0].spots
        rows = sorted({spot.y for spot in spots if spot.shape == "spread"})
        columns = max(LEAST_COLUMNS - 1, *(spot.column for spot in spots))
        width = 2 * MARGIN + round(COLUMN * columns) + CARD_WIDTH
        floor = max(HEIGHT, round(width * SHAPE), rows[-1] + LEAST_ROOM) if rows else 0
        self._room: dict[int, int] = {}  # how far the piles of each row may run down
        self._added: dict[int, int] = {}
        for y, below in pairwise([*rows, floor + TOP - MARGIN]):
            piles = (s for layout in layouts for s in layout.spots if s.y == y)
            needed = max(sum(least for _, least in _steps(pile)) for pile in piles)
            usual = below - TOP - CARD_HEIGHT - y
            self._room[y], self._added[y] = max(usual, needed), max(0, needed - usual)
        bottom = max(floor, *(spot.y + CARD_HEIGHT + MARGIN for spot in spots))
        self.size = width, bottom + sum(self._added.values())

    def corner(self, spot: Spot) -> Point:
        return spot.x, spot.y + sum(added for y, added in self._added.items() if y < spot.y)

    def points(self, spot: Spot) -> list[Point]:
        """Where each card lies. A spread pile is squeezed as far as it must be."""
        (x, y), count = self.corner(spot), len(spot.cards)
        if spot.shape != "spread":
            first = count - min(spot.fanned, count)
            return [(x + FAN * max(0, depth - first), y) for depth in range(count)]
        steps = _steps(spot)
        spare = self._room[spot.y] - sum(least for _, least in steps)
        slack = min(1, spare / max(1, sum(usual - least for usual, least in steps)))
        drops = accumulate((least + slack * (usual - least) for usual, least in steps), initial=0)
        return [(x, y + round(drop)) for drop in drops][:count]

    def frame(self, layout: Layout, before: Layout) -> Frame:
        """Marks the cards that have come to their places since `before`."""
        places, buried = [], []
        for spot, old in zip(layout.spots, before.spots, strict=True):
            for depth, (card, point) in enumerate(zip(spot.cards, self.points(spot), strict=True)):
                moved = old.cards[depth : depth + 1] not in ((card,), (UNKNOWN,))
                places.append(
                    Place(card, *point, "down" * (depth < spot.hidden) + " moved" * moved)
                )
            hidden = spot.cards[: spot.hidden][::-1]
            if spot.shape != "spread" and len(spot.cards) > 1 and set(hidden) - {UNKNOWN}:
                buried.append((spot.caption, hidden))
        return Frame(places, layout.status, [spot.caption for spot in layout.spots], (), buried)

    def scene(self, layouts: Sequence[Layout], texts: Sequence[str]) -> Scene:
        frames = list(map(self.frame, layouts, [layouts[0], *layouts]))
        slots = [Slot(*self.corner(spot), spot.caption) for spot in layouts[0].spots]
        return Scene("cards", self.size, slots, frames, move_numbers(len(texts)), texts)


def card_scene(layouts: Sequence[Layout], texts: Sequence[str]) -> Scene:
    return Felt(layouts).scene(layouts, texts)


def _steps(spot: Spot) -> list[tuple[int, int]]:
    """What shows of each card that another covers. A known face-down card may be peeked at."""
    return [
        FACE_UP if depth >= spot.hidden else UNSEEN if card == UNKNOWN else FACE_DOWN
        for depth, card in enumerate(spot.cards[:-1] if spot.shape == "spread" else ())
    ]
