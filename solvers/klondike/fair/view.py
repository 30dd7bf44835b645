"""A view, which is a position with `??` for each unseen card, as the players' packed state."""

from winnable.rules.cards import DECK, KING, RANK, SUIT
from winnable.rules.klondike import Position, Rules
from winnable.solvers.klondike.fair.state import (
    ALL,
    CODE,
    NO_CARD,
    UNLIMITED,
    UNSEEN,
    Record,
    blank_state,
)


def encode(view: Position, rules: Rules) -> Record:
    """The state of a view."""
    state = blank_state(rules)
    up = bases = 0
    lowest = [NO_CARD] * len(view.tableau)
    for index, (pile, hidden) in enumerate(zip(view.tableau, view.face_down, strict=True)):
        for card in pile[hidden:]:
            up |= 1 << CODE[card]
        if pile and (hidden or RANK[pile[0]] != KING):
            lowest[index] = CODE[pile[hidden]]
            bases |= 1 << lowest[index]
    home = view.score and sum(1 << CODE[c] for c in DECK if RANK[c] <= view.foundations[SUIT[c]])
    talon = [CODE.get(card, UNSEEN + slot) for slot, card in enumerate(view.waste + view.stock)]
    known = [code for code in talon if code < UNSEEN]
    state["up"], state["bases"], state["home"] = up, bases, home
    state["unseen"] = ALL - up - home - sum(1 << code for code in known)
    state["base"], state["down"] = lowest, view.face_down
    state["talon"] = talon + [0] * (24 - len(talon))
    state["size"], state["cursor"], state["blind"] = (
        len(talon),
        len(view.waste),
        len(talon) - len(known),
    )
    if rules.passes is not None:
        state["redeals"] = min(rules.passes - view.pass_number, UNLIMITED - 1)
    elif known == talon and not (view.stock and len(view.waste) % rules.draw):
        state["cursor"] = 0  # as `is_aligned` states are kept
    return state
