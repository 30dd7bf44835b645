"""Files of positions: a FEN on each line, JSON, PDN, or what the commands print."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from winnable.core.patterns import regex
from winnable.core.text import MAX_BATCH_BYTES, json_values, quoted, tidy, warn
from winnable.games.checkers.drawing import draw_board
from winnable.games.checkers.formats.fen import read_fen
from winnable.games.checkers.formats.pdn import chosen_games
from winnable.games.checkers.formats.records import ALL
from winnable.games.checkers.formats.tokens import FEN, MOVE
from winnable.games.checkers.formats.variants import read_game_type, variant_asked, variant_titled
from winnable.rules.checkers import Position, Variant, named_variant, positions
from winnable.rules.errors import InputError

_RULE_TAG = regex(r'\[\s*(gametype|variant)\s*"', re.I)
_TAG = regex(r'\[\s*(?!fen\b)\w+\s*"', re.I)
_RULES = regex(r'\W*(rules|variant|game\s?type)\b[\s:=,;"]+(.*?)[\s,;"]*', re.I)
_FEN = regex(rf"(?<![^\W_]){FEN}", re.I)
_FEN_GOES_ON = regex(r'\w|[^"\]\t\w]*k?[a-h]?\d', re.I)
_TURN = regex(r"\b(black|white)\s+(?:to\s+(?:move|play)|moves)\b", re.I)
_SQUARES = regex(
    rf"\b{MOVE}|\b[bw]:|\b(black|white|red|turn|fen)\s*[:=]\s*(k?[a-h]?\d|[bw]\b|black|white)"
    r"|\bk\d|(\b[a-h]?\d\d?[, ]+){2}[a-h]?\d\d?\b|^\W*([bwxo.]\W+){3}[bwxo.]\W*$",
    re.I,
)
_ROW = regex(r"\|[ .bwBW]{24}\|")
_DRAWN = regex(r"[|+].*|[●♛. ]*(\s+[a-h]?\d\d?){4}|b, w: men.*")
# What `solve` adds, and labels that cannot change the question.
_ANSWER = "best_move score pv verdict plies plies_at_most depth nodes seconds lines note"
_LABELS = """id name title label comment comments notes remark remarks description source author
    event site date url seed number tags difficulty"""


class Listed(NamedTuple):
    """`assumed` if neither the file nor its reader named the variant."""

    variant: Variant
    position: Position
    assumed: bool = False


def read_positions(text: str, variant: Variant | None, strict: bool = False) -> list[Listed]:
    """The positions of a file. `variant` overrides the file's own, or if `strict` must be it."""
    text = tidy(text, MAX_BATCH_BYTES)
    if _RULE_TAG.search(text):
        games = chosen_games(text, None if strict else variant, ALL, whole=True)
        found = [Listed(g.variant, positions(g.start, g.moves, g.variant)[-1]) for g in games]
    else:
        values = json_values(text)
        entries = list(_from_lines(text) if values is None else _from_json(values))
        found = []
        for place, fen, stated in entries:
            rules = (stated or variant if strict else variant or stated) or named_variant()
            try:
                found.append(Listed(rules, read_fen(fen, rules), not (variant or stated)))
            except InputError as error:
                raise InputError(f"{place}: " * (len(entries) > 1) + str(error)) from None
        others = {stated.name for _, _, stated in entries if stated and stated != variant}
        if others and variant and not strict:
            warn(f"--variant {variant.name} overrides the file's {min(others)}")
        if len(found) == 1 and values is None:
            _check_diagram(text, found[0])
    if not found:
        raise InputError("the file holds no FEN, such as B:W21-32:B1-12")
    if strict and (other := next((one for one in found if one.variant != variant), None)):
        raise InputError(f"the position is for --variant {other.variant.name}")
    return found


def variant_in(fields: dict[str, Any]) -> Variant | None:
    """The variant that a JSON object states."""
    rules = fields.get("rules")
    name = fields.get("variant") or (rules.get("variant") if isinstance(rules, dict) else rules)
    return None if name is None else variant_asked(name)


def _from_json(values: list[Any]) -> Iterator[tuple[str, Any, Variant | None]]:
    entries = (
        entry for value in values for entry in (value if isinstance(value, list) else [value])
    )
    known = {"fen", "game", "variant", "rules", *_ANSWER.split(), *_LABELS.split()}
    for number, entry in enumerate(entries, 1):
        given = entry if isinstance(entry, dict) else {"fen": entry}
        fields, place = {key.lower(): value for key, value in given.items()}, f"position {number}"
        if "fen" not in fields or str(fields.get("game", "checkers")).lower() != "checkers":
            raise InputError(f"{place}: a checkers position in JSON needs a 'fen'")
        if unknown := [key for key in fields if key not in known and not key.endswith("_id")]:
            raise InputError(f"{place}: the key {quoted(unknown[0])} is not understood")
        yield place, fields["fen"], variant_in(fields)


def _from_lines(text: str) -> Iterator[tuple[str, str, Variant | None]]:
    """A line that names the rules holds for the FENs below it, or if alone for them all."""
    fens: list[tuple[str, str, Variant | None]] = []
    stated: list[Variant | None] = [None]
    turns, answering = set(), False
    for number, whole in enumerate(text.splitlines(), 1):
        line, place = re.split("#|^%", whole)[0].strip(), f"line {number}"
        if fen := _FEN.search(line):
            before, rest = line[: fen.start()], line[fen.end() :]
            if _FEN_GOES_ON.match(rest) or _SQUARES.search(rest) or _FEN.search(rest):
                raise InputError(f"{place}: bad FEN: {quoted(rest)} is not understood")
            fens.append((place, fen[0], _named_among(before, rest) or stated[-1]))
            answering = bool(_TURN.search(before))  # `solve` prints its answer beneath this line
        elif rules := _RULES.fullmatch(line):
            stated.append(read_game_type(rules[2]).variant)
        elif named := _named_among(line):
            stated.append(named)
        elif _SQUARES.search(line) and not (
            answering or _TAG.match(line) or _DRAWN.fullmatch(line)
        ):
            if re.match(r"\W*[bw]\s*:", line, re.I):
                fens.append((place, line, stated[-1]))  # for the FEN reader to refuse
                continue
            raise InputError(
                f"{place}: {quoted(line)} is no FEN, such as B:W21-32:B1-12; give games with --pdn"
            )
        turns |= {side[0].upper() for side in _TURN.findall(line)}
    if len(fens) == 1 and turns - {fens[0][1][0].upper()}:
        raise InputError(f"{fens[0][0]}: the FEN and the words disagree on the side to move")
    only = stated[-1] if len(stated) == 2 else None
    return ((place, fen, rules or only) for place, fen, rules in fens)


def _named_among(*texts: str) -> Variant | None:
    """A variant whose name fills a line, or a cell beside a FEN."""
    cells = (cell for text in texts for cell in re.split("[,;\t]", text))
    return next(filter(None, map(variant_titled, cells)), None)


def _check_diagram(text: str, listed: Listed) -> None:
    rows = _ROW.findall(text)
    if rows and rows != _ROW.findall(draw_board(listed.position, listed.variant, False)):
        raise InputError("the board that is drawn differs from the FEN beneath it; change the FEN")
