"""The lines of a deal that hold no pile. Each is a title, is remarked on, or is refused."""

import itertools
import re
from typing import Any

from winnable.core.cards.headings import split_label
from winnable.core.cards.labels import ORDINALS, nearest_label, tells_other_order
from winnable.core.cards.names import CARD, NUMBER_WORDS, RANK_MARK, SUIT_MARK, spell_cards
from winnable.core.cards.shape import DECK, TABLEAU, TEXT, Line, Notes, Shape
from winnable.core.patterns import regex
from winnable.core.text import quoted

# Keys that say nothing of the position or the rules.
_METADATA = """id uuid name title label seed numbering number index date time created saved
    timestamp author player user source site app url link comment comments note notes description
    tags version format schema score grade difficulty level result verdict winnable solvable nodes
    seconds length"""
METADATA = frozenset(_METADATA.split())
# Words that do, or may.
TELLING = regex(
    r"(?<![a-z])(?:stock|talon|waste|discard|foundation|tableau|pile|column|cell|reserve"
    r"|pass(?:es)?|redeal|recycle|round|cycle|through|draw|drawn|turn|flip|face|hidden|vegas"
    r"|worry|rule|order|upside|thoughtful|unlimited)s?(?![a-z])",
    re.I,
)
_VALUE = regex(rf"\d|\b(?:last|final|no|{'|'.join(NUMBER_WORDS + ORDINALS[1:])})\b", re.I)
_ORIGIN = regex(
    r"\b(?:seed|deal|game|no|number)\W{0,3}(?:ms)?-?\d+|#\d+|after \d+ moves?"
    r"|\d+[-/.]\d+[-/.]\d+(?:[T ]\d+:\d+(?::\d+)?)?",
    re.I,
)
_ANSWER = regex(r"\W*(?:(?:un)?winnable|solved|impossible|unknown:|solution\b)", re.I)
_MOVE = regex(
    r"\s*(?:moves?(?: \w+)? *:(?! *\d+ *$)|(?:\d+[.)] *|- )?"
    r"(?:(?:draw|redeal)(?: *x\d+| \d+ times|,.*)?$|turn the waste|deal a row"
    rf"|(?:move )?{CARD} (?:from|to|on|onto|home)\b))",
    re.I,
)
_NO_ANSWER = regex(rf"\b(?:pass|redeals|round)\b|(?:{CARD}){{9}}|\d{{30}}", re.I)
_SURE_CARD = regex(rf"\b(?:{CARD}|(?:10|[2-9])[cdhs])(?!\w)|\?\?|(?i:{CARD}){{3}}|\d{{30}}")


def without_asides(lines: list[Line], shape: Shape[Any], notes: Notes) -> list[Line]:
    """The lines that describe the position, and those that state the game or its rules."""
    kept: list[Line] = []
    answer: list[Line] = []  # what a solver printed beneath the table
    begun = False
    ours = any(line.text.startswith("Rules: ") for line in lines[1:2])
    last = max((line.number for line in lines if line.cards), default=0)
    for line, below in itertools.zip_longest(lines, lines[1:]):
        if line.label != TEXT:
            begun |= bool(line.cards)
            kept.append(line)
        elif begun and below and below.text.startswith("Rules: ") and ours:
            kept.append(line)  # the title of our next table
        elif _is_metadata(line) or not (
            line.body or line.refused or (answer and ":" not in line.text)
        ):
            kept.append(line)
        elif _is_answer(line, shape, bool(answer), begun, ours and line.number > last):
            answer.append(line)
        else:
            _judge(line, shape, notes, amid=begun and line.number < last)
            kept.append(line)
    if answer:
        first, end = answer[0].number, answer[-1].number
        where = f"line {first} was" if first == end else f"lines {first} to {end} were"
        notes.append(
            f"{where} passed over, from {quoted(answer[0].text)}; "
            "moves are played only when they are given to --moves"
        )
    return kept


def _is_answer(line: Line, shape: Shape[Any], within: bool, begun: bool, below_ours: bool) -> bool:
    """Whether a line is part of a verdict, a hint or a list of moves that follows the table."""
    if _NO_ANSWER.search(line.text[:400]) and line.text.count(" ") < 6:
        return False
    if within:
        return True
    if begun and (_ANSWER.match(line.text) or _MOVE.match(line.text)):
        return True
    return begun and below_ours and not _is_slip(line, shape)


def _is_metadata(line: Line) -> bool:
    key = re.match(r"\W*+([a-z ]++)[:=,;\t]", line.text, re.I)
    named = key is not None and key[1].strip().lower() in (*METADATA, "minimum moves needed")
    if not named or line.stated or line.refused or tells_other_order(line.text):
        return False
    return not re.search(r"\bpass\b", line.text, re.I) and len(_SURE_CARD.findall(line.text)) < 3


def _is_slip(line: Line, shape: Shape[Any]) -> bool:
    """Whether a line was meant as part of the table."""
    label, _ = split_label(line.text, shape)
    if label and label.name not in (DECK, TABLEAU) and re.match(r"[^:=]{0,40}[:=]", line.text):
        return not _MOVE.match(line.text)
    words = re.findall(r"[^\s:,;|<>()\[\]]+", line.body[:2000])
    cards = RANK_MARK + SUIT_MARK + "?" * shape.bare_ranks
    share = sum(bool(re.fullmatch(f"-?{cards}", word, re.I)) for word in words) / (len(words) or 1)
    return share > 1 / 2 or (share >= 1 / 3 and not shape.bare_ranks and len(words) > 3)


def _judge(line: Line, shape: Shape[Any], notes: Notes, amid: bool) -> None:
    """Refuse a line that could describe the position or the rules, and remark on a doubtful one."""
    text = _ORIGIN.sub(" ", re.sub(re.escape(shape.title), " ", line.body[:2000], flags=re.I))
    head, colon, value = text.partition(":")
    if line.refused:
        raise line.fault(line.trouble)
    if _MOVE.match(line.text):
        raise line.fault("these are moves; give them with --moves")
    if _SURE_CARD.search(spell_cards(text)) or _is_slip(line, shape):
        if colon and split_label(text, shape)[0] is None and not _SURE_CARD.search(head):
            meant = nearest_label(head.strip(), shape)
            advice = f"is it {meant!r}?" if meant else shape.example()
            raise line.fault(f"{shape.title} has no pile called {quoted(head)} ({advice})")
        if line.trouble and (_is_slip(line, shape) or len(text.split()) < 4):
            raise line.fault(line.trouble)
        raise line.fault(f"it holds cards, but is no pile ({shape.example()})")
    if not re.search(r"[^\W\d]{3}|[^\x00-\u2000]", line.body) and text.strip(" -/.:"):
        raise line.fault(line.trouble)
    words = re.findall(r"[^\W\d_]+", text)
    meant = nearest_label(words[0], shape) if 0 < len(words) < 3 else None
    telling = TELLING.search(text) or (meant and meant not in ("deal", "deck", "board", "table"))
    if (telling and _VALUE.search(text)) or tells_other_order(text):
        raise line.fault(
            "this may describe the position or the rules, but cannot be read; write a line such "
            "as `pass: 2`, `draw: 3` or `stock, last drawn first: ...`, or make it a # comment"
        )
    if telling or amid or (colon and _VALUE.search(value) and len(words) < 4):
        notes.append(f"line {line.number} was passed over as a title: {quoted(line.text)}")
