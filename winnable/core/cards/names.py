"""Cards as people write them: by name, in words, run together, or as so many unseen."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from winnable.core.cards.shape import GAP
from winnable.core.patterns import regex
from winnable.core.text import quoted
from winnable.rules.cards import DECK, KING, RANK, RANKS, SUITS, UNKNOWN, Card, Pile, card_of
from winnable.rules.errors import InputError

SUIT_MARK = "[CDHS♣♦♥♠♧♢♡♤]"
RANK_MARK = "(?:10|[2-9ATJQK])"
CARD = f"{RANK_MARK}{SUIT_MARK}"
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
MAX_CARDS = 400  # in one line

_RANK_WORDS = dict(zip((*NUMBER_WORDS, "jack", "queen", "king"), RANKS, strict=True))
_RANK_WORDS |= {"ace": "A", "deuce": "2", "knave": "J"}
_RANKS = {rank.lower(): rank for rank in RANKS} | _RANK_WORDS | {"10": "T"}
_BARE_RANKS = _RANKS | {str(number): rank for number, rank in enumerate(RANKS, 1)}
_SUITS = dict(zip("cdhs♣♦♥♠♧♢♡♤", SUITS * 3, strict=True))
_FACES = {  # Unicode's playing cards, which have a knight between the jack and the queen
    chr(0x1F0A0 + 16 * "SHDC".index(card[1]) + RANK[card] + (card[0] in "QK")): card
    for card in DECK
}
_NAMES = {rank + mark: _RANKS[rank] + suit for rank in _RANKS for mark, suit in _SUITS.items()}
_NAMES = {name: card for name, card in _NAMES.items() if len(name) < 3 or name[0] == "1"}
_NAMES |= {name[-1] + name[:-1]: card for name, card in _NAMES.items()} | _FACES
_NAMES |= dict.fromkeys(("??", "?", "##", "xx", "x", "**", "unknown", "unseen", "hidden"), UNKNOWN)
_BLANKS = ("-", "--", "---", ".", "..", "_", "__", "[]", "empty", "none", "nil")
_DIGITS = {f"{RANK[card]:02}{SUITS.index(card[1]) + 1}": card for card in DECK}

_UNSEEN = r"(?:\?\??|\#\#)"
_SUIT_WORD = r"(?:club|diamond|heart|spade)s?\b"
_TOKEN = regex(
    rf"""(?P<count>\d{{1,3}})(?:\ *[x\u00d7*]\ *{_UNSEEN}|{_UNSEEN}
        |(?:\ +cards?)?[\ ,]+(?:unseen|unknown|hidden|face[-\ ]?down|down|left|remaining)\b
            (?:\ +cards?\b)?
        |\ +cards?\b)
    |{_UNSEEN}\ *[x\u00d7*]\ *(?P<times>\d{{1,3}})\b
    |(?P<rank>{"|".join(_RANK_WORDS)}|{RANK_MARK})[-_\ ]*
        (?:(?:of[-_\ ]*)?(?P<word>{_SUIT_WORD})
        |(?:of\ +|(?<=\ )(?![a-z]))(?P<mark>{SUIT_MARK})(?!\w))
    |(?P<skip>==>|<==|\b(?:and|then|the)\b)
    |(?P<blank>\[\ *\]|-{{1,3}}(?![^\s,;|]))
    |(?P<sign>[|<>()\[\]+-])
    |(?P<name>[^\s,;/"'|<>()\[\]+-]+)""",
    re.I | re.X,
)
_FACE_UP = regex(r"\b(?:face[- ]?up|up|showing|visible)\b:?(?= *\w)", re.I)
_FACE_DOWN = regex(r"^\W*(?:face[- ]?down|down|hidden)\b:?", re.I)
_RUN = regex(rf"{CARD}|\?\?|##|[\U0001f0a1-\U0001f0de]", re.I)
_HEIGHT = regex(
    rf"(?<!\w)(?<!of )(?:({SUIT_MARK}) ?[-=:] ?|(?=([cdhs])){_SUIT_WORD}[-=: ]+)"
    rf"(0|none|{RANK_MARK})(?!\w| of)",
    re.I,
)


class Token(NamedTuple):
    card: Card | None  # None marks an empty place
    down: bool | None  # None if nothing says
    start: int
    end: int


def tokens(text: str, bare_ranks: bool = False, gaps: bool = False) -> list[Token]:
    """The cards of a line. Face down are those before `|` or `+`, in brackets, or after `-`."""
    found: list[Token] = []
    dashes = bool(re.search(r"(?<![^\s,])-[^\s-]", text))  # otherwise they only part the cards
    bracketed, last = False, ""
    for match in _TOKEN.finditer(text):
        if (sign := match["sign"]) and (sign == "+" or (sign == "|" and text.count("|") == 1)):
            found = [old._replace(down=True) if sign == "|" else old for old in found]
        elif sign and sign in "<([>)]":
            bracketed = sign in "<(["
        elif not sign and not match["skip"]:
            down = bracketed or (dashes and last == "-")
            marked = False if last == "+" else down or None
            for card in _cards_of(match, bare_ranks, gaps, bracketed):
                found.append(Token(card, marked, *match.span()))
            if len(found) > MAX_CARDS:
                raise InputError("it is far too long for a deal")
        last = sign or ""
    return found


def _cards_of(match: re.Match[str], bare: bool, gaps: bool, bracketed: bool) -> list[Card | None]:
    word = match[0].lower()
    if count := match["count"] or match["times"]:
        return [UNKNOWN] * int(count)
    if match["rank"]:
        return [_RANKS[match["rank"].lower()] + _SUITS[(match["word"] or match["mark"])[0].lower()]]
    if match["blank"] or word in _BLANKS:
        return [GAP if gaps else None]
    if bracketed and not bare and re.fullmatch(r"[0-9]{1,2}", word):
        return [UNKNOWN] * int(word)
    return list(_named(match[0].removesuffix("."), bare))


def _named(written: str, bare_ranks: bool) -> Iterator[Card]:
    word = written.lower()
    if word in _NAMES:
        yield _NAMES[word]
    elif bare_ranks and word in _BARE_RANKS:
        yield _BARE_RANKS[word]
    elif "".join(run := _RUN.findall(word)) == word and run:
        yield from (_NAMES[name] for name in run if name in _NAMES or _refuse(name))
    elif set(word) == {"?"}:
        yield from [UNKNOWN] * len(word)
    elif re.fullmatch(r"[0-9]{30,}", word):
        yield from digit_cards(word)
    elif bare_ranks and len(word) > KING and re.fullmatch(f"{RANK_MARK}+", word, re.I | re.A):
        yield from (_RANKS[rank] for rank in re.findall("10|.", word))
    else:
        sound = re.match(f"(?:{CARD}){{3,}}", written, re.I)
        _refuse(written[sound.end() :][:3] if sound else written)


def _refuse(word: str) -> bool:
    raise InputError(f"{quoted(word)} is not a card (write cards like 7C, TD or 10D)")


def read_cards(
    text: str, bare_ranks: bool = False, gaps: bool = False
) -> tuple[Pile, tuple[bool, ...] | None]:
    """A line's cards, and which of them are face down if it says."""
    words = text.split()
    if len(words) <= MAX_CARDS and all(word in RANK for word in words):
        return tuple(words), None
    if re.fullmatch(r"\d{3}(?:[ ,]+\d{3})+", text):
        return digit_cards(re.sub(r"\D", "", text)), None
    if _FACE_UP.search(text):
        text = _FACE_DOWN.sub(" ", _FACE_UP.sub("|", text))
    if listed := re.fullmatch(r"\s*[\[(]([^\[\]()]*[^\d\s\[\]()][^\[\]()]*)[\])][\s,]*", text):
        text = text if gaps else listed[1]  # brackets round a whole list, as Python prints one
    found = [token for token in tokens(text, bare_ranks, gaps) if token.card]
    cards = tuple(token.card for token in found if token.card)
    if any(token.down is False for token in found):
        return cards, tuple(token.down is not False for token in found)
    down = tuple(bool(token.down) for token in found)
    return cards, down if any(down) or text.count("|") == 1 else None


def spell_cards(text: str) -> str:
    """`text` with each card that is in words given its short name."""

    def short(match: re.Match[str]) -> str:
        return str(_cards_of(match, False, False, False)[0]) if match["rank"] else match[0]

    return _TOKEN.sub(short, text)


def from_heights(text: str) -> str:
    """Foundations written by suit and height, such as `H-7 C-0`, as their top cards."""

    def top_card(found: re.Match[str]) -> str:
        return " " if found[3].lower() in ("0", "none") else found[3] + (found[1] or found[2])

    return _HEIGHT.sub(top_card, text)


def bare_rank(word: object) -> str | None:
    """A rank written alone, as its one letter."""
    return _BARE_RANKS.get(str(word).strip().lower())


def numbered_card(name: str) -> str:
    """A card whose rank is 1, 11, 12 or 13, as programs write them, with a letter for it."""
    found = re.fullmatch(rf"(1[123]?)({SUIT_MARK})", name.strip(), re.I)
    return card_of(int(found[1]), 0)[0] + found[2] if found else name


def digit_cards(digits: str) -> Pile:
    if len(digits) % 3:
        raise InputError(f"a deck in digits has three for each card, but there are {len(digits)}")
    groups = [digits[start : start + 3] for start in range(0, len(digits), 3)]
    for number, group in enumerate(groups, 1):
        if group not in _DIGITS:
            raise InputError(f"card {number} is {group}; ranks are 01 to 13 and suits 1 to 4")
    return tuple(_DIGITS[group] for group in groups)


def digits_of(cards: Pile) -> str:
    names = {card: digits for digits, card in _DIGITS.items()}
    return "".join(names[card] for card in cards)
