"""Cut PDN text into games, tags and written moves. Nothing here knows the rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from winnable.core.text import quoted

MAX_NESTING = 32
MAX_PLIES = 10_000  # in one game, with its variations

# Russian files often type a square with the Cyrillic letters that look like a, c, e and x.
_LATIN = str.maketrans("\u0430\u0441\u0435\u0445", "acex")
_LETTER = "[a-h\u0430\u0441\u0435]"
_SQUARE = rf"(?:{_LETTER}[0-9]|[0-9]{{1,2}})(?![0-9])"
_DASH = "\\-\u2010-\u2014\u2212"
_JOIN = rf"[ \t]*+[{_DASH}x:\u00d7\u0445][ \t]*+\n?"
_HALF = r"(?:1/2|\u00bd|0[.,]5)"
_TO = rf"[ \t]?[{_DASH}:][ \t]?"
_RESULT = rf"(?:[012]{_TO}0|0{_TO}[12]|1{_TO}1|{_HALF}{_TO}{_HALF}|1/2)(?![0-9])"
_QUOTE = '["\u201c\u201d]'
# No part fails after reading far, so scanning takes linear time whatever the text.
_TOKEN = re.compile(
    rf"""
      (?P<skip>[\s,\ufeff\u200b\x1a]++|(?:[%;]|^\#|^//).*+)
    | (?P<result>{_RESULT}|\*)
    | (?P<move>(?P<squares>{_SQUARE}(?:{_JOIN}{_SQUARE}){{1,24}}|(?:{_LETTER}[0-9]){{2}}\b)
        (?P<star>\*(?=\s*+[^\s\[]))?)
    | (?P<number>[0-9]{{1,5}})[ ]?[.\u2026]++
    | (?P<dots>[.\u2026]++)
    | (?P<tag>\[\s*+(?P<name>\w++)\s*+{_QUOTE}(?P<value>(?:\\.|.)*?)(?:{_QUOTE}[ \t]*+\]|$))
    | (?P<comment>\{{(?P<words>(?:(?!\n\[\w++[ ]")[^}}])*+)(?P<closed>\}})?)
    | (?P<mark>[!?]++|\([!?]++\)|\$[0-9]{{1,3}})
    | (?P<open>\() | (?P<close>\))
    | (?P<word>[^\s(){{\[]++|\[)
    """,
    re.X | re.M | re.I,
)
_SQUARES = re.compile("[a-h][0-9]|[0-9]+")
_GLYPHS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!"}

_TAG_NAMES = {
    alias: name
    for name, aliases in {
        "Event": "dati evento torneo evenement toernooi turnier turnaj турнир",
        "Site": "luogo lugar lieu plaats ort misto место",
        "Date": "anno data datum fecha дата",
        "Round": "turno ronda ronde runde kolo тур",
        "White": "bianco blancas blancs brancas wit weiss weiß bily bílý белые",
        "Black": "red nero negras noirs pretas zwart schwarz cerny černý черные чёрные",
        "Result": "risultato resultado résultat resultat uitslag ergebnis vysledek результат",
        "Opening": "apertura дебют",
        "FEN": "",
        "SetUp": "",
        "GameType": "",
        "Variant": "",
    }.items()
    for alias in (name.lower(), *aliases.split())
}


@dataclass
class Written:
    """A move as the file has it, with what follows it. `number` is the last move number seen."""

    squares: list[str]
    text: str
    number: int | None
    marks: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    variations: list["WrittenLine"] = field(default_factory=list)


@dataclass
class WrittenLine:
    moves: list[Written] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # before the first move
    span: slice = field(default_factory=lambda: slice(0))  # of a variation, in the text

    def note(self, words: str) -> None:
        (self.moves[-1] if self.moves else self).comments.extend(words.replace("}", " ").split())


@dataclass
class WrittenGame:
    tags: dict[str, str] = field(default_factory=dict)
    line: WrittenLine = field(default_factory=WrittenLine)
    result: str = "*"
    fault: str = ""  # why it cannot be read


def plain_result(text: str) -> str:
    """A result as `1-0`, `0-1`, `1/2-1/2` or `0-0`. Anything else is `*`."""
    if not re.fullmatch(_RESULT, text := text.strip()):
        return "*"
    ends = text[0] + text[-1]
    if len(text.replace(" ", "")) > 3 or "/" in text or ends in ("11", "\u00bd\u00bd"):
        return "1/2-1/2"
    return "-".join(ends.replace("2", "1"))


def scan(text: str) -> Iterator[WrittenGame]:
    """The games of a file. A fault spoils only its own game; titles between games are skipped."""
    builder = _Builder(text)
    for token in _TOKEN.finditer(text):
        if builder.is_past(token):
            yield from builder.finish()
            builder = _Builder(text)
        builder.take(token)
    yield from builder.finish()


def _tag_name(token: re.Match[str]) -> str:
    name = token["name"]
    return _TAG_NAMES.get(name.lower(), name[0].upper() + name[1:])


class _Builder:
    """Gathers one game's tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.game = WrittenGame()
        self.open = [self.game.line]  # the main line, then the variations inside it
        self.number: int | None = None
        self.plies = 0
        self.ended = self.titled = False

    def is_past(self, token: re.Match[str]) -> bool:
        """Whether this token belongs to the next game."""
        if token.lastgroup == "tag":
            begun = self.ended or self.plies > 0 or self.titled
            return begun or _tag_name(token) in self.game.tags
        return self.ended and token.lastgroup in ("move", "number", "word")

    def finish(self) -> Iterator[WrittenGame]:
        if len(self.open) > 1:
            self._fail("a variation is never closed")
        if self.game.tags or (self.plies and not self.titled):
            yield self.game

    def take(self, token: re.Match[str]) -> None:
        kind, line = token.lastgroup, self.open[-1]
        if kind == "move":
            self._move(token)
        elif kind == "number":
            if self.titled:  # the title is over
                self.game, self.plies, self.titled = WrittenGame(), 0, False
                self.open = [self.game.line]
            self.number = int(token["number"])
        elif kind == "tag":
            self.game.tags[_tag_name(token)] = re.sub(r'\\([\\"])', r"\1", token["value"])
        elif kind == "result" and len(self.open) == 1:
            self.ended = True
            if (result := plain_result(token[0])) != "*":
                self.game.result = result
        elif kind == "comment":
            line.note(token["words"])
            if not token["closed"]:
                self._fail("a comment is never closed")
        elif kind == "mark" and line.moves:
            line.moves[-1].marks.append(_GLYPHS.get(token[0], token[0].strip("()")))
        elif kind == "open":
            self._open(token)
        elif kind == "close":
            self._close(token)
        elif kind == "word":
            self._word(token[0])

    def _fail(self, cause: str) -> None:
        self.game.fault = self.game.fault or cause

    def _move(self, token: re.Match[str]) -> None:
        self.plies += 1
        if self.plies > MAX_PLIES:
            self._fail(f"it has more than the limit of {MAX_PLIES:,} moves")
            return
        text = "".join(token["squares"].split()).lower().translate(_LATIN)
        marks = ["$7"] if token["star"] else []  # the only move
        self.open[-1].moves.append(Written(_SQUARES.findall(text), text, self.number, marks))

    def _open(self, token: re.Match[str]) -> None:
        if len(self.open) > MAX_NESTING:
            self._fail(f"its variations are nested deeper than the limit of {MAX_NESTING}")
        else:
            self.open.append(WrittenLine(span=slice(token.end(), None)))

    def _close(self, token: re.Match[str]) -> None:
        if len(self.open) == 1:
            self._fail("a ) closes no variation")
            return
        variation, line = self.open.pop(), self.open[-1]
        variation.span = slice(variation.span.start, token.start())
        if variation.moves and line.moves:
            line.moves[-1].variations.append(variation)
            self.number = line.moves[-1].number
        else:
            line.note(self.text[variation.span])

    def _word(self, word: str) -> None:
        """Loose words are a title or a comment, unless they could be a mistyped move."""
        if not (self.game.tags or self.plies or self.number):
            self.titled = True
        elif len(self.open) == 1 and re.search(r"[0-9\[]", word):
            self._fail(f"{quoted(word)}{f' at move {self.number}' * bool(self.number)} is no move")
        else:
            self.open[-1].note(word)
