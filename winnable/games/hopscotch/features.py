"""Plain facts about a Hopscotch deal, which anyone could count from its stock."""

from winnable.rules.cards import KING, RANK
from winnable.rules.hopscotch import SEQUENCES, Position

EARLY, LATE = 16, 16  # cards at either end of the stock
SOON = 3  # a foundation's next cards


def features(position: Position) -> dict[str, int]:
    """The manual's page on studies says what each one counts."""
    ranks = [RANK[card] for card in position.waste + position.stock]
    piles = zip(SEQUENCES, position.foundations, strict=True)
    ahead = [list(sequence[len(pile) :]) for sequence, pile in piles]
    soon = {rank for wanted in ahead for rank in wanted[:SOON]}
    firsts = [ranks.index(wanted[0]) + 1 for wanted in ahead if wanted and wanted[0] in ranks]
    straight = 0
    for rank in ranks:
        if wanted := next((wanted for wanted in ahead if wanted[:1] == [rank]), None):
            del wanted[0]
            straight += 1
    return {
        "early_kings": ranks[:EARLY].count(KING),
        "late_kings": ranks[-LATE:].count(KING),
        "early_wanted_cards": sum(rank in soon for rank in ranks[:EARLY]),
        "first_play": min(firsts, default=0),
        "longest_wait": max(firsts, default=0),
        "straight_plays": straight,
    }
