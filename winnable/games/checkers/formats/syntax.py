"""Cut PDN text into games, tags and written moves. Nothing here knows the rules.

Every token is understood, or is a title or comment, or earns its game a note or a fault.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from winnable.core.patterns import regex
from winnable.core.text import quoted
from winnable.games.checkers.formats.tokens import (
    DATE,
    MOVE,
    TOKEN,
    plain_result,
    read_move,
    tag_of,
)
from winnable.games.checkers.formats.variants import variant_titled

MAX_NESTING = 32
MAX_PLIES = 10_000  # in one game, with its variations

Token: TypeAlias = re.Match[str]

_HEADING = regex(r"\W*(game|round|board|problem|parti\w+|партия)\s*(no\.?|#|№)?\s*\d", re.I)
_GAME_BEGINS = regex(r"\s*+(\[|1[.)])")
_MISTYPED = regex(r"(?=.*\d)(?!.*[a-z]{3})\w{0,3}([-x:]+\w{0,3})+\W*")
_PIECES = regex(r"(\bk?[a-h]?\d\d?\b[, ]+){2}k?[a-h]?\d\d?\b|\bto (move|play)\b", re.I)
_HOLDS_MOVE = regex(rf"\b{MOVE}", re.I)
_REMARK = regex(rf"[ \t]*+(?>{MOVE})[!?]*+[ \t]++[^\W\d]{{2,}}+(?![\d:])", re.I)
_ABOUT_A_MOVE = regex(r"[!? ]*+(is|was|would|instead)\b", re.I)
_TAGS = ("tag", "label", "fen")


@dataclass(slots=True)
class Written:
    """A move as the file has it, with what follows it. `number` is the last move number seen."""

    squares: list[str]
    text: str
    number: int | None
    marks: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    variations: list["WrittenLine"] = field(default_factory=list)


class Setup(NamedTuple):
    """A position that is set up after `plies` moves of a line."""

    plies: int
    fen: str


@dataclass
class WrittenLine:
    start: int = 0  # of a variation, in the text
    end: int = 0
    moves: list[Written] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # before the first move
    setups: list[Setup] = field(default_factory=list)

    def note(self, words: str) -> None:
        (self.moves[-1] if self.moves else self).comments.extend(words.replace("}", " ").split())


@dataclass
class WrittenGame:
    start: int = 0  # scanning from here gives this game again
    tags: dict[str, str] = field(default_factory=dict)
    line: WrittenLine = field(default_factory=WrittenLine)
    result: str = "*"
    notes: list[str] = field(default_factory=list)  # what had to be assumed
    fault: str = ""  # why it cannot be read


def scan(text: str, start: int = 0) -> Iterator[WrittenGame]:
    """The games of a file, from `start`. A fault spoils only its own game."""
    builder, at = _Builder(text, start), start
    while token := TOKEN.match(text, at):
        if token.lastgroup == "skip":
            at = token.end()
            continue
        if builder.is_past(token):
            yield from builder.finish()
            builder = _Builder(text, at)
        at = builder.take(token)
    yield from builder.finish()


def _number(token: Token) -> int:
    return int(token[0].rstrip(" .\u2026:)-"))


class _Builder:
    """Gathers one game's tokens."""

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.game = WrittenGame(start)
        self.open = [self.game.line]  # the main line, then the variations inside it
        self.number: int | None = None
        self.numbered = (0, 0)  # the main line's last move number, and the plies before it
        self.plies = 0
        self.ended = self.tagged = False
        self.interruption = ""  # a line of prose since the last move

    @property
    def playing(self) -> bool:
        return self.plies > 0 and not self.ended

    def is_past(self, token: Token) -> bool:
        """Whether this token belongs to the next game."""
        kind = token.lastgroup
        if kind == "tag" or (kind in _TAGS and len(self.open) == 1):
            name = tag_of(token)[0]
            if name in self.game.tags and (self.tagged or kind != "tag"):
                return True
            return (self.ended or self.plies > 0) and (kind, name) != ("label", "Result")
        if self.ended:
            return kind in ("move", "number", "count", "setup") or (
                kind == "word" and bool(_MISTYPED.fullmatch(token[0]))
            )
        if kind in ("number", "count") and len(self.open) == 1 and self.plies:
            again = _number(token) == 1 and not token[0].endswith(("..", "\u2026"))
            replied = len(self.game.line.moves) > 1 or bool(self.interruption)
            return again and replied and self._begins_line(token) and not self.game.line.setups
        return False

    def finish(self) -> Iterator[WrittenGame]:
        game = self.game
        if len(self.open) > 1:
            self._fail("a variation is never closed")
        if self.tagged or self.plies or game.line.setups or "FEN" in game.tags or game.fault:
            yield game

    def take(self, token: Token) -> int:
        """Returns where the next token begins."""
        kind, line, main = token.lastgroup, self.open[-1], len(self.open) == 1
        if kind == "move":
            if main and self.playing and _ABOUT_A_MOVE.match(self.text, token.end()):
                if self._begins_line(token):
                    return self._prose(token, leads=True)
                self.game.notes.append(f"{token[0]} is taken as played, though words follow it")
            self._move(token)
        elif kind == "number" or (kind == "count" and main):
            self._count(token)
        elif kind == "tag" or (kind in _TAGS and main):
            self._tag(token)
        elif kind == "result" and main:
            self.ended = self.plies > 0 or bool(self.game.tags or line.setups)
            if self.ended and (result := plain_result(token[0])) != "*":
                self.game.result = result
        elif kind == "comment":
            line.note(token["words"])
            if not token["closed"]:
                self._fail("a comment is never closed")
        elif kind == "mark" and line.moves:
            line.moves[-1].marks.append(token[0].strip("()"))
        elif kind == "open":
            self._open(token)
        elif kind == "close":
            self._close(token)
        elif kind == "setup":
            line.setups.append(Setup(len(line.moves), token["placed"]))
        elif kind == "semicolon":
            return self._semicolon(token)
        elif kind == "aside":
            self.ended |= self.playing and main and bool(_HEADING.match(token[0]))
        elif kind in ("word", "date") and main:
            return self._word(token)
        elif kind in ("count", "label"):  # in a variation, so what follows is read for itself
            line.note(word := token["key"] or token[0].rstrip(")"))
            return token.start() + len(word)
        elif kind not in ("dots", "side"):
            line.note(token[0])
        return token.end()

    def _fail(self, cause: str) -> None:
        self.game.fault = self.game.fault or cause

    def _no_move(self, word: str) -> None:
        self._fail(f"{quoted(word)}{f' at move {self.number}' * bool(self.number)} is no move")

    def _begins_line(self, token: Token) -> bool:
        before = self.text[max(0, token.start() - 80) : token.start()]
        return not before.rpartition("\n")[2].strip(' \t\ufeff"|')

    def _tag(self, token: Token) -> None:
        name, value = tag_of(token)
        self.game.tags[name] = value
        self.tagged |= token.lastgroup == "tag"
        if token.lastgroup == "label" and name in ("White", "Black") and _PIECES.search(value):
            self._fail(f"{quoted(token[0])} lists pieces: write them as a FEN, like B:W21,K30:B1-4")

    def _count(self, token: Token) -> None:
        number, (last, before) = _number(token), self.numbered
        if token.lastgroup == "count" and not token["bracket"] and number != last + 1:
            self._no_move(token[0])
        self.number, self.interruption = number, ""
        if len(self.open) == 1:
            played = len(self.game.line.moves)
            if played > before and last and 2 * (number - last) > played - before + 1:
                self.game.notes.append(f"move {number} follows move {last}: moves may be missing")
            self.numbered = number, played

    def _move(self, token: Token) -> None:
        self.plies += 1
        if self.plies > MAX_PLIES:
            self._fail(f"it has more than the limit of {MAX_PLIES:,} moves")
            return
        squares, text = read_move(token["squares"])
        if len(self.open) == 1 and self.interruption:
            after, self.interruption = quoted(self.interruption), ""
            self.game.notes.append(f"{text}, after {after}, is taken as the game's next move")
        marks = ["$7"] if token["star"] else []  # the only move
        self.open[-1].moves.append(Written(squares, text, self.number, marks))

    def _open(self, token: Token) -> None:
        if len(self.open) > MAX_NESTING:
            self._fail(f"its variations are nested deeper than the limit of {MAX_NESTING}")
        else:
            self.open.append(WrittenLine(token.end()))

    def _close(self, token: Token) -> None:
        if len(self.open) == 1:
            self._fail("a ) closes no variation")
            return
        variation, line = self.open.pop(), self.open[-1]
        variation.end = token.start()
        if variation.moves and line.moves:
            line.moves[-1].variations.append(variation)
            self.number = line.moves[-1].number
        else:
            line.note(self.text[variation.start : variation.end])

    def _semicolon(self, token: Token) -> int:
        """Books put one between moves, and chess's PGN before a comment. PDN 3.0 has neither."""
        following = next(self._line_from(token.end()), None)
        kind = following and following.lastgroup
        if kind not in ("word", "label") and not _REMARK.match(self.text, token.end()):
            if kind == "move" and self.text[token.start() - 1 : token.start()].isspace():
                self.game.notes.append("a semicolon is taken to part moves, not to begin a comment")
            return token.end()
        if len(self.open) > 1:
            return token.end()
        end = self.text.find("\n", token.end())
        end = len(self.text) if end < 0 else end
        self._remark(self.text[token.end() : end])
        return end

    def _line_from(self, at: int) -> Iterator[Token]:
        while token := TOKEN.match(self.text, at):
            if token.lastgroup != "skip":
                yield token
            elif "\n" in token[0]:
                return
            at = token.end()

    def _word(self, token: Token) -> int:
        """Loose words are a title or a comment, unless they could be a mistyped move."""
        word, leads = token[0], self._begins_line(token)
        in_game = not self.ended and (self.plies or self.tagged or self.number)
        suspect = _MISTYPED.fullmatch(word) or (in_game and re.search(r"[0-9\[]", word))
        if suspect and token.lastgroup != "date":
            self._no_move(word)
            return token.end()
        if self.playing and not leads and not any(map(str.isalpha, word)):  # such as +- or =
            self.open[-1].note(word)
            return token.end()
        if leads and self.playing and _HEADING.match(self.text, token.start()):
            self.ended = True
        return self._prose(token, leads)

    def _prose(self, token: Token, leads: bool) -> int:
        end = self._end_of_prose(token, leads)
        prose = self.text[token.start() : end]
        if not (self.plies or self.game.tags) and (variant := variant_titled(prose)):
            self.game.tags["Variant"] = variant.name
        self._remark(prose)
        if leads and self.playing:
            self.interruption = prose
        return end

    def _end_of_prose(self, first: Token, leads: bool) -> int:
        """Prose takes the rest of its line, moves and all, unless the game plainly goes on."""
        tokens, stops = [first], {"tag", "comment", "setup", "fen", "aside"}
        stops |= {"open", "close"} if self.playing else set()
        for token in self._line_from(first.end()):
            kind, last = token.lastgroup, tokens[-1]
            if kind in stops or (kind == "label" and tag_of(token)[0] in ("Variant", "FEN")):
                break
            if kind == "result" and self.playing:
                if not (leads and any(self._line_from(token.end()))):
                    break
            elif kind == "move" and not self.playing:
                numbered = last.lastgroup == "number" or last["bracket"]
                if numbered and (_number(last) == 1 or not self.ended):
                    return last.start()
                if last.lastgroup == "move" or last[0].rstrip().endswith(":"):
                    opening = last if last.lastgroup == "move" else token
                    if not self._is_title(token):
                        return opening.start()
            elif kind == "number" and not leads and _number(token) == self.numbered[0] + 1:
                moves = [held for held in tokens if held.lastgroup == "move"]
                played = len(self.game.line.moves) - self.numbered[1]
                return (moves[0] if moves and played + len(moves) == 2 else token).start()
            tokens.append(token)
        return tokens[-1].end()

    def _is_title(self, token: Token) -> bool:
        """Whether a line that names an opening stands over a game."""
        end = self.text.find("\n", token.end(), token.end() + 80)
        over_game = end > 0 and _GAME_BEGINS.match(self.text, end)
        return bool(over_game) and all(
            t.lastgroup != "result" for t in self._line_from(token.end())
        )

    def _remark(self, prose: str) -> None:
        if self.playing or (self.tagged and not self.ended):
            self.open[-1].note(prose)
        words = re.sub(DATE, "", prose)
        if _HOLDS_MOVE.search(words) or any(map(_MISTYPED.fullmatch, words.split()[:200])):
            self.game.notes.append(f"{quoted(prose)} is taken as a remark, not as moves")
        elif not self.plies and _PIECES.search(prose):
            self.game.notes.append(
                f"{quoted(prose)} is taken as a title; only a FEN sets up pieces"
            )
