"""A deal's JSON written out in the many ways that people and programs write a table."""

import json
from itertools import zip_longest

RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
RANKS = dict(zip("A23456789TJQK", RANK_WORDS.split(), strict=True))
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SYMBOLS = str.maketrans("CDHS", "♣♦♥♠")
PARTS = ("stock", "waste", "cells", "reserve", "foundations", "hole")

SPELLINGS = {
    "plain": str,
    "lower": str.lower,
    "tens": lambda card: card.replace("T", "10"),
    "symbols": lambda card: card.replace("T", "10").translate(SYMBOLS),
    "words": lambda card: f"{RANKS[card[0]]} of {SUITS[card[1]]}",
}


def piles(deal, spell, marks="[]"):
    """Each pile's cards, with the face-down ones in brackets if the game is in progress."""
    downs = deal.get("face_down") or [0] * len(deal["tableau"])
    return [
        [
            marks[0] + spell(card) + marks[1] if n < down else spell(card)
            for n, card in enumerate(pile)
        ]
        for pile, down in zip(deal["tableau"], downs, strict=True)
    ]


def parts(deal, spell):
    for label in PARTS:
        if label in deal:
            value = [deal[label]] if label == "hole" else deal[label]
            cards = [c for item in value for c in (item if isinstance(item, list) else [item])]
            yield label, [spell(card) for card in cards]


def rest(deal, spell, between=" ", form="{}: {}"):
    lines = [form.format(label, between.join(cards) or "-") for label, cards in parts(deal, spell)]
    return lines + [f"{key}: {deal[key]}" for key in ("base", "pass") if key in deal]


def labelled(form, between=" ", marks="[]"):
    def write(deal, spell):
        rows = enumerate(piles(deal, spell, marks), 1)
        return [form.format(n, between.join(pile) or "-") for n, pile in rows] + rest(
            deal, spell, between
        )

    return write


def unlabelled(deal, spell):
    return rest(deal, spell) + [" ".join(pile) or "-" for pile in piles(deal, spell, "<>")]


def headings(deal, spell):
    lines = [
        f"## Pile {n}\n{', '.join(pile) or 'empty'}\n"
        for n, pile in enumerate(piles(deal, spell), 1)
    ]
    return lines + rest(deal, spell, form="**{}**\n{}")


def top_first(deal, spell):
    lines = [f"{n}) {' '.join(pile[::-1]) or '-'}" for n, pile in enumerate(piles(deal, spell), 1)]
    turned = {key: deal[key][::-1] for key in ("stock",) if key in deal}
    others = [
        line.replace("stock:", "Stock (top card last):") for line in rest(deal | turned, spell)
    ]
    return ["Tableau, top card first:", *lines, *others]


def one_line(deal, spell):
    return ["; ".join(labelled("{}: {}")(deal, spell))]


def grouped(deal, spell):
    return [
        "tableau: " + " / ".join(" ".join(pile) or "-" for pile in piles(deal, spell, "<>")),
        *rest(deal, spell),
    ]


def spreadsheet(mark, numbered=False):
    def write(deal, spell):
        columns = [[f"Pile {n}", *pile] for n, pile in enumerate(piles(deal, spell), 1)]
        columns += [[label.title(), *cards] for label, cards in parts(deal, spell)]
        if numbered:
            columns.insert(0, ["", *map(str, range(max(map(len, columns)) - 1))])
        rows = [mark.join(row) for row in zip_longest(*columns, fillvalue="")]
        return rows + [f"{key}{mark}{deal[key]}" for key in ("base", "pass") if key in deal]

    return write


def markdown(deal, spell):
    columns = [[str(n), "---", *pile] for n, pile in enumerate(piles(deal, spell), 1)]
    rows = zip_longest(*columns, fillvalue="")
    return [f"| {' | '.join(row)} |" for row in rows] + ["", *rest(deal, spell, form="- {}: {}")]


def aligned(header, blank=""):
    def write(deal, spell):
        columns = [[str(n)] * header + pile for n, pile in enumerate(piles(deal, spell), 1)]
        width = 2 + max(len(cell) for column in columns for cell in column)
        rows = zip_longest(*columns, fillvalue=blank)
        return ["".join(cell.center(width) for cell in row).rstrip() for row in rows] + rest(
            deal, spell
        )

    return write


LAYOUTS = {
    "numbered": labelled("{}: {}"),
    "commas": labelled("Column #{} = {}", ", ", "()"),
    "bare labels": labelled("t{} {}", marks="<>"),
    "a row for each pile": labelled("Pile {},{},,", ","),
    "unlabelled": unlabelled,
    "headings": headings,
    "top first": top_first,
    "one line": one_line,
    "grouped": grouped,
    "csv": spreadsheet(","),
    "semicolons": spreadsheet(";"),
    "tabs, from pandas": spreadsheet("\t", numbered=True),
    "markdown": markdown,
    "columns": aligned(header=True),
    "columns with dashes": aligned(header=False, blank="-"),
    "json": lambda deal, spell: json.dumps(deal, indent=1).replace("\n  ", "").split("\n"),
}


def written(deal, layout, spelling):
    return "\n".join(LAYOUTS[layout](deal, SPELLINGS[spelling])) + "\n"
