"""Lists of moves in our own two forms, JSON and the words that `solve` prints."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from winnable.core.cards.asides import METADATA
from winnable.core.cards.documents import choose
from winnable.core.cards.fields import as_list, card_list, count, key_of
from winnable.core.cards.move_lists import MAX_MOVES, check_count, listed_moves, words_of
from winnable.core.cards.names import CARD, RANK_MARK, bare_rank, spell_cards
from winnable.core.patterns import regex
from winnable.core.text import json_values, quoted, tidy, warn
from winnable.rules.cards import Card, Pile, parse_card
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.solitaire import (
    DRAW,
    REDEAL,
    STOCK,
    WASTE,
    CardMove,
    CountedMove,
    Move,
    positions,
)

P = TypeVar("P")
R = TypeVar("R")

MoveSource: TypeAlias = str | Mapping[str, Any] | Sequence[CardMove | Mapping[str, Any]]
# A written move becomes physical moves only once the position that it is played in is known.
Step: TypeAlias = Callable[[P], Iterable[CardMove]]
Told: TypeAlias = tuple[Step[P], Pile]  # a step, and the cards that it is said to turn up

_LONGEST = 200  # characters of one move
_KEYS = ("from", "to", "card", "count", "with", "shows")
_SHOWS = regex(r"[ ,(]+(?:turning up|turns up|showing|shows|revealing|reveals):? +(.+?)\)?$", re.I)
_DRAW = regex(
    r"(?:draw|deal|flip|turn)(?: (?:a card|a row|cards|(?:from )?(?:the )?stock))?"
    r"(?: *[x\u00d7] *(\d{1,4})| +(\d{1,4})(?: +times|x)| (twice))?(?: *\(.*\))?",
    re.I,
)
_REDEAL = regex(r"(?:re-?deal|recycle|turn (?:the )?(?:waste|stock) over)(?:[ ,]+.*pass.*)?", re.I)
_COUNT = regex(r"\(?\b(\d{1,3}) cards?\b\)?", re.I)
_PAIR = regex(rf"^((?:remove |pair )?{CARD}) *(?:and|with|\+|&) *({CARD})", re.I)
_ARROW = regex(r" *(?:-+>|=>|[→>]|(?<=\w)-(?=\w)| - ) *")
_FILLER = r"move|play|put|remove|pair|from|to|onto|on|into|in|the|its|a card|an?(?= +[a-z]{3})"


class Phrase(NamedTuple):
    """A card move as written. What it leaves out is found from the position."""

    card: Card | None
    source: str | None
    target: str | None
    onto: Card | None = None
    cards: int | None = None  # how many move
    partner: Card | None = None  # the other card of a pair


@dataclass(frozen=True)
class Notation(Generic[P]):
    """Another program's moves: blank-separated words that match `word`."""

    word: str
    step: Callable[[str], Step[P]]
    write: Callable[[Sequence[P], Sequence[CardMove]], str]


@dataclass(frozen=True)
class MoveFormat(Generic[P, R]):
    """Reads and writes one game's moves."""

    play: Callable[[P, Any, R], P]
    piles: Mapping[str, str]  # a pattern for each way to write a pile, and the pile's name
    complete: Callable[[Phrase, P], Iterable[CardMove]]
    describe: Callable[[CardMove, P, P], str]  # a card move in words, from before and after it
    drawn: Callable[[P], Card | None]  # the card that a draw has just turned up, if it names one
    draw: Move = DRAW  # what the word stands for
    bare_ranks: bool = False
    notations: Mapping[str, Notation[P]] = field(default_factory=dict)

    def read_moves(self, source: MoveSource, start: P, rules: R) -> list[CardMove]:
        """The moves that `source` holds, in any notation, each checked against the rules."""
        moves: list[CardMove] = []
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

    def move_texts(self, start: P, moves: Sequence[CardMove], rules: R) -> list[str]:
        """Each move in words."""
        line = list(positions(self.play, start, moves, rules))
        texts = []
        for move, before, after in zip(moves, line, line[1:], strict=False):
            if move[:2] == self.draw[:2]:
                card = self.drawn(after)
                plain = "draw" if move.target == WASTE else "deal a row"
                texts.append(f"draw, turning up {card}" if card else plain)
            elif move.target == STOCK:
                texts.append("turn the waste over")
            else:
                texts.append(self.describe(move, before, after))
        return texts

    def move_lines(self, start: P, moves: Sequence[CardMove], rules: R) -> list[str]:
        """The numbered lines that `solve` prints."""
        texts = self.move_texts(start, moves, rules)
        return [f"{number:3}. {text}" for number, text in enumerate(texts, 1)]

    def write_moves(
        self, start: P, moves: Sequence[CardMove], rules: R, notation: str = "text"
    ) -> str:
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
                return listed_moves(text, self._line, [n.word for n in self.notations.values()])
            one_document = len(values) == 1 and not _is_move(values[0])
            source = values[0] if one_document else values
        if isinstance(source, Mapping):
            members = {str(key).lower(): value for key, value in source.items()}
            if "moves" not in members:
                raise InputError('the JSON has no "moves"')
            source = members["moves"]
            if isinstance(source, str) and "{" not in source:
                return self.steps(source)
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
        members = {key_of(key): value for key, value in item.items()}
        if unknown := members.keys() - {*_KEYS, *METADATA}:
            warn(f"a move's field {quoted(min(unknown))} was passed over")
        source, target = (self._pile(members.get(key)) for key in ("from", "to"))
        card, partner = (self._card(members.get(key), key) for key in ("card", "with"))
        cards = None if members.get("count") is None else count(members["count"], "count", 1, 999)
        shows = card_list(members.get("shows") or (), "shows", self.bare_ranks)
        return self._phrase_step(Phrase(card, source, target, None, cards, partner)), shows

    def _card(self, name: object, key: str) -> Card | None:
        if len(cards := card_list(name or (), key, self.bare_ranks)) > 1:
            raise InputError(f"{key} is one card, not {len(cards)}")
        return cards[0] if cards else None

    def _pile(self, name: object) -> str:
        for pattern, pile in self.piles.items():
            if isinstance(name, str) and (found := re.fullmatch(pattern, name.strip(), re.I)):
                return found.expand(pile)
        raise InputError(f"{quoted(name)} is not a pile")

    def _phrase_step(self, phrase: Phrase) -> Step[P]:
        if (piles := phrase[1:3]) in (self.draw[:2], DRAW[:2], REDEAL[:2]):
            return lambda _: [Move(str(piles[0]), str(piles[1]))]
        return lambda position: self.complete(phrase, position)

    def _line(self, body: str) -> list[Told[P]]:
        """The moves of a line, if all of it is moves."""
        words = words_of(body)
        for notation in self.notations.values():
            if all(re.fullmatch(notation.word, word) for word in words):
                return [(notation.step(word), ()) for word in words]
        if told := self._told(body):
            return [told]
        # A comma parts two moves, unless it comes before `on 7H` or among the cards turned up.
        parts: list[str] = []
        for part in re.split(
            r",(?! *(?:turn(?:ing|s) up|show|reveal|on ))| then |(?<=draw) (?=draw)", body
        )[:MAX_MOVES]:
            if parts and _SHOWS.search(parts[-1]) and re.fullmatch(f" *{CARD} *", part, re.I):
                parts[-1] += " " + part
            elif part.strip():
                parts.append(part)
        moves = [self._told(part.strip()) for part in parts]
        return [told for told in moves if told] if all(moves) else []

    def _told(self, body: str) -> Told[P] | None:
        if len(body) > _LONGEST:
            return None
        body, names = spell_cards(body.rstrip(".")), Pile()
        if shows := _SHOWS.search(body):
            try:
                body, names = body[: shows.start()], card_list(shows[1], "", self.bare_ranks)
            except InputError:
                return None
        return (step, names) if (step := self._worded(body)) else None

    def _worded(self, body: str) -> Step[P] | None:
        if drawn := _DRAW.fullmatch(re.sub(r"^(\d+) ?[x\u00d7] (draw)$", r"\2 x\1", body)):
            times = 2 if drawn[3] else int(drawn[1] or drawn[2] or 1)
            return lambda _: [self.draw] * times
        if _REDEAL.fullmatch(body):
            return lambda _: [REDEAL]
        counted, paired = _COUNT.search(body), _PAIR.match(body)
        body = _ARROW.sub(" to ", _PAIR.sub(r"\1", _COUNT.sub(" ", body, 1)))
        if (phrase := self._phrase(body, bool(paired))) is None or (
            counted and not int(counted[1])
        ):
            return None
        cards, partner = counted and int(counted[1]), paired and parse_card(paired[2])
        return self._phrase_step(phrase._replace(cards=cards, partner=partner))

    def _phrase(self, body: str, paired: bool) -> Phrase | None:
        terms = list(self._terms(body))
        kinds = "".join(kind for kind, _ in terms)
        names: list[Any] = [name for _, name in terms]
        goes = re.search(r"\b(?:on|onto|to)\b", body, re.I)
        if kinds == "cpc" and not re.search(r"\bfrom\b", body, re.I):
            return Phrase(names[0], None, names[1], names[2])
        if kinds == "pp" and not (goes or names[0] == WASTE or "," in body):
            return None  # perhaps the headings of a board
        if (kinds == "cc" and not goes) or (kinds == "c" and not (paired or body[2:].strip())):
            return None
        if kinds == "cp" and not goes and re.search(r"\bfrom\b", body, re.I):
            return Phrase(names[0], names[1], None)
        places = {"cppc": (0, 1, 2, 3), "cpp": (0, 1, 2), "cpc": (0, 1, 3), "cp": (0, 2)}
        places |= {"cc": (0, 3), "pp": (1, 2), "ppc": (1, 2, 0), "pc": (1, 3), "c": (0,)}
        if kinds not in places or (kinds == "pc" and not goes):
            return None
        named = dict(zip(places[kinds], names, strict=True))
        return Phrase(named.get(0), named.get(1), named.get(2), named.get(3))

    def _terms(self, body: str) -> Iterator[tuple[str, str]]:
        """The cards (`c`) and piles (`p`) that a line names, in order, up to any other word."""
        rest = " ".join(re.sub(r"[(),]", " ", body).split())
        rank = f"|{RANK_MARK}|ace|jack|queen|king" if self.bare_ranks else ""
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
            elif rank and (alone := bare_rank(word)) and (word != "a" or not rest[:3].isalpha()):
                yield "c", alone


def _is_move(value: object) -> bool:
    return isinstance(value, Mapping) and {"from", "to"} <= set(map(key_of, value))
