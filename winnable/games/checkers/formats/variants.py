"""What files and playing sites call the variants, by name and by PDN's GameType."""

import re
import unicodedata
from typing import NamedTuple

from winnable.core.patterns import regex
from winnable.core.text import quoted
from winnable.rules.checkers import VARIANTS, Side, Variant
from winnable.rules.errors import InputError

TEN_BY_TEN = "10x10 draughts, which is not supported"

# The beginnings of words, without accents, so that every gender and case of a name is covered.
_STEMS = {
    "casual": "casual",
    "english": "english american british straight anglais ingles englisch engels англи американ",
    "italian": "italian italien итальян",
    "pool": "pool jamaican zimbabwe пул",
    "spanish": "spanish espanol espanhol espagnol spagnol spanisch испан",
    "russian": "russ ruso rusa shashki русск",
    "brazilian": "bra[sz]il bresil бразил",
    "czech": "czech cesk чешск",
}
_STEM = "|".join(f"(?P<{name}>{stems.replace(' ', '|')})" for name, stems in _STEMS.items())
_NO_RULES = regex(
    "draughts?|checkers?|chequers?|dam(?:as?|es?|men)|шашки|rules?|variant|game|standard|normal"
    "|classic|default|from|position|8x8|64"
)
_LARGE = regex("interna[ctz]ion|10x10|100|polish|frisian|frysk|международ")

_BY_TYPE = {str(variant.game_type): variant for variant in VARIANTS.values() if variant.game_type}
_OTHER_TYPES = {
    "0": "chess",
    "20": "10x10 draughts",
    "27": "Canadian draughts",
    "28": "Portuguese draughts",
    "30": "Turkish draughts",
    "31": "Thai draughts",
    "40": "Frisian 10x10 draughts",
    "41": "Spantsiretti draughts",
}
_GAME_TYPE = regex(
    r"0*([0-9]{1,3})(?:,([WB])(?:,([0-9]{1,2}),([0-9]{1,2})(?:,([ANS])([0-3])(?:,([01]))?)?)?)?,?"
)


class GameType(NamedTuple):
    """`corner` is where square 1, or a1 if `lettered`, lies for the side that starts."""

    variant: Variant | None = None
    starts: Side | None = None
    lettered: bool = False
    corner: int | None = None
    mirrored: bool | None = None


def variant_called(name: str) -> Variant | None:
    """The variant that a name such as `American/English` stands for; None if it says nothing.

    Every word must be understood, so `Russian giveaway` is refused and not taken for `russian`.
    """
    letters = unicodedata.normalize("NFKD", name.lower().replace("\u00d7", "x"))
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    named = {_variant_of(word) for word in words if not _NO_RULES.fullmatch(word)}
    if named == {"english", "pool"}:  # American pool
        named = {"pool"}
    if not named:
        return VARIANTS["english"] if words == ["checkers"] else None
    if len(named) == 1 and (only := named.pop()):
        return VARIANTS[only]
    if any(map(_LARGE.match, words)) and not {"64", "8x8"} & {*words}:
        raise InputError(f"the variant {quoted(name)} is {TEN_BY_TEN}")
    raise unknown_variant(name)


def variant_titled(title: str) -> Variant | None:
    """The variant that a whole title names, as `Russian draughts` does and `Russell` does not."""
    words = title.lower().split()
    if len(words) < 2 or not any(map(_NO_RULES.fullmatch, words)):
        return VARIANTS.get(" ".join(words).strip('"'))
    try:
        return variant_called(title)
    except InputError:
        return None


def unknown_variant(name: object) -> InputError:
    return InputError(
        f"unknown variant {quoted(name)}; --variant takes one of {', '.join(VARIANTS)}"
    )


def variant_asked(name: object) -> Variant:
    """The variant that a user chose, by any of its names."""
    if isinstance(name, str) and (variant := variant_called(name)):
        return variant
    raise unknown_variant(name)


def read_game_type(text: str) -> GameType:
    """A GameType tag in its short or full form. Some programs write a name in it."""
    text = text.strip("? ")
    if not text[:1].isdigit():
        return GameType(variant_called(text))
    if not (fields := _GAME_TYPE.fullmatch(text.upper().replace(" ", ""))):
        raise InputError(f"GameType {quoted(text)} is not written like 21 or 21,B,8,8,N1,0")
    number, colour, width, height, notation, corner, inverted = fields.groups()
    other = _OTHER_TYPES.get(number)
    if not other and width and (width, height) != ("8", "8"):
        other = f"{width}x{height} draughts"
    if other or number not in _BY_TYPE:
        cause = f": it is {other}" * bool(other)
        raise InputError(f"GameType {quoted(text)} is not a supported variant{cause}")
    starts: Side | None = "white" if colour == "W" else "black" if colour else None
    mirrored = inverted == "1" if inverted else None
    return GameType(
        _BY_TYPE[number], starts, notation != "N", int(corner) if corner else None, mirrored
    )


def _variant_of(word: str) -> str | None:
    return stem.lastgroup if (stem := re.match(_STEM, word)) else None
