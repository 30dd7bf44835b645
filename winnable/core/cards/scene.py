"""Card tables for a page. A game says where its piles lie; a card is 90 by 126."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from winnable.core.scene import Frame, Place, Scene, Slot, move_numbers
from winnable.rules.cards import UNKNOWN, Card, Pile

MARGIN, COLUMN = 12, 100
TOP, BELOW = 36, 204  # the two usual rows of piles
HEIGHT, CARD_WIDTH, CARD_HEIGHT = 760, 90, 126
STEP_UP, STEP_DOWN = 36, 24  # between the cards of a spread pile
FAN = 46  # between the waste's last cards
LEAST_COLUMNS = 7

_Sprites: TypeAlias = dict[tuple[int, int, Card], str]  # by spot, depth in its pile, and card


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


def card_scene(layouts: Sequence[Layout], texts: Sequence[str]) -> Scene:
    """Draw each position, marking the cards that have just changed piles."""
    frames, sprites = [], _Sprites()
    for spots, status in layouts:
        before, sprites = sprites, _follow(sprites, spots)
        came_from = {sprite: key[0] for key, sprite in before.items()}
        places = []
        for index, spot in enumerate(spots):
            for depth, (x, y) in enumerate(_points(spot)):
                sprite = sprites[index, depth, spot.cards[depth]]
                moved = " moved" * (came_from.get(sprite, index) != index)
                places.append(Place(sprite, x, y, "down" * (depth < spot.hidden) + moved))
        frames.append(Frame(places, status, [spot.caption for spot in spots]))
    spots = layouts[0].spots
    columns = max(LEAST_COLUMNS - 1, *(spot.column for spot in spots))
    size = (2 * MARGIN + round(COLUMN * columns) + CARD_WIDTH, HEIGHT)
    slots = [Slot(spot.x, spot.y, spot.caption) for spot in spots]
    return Scene("cards", size, slots, frames, move_numbers(len(texts)), texts)


def _follow(before: _Sprites, spots: Sequence[Spot]) -> _Sprites:
    """Name each card's sprite: `7C`, and `7C2` for a second one. One that stays keeps its own."""
    keys = [
        (n, depth, card) for n, spot in enumerate(spots) for depth, card in enumerate(spot.cards)
    ]
    sprites = {key: before[key] for key in keys if key in before}
    lifted: defaultdict[Card, list[str]] = defaultdict(list)
    for key, sprite in before.items():
        if key not in sprites:
            lifted[key[2]].append(sprite)
    taken = set(before.values())
    for key in keys:
        if key not in sprites:
            card = key[2]
            new = (name for name in _sprite_names(card) if name not in taken)
            sprites[key] = lifted[card].pop(0) if lifted[card] else next(new)
            taken.add(sprites[key])
    return sprites


def _sprite_names(card: Card) -> Iterator[str]:
    if card != UNKNOWN:
        yield card
    number = 0 if card == UNKNOWN else 2
    while True:
        yield f"{card}{number}"
        number += 1


def _points(spot: Spot) -> list[tuple[int, int]]:
    """Where each card lies. A spread pile is squeezed if it would leave the table."""
    depths, hidden = range(len(spot.cards)), spot.hidden
    if spot.shape != "spread":
        first = len(depths) - min(spot.fanned, len(depths))
        return [(spot.x + FAN * max(0, depth - first), spot.y) for depth in depths]
    drops = [STEP_DOWN * min(n, hidden) + STEP_UP * max(0, n - hidden) for n in depths]
    squeeze = min(1, (HEIGHT - MARGIN - CARD_HEIGHT - spot.y) / max([1, *drops]))
    return [(spot.x, spot.y + round(drop * squeeze)) for drop in drops]
