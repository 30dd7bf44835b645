"""Finding the moves in a text that may also hold a board, a verdict or prose."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from winnable.core.cards.lines import without_comment
from winnable.core.cards.names import CARD
from winnable.core.patterns import regex
from winnable.core.text import quoted, warn
from winnable.rules.errors import InputError

T = TypeVar("T")

MAX_MOVES = 10_000
MAX_PROSE = 200  # lines before or after the moves

_SHORT_LINE = 6  # words
_BOARD_LINES = 3  # this many lines of nothing but cards are a table
_WORD_BREAKS = str.maketrans({",": " ", "@": " @ ", "♣": "C", "♦": "D", "♥": "H", "♠": "S"})
_OUR_HEADING = regex(r"\A[A-Z].*\nRules:.*\n(?:.*\n)*?(?= *1\. )")
_OUR_VERDICT = regex(r"(?:Winnable in \d|Unwinnable:|Unknown:|Best score: \d)")
_ANNOUNCED = regex(r"^ *(?:(?:moves?|solution)(?: made)? *:|solved in \d.*)", re.I | re.M)
_BOARD = regex(rf"^\W*(?:\w+ ?\d* ?:)?(?:[\s<>|\[\]+-]*+(?:{CARD}|\d{{3}}))+\W*$", re.I | re.M)
_PART = regex(r"^(?:stock|talon|waste|foundations?|cells|hole|pass|seen)\b[\w ,]*:.*", re.I | re.M)
_NUMBER = regex(
    r"(?:move |step )?\d{1,6}"
    rf"(?:[.):]\s*|[\s,]+(?=draw|turn|redeal|{CARD} (?:from|to|on|home)\b))|[-*•] +|\[[ x]\] +",
    re.I,
)
_NEXT_NUMBER = regex(r";| / |(?<!pile)(?<!to)(?<!on) (?=\d{1,6}[.)] +\S)", re.I)
_SLIP = regex(rf"^{CARD}(?: [a-z]{{3}}| ?[->])|\b(?:on|onto|to) (?:{CARD}|pile \d+)$", re.I)
_WORDED = regex(rf"(?:move )?{CARD} (?:from|to|on|onto|->)|(?:draw|deal)\b.{{,6}}$", re.I)
_RESULT = regex(r"\(?(?:deal result|done|took|solved)\b", re.I)


def listed_moves(text: str, read: Callable[[str], list[T]], notations: Sequence[str]) -> list[T]:
    """The moves among lines that may begin and end with other matter.

    No line is dropped in silence, bar what `solve` prints around its own: it might be a move.
    """
    text = _OUR_HEADING.sub(lambda found: "\n" * found.group().count("\n"), text)
    lines = text.split("\n")
    start = _after_board(text, lines, read)
    unread = [(number, line) for number, line in enumerate(lines[:start], 1) if line.strip()]
    steps: list[T] = []
    for number, written in enumerate(lines[start:], start + 1):
        line = _ANNOUNCED.sub("", without_comment(written))
        line = " ".join(re.sub(r"[\"'`]", " ", line).split()).strip(",; ")
        if not line or (steps and _OUR_VERDICT.match(line)):
            continue
        pieces = [
            _NUMBER.sub("", part.strip(), 1) if _NUMBER.match(part.strip()) else part
            for part in _NEXT_NUMBER.split(line)
        ]
        found = [read(body) for part in pieces[: MAX_MOVES + 1] if (body := part.strip(", "))]
        if found and all(found):
            if steps and unread:
                raise _unreadable(*unread[0])
            _remark_on(unread)
            steps += [step for some in found for step in some]
            unread = []
            check_count(len(steps))
        elif any(found) or _resembles_move(pieces[0], pieces[0] != line, bool(steps), notations):
            raise _unreadable(number, written)
        else:
            unread.append((number, written))
            if len(unread) > MAX_PROSE:
                raise _unreadable(*unread[0])
    if unread and not steps:
        raise _unreadable(*unread[0])
    _remark_on(unread)
    if not steps:
        warn("the list of moves is empty")
    return steps


def _after_board(text: str, lines: list[str], read: Callable[[str], list[T]]) -> int:
    """How many lines at the start are a table, whose rows might pass for moves."""
    if (said := _ANNOUNCED.search(text)) and _is_board(text[: said.start()]):
        return text.count("\n", 0, said.start())
    end = 0
    for number, line in enumerate(lines[:MAX_PROSE], 1):
        if _PART.match(line) or (end == number - 1 > 0 and line[:1] == " " and _BOARD.match(line)):
            end = number
        elif not _BOARD.match(line[:400]) and line.strip() and read(line.strip()):
            break
    return end if _is_board("\n".join(lines[:end])) else 0


def _is_board(text: str) -> bool:
    rows = [line for line in text.split("\n")[:MAX_PROSE] if _BOARD.match(line[:400])]
    return len(rows) >= _BOARD_LINES or any(len(row) > 100 for row in rows)


def _resembles_move(body: str, numbered: bool, begun: bool, notations: Sequence[str]) -> bool:
    """Whether an unreadable line was probably meant as a move, and must not be passed over."""
    if _RESULT.match(body):
        return False
    words = words_of(body)
    cards = [word for word in words if re.fullmatch(rf"[<(\[-]?{CARD}[>)\]]?|[?#|-]+", word)]
    if len(cards) == len(words):
        return begun  # before the moves, it is a row of the board
    for pattern in notations:
        matches = [word for word in words if re.fullmatch(pattern, word)]
        if 2 * len(set(matches) - set(cards)) > len(set(words)):
            return True
        if begun and matches and len(words) <= _SHORT_LINE:
            return True
    if len(words) <= _SHORT_LINE and (_SLIP.search(body) or ("DRAW" in words and len(words) < 4)):
        return True
    if re.search(rf"\b{CARD}\b", body) and not _BOARD.match(body[:400]):  # cards amid words
        return True
    return bool(_WORDED.match(body)) or (begun and (numbered or len(words) < 3))


def check_count(count: int) -> None:
    if count > MAX_MOVES:
        raise InputError(f"there are more moves than the limit of {MAX_MOVES:,}")


def words_of(body: str) -> list[str]:
    """A line's words. Each `@`, MinimalKlondike's draw, is a word of its own."""
    return body.translate(_WORD_BREAKS).upper().split()


def _remark_on(unread: list[tuple[int, str]]) -> None:
    if unread:
        (first, text), (last, _) = unread[0], unread[-1]
        where = f"line {first} was" if first == last else f"lines {first} to {last} were"
        warn(f"{where} passed over, as holding no move: {quoted(text)}")


def _unreadable(number: int, line: str) -> InputError:
    return InputError(
        f"line {number}: cannot read {quoted(line)} as a move; write one such as `draw`, "
        "`6S on 7H` or `AC home`"
    )
