"""The words that name the parts of a table, and that say which way their cards run."""

import difflib
import re
from typing import Any, NamedTuple

from winnable.core.cards.names import NUMBER_WORDS
from winnable.core.cards.shape import (
    BASE,
    BY_PILE,
    CELLS,
    DECK,
    FOUNDATIONS,
    HOLE,
    PASS,
    PILE,
    RESERVE,
    ROW,
    SEEN,
    TABLEAU,
    Shape,
)
from winnable.core.patterns import regex
from winnable.rules.solitaire import STOCK, WASTE

_WORDS = {
    PILE: "pile column col stack cascade t p c",
    TABLEAU: "tableau tableaux tableaus table board layout columns cols stacks cascades",
    BY_PILE: "piles",
    ROW: "row",
    STOCK: "stock talon draw hand undealt remaining rest",
    WASTE: "waste discard discards w",
    FOUNDATIONS: "foundations foundation founds home homes homecells aces f",
    CELLS: "cells cell freecells fc",
    RESERVE: "reserve reserves",
    HOLE: "hole",
    DECK: "deck pack deal cards",
    PASS: "pass",
    BASE: "base baserank",
    SEEN: "seen",
}
LABELS = {word: label for label, words in _WORDS.items() for word in words.split()}
ORDINALS = (
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
)

_NUMBERS = {word: n for words in (NUMBER_WORDS, ORDINALS) for n, word in enumerate(words, 1)}
_FILLERS = {"my", "the", "your", "our", "current", "number", "no", "nr", "in", "on", "of", "top"}
_NOUNS = {"pile", "piles", "card", "cards", "column", "columns"}  # idle after another label
_TOP = r"(?:top|next|first[ _]drawn|drawn[ _]first)(?:[ _]card)?"
_BOTTOM = r"(?:bottom|last[ _]drawn)(?:[ _]card)?"
_START, _END = r"(?:is )?(?:first|on the left)", r"(?:is )?(?:last|at the end|on the right)"
_TOP_FIRST = regex(
    rf"{_TOP}[ _]{_START}|{_BOTTOM}[ _]{_END}|top[ _-]to[ _-]bottom|from (?:the )?top"
    r"|(?:in )?(?:draw(?:ing)? order|order drawn)"
)
_TOP_LAST = regex(
    rf"{_TOP}[ _]{_END}|{_BOTTOM}[ _]{_START}|bottom[ _-]to[ _-]top|from (?:the )?(?:bottom|end)"
)
_REVERSED = regex(r"reversed|backwards?|in reverse(?: order)?")
_SIZE = regex(r"\(\d+\)|\d+ cards?\b")
_HIDDEN = regex(r"(\d\d?)(?: cards?)? (?:face[- ]?down|down|hidden)")


class Label(NamedTuple):
    name: str
    place: int | None = None
    top_first: bool | None = None
    hidden: int | None = None  # as in `pile 3 (2 face down)`


def read_label(written: str, shape: Shape[Any]) -> Label | None:
    """What a heading such as `Pile #3`, `my pack` or `Stock, first drawn first` names."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written).lower()
    text, firsts = _TOP_FIRST.subn(" ", text)
    text, lasts = _TOP_LAST.subn(" ", text)
    text, backwards = _REVERSED.subn(" ", text)
    hidden = _HIDDEN.search(text)
    text = _SIZE.sub(" ", _HIDDEN.sub(" ", text))
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))
    if len(words) == 2 and LABELS.get(words[0]) == PILE and re.fullmatch("[a-t]", words[1]):
        words[1] = str(ord(words[1]) - ord("a") + 1)
    places = [_NUMBERS.get(w) or int(w[:30]) for w in words if w in _NUMBERS or w.isdecimal()]
    words = [w for w in words if not (w in _NUMBERS or w.isdecimal() or w in _FILLERS)]
    if len(places) > 1 or firsts + lasts + backwards > 1 or not (words or re.search(r"\d", text)):
        return None
    word = "".join([word for word in words if word not in _NOUNS] or words[:1]) or PILE
    if (name := shape.labels.get(word) or LABELS.get(word)) is None:
        return None
    place = places[0] if places else None
    if (name in (TABLEAU, BY_PILE) and places) or (name == ROW and shape.in_rows):
        name = PILE
    top_first = (
        bool(firsts) if firsts or lasts else name not in (STOCK, DECK) if backwards else None
    )
    return Label(name, place, top_first, int(hidden[1]) if hidden else None)


def tells_other_order(text: str) -> bool:
    """Whether words say that the stock or the piles run the other way from ours."""
    text = text.lower()
    other = _TOP_LAST if re.search("stock|talon|deck|pack|draw", text) else _TOP_FIRST
    return bool(other.search(text) or _REVERSED.search(text))


def nearest_label(word: str, shape: Shape[Any]) -> str | None:
    """The label that a word may be a slip for."""
    known = [word for word in (*LABELS, *shape.labels) if len(word) > 3]
    return next(iter(difflib.get_close_matches(word[:40].lower(), known, 1, 0.8)), None)
