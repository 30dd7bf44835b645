"""The words of PDN, and of games as people type them."""

import re

from winnable.core.patterns import regex

# Russian files often type a square with the Cyrillic letters that look like a, c, e and x.
_LATIN = str.maketrans("\u0430\u0441\u0435\u0445", "acex")
_LETTER = "[a-h\u0430\u0441\u0435]"
_CELL = rf"{_LETTER}[0-9](?![0-9])"
_SQUARE = rf"(?:{_LETTER}[0-9]|[0-9]{{1,2}})(?![0-9])"
_DASH = "\\-\u2010-\u2015\u2212"
_SIGN = rf"(?:->|[{_DASH}x:\u00d7\u0445\u2192]|to\b)"
_JOIN = rf"[ \t\xa0]*+{_SIGN}[ \t\xa0]*+\n?"
MOVE = (
    rf"(?:{_SQUARE}(?:{_JOIN}{_SQUARE}){{1,24}}"
    rf"|(?:{_CELL}){{2,25}}\b"  # c3d4
    rf"|{_LETTER}{_SIGN}?{_CELL}(?:{_JOIN}{_CELL}){{0,24}}\b)"  # cd4, c:e5
)
_HALF = r"(?:1/2|\u00bd|0[.,]5)"
_TO = rf"[ \t]?[{_DASH}:][ \t]?"
_RESULT = rf"(?:[012]{_TO}0|0{_TO}[12]|1{_TO}1|{_HALF}{_TO}{_HALF}|1/2)(?![0-9])"
DATE = r"(?:[0-9]{1,2}[-./][0-9]{1,2}[-./][0-9]{4}|[0-9]{4}[-./][0-9]{1,2}[-./][0-9]{1,2})\b"
_QUOTE = '["\u201c\u201d]'
FEN = r"[bw?][ ]?:[ ]?(?:[bw]:)?[bw](?![a-z]{3})(?:[0-9a-hkw,:-]|(?<=[,:bwk])[ ]|[ ](?=[,:]))*+\.?"

TAG_NAMES = {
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
_LABELS = TAG_NAMES | {"game type": "GameType", "rules": "Variant", "variante": "Variant"}
_LABEL = "|".join(map(re.escape, _LABELS))

# No part fails after reading far, so scanning takes linear time whatever the text.
TOKEN = regex(
    rf"""
      (?P<skip>[\s,|\ufeff\u200b\x1a]++|{_QUOTE}|[{_DASH}\u2022][ \t])
    | (?P<date>{DATE})
    | (?P<number>[0-9]{{1,5}}(?:[ ]?[.\u2026]++(?!5{_TO}0)|[:-](?=[ \t]++{_SQUARE}[{_DASH}x])))
    | (?P<result>{_RESULT}|\*)
    | (?P<move>(?P<squares>{MOVE})(?P<star>\*(?=\s*+[^\s\[]))?)
    | (?P<count>[0-9]{{1,3}}(?P<bracket>\))?(?=[\s,;|."]{{0,20}}+{MOVE}))
    | (?P<dots>[.\u2026]++)
    | (?P<tag>\[\s*+(?P<name>\w++)\s*+{_QUOTE}(?P<value>(?:\\.|.)*?)(?:{_QUOTE}[ \t]*+\]|$))
    | (?P<comment>\{{(?P<words>(?:(?!\n\[\w++[ ]")[^}}])*+)(?P<closed>\}})?)
    | (?P<mark>[!?]++(?!:[bw])|\([!?]++\)|\$[0-9]{{1,3}})
    | (?P<open>\() | (?P<close>\))
    | (?P<aside>(?:%|^\#|^//).*+) | (?P<semicolon>;)
    | (?P<setup>/[ ]*+(?:fen[ ]*+)?{_QUOTE}?
        (?P<placed>[bw?][ ]?:[^/"\u201d\n]{{0,1000}}+){_QUOTE}?[ ]*+/)
    | (?P<fen>{FEN})
    | (?P<side>(?:(?:black|white|red):?|then)[ \t]++(?={MOVE}))
    | (?P<label>(?P<boxed>\[[ ]*+)?(?P<key>{_LABEL})(?(boxed)[ :=]++|[ \t]*+[:=][ \t]*+)
        (?!(?!{_RESULT})(?:1[.)][ ]?)?{MOVE}(?![-0-9]))
        (?P<said>(?(boxed)[^\]\n]*+\]?|(?:{FEN}|.*+))))
    | (?P<word>[^\s(){{\[;]++|\[)
    """,
    re.X | re.M | re.I,
)
_SQUARES = regex("[a-h][0-9]?|[0-9]+")
_RESULT_WORDS = {"draw": "1/2-1/2", "drawn": "1/2-1/2", "=": "1/2-1/2"}


def read_move(written: str) -> tuple[list[str], str]:
    """The names of a move's squares, and the move without spaces."""
    text = "".join(written.split()).lower().translate(_LATIN)
    return _SQUARES.findall(text), text


def plain_result(text: str) -> str:
    """A result as `1-0`, `0-1`, `1/2-1/2` or `0-0`. Anything else is `*`."""
    if not re.fullmatch(_RESULT, text := text.strip()):
        return _RESULT_WORDS.get(text.lower(), "*")
    ends = text[0] + text[-1]
    if len(text.replace(" ", "")) > 3 or "/" in text or ends in ("11", "\u00bd\u00bd"):
        return "1/2-1/2"
    return "-".join(ends.replace("2", "1"))


def tag_of(token: re.Match[str]) -> tuple[str, str]:
    """The name and value of `[Name "value"]`, of a line `Name: value`, or of a bare FEN."""
    if token.lastgroup == "fen":
        return "FEN", token[0]
    if token.lastgroup == "label":
        return _LABELS.get(token["key"].lower(), "Comment"), token["said"].strip("\"'] \t")
    name, value = token["name"], re.sub(r'\\([\\"])', r"\1", token["value"])
    return TAG_NAMES.get(name.lower(), name[0].upper() + name[1:]), value
