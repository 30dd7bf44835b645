"""Lists of moves in our own two forms, JSON and the words that `solve` prints."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from winnable.core.cards.documents import as_list, card_list, choose
from winnable.core.cards.lines import CARD, RANK_MARK, bare_rank, without_comment
from winnable.core.text import json_values, quoted, tidy, warn
from winnable.rules.cards import Card, Pile, parse_card
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.solitaire import DRAW, REDEAL, STOCK, WASTE, CountedMove, Move, positions

P = TypeVar("P")
R = TypeVar("R")

MAX_MOVES = 10_000
MAX_PROSE = 200  # lines before or after the moves

MoveSource: TypeAlias = str | Mapping[str, Any] | Sequence[Move | Mapping[str, Any]]
# A written move becomes physical moves only once the position that it is played in is known.
Step: TypeAlias = Callable[[P], Iterable[Move]]
Told: TypeAlias = tuple[Step[P], Pile]  # a step, and the cards that it is said to turn up

_SHOWS = re.compile(r"[ ,]+(?:turning up|turns up|showing|revealing) +(.+)$", re.I)
_NUMBER = re.compile(r"\d{1,6}(?:[.):]\s*|\s+(?=draw|turn|redeal|" + CARD + " from))", re.I)
_DRAW = re.compile(r"draw(?: *[x\u00d7] *(\d{1,4})| +(\d{1,4}) +times)?(?: *\(.*\))?", re.I)
_REDEAL = re.compile(r"(?:redeal|turn the waste over)(?:[ ,]+.*pass.*)?", re.I)
_WORD_BREAKS = str.maketrans({",": " ", "@": " @ ", "♣": "C", "♦": "D", "♥": "H", "♠": "S"})
_HEADING = re.compile(r"\A[A-Z].*\nRules:(?:.*\n)+?(?= *1\. )")
_SHORT_LINE = 6  # words
_SLIP = re.compile(rf"^{CARD} [a-z]{{3}}|\b(?:on|onto|to) (?:{CARD}|pile \d)$", re.I)
_FILLER = r"(?:move|play|put|from|to|onto|on|into|in|the|its|an?(?= +[a-z]{3})|->|=>|[→>-])"


class Phrase(NamedTuple):
    """A card move as written. What it leaves out is found from the position."""

    card: Card | None
    source: str | None
    target: str | None
    onto: Card | None = None


@dataclass(frozen=True)
class Notation(Generic[P]):
    """Another program's moves: blank-separated words that match `word`."""

    word: str
    step: Callable[[str], Step[P]]
    write: Callable[[Sequence[P], Sequence[Move]], str]


@dataclass(frozen=True)
class MoveFormat(Generic[P, R]):
    """Reads and writes one game's moves."""

    play: Callable[[P, Move, R], P]
    piles: Mapping[str, str]  # a pattern for each way to write a pile, and the pile's name
    complete: Callable[[Phrase, P], Move]
    describe: Callable[[Move, P], str]  # a card move in words
    waste: Callable[[P], Sequence[Card]]
    bare_ranks: bool = False
    notations: Mapping[str, Notation[P]] = field(default_factory=dict)

    def read_moves(self, source: MoveSource, start: P, rules: R) -> list[Move]:
        """The moves that `source` holds, in any notation, each checked against the rules."""
        moves: list[Move] = []
        position = start
        for step, _ in self.steps(source):
            try:
                for move in step(position):
                    position = self.play(position, move, rules)
                    moves.append(move)
            except IllegalMoveError as error:
                raise IllegalMoveError(error.reason, len(moves) + 1) from None
            check_count(len(moves))
        return moves

    def move_texts(self, start: P, moves: Sequence[Move], rules: R) -> list[str]:
        """Each move in words."""
        line = list(positions(self.play, start, moves, rules))
        texts = []
        for move, before, after in zip(moves, line, line[1:], strict=False):
            if move.source == STOCK:
                texts.append(f"draw, turning up {self.waste(after)[-1]}")
            elif move.target == STOCK:
                texts.append("turn the waste over")
            else:
                texts.append(self.describe(move, before))
        return texts

    def move_lines(self, start: P, moves: Sequence[Move], rules: R) -> list[str]:
        """The numbered lines that `solve` prints."""
        texts = self.move_texts(start, moves, rules)
        return [f"{number:3}. {text}" for number, text in enumerate(texts, 1)]

    def write_moves(self, start: P, moves: Sequence[Move], rules: R, notation: str = "text") -> str:
        choose(notation, ("text", "json", *self.notations), "notation")
        if notation == "text":
            return "".join(line + "\n" for line in self.move_lines(start, moves, rules))
        if notation == "json":
            return json.dumps([move.to_json() for move in moves]) + "\n"
        line = list(positions(self.play, start, moves, rules))
        return self.notations[notation].write(line, moves) + "\n"

    def steps(self, source: MoveSource) -> list[Told[P]]:
        """What `source` says, not yet held against any position."""
        if isinstance(source, str):
            text = tidy(source)
            if (values := json_values(text)) is None:
                return self._text_steps(text)
            one_document = len(values) == 1 and not _is_move(values[0])
            source = values[0] if one_document else values
        if isinstance(source, Mapping):
            members = {str(key).lower(): value for key, value in source.items()}
            if "moves" not in members:
                raise InputError('the JSON has no "moves"')
            source = members["moves"]
        items = as_list(source, "the moves")
        check_count(len(items))
        steps = []
        for number, item in enumerate(items, 1):
            try:
                steps.append(self._json_step(item))
            except InputError as error:
                raise InputError(f"move {number}: {error}") from None
        return steps

    def _json_step(self, item: object) -> Told[P]:
        if isinstance(item, str) and (told := self._told(item.strip())):
            return told
        if isinstance(item, Move | CountedMove):
            item = item.to_json()
        if not isinstance(item, Mapping):
            raise InputError(f'a move is an object with "from" and "to", not {quoted(item)}')
        if not _is_move(item):
            raise InputError('it needs both "from" and "to"')
        members = {str(key).strip().lower(): value for key, value in item.items()}
        source, target = (self._pile(members.get(key)) for key in ("from", "to"))
        if isinstance(name := members.get("card"), list | dict):
            raise InputError(f"{quoted(name)} is not a card")
        phrase = Phrase(parse_card(name) if name else None, source, target)
        return self._phrase_step(phrase), card_list(members.get("shows") or (), "shows", self._card)

    def _card(self, name: object) -> Card:
        if self.bare_ranks and re.fullmatch(RANK_MARK, str(name), re.I):
            return bare_rank(str(name))
        return parse_card(name)

    def _pile(self, name: object) -> str:
        for pattern, pile in self.piles.items():
            if isinstance(name, str) and (found := re.fullmatch(pattern, name.strip(), re.I)):
                return found.expand(pile)
        raise InputError(f"{quoted(name)} is not a pile")

    def _phrase_step(self, phrase: Phrase) -> Step[P]:
        if phrase.source and phrase.target and STOCK in (phrase.source, phrase.target):
            move = Move(phrase.source, phrase.target)
            return lambda _: [move]
        return lambda position: [self.complete(phrase, position)]

    def _text_steps(self, text: str) -> list[Told[P]]:
        """The moves among lines that may begin and end with other matter.

        No line is dropped in silence, bar the heading that `solve` prints: it might be a move.
        """
        text = _HEADING.sub(lambda found: "\n" * found.group().count("\n"), text)
        steps: list[Told[P]] = []
        unread: list[tuple[int, str]] = []  # since the last move
        for number, written in enumerate(text.split("\n"), 1):
            line = " ".join(re.sub(r"[\"';]", " ", without_comment(written)).split()).strip(", ")
            if not line:
                continue
            numbered = _NUMBER.match(line)
            body = line[numbered.end() :].strip(", ") if numbered else line
            if found := self._foreign(body) or self._own(body):
                if steps and unread:
                    raise _unreadable(*unread[0])
                _remark_on(unread)
                steps += found
                unread = []
                check_count(len(steps))
            elif self._resembles_move(body, bool(numbered), bool(steps)):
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

    def _own(self, body: str) -> list[Told[P]]:
        if told := self._told(body):
            return [told]
        parts = [self._told(part.strip()) for part in re.split(",(?! *turning)", body)[:MAX_MOVES]]
        return [told for told in parts if told] if all(parts) else []

    def _told(self, body: str) -> Told[P] | None:
        names: Pile = ()
        if len(body) <= 200 and (shows := _SHOWS.search(body.rstrip("."))):
            try:
                body, names = body[: shows.start()], card_list(shows[1], "", self._card)
            except InputError:
                return None
        return (step, names) if (step := self._worded(body)) else None

    def _foreign(self, body: str) -> list[Told[P]]:
        words = _words(body)
        for notation in self.notations.values():
            wrong = [word for word in words if not re.fullmatch(notation.word, word)]
            if not wrong:
                return [(notation.step(word), ()) for word in words]
        return []

    def _resembles_move(self, body: str, numbered: bool, begun: bool) -> bool:
        """Whether an unreadable line was probably meant as a move, and must not be passed over."""
        words = _words(body)
        cards = [word for word in words if re.fullmatch(f"[<(-]?{CARD}[>)]?|[?#|-]+", word)]
        if len(cards) == len(words):
            return begun  # before the moves, it is a row of the board
        for notation in self.notations.values():
            matches = [word for word in words if re.fullmatch(notation.word, word)]
            if 2 * len(set(matches) - set(cards)) > len(set(words)):
                return True
            if begun and matches and len(words) <= _SHORT_LINE:
                return True
        if len(words) <= _SHORT_LINE and _SLIP.search(body):
            return True
        worded = re.match(rf"(move )?{CARD} (from|to|on|onto|->)|draw\b.{{,6}}$", body, re.I)
        return bool(worded) or (numbered and begun) or (begun and len(words) < 3)

    def _worded(self, body: str) -> Step[P] | None:
        if len(body) > 200:
            return None
        body = body.rstrip(".")
        if drawn := _DRAW.fullmatch(body):
            count = int(drawn[1] or drawn[2] or 1)
            return lambda _: [DRAW] * count
        if _REDEAL.fullmatch(body):
            return lambda _: [REDEAL]
        terms = list(self._terms(body))
        kinds = "".join(kind for kind, _ in terms)
        names: list[Any] = [name for _, name in terms]
        phrase = {
            "cppc": lambda: Phrase(*names),
            "cpp": lambda: Phrase(*names),
            "cpc": lambda: Phrase(names[0], names[1], None, names[2]),
            "cp": lambda: Phrase(names[0], None, names[1]),
            "cc": lambda: Phrase(names[0], None, None, names[1]),
            "pp": lambda: Phrase(None, *names),
            "ppc": lambda: Phrase(names[2], names[0], names[1]),
        }.get(kinds)
        if kinds == "cpc" and not re.search(r"\bfrom\b", body, re.I):
            return self._phrase_step(Phrase(names[0], None, names[1], names[2]))
        if kinds == "cc" and not re.search(r"\b(on|onto|to)\b|>|→", body, re.I):
            return None
        if kinds == "pp" and names[0] != WASTE and not re.search(r"\bto\b|[>→,]", body, re.I):
            return None  # perhaps the headings of a board
        return self._phrase_step(phrase()) if phrase else None

    def _terms(self, body: str) -> Iterator[tuple[str, str]]:
        """The cards (`c`) and piles (`p`) that a line names, in order, up to any other word."""
        rest = re.sub(r"\s*(->|=>|→)\s*", r" \1 ", re.sub(r"[(),]", " ", body)).strip()
        rank = f"|{RANK_MARK}" if self.bare_ranks else ""
        patterns = [*self.piles, _FILLER, CARD + rank]
        while rest:
            matches = (re.match(f"(?:{pattern})(?: +|$)", rest, re.I) for pattern in patterns)
            if not (found := next(filter(None, matches), None)):
                yield "?", rest
                return
            word, rest = found.group().strip(), rest[found.end() :]
            if re.fullmatch(CARD, word, re.I):
                yield "c", parse_card(word)
            elif any(re.fullmatch(pattern, word, re.I) for pattern in self.piles):
                yield "p", self._pile(word)
            elif rank and re.fullmatch(RANK_MARK, word, re.I):
                yield "c", bare_rank(word)


def _is_move(value: object) -> bool:
    return isinstance(value, Mapping) and {"from", "to"} <= {str(k).strip().lower() for k in value}


def check_count(count: int) -> None:
    if count > MAX_MOVES:
        raise InputError(f"there are more moves than the limit of {MAX_MOVES:,}")


def _remark_on(unread: list[tuple[int, str]]) -> None:
    if unread:
        (first, text), (last, _) = unread[0], unread[-1]
        where = f"line {first} was" if first == last else f"lines {first} to {last} were"
        warn(f"{where} passed over, as holding no move: {quoted(text)}")


def _unreadable(number: int, line: str) -> InputError:
    return InputError(f"line {number}: cannot read {quoted(line)} as a move")


def _words(body: str) -> list[str]:
    """A line's words. Each `@`, MinimalKlondike's draw, is a word of its own."""
    return body.translate(_WORD_BREAKS).upper().split()
