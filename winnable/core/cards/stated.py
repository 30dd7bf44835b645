"""Rules that a file states: `draw: 3`, `Vegas rules`, or the `Rules:` line that we print."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from winnable.core.cards.names import NUMBER_WORDS
from winnable.core.options import Option, truth
from winnable.core.patterns import regex
from winnable.core.text import quoted
from winnable.rules.errors import InputError

GAME, RULES, PASSES = "game", "rules", "passes"  # keys among what is stated

# How a rule is named before its value, and after it, where that is not just by its own name.
_BEFORE = {
    "draw": r"draw[ _-]?(?:count|size|mode)?|turn|flip|cards[ _]per[ _]draw",
    "cells": r"(?:free[ _-]?)?cells",
    "worry_back": r"worry(?:ing)?[ _-]?back",
    "vegas": r"vegas[ _]scoring|vegas(?= *[:=])",
    "fan": r"fanned|fan(?= *[:=])",
    PASSES: r"(?:max(?:imum)?[ _])?passes|pass[ _]limit",
    "redeals": r"(?:max(?:imum)?[ _])?(?:redeals|recycles)",
}
_AFTER = {
    "draw": r"cards? (?:draw|at a time)|at a time",
    "cells": r"(?:free[ -]?)?cells?",
    PASSES: r"pass(?:es)?(?: through the (?:stock|deck))?",
    "redeals": "redeals?",
    "suits": "suits?",
    "reserves": "reserves?(?: piles?)?",
    "decks": "decks?",
    "piles": "piles?",
}
_VALUES = {word: str(number) for number, word in enumerate(NUMBER_WORDS, 1)}
_VALUES |= {"single": "1", "no": "0", "none": "0", "infinite": "unlimited", "null": "unlimited"}
_COUNT = rf"(?:[0-9]{{1,9}}|unlimited|{'|'.join(_VALUES)})"
_END = r"(?![\w♣♦♥♠]|\.\d| times| +[\dAKQJT]\b)"
_RULES_LINE = regex(r"\W*(?:rules?|rule ?set|variant|mode) *[:=,;\t]", re.I)
_IDLE = regex(r"\b(?:and|with|rules?|cards?|allowed|mode|scoring)\b|[\W_]+", re.I)


def rules_in(text: str, options: tuple[Option, ...]) -> tuple[dict[str, Any], str]:
    """The rules that a line states, as options, and the words that are left over.

    A line that is headed `Rules:` must be understood in full.
    """
    stated: dict[str, Any] = {}
    heading = _RULES_LINE.match(text)
    rest = text[heading.end() :] if heading else text
    for name, pattern in _patterns(options, bool(heading)):
        while found := pattern.search(rest):
            key, value = _setting(name, found["value"], options)
            if stated.setdefault(key, value) != value:
                raise InputError(f"it gives the rule {key} twice")
            rest = f"{rest[: found.start()]} , {rest[found.end() :]}"
    left = " ".join(_IDLE.sub(" ", rest).split())
    if heading and left:
        raise InputError(f"{quoted(left)} is no rule of this game; see `winnable games`")
    return stated, left if stated or heading else text


def _setting(name: str, written: str | None, options: tuple[Option, ...]) -> tuple[str, Any]:
    option = next(o for o in options if o.name == (PASSES if name == "redeals" else name))
    word = (written or "yes").lower()
    if option.parse is truth:
        return name, word in ("yes", "true", "on", "with", "1", "allowed")
    word = _VALUES.get(word, word) if name in _AFTER else word
    if name == "redeals" and word.isdecimal():
        word = str(int(word) + 1)
    return option.name, option.read(word)


@functools.lru_cache(maxsize=16)
def _patterns(options: tuple[Option, ...], headed: bool) -> list[tuple[str, re.Pattern[str]]]:
    """Those with the value last come first, so that `draw 3 passes 2` is read in pairs."""
    named = [(option.name, option) for option in options]
    named += [("redeals", option) for option in options if option.name == PASSES]
    named.sort(key=lambda pair: -len(pair[0]))
    ways = [(name, way) for name, option in named for way in _value_last(name, option, headed)]
    ways += [
        (name, rf"(?P<value>{_COUNT})[ -](?:{_AFTER[name]})\b")
        for name, _ in named
        if name in _AFTER
    ]
    return [(name, re.compile(rf"(?<![\w-]){way}", re.I)) for name, way in ways]


def _value_last(name: str, option: Option, headed: bool) -> Iterator[str]:
    key = f"(?:{_BEFORE.get(name, name.replace('_', '[ _-]?'))})"
    if name == RULES:
        if option.choices:
            yield rf"(?P<value>{'|'.join(option.choices)})\b(?! *[:=]| scoring)" + " rules" * (
                not headed
            )
    elif option.parse is truth:
        yield rf"{key}(?: *[:=,\t] *| )(?P<value>yes|no|true|false|on|off|0|1|(?:not )?allowed)\b"
        yield rf"(?:(?P<value>no|without|with) )?{key}\b"
    elif name in _AFTER:
        yield rf"{key}(?: *[:=\t] *|[,;]|[ -]?)(?P<value>{_COUNT}){_END}"
    elif name != "title":
        value = r"(?P<value>\[[\d, ]*\]|[\w-]+)"
        yield rf"{key}(?: *[:=] *| +){value}" if headed else rf"^{key} *[:=] *{value}$"
