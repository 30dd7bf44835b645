"""Plain facts about a Klondike deal, which anyone could count from its cards."""

from winnable.rules.cards import ACE, DECK, KING, RANK, RED, SUIT, Card
from winnable.rules.klondike import Position, Rules, fits

_PARENTS = {card: frozenset(onto for onto in DECK if fits(card, onto)) for card in DECK}
_BELOW_IN_SUIT = {
    card: frozenset(low for low in DECK if SUIT[low] == SUIT[card] and RANK[low] < RANK[card])
    for card in DECK
}


def features(position: Position, rules: Rules) -> dict[str, int]:
    """The manual's page on studies says what each one counts."""
    tableau, stock = position.tableau, position.stock
    tops = {pile[-1] for pile in tableau if pile}
    piles = list(zip(tableau, position.face_down, strict=True))
    hidden = [RANK[card] for pile, count in piles for card in pile[:count]]
    covering = [(card, pile[:place]) for pile in tableau for place, card in enumerate(pile)]
    over_suit = [(card, under) for card, under in covering if _BELOW_IN_SUIT[card] & {*under}]
    first_pass = {*stock[rules.draw - 1 :: rules.draw], *stock[-1:]}

    def is_playable(card: Card) -> bool:
        goes_home = position.foundations[SUIT[card]] == RANK[card] - 1
        return goes_home or bool(_PARENTS[card] & tops) or (RANK[card] == KING and () in tableau)

    return {
        "buried_aces": hidden.count(ACE),
        "cards_over_aces": sum(any(RANK[low] == ACE for low in under) for _, under in covering),
        "buried_kings": hidden.count(KING),
        "kings_over_own_suit": sum(RANK[card] == KING for card, _ in over_suit),
        "cards_over_own_suit": len(over_suit),
        "cards_over_both_parents": sum(
            RANK[card] not in (ACE, KING) and _PARENTS[card] <= {*under} for card, under in covering
        ),
        "playable_tableau_cards": sum(map(is_playable, tops)),
        "playable_stock_cards": sum(map(is_playable, first_pass)),
        "stock_aces": sum(RANK[card] == ACE for card in stock),
        "colour_imbalance": abs(len(tops & RED) - len(tops - RED)),
    }
