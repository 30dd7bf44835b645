"""A line of text as a label and its cards, a row of headings, stated rules, or other words."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from winnable.core.cards import names
from winnable.core.cards.headings import columns_of, split_label
from winnable.core.cards.labels import read_label
from winnable.core.cards.names import CARD, bare_rank, read_cards
from winnable.core.cards.shape import (
    BASE,
    BY_PILE,
    DECK,
    FOUNDATIONS,
    HEADER,
    NUMBER,
    PASS,
    PILE,
    TABLEAU,
    TEXT,
    Line,
    Shape,
)
from winnable.core.cards.stated import GAME, PASSES, rules_in
from winnable.core.options import Option
from winnable.core.patterns import regex
from winnable.rules.cards import RANKS, UNKNOWN
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK

MAX_LENGTH = 4000  # of a line that is part of a deal

_COMMENT = regex(
    rf"^\s*#(?!#\s*(?:[#|>)\],;]|$|{CARD}\b)|\d+ *[:.)] *\W?(?:{CARD}|\?))|(?<!:)//"
    r"|(?<![#\w?^])(?<!^)#(?!#)|(?<=\s)###",
    re.I,
)
_PILE_NUMBER = regex(r"((?:pile|col|column|tableau|stack|reserve|foundation) ?)#(?= ?\d)", re.I)
_CARDS = "(?:[2-9ATJQK][CDHS](?: |$)){1,40}"
_PLAIN = regex(rf"(?:([0-9]{{1,2}})|stock): (?:({_CARDS})\| )?({_CARDS})")
_WIDEST = 150  # blanks in a row that can still be lining columns up
_WIDE = regex(rf"\s{{{_WIDEST},}}")
_TOO_LONG = "it is far too long for a deal"
# Over a sheet that has a row for each pile.
_CARD_HEADINGS = regex(
    r"(?:pile|column|label)(?: *+[,;\t] *+(?:(?:card|position)s? ?\d*+)?+)++", re.I
)
_REMARK = regex(r"(?<=\w) (\([a-z\d]+ [a-z][^()]*\))\W*$", re.I)
_RULED = regex(r"[-=_*~+|:,;\s\"]*")
_BULLET = regex(
    r"^\s*(?:[*•>] +|- (?=[^:]*:|\[[^\]]*\]$|[a-z]{3,} \d)|[-=#]{2,} ?(?=[a-z]{3,}\b(?! of)))", re.I
)
_EMPHASIS = regex(r"\*\*(?=\w)|(?<=[\w:])\*\*|(?<=[a-z]{3}) *[-=]{2,}\s*$|`", re.I)
_INNER_LABEL = regex(r"(?<=[\s,;|/])(?=(?:[a-z]{3,} ?#?\d{0,2}|[a-z]?\d\d?) ?:)", re.I)
_PASS = regex(r"(.*?)(?: *(?:of|/) *(\d{1,9}|unlimited))?[\s.,;]*", re.I)
_NAMED_GAME = regex(r"\W*game\s*[:=,;\t]\s*(?:#?(-?\d{1,30})|([a-z][^;:]{0,60}))[\s,;]*", re.I)


def without_comment(line: str) -> str:
    """A line up to its `#` or `//`. `##` among cards is an unknown card, and `#3:` a label."""
    if "#" not in line and "//" not in line:
        return line
    found = _COMMENT.search(_PILE_NUMBER.sub(r"\1 ", line))
    return line[: found.start()] if found else line


def read_lines(
    texts: Iterable[str], shape: Shape[Any], rules: tuple[Option, ...]
) -> Iterator[Line]:
    """Every line that is not blank or a comment. One that cannot be read is TEXT."""
    for number, written in enumerate(texts, 1):
        if plain := _plain(number, written):
            yield plain
            continue
        if len(short := _WIDE.sub(" " * _WIDEST, written)) > MAX_LENGTH:
            short = without_comment(short)
        if len(short) > MAX_LENGTH:
            yield Line(
                number, written[:200], TEXT, body=short[:200], trouble=_TOO_LONG, refused=True
            )
            continue
        for text in shape.rewrite(short).split("\n"):
            text = _EMPHASIS.sub("", _BULLET.sub("", _uncommented(text, shape)))
            text = text.replace('"', "").rstrip()
            if _RULED.fullmatch(text) and not _holds_places(text, shape):
                continue
            line = Line(number, short, body=text)
            try:
                yield from _read(line, shape, rules)
            except InputError as error:
                yield line._replace(label=TEXT, trouble=str(error))


def _plain(number: int, text: str) -> Line | None:
    """A line of our own text format, as most of a large file's are."""
    if not (found := _PLAIN.fullmatch(text)):
        return None
    label, place = (PILE, int(found[1])) if found[1] else (STOCK, None)
    hidden, shown = (found[2] or "").split(), found[3].split()
    down = (True,) * len(hidden) + (False,) * len(shown) if hidden else None
    return Line(number, text, label, (*hidden, *shown), place, down, body=text.partition(" ")[2])


def _uncommented(text: str, shape: Shape[Any]) -> str:
    """A comment that is nothing but a label is a Markdown heading."""
    heading = re.fullmatch(r"\s*#+ *([a-z][\w ,()]{2,40}):?\s*", text, re.I)
    if heading and (label := read_label(heading[1], shape)) and label.name not in (DECK, PASS):
        return heading[1] + ":"
    return without_comment(text)


def _holds_places(text: str, shape: Shape[Any]) -> bool:
    return text.strip(" \t,;") == "-" or (shape.in_rows and set(text.split()) == {"--"})


def _read(line: Line, shape: Shape[Any], rules: tuple[Option, ...]) -> list[Line]:
    text = line.body
    if game := _NAMED_GAME.fullmatch(text):
        if game[1] and shape.numbered:
            return [line._replace(label=NUMBER, place=int(game[1]))]
        said = _words(line._replace(body=game[2] or ""), rules)  # as in `game: Klondike draw 3`
        return [said._replace(body="", stated=said.stated + ((GAME, said.body),) * bool(said.body))]
    if columns := columns_of(text, shape):
        return [line._replace(label=HEADER, columns=columns)]
    if _CARD_HEADINGS.fullmatch(text):
        return []
    is_short = len(text) < 60 and not re.search(rf"\b{CARD}", text)  # as `reserves: 3` is
    if is_short and (said := _words(line, rules)).stated and not said.body:
        return [said]
    try:
        return _several(line, shape) or _one(line, shape)
    except InputError as error:
        said = _words(line, rules)
        return [said._replace(trouble=said.trouble or str(error))]


def _words(line: Line, rules: tuple[Option, ...]) -> Line:
    """A line that is no pile, with the rules that it states taken out of it."""
    try:
        stated, rest = rules_in(line.body.rstrip(",; \t"), rules)
    except InputError as error:
        return line._replace(label=TEXT, trouble=str(error), refused=True)
    return line._replace(label=TEXT, body=rest, stated=tuple(stated.items()))


def _several(line: Line, shape: Shape[Any]) -> list[Line]:
    """The piles of a line that has a label for each."""
    if line.body.count(":") < 2:
        return []
    pieces = [""]
    for piece in _INNER_LABEL.split(line.body):
        if ":" in pieces[-1]:
            pieces.append("")
        pieces[-1] += piece
    if len(pieces) < 2 or any(split_label(piece, shape)[0] is None for piece in pieces):
        return []
    parts = (line._replace(body=piece.rstrip(" \t,;|/")) for piece in pieces)
    return [read for part in parts for read in _one(part, shape)]


def _one(line: Line, shape: Shape[Any]) -> list[Line]:
    label, body = split_label(line.body, shape)
    if ":" in line.body and (remark := _REMARK.search(line.body)):
        # `stock: ... (top card last)` goes with the label
        fuller, rest = split_label(
            line.body[: remark.start()].replace(":", f" {remark[1]}:", 1), shape
        )
        label, body = (fuller, rest) if fuller and fuller.hidden is None else (label, body)
    if re.fullmatch(r"\W*draw\.?", line.body, re.I):
        raise InputError("this is a move")
    if label:
        line = line._replace(label=label.name, place=label.place, top_first=label.top_first)
        body = body.strip(" \t,;")
    line = line._replace(body=body)
    if line.label == PASS:
        return [_pass(line, shape)]
    if line.label == BASE:
        if not (rank := bare_rank(body) or bare_rank(body[:-1])):
            raise InputError("the base is a rank, such as 5 or J")
        return [line._replace(place=RANKS.index(rank) + 1)]
    is_number = re.fullmatch(r"#?\d{1,29}", body) or (line.place is not None and not body)
    if line.label == DECK and is_number:
        return [line._replace(label=TEXT, body="", place=None)]  # a title: `Deal 7`
    if line.label == STOCK and body.isdecimal() and not (shape.bare_ranks and bare_rank(body)):
        body += " unseen" * (len(body) < 4)
    if line.label == FOUNDATIONS:
        body = names.from_heights(body)
    if line.label in (None, TABLEAU, BY_PILE, DECK) and (groups := _groups(body, line, shape)):
        piles = [_with_cards(Line(line.number, line.text, body=g), g, shape) for g in groups]
        return [line._replace(label=TABLEAU, body=""), *piles] if line.label else piles
    line = _with_cards(line, body, shape)
    if label and label.hidden is not None:
        line = _hiding(line, label.hidden, shape)
    if line.label == PILE and len(line.cards) == len(shape.deck):
        return [line._replace(label=None, place=None)]  # a numbered row of a table of deals
    return [line._replace(place=None) if line.label == DECK else line]


def _with_cards(line: Line, body: str, shape: Shape[Any]) -> Line:
    gaps = shape.in_rows and line.label in (None, PILE)
    cards, down = read_cards(body, shape.bare_ranks, gaps)
    return line._replace(cards=cards, down=down)


def _hiding(line: Line, hidden: int, shape: Shape[Any]) -> Line:
    """A pile whose label counts its face-down cards, which it may or may not go on to list."""
    dealt = dict(enumerate(shape.heights, 1)).get(line.place or 0)
    if line.down or (
        len(line.cards) > hidden and len(line.cards) != dealt and UNKNOWN not in line.cards
    ):
        raise InputError("say which cards are face down once: `?? ?? 7C`, or `3H KD | 7C`")
    listed = len(line.cards) > hidden
    cards = line.cards if listed else (UNKNOWN,) * hidden + line.cards
    return line._replace(cards=cards, down=tuple(n < hidden for n in range(len(cards))))


def _pass(line: Line, shape: Shape[Any]) -> Line:
    found = _PASS.fullmatch(line.body.strip("() "))
    more = read_label(f"pass {found[1]}", shape) if found else None
    if not (found and more and more.name == PASS) or (more.place is None) == (line.place is None):
        raise InputError("give the number of the pass being played, as in `pass: 2`")
    limit = found[2] and (int(found[2]) if found[2].isdecimal() else found[2].lower())
    place = line.place if more.place is None else more.place
    return line._replace(place=place, stated=((PASSES, limit),) * bool(limit))


def _groups(body: str, line: Line, shape: Shape[Any]) -> list[str]:
    """The piles or rows of a line that holds them all, parted by a mark or in brackets."""
    fewest = (
        2 if line.label in (TABLEAU, BY_PILE) else min(len(shape.heights), len(shape.row_lengths))
    )
    if not fewest:
        return []
    inner = re.findall(r"\[([^\[\]]*)\]", body)
    whole = not re.sub(r"\[[^\[\]]*\]|[\s,\[\]]", "", body)
    choices = [inner] * whole + [
        body.strip(f" {mark}").split(mark) for mark in ";/|,\t" if mark in body
    ]
    for groups in choices:
        if len(groups) >= max(fewest, 3 if line.label is None or body.count("|") == 1 else 2):
            sizes = [len(read_cards(group, shape.bare_ranks)[0]) for group in groups]
            if max(sizes) > 1:
                return groups
    return []
