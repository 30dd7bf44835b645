"""Colour and suit symbols for a terminal, and the same text as HTML for a notebook."""

import io
from collections.abc import Iterable

import click

from winnable.core.patterns import regex
from winnable.rules.cards import RANK, RED, SUITS, Card

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
_CARD = regex(r"\b[A2-9TJQK][CDHS]\b")
_PRE = '<pre style="line-height:1.25;font-family:Menlo,Consolas,monospace">{code}</pre>'


def paint(text: str, colour: str, fancy: bool) -> str:
    """`text` in a bold ANSI colour, if the output is fancy."""
    return click.style(text, fg=colour, bold=True) if fancy else text


def faint(text: str, fancy: bool) -> str:
    return click.style(text, dim=True) if fancy else text


def card_text(card: Card, fancy: bool) -> str:
    """A card, two columns wide."""
    if not fancy or card not in RANK:
        return card
    return click.style(card[0] + _SYMBOLS[card[1]], fg="red" if card in RED else None)


def fancy_cards(text: str) -> str:
    """`text` with each card name in it drawn in colour."""
    return _CARD.sub(lambda match: card_text(match[0], fancy=True), text)


def with_marks(fancy_table: str, cards: Iterable[Card]) -> str:
    """A table that was drawn for a terminal, with these cards in reverse video."""
    for card in cards:
        drawn = card_text(card, fancy=True)
        fancy_table = fancy_table.replace(drawn, click.style(drawn, reverse=True))
    return fancy_table


def as_html(fancy_text: str) -> str:
    from rich.console import Console
    from rich.text import Text

    console = Console(file=io.StringIO(), record=True, force_jupyter=False)
    console.print(Text.from_ansi(fancy_text), soft_wrap=True)
    return console.export_html(inline_styles=True, code_format=_PRE)


class Drawn:
    """Something whose `text` is what a command prints, and what a notebook shows."""

    __slots__ = ()

    def text(self, fancy: bool = False) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return as_html(self.text(fancy=True))
