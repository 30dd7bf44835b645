"""Deals by number. A number means the same deal for ever, so nothing here may change.

The native deal shuffles `Rules.pack` with the native shuffle, and takes out any aces that start
at home or in the hole. From the front of what is left it deals, in this order: the tableau, row by
row from the left, passing over piles that are full; the cells; the reserve, bottom first; the card
that starts a foundation or the hole; and the stock, first drawn first.
"""

import re
from itertools import islice

from winnable.rules.cards import ACE, DECK, RANK, Card, Pile
from winnable.rules.errors import InputError, check_range
from winnable.rules.numberings import freecell_shuffle, parse_number, pysol_shuffle
from winnable.rules.patience.building import settled
from winnable.rules.patience.position import Position, make_position
from winnable.rules.patience.rules import Rules
from winnable.rules.shuffle import shuffled

FREECELL_SIZES = (7, 7, 7, 7, 6, 6, 6, 6)
MAX_MICROSOFT = 2**31 - 1


def deal(seed: int, rules: Rules) -> Position:
    """The deal of a native seed."""
    return deal_cards(shuffled(seed, rules.pack), rules)


def deal_cards(cards: Pile, rules: Rules) -> Position:
    """Lay out a shuffled pack."""
    started: Pile = ("AS",) if rules.start == "ace-of-spades" else ()
    if rules.start == "aces":
        started = tuple(card for card in cards if RANK[card] == ACE)
    queue = (card for card in cards if card not in started)
    if rules.overlaps:
        tableau = tuple(tuple(islice(queue, size)) for size in rules.sizes)
    else:
        piles: list[list[Card]] = [[] for _ in rules.sizes]
        for row in range(max(rules.sizes)):
            for pile, size in zip(piles, rules.sizes, strict=True):
                if row < size:
                    pile.append(next(queue))
        tableau = tuple(map(tuple, piles))
    cells, reserve = tuple(islice(queue, rules.filled_cells)), tuple(islice(queue, rules.reserve))
    first = (next(queue),) if rules.start == "card" else started
    position = make_position(
        rules,
        tableau,
        face_down=rules.hidden,
        stock=tuple(queue),
        cells=cells,
        reserve=(reserve,) if rules.stacked_reserve else tuple((card,) for card in reserve),
        foundations=first if rules.builds else (),
        base=RANK[first[0]] if first and rules.builds else ACE,
        hole=first[0] if rules.goal == "hole" else None,
    )
    return settled(position, rules)


def numberings(rules: Rules) -> tuple[str, ...]:
    """The numberings that have deals for these rules. FreeCell's need its layout."""
    like_freecell = rules.builds and rules.sizes == FREECELL_SIZES and rules.pack == DECK
    return ("native", "microsoft", "pysol") if like_freecell else ("native",)


def deal_number(value: object, rules: Rules, numbering: str = "native") -> int:
    """A deal number, given as an integer or as its program shows it. Refuses any out of range."""
    if numbering not in (known := numberings(rules)):
        raise InputError(
            f"the {numbering} numbering has no deals for {rules.title} with this layout; "
            f"use {' or '.join(known)}"
        )
    if numbering != "microsoft":
        return parse_number(value, numbering)
    if isinstance(value, str) and re.fullmatch(r"#?[0-9]{1,100}", value.strip()):
        value = int(value.strip().lstrip("#"))
    return check_range("a microsoft FreeCell number", value, 1, MAX_MICROSOFT)


def numbered_deal(number: int | str, rules: Rules, numbering: str = "native") -> Position:
    """The deal that a program gives this number. PySolFC's `ms123` is Microsoft's 123."""
    marked = isinstance(number, str) and number.strip().lower().startswith("ms")
    if marked and numbering == "pysol" and numbering in numberings(rules):
        number, numbering = str(number).strip()[2:], "microsoft"
    checked = deal_number(number, rules, numbering)
    if numbering == "native":
        return deal(checked, rules)
    shuffle = freecell_shuffle if numbering == "microsoft" else pysol_shuffle
    return deal_cards(shuffle(checked), rules)
