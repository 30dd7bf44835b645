"""The switches of the pruning rules, and the rule for safe cards. See docs/pruning.md."""

import enum

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    next_home,
    safe_to_raise,
    uncovered,
)
from winnable.solvers.klondike.state import (
    base_cards,
    home_cards,
    home_step,
    leave_step,
    moved_cards,
    stock_cards,
    stock_places,
)


class Pruning(enum.IntFlag):
    """Each rule keeps every verdict, alone or with any of the others."""

    SAFE_CARDS = enum.auto()
    SAFE_STOCK = enum.auto()
    LATE_SHIFTS = enum.auto()
    BUILD_FIRST = enum.auto()
    RAISE_ALL = enum.auto()
    COVERED_REACH = enum.auto()
    SAFE_WASTE = enum.auto()
    DEAD_ENDS = enum.auto()
    STOCK_ORDER = enum.auto()
    IDLE_ROOM = enum.auto()
    LAST_PASS = enum.auto()
    JAMS = enum.auto()
    BACKJUMP = enum.auto()
    LATE_BUILDS = enum.auto()


ALL_PRUNINGS = ~Pruning(0)

# Kernels take plain numbers.
SAFE_CARDS = Pruning.SAFE_CARDS.value
SAFE_STOCK = Pruning.SAFE_STOCK.value
LATE_SHIFTS = Pruning.LATE_SHIFTS.value
BUILD_FIRST = Pruning.BUILD_FIRST.value
RAISE_ALL = Pruning.RAISE_ALL.value
COVERED_REACH = Pruning.COVERED_REACH.value
SAFE_WASTE = Pruning.SAFE_WASTE.value
DEAD_ENDS = Pruning.DEAD_ENDS.value
STOCK_ORDER = Pruning.STOCK_ORDER.value
IDLE_ROOM = Pruning.IDLE_ROOM.value
LAST_PASS = Pruning.LAST_PASS.value
JAMS = Pruning.JAMS.value
BACKJUMP = Pruning.BACKJUMP.value
LATE_BUILDS = Pruning.LATE_BUILDS.value


@kernel(inline=True)
def safe_cards(deal: Record, home: int) -> int:
    """The cards that, if next on their foundation, will never be needed in the tableau."""
    return safe_to_raise(home, deal.worry_back) if deal.prunings & SAFE_CARDS else 0


@kernel(inline=True)
def stock_is_open(deal: Record) -> bool:
    """Whether any stock card can be taken at any time."""
    return bool(deal.draw == 1 and not deal.limited)


@kernel
def settle(deal: Record, key: int, most: int) -> int:
    """Send home each card that loses nothing by going, `most` of them from the stock or dealt."""
    home, moved, bases = home_cards(key), moved_cards(deal, key), base_cards(deal, key)
    can_return = -1 if deal.worry_back and deal.prunings & RAISE_ALL else 0
    stock = 0
    if stock_is_open(deal) and deal.prunings & SAFE_STOCK:
        stock = stock_cards(deal, stock_places(key))
    while most:
        built = moved ^ home
        ready = ((bases | built) & uncovered(bases, built)) | (stock & ~moved)
        ready &= next_home(home) & (safe_cards(deal, home) | (built & can_return))
        if not ready:
            break
        card = ready & -ready
        home |= card
        key += home_step(card)
        if not card & built:
            key -= leave_step(deal, card)
            moved, bases = moved_cards(deal, key), base_cards(deal, key)
            most -= 1
    return key
