"""Deals written as lines of text: labels, cards and face-down marks, and where each deal ends."""

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from winnable.core.text import quoted, warn
from winnable.rules.cards import DECK, RANKS, SUITS, UNKNOWN, Card, Pile, card_of, parse_card
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK

SUIT_MARK = "[CDHS♣♦♥♠♧♢♡♤]"
RANK_MARK = "(?:10|[2-9ATJQK])"
CARD = f"{RANK_MARK}{SUIT_MARK}"

DECK_LABEL, GAME_LABEL, PASS_LABEL, PILE_LABEL = "deck", "game", "pass", "pile"
FOUNDATIONS_LABEL, SEEN_LABEL = "foundations", "seen"

_HALF = len(DECK) // 2
_MAX_WORDS = 400  # in one line
_SEPARATORS = str.maketrans(",;\t\"'", "     ")
_COMMENT = re.compile(r"^\s*#(?!#\s*(?:[#|>)\]]|" + CARD + r"\b))|//|(?<![#\w?])#(?!#)|###", re.I)
_LABEL = re.compile(r"([a-z]+)?[ _]?(?:(\d\d?)(?![\w♣♦♥♠♧♢♡♤]))?(?!\w) *(=(?!=)|[:.)])?", re.I)
_WORD = re.compile(r"==>|<==|[|<>()\[\]-]|[^\s|<>()\[\]-]+")
_HEIGHT = re.compile(f"({SUIT_MARK})-(0|{RANK_MARK})(?!\\w)", re.I)  # H-7: hearts up to the seven
_DIGIT_CARDS = {
    f"{rank:02}{suit + 1}": card_of(rank, suit) for rank in range(1, 14) for suit in range(4)
}


class Line(NamedTuple):
    number: int  # in the file, from 1
    label: str | None
    cards: Pile = ()
    down: tuple[bool, ...] | None = None  # which cards are face down, if the line says
    value: int | None = None  # the number in a label such as `pile 3`, or after `pass` or `game`

    def fault(self, reason: str) -> InputError:
        return InputError(f"line {self.number}: {reason}")


class Vocabulary(NamedTuple):
    labels: Mapping[str, str]  # each word that may begin a line, and the label that it means
    size: int  # the cards of a whole deal
    bare_ranks: bool = False  # whether a card may be written without its suit


def without_comment(line: str) -> str:
    """A line up to its `#` or `//`. `##` among cards is an unknown card, not a comment."""
    found = _COMMENT.search(line)
    return line[: found.start()] if found else line


def split_deals(text: str, vocabulary: Vocabulary) -> list[list[Line]]:
    """The lines of each deal in tidy text."""
    deals: list[list[Line]] = []
    labels: set[tuple[str | None, int | None]] = set()
    count = 0
    for line in _lines(text, vocabulary):
        if line.label == SEEN_LABEL and deals:  # its cards lie in other lines
            deals[-1].append(line)
            continue
        name = (line.label, None if line.label == PASS_LABEL else line.value)
        if name in labels or line.label == GAME_LABEL or len(line.cards) > 40:
            begins = count > _HALF
        elif vocabulary.bare_ranks:  # the stock may be complete before the other piles are given
            begins = count >= vocabulary.size and line.label in (None, DECK_LABEL, STOCK)
            begins &= line.label is None or (STOCK, None) in labels or not labels
        else:
            begins = count >= vocabulary.size and (bool(line.cards) or name == (PILE_LABEL, 1))
        if begins or not deals:
            deals.append([])
            labels, count = set(), 0
        deals[-1].append(line)
        if line.label and name != (PILE_LABEL, None):
            labels.add(name)
        if line.label != SEEN_LABEL:
            count += len(DECK) if line.label == GAME_LABEL else len(line.cards)
        if line.label == FOUNDATIONS_LABEL and not vocabulary.bare_ranks:
            count += sum(max(0, RANKS.find(card[0])) for card in line.cards)
    if len(deals) > 1 and count < _HALF and not labels - {(PASS_LABEL, None)}:
        deals[-2:] = [deals[-2] + deals[-1]]  # too few for a deal: the last one's surplus
    return deals


def _lines(text: str, vocabulary: Vocabulary) -> Iterator[Line]:
    """The lines that hold part of a deal."""
    started = warned = False
    for number, written in enumerate(text.split("\n"), 1):
        body = without_comment(written).translate(_SEPARATORS).strip()
        if not body.strip("-=_*~ ") and body != "-":
            continue
        try:
            line = _line(number, body, vocabulary)
        except InputError as error:
            if not _is_title(body, vocabulary):
                raise InputError(f"line {number}: {error}") from None
            if started and not warned:
                warn(f"line {number} was passed over as a title: {quoted(written)}")
                warned = True
        else:
            started = True
            yield line


def _line(number: int, body: str, vocabulary: Vocabulary) -> Line:
    if game := re.fullmatch(r"game *: *(-?\d{1,30})", body, re.I):
        return Line(number, GAME_LABEL, value=int(game[1]))
    if re.fullmatch(r"\d{30,}|\d{3}(?: +\d{3})+", body):
        return Line(number, DECK_LABEL, _digit_cards(body.replace(" ", "")))
    label, index, rest = _split_label(body, vocabulary)
    if label == PASS_LABEL:
        if not re.fullmatch(r"\d{1,9}", digits := rest or str(index)):
            raise InputError("`pass` takes the number of the current pass, from 1")
        return Line(number, label, value=int(digits))
    if label == FOUNDATIONS_LABEL:
        rest = _HEIGHT.sub(lambda found: "" if found[2] == "0" else found[2] + found[1], rest)
    return Line(number, label, *_cards(rest, vocabulary), index)


def _split_label(body: str, vocabulary: Vocabulary) -> tuple[str | None, int | None, str]:
    if found := _LABEL.match(body):
        word, digits, mark = found.groups()
        rest = body[found.end() :].strip()
        if word and (label := {SEEN_LABEL: SEEN_LABEL, **vocabulary.labels}.get(word.lower())):
            takes_number = label == PILE_LABEL or mark or body[len(word) :][:1].isdigit()
            if digits and vocabulary.bare_ranks and not takes_number:
                return label, None, body[len(word) :]  # in `stock 7 K`, the 7 is a card
            if digits or len(word) > 1:
                return label, int(digits) if digits else None, rest
        if not word and (mark == ":" or (digits and (mark or not vocabulary.bare_ranks))):
            return PILE_LABEL, int(digits) if digits else None, rest
    return None, None, body


def _cards(text: str, vocabulary: Vocabulary) -> tuple[Pile, tuple[bool, ...] | None]:
    """Cards, and which are face down: those before `|`, in brackets, or just after `-`."""
    if len(text) > 10 * _MAX_WORDS or len(words := _WORD.findall(text)) > _MAX_WORDS:
        raise InputError("it is far too long for a deal")
    cards: list[Card] = []
    down: list[bool] = []
    marked = bracketed = dashed = False
    for word in words:
        if word == "|":
            down, marked = [True] * len(down), True
        elif word in "<([" or word in ">)]":
            bracketed = word in "<(["
        elif word not in ("==>", "<==", "-") and word.lower() not in ("empty", "none"):
            run = _word_cards(word, vocabulary)
            cards += run
            down += [bracketed or dashed] * len(run)
        dashed = word == "-" and not re.search(r"- ", text)
    if down and all(down) and not marked and re.fullmatch(r"\[[^\[\]]*\]", text.strip()):
        return tuple(cards), None  # brackets round a whole list, as Python prints one
    return tuple(cards), tuple(down) if marked or any(down) else None


def _word_cards(word: str, vocabulary: Vocabulary) -> list[Card]:
    if vocabulary.bare_ranks and re.fullmatch(f"{RANK_MARK}|1", word, re.I):
        return [bare_rank(word)]
    if len(word) > 3 and re.fullmatch(f"(?:{CARD})+", word, re.I):
        return [parse_card(name) for name in re.findall(CARD, word, re.I)]
    if len(word) < 4 and re.fullmatch(SUIT_MARK + RANK_MARK, word, re.I):
        return [parse_card(word[1:] + word[0])]
    return [UNKNOWN if word == "?" else parse_card(word)]


def bare_rank(word: str) -> str:
    """A rank written alone, as its one letter."""
    return {"10": "T", "1": "A"}.get(word, word.upper())


def _digit_cards(digits: str) -> Pile:
    if len(digits) % 3:
        raise InputError(f"a deck in digits has 156 of them, three a card, not {len(digits)}")
    groups = [digits[start : start + 3] for start in range(0, len(digits), 3)]
    for number, group in enumerate(groups, 1):
        if group not in _DIGIT_CARDS:
            raise InputError(f"card {number} is {group}; ranks are 01 to 13 and suits 1 to 4")
    return tuple(_DIGIT_CARDS[group] for group in groups)


def digits_of(cards: Pile) -> str:
    return "".join(f"{RANKS.index(card[0]) + 1:02}{SUITS.index(card[1]) + 1}" for card in cards)


def _is_title(body: str, vocabulary: Vocabulary) -> bool:
    """Whether an unreadable line is prose, rather than part of a deal with a slip in it."""
    words = re.findall(r"[^\s:|<>()\[\]]+", body[:2000])
    if not any(re.search(r"[^\W\d]{3}", word) and len(word) > 3 for word in words):
        return False
    if 3 * sum(bool(re.fullmatch(CARD, word, re.I)) for word in words) >= len(words):
        return False
    labels = [word for word in vocabulary.labels if len(word) > 3 and word != DECK_LABEL]
    return len(words) > 3 or not difflib.get_close_matches(words[0].lower(), labels, 1, 0.85)
