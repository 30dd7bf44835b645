"""A Hopscotch table, for a page and as text, with the ranks that each foundation still needs."""

from winnable.core.cards.scene import BELOW, TOP, Layout, Spot, stock_spot
from winnable.core.terminal import card_text, faint, paint
from winnable.rules.cards import RANKS, UNKNOWN, Pile
from winnable.rules.hopscotch import FOUNDATIONS, RESERVES, SEQUENCES, STOCK_SIZE, Position, Rules
from winnable.rules.solitaire import WASTE

CARDS_A_LINE = 16


def lay_out(position: Position, rules: Rules) -> Layout:
    spots = [stock_spot(position.stock), Spot(WASTE, 1, TOP, "Waste", position.waste)]
    for index, (pile, rank) in enumerate(zip(position.foundations, position.needs, strict=True)):
        needs = f" → {RANKS[rank - 1].replace('T', '10')}" if rank else ""
        spots.append(Spot(FOUNDATIONS[index], 3 + index, TOP, f"F{index + 1}{needs}", pile))
    for index, pile in enumerate(position.reserves[: rules.reserves]):
        spots.append(Spot(RESERVES[index], 3 + index, BELOW, f"R{index + 1}", pile, 0, "spread"))
    return Layout(spots, f"{position.score} of {STOCK_SIZE} cards played")


def draw_table(position: Position, rules: Rules, fancy: bool) -> str:
    lines = []
    for number, (pile, ranks) in enumerate(zip(position.foundations, SEQUENCES, strict=True), 1):
        needs = _needs([RANKS[rank - 1] for rank in ranks[len(pile) :]], fancy)
        lines.append(f"Foundation {number}:  {card_text(pile[-1], fancy)}  {needs}")
    lines += ["", "Reserves, top card last:"]
    for number, pile in enumerate(position.reserves[: rules.reserves], 1):
        lines += _rows(f" {number}:", pile, fancy)
    lines.append("")
    if position.waste:
        lines += _rows("Waste:", position.waste, fancy)
    if set(position.stock) == {UNKNOWN}:
        lines.append(f"Stock: {len(position.stock)} unseen")
    elif position.stock:
        lines += ["Stock, first drawn first:", *_rows("", position.stock, fancy)]
    else:
        lines.append("Stock: empty")
    if position.score:
        lines.append(f"Score: {position.score} of {STOCK_SIZE}")
    return "\n".join(lines)


def _needs(ranks: list[str], fancy: bool) -> str:
    if not ranks:
        return "complete"
    later = faint(f", then {' '.join(ranks[1:])}", fancy) if ranks[1:] else ""
    return f"needs {paint(ranks[0], 'cyan', fancy)}{later}"


def _rows(label: str, cards: Pile, fancy: bool) -> list[str]:
    names = [card_text(card, fancy) for card in cards] or ["empty"]
    return [
        " ".join([" " * len(label) if first else label, *names[first : first + CARDS_A_LINE]])
        for first in range(0, len(names), CARDS_A_LINE)
    ]
