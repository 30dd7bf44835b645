"""A Klondike table, for a page and as text, where face-down cards are shown in brackets."""

from winnable.core.cards.scene import BELOW, TOP, Layout, Spot, stock_spot
from winnable.core.terminal import card_text, faint
from winnable.rules.cards import DECK, Pile, card_of
from winnable.rules.klondike import FOUNDATION, PILES, Position, Rules
from winnable.rules.solitaire import WASTE

CARDS_A_LINE = 12


def lay_out(position: Position, rules: Rules) -> Layout:
    fanned = min(3, rules.draw if rules.fan else 1)
    spots = [
        stock_spot(position.stock),
        Spot(WASTE, 1, TOP, "Waste", position.waste, 0, "fanned", fanned),
    ]
    for suit, height in enumerate(position.foundations):
        cards = tuple(card_of(rank + 1, suit) for rank in range(height))
        spots.append(Spot(FOUNDATION, 3 + suit, TOP, "♣♦♥♠"[suit], cards))
    for index, (pile, hidden) in enumerate(zip(position.tableau, position.face_down, strict=True)):
        spots.append(Spot(PILES[index], index, BELOW, str(index + 1), pile, hidden, "spread"))
    status = f"{position.score} of {len(DECK)} cards home"
    if rules.passes:
        status += f" · pass {position.pass_number} of {rules.passes}"
    return Layout(spots, status)


def draw_table(position: Position, rules: Rules, fancy: bool) -> str:
    lines = [faint("".join(f"  {number}  " for number in range(1, 8)).rstrip(), fancy)]
    for row in range(max(map(len, position.tableau))):
        cells = []
        for pile, hidden in zip(position.tableau, position.face_down, strict=True):
            if row >= len(pile):
                cells.append("     ")
            elif row < hidden:
                cells.append(
                    f"{faint('[', fancy)}{card_text(pile[row], fancy)}{faint(']', fancy)} "
                )
            else:
                cells.append(f" {card_text(pile[row], fancy)}  ")
        lines.append("".join(cells).rstrip())
    lines += ["", *_pile("Stock, first drawn first", position.stock, fancy)]
    if position.waste:
        lines += _pile("Waste, top card last", position.waste, fancy)
    if tops := tuple(card_of(rank, suit) for suit, rank in enumerate(position.foundations) if rank):
        lines += _pile("Foundations", tops, fancy)
    if position.pass_number > 1:
        lines.append(f"Pass {position.pass_number}" + f" of {rules.passes}" * bool(rules.passes))
    return "\n".join(lines)


def _pile(label: str, cards: Pile, fancy: bool) -> list[str]:
    names = [card_text(card, fancy) for card in cards] or ["empty"]
    rows = (names[first : first + CARDS_A_LINE] for first in range(0, len(names), CARDS_A_LINE))
    return [f"{label}:", *(" " + " ".join(row) for row in rows)]
