"""Late builds: a base is built only when what it turns up is about to be used.

Until then it is better left where it is, since it serves as a parent just as well there and takes
no room. docs/pruning.md has the argument.
"""

from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    ALL,
    KINGS,
    both_twins,
    both_uncovered,
    children,
    next_home,
    parents,
    placeable,
    top_home,
    twins,
    uncovered,
)
from winnable.solvers.klondike.movelist import CARD, KEY, REACH, add_move
from winnable.solvers.klondike.pruning import safe_cards
from winnable.solvers.klondike.state import home_step, leave_step


@kernel(inline=True)
def _need_of(needs: Words, card: int, shown: int) -> int:
    """The builds that turn up the lowest card of this set, or none if it is not `shown`."""
    return needs[trailing_zeros(card) & 63] if card & shown else 0


@kernel(inline=True)
def _turn_up(deal: Record, needs: Words, bases: int, room: int, twice: int) -> tuple[int, int]:
    """What building cards other than kings could show, and the cards that it tries to build.

    A pile that could be emptied shows its space (see state.py). `needs` gets the builds that each
    shown card needs. There is `room` for some cards now, and for both twins of those in `twice`.
    """
    shown = tried = 0
    cards = bases & room & ~KINGS
    while cards:
        card = cards & -cards
        tried |= card
        need = card | _need_of(needs, card, shown)
        if not card & room:
            need |= _need_of(needs, parents(card) & shown, shown)
        if not both_twins(need) & ~twice:
            under = deal.under[trailing_zeros(card) & 63]
            needs[under & 63] = need
            shown |= 1 << under
        cards = (bases | shown) & (room | children(shown)) & (ALL ^ KINGS) & ~tried
    return shown, tried


@kernel(inline=True)
def _contested(shown: int, tried: int, free: int, others: int) -> int:
    """The shown cards that give a second place where it could matter which is taken first.

    `free` cards are uncovered now, and `others` could be put on the tableau or lose a parent.
    """
    crowded = parents(both_twins(tried) | others) & free
    return shown & parents(tried) & (twins(shown & ALL) | crowded)


@kernel
def _add_builds(
    deal: Record, moves: Record, count: int, key: int, reach: int, builds: int, card: int
) -> None:
    """Note some builds and then the move of `card`, if any, as `add_move` would."""
    builds &= ~card
    while builds:
        key -= leave_step(deal, builds)
        builds &= builds - 1
    if card:
        add_move(deal, moves, count, key, reach, card)
    else:
        moves.found[count, KEY], moves.found[count, REACH], moves.found[count, CARD] = key, reach, 0


@kernel(inline=True)
def add_late_moves(
    deal: Record,
    moves: Record,
    count: int,
    key: int,
    reach: int,
    home: int,
    bases: int,
    built: int,
    stock: int,
    touched: int,
) -> int:
    """Add the moves that need builds first, and in which a `touched` card has a part."""
    needs, free = moves.needs, uncovered(bases, built)
    room, twice = placeable(bases, built, free), both_uncovered(bases, built) >> 4
    shown, tried = _turn_up(deal, needs, bases, room, twice)
    if not shown:
        return count
    needed, loose = next_home(home), shown & ~deal.foot_kings

    # 1. A stock card or a king is built on what has been turned up, or a king is turned up.
    spaces = shown & ~ALL
    cards = (stock | ((bases | loose) & KINGS)) & ~room & (children(shown) | KINGS)
    cards |= loose & room & KINGS
    while cards:
        card = cards & -cards
        cards ^= card
        places = card if card & room else spaces if card & KINGS else parents(card) & shown
        while places:
            need = _need_of(needs, card, shown) | _need_of(needs, places, shown)
            places &= places - 1
            if (need | card) & touched and not both_twins(need) & ~twice:
                _add_builds(deal, moves, count, key, reach, need, card)
                count += 1

    # 2. A dealt card goes home, once it is turned up or its load can cross to its twin.
    cards = needed & (loose | (bases & ~free & twins(shown & ALL)))
    while cards:
        card = cards & -cards
        cards ^= card
        need = _need_of(needs, card if card & shown else twins(card), shown)
        if (need | card) & touched:
            _add_builds(deal, moves, count, key + home_step(card), reach, need, card)
            count += 1

    # 3. A card is turned up to allow a shift, or as a contested place.
    back = top_home(home) & ~safe_cards(deal, home) if deal.worry_back else 0
    cards = twins(needed & built & ~free) | (needed & deal.foot_kings) | parents(back & ~room)
    cards |= spaces if back & ~room & KINGS else 0
    cards |= _contested(shown, tried, free, stock | back | children(needed & (bases | built)))
    cards &= shown
    while cards:
        _add_builds(deal, moves, count, key, reach, _need_of(needs, cards, shown), wide(0))
        cards &= cards - 1
        count += 1
    return count
