"""The position that a user's options name, and the game that led to it."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from winnable.core.files import read_given
from winnable.core.game import Deal, Game
from winnable.core.text import json_values, quoted, warn
from winnable.games.checkers.formats.fen import read_fen
from winnable.games.checkers.formats.games import stated_variant
from winnable.games.checkers.formats.moves import UnplayableError
from winnable.games.checkers.formats.pdn import chosen_games, pdn_text, plain_text, read_moves
from winnable.games.checkers.formats.records import PdnGame, Ply
from winnable.games.checkers.formats.syntax import WrittenGame, scan
from winnable.games.checkers.listings import Listed, read_positions, variant_in
from winnable.rules.checkers import (
    VARIANTS,
    Move,
    Position,
    Variant,
    named_variant,
    positions,
    seeded_opening,
    start,
)
from winnable.rules.errors import InputError, check_range
from winnable.rules.numberings import parse_number

FLYING_KINGS = "Kings fly under the default rules; for English checkers add --variant english."


@dataclass(frozen=True)
class CheckersDeal(Deal[Variant, Position, Move]):
    """`records` are the whole games chosen from the file `source`; the first is the one played.

    `assumed` if nothing named the variant, so that it is the default.
    """

    records: tuple[PdnGame, ...] = field(default=(), repr=False)
    source: Path | None = field(default=None, repr=False)
    assumed: bool = field(default=False, repr=False, compare=False, kw_only=True)

    @property
    def history(self) -> list[Position]:
        return positions(self.start, self.played, self.rules)

    def of_record(self, record: PdnGame) -> "CheckersDeal":
        """Another game of the same file, played to its end."""
        return set_up(self.game, pdn=record)

    @property
    def doubts_rules(self) -> bool:
        """Whether there are kings, so that it matters that nobody chose the variant."""
        return self.assumed and any(piece in p.board for p in self.history for piece in "BW")


def set_up(
    game: Game[Variant, Position, Move],
    variant: str | None = None,
    pdn_game: int | str | None = None,
    move: int | str | None = None,
    ply: int | None = None,
    moves: Any = None,
    **sources: Any,
) -> CheckersDeal:
    """`sources` holds at most one of `seed`, `fen`, `deal` and `pdn`."""
    if len(sources) > 1:
        raise InputError(f"give only one of --{' and --'.join(sources)}")
    if pdn_game is not None and "pdn" not in sources:
        raise InputError("--pdn-game goes with --pdn")
    if isinstance(given := sources.get("deal"), Deal):
        if named_variant(variant) != given.rules:
            raise InputError(f"the position is for --variant {given.rules.name}")
        if isinstance(given, CheckersDeal) and (moves, move, ply) == (None, None, None):
            return given
    line = None if moves is None else _written(moves)
    header = next(scan(plain_text(line)), WrittenGame()) if isinstance(line, str) else WrittenGame()
    asked = named_variant(variant) if variant else None
    stated = stated_variant(header)
    name, path, seed = "", None, None
    rules, assumed = asked or stated or named_variant(), not (asked or stated)

    if (pdn := sources.get("pdn")) is not None:
        records = (
            (pdn,) if isinstance(pdn, PdnGame) else chosen_games(pdn_text(pdn), asked, pdn_game)
        )
        name, assumed = records[0].title or f"game {records[0].number}", False
        if isinstance(pdn, str | os.PathLike) and os.path.isfile(pdn):  # noqa: PTH113
            path = Path(pdn)
    elif "seed" in sources:
        seed = parse_number(sources["seed"])
        records = (PdnGame(rules, start(rules), tuple(map(Ply, seeded_opening(seed, rules)))),)
        name = f"seed {seed}"
    elif isinstance(given, Deal) and moves is None:
        records = (PdnGame(given.rules, given.start, tuple(map(Ply, given.played))),)
    elif "deal" in sources:
        rules, first, assumed = _from_file(sources["deal"], asked or stated)
        records = (PdnGame(rules, first),)
    else:
        setups = (setup.fen for setup in header.line.setups if not setup.plies)
        fen = sources.get("fen", header.tags.get("FEN") or next(setups, None))
        records = (PdnGame(rules, start(rules) if fen is None else read_fen(fen, rules)),)

    rules, first = records[0].variant, records[0].start
    if stated and stated != rules:
        warn(f"the moves name {stated.name}, but are played as {rules.name} (--variant)")
    played = records[0].moves
    if line is None or played:
        played = played[: _plies(records[0], move, ply)]
    if line is not None:
        more = _read(line, positions(first, played, rules)[-1], rules, assumed)
        whole = PdnGame(rules, first, tuple(map(Ply, played + more)))
        played = whole.moves if played else whole.moves[: _plies(whole, move, ply)]
    if played:
        name += f"{', ' * bool(name)}after {len(played)} {'ply' if len(played) == 1 else 'plies'}"
    position = positions(first, played, rules)[-1]
    seen = given.seen_before if isinstance(given, Deal) and moves is None else None
    known: dict[str, Any] = {"seen_before": seen, "seed": seed, "assumed": assumed}
    return CheckersDeal(game, rules, first, position, played, name, records, path, **known)


def read_move(move: Any, position: Position, variant: Variant) -> tuple[Move, ...]:
    """What is given to `Deal.play`. One move at a time cannot show that the board is turned."""
    line = _written([move])
    return tuple(read_moves(line, position, variant, False)) if isinstance(line, str) else line


def _from_file(source: Any, variant: Variant | None) -> Listed:
    def read(contents: Any) -> list[Listed]:
        text = contents if isinstance(contents, str) else json.dumps(contents, default=str)
        return read_positions(text, variant)

    found = read_given(source.to_json() if isinstance(source, Deal) else source, read)
    if len(found) > 1:
        raise InputError(f"the file holds {len(found)} positions; `winnable study` plays them all")
    return found[0]


def _written(source: Any) -> str | tuple[Move, ...]:
    """Moves that come as text, in a file, as a list, or as the JSON of `solve`."""
    tags = ""
    if not isinstance(source, list | tuple):
        if not (text := pdn_text(source)).strip():
            warn("--moves is empty, so none is played")
        if not re.match(r'\s*(\{\s*"|\[\s*["\]])', text):
            return text
        source, *others = json_values(text) or [None]
        if others:
            raise InputError("the moves must be one JSON document")
        if isinstance(source, dict):
            variant, fen = variant_in(source), source.get("fen")
            tags = f'[Variant "{variant.name}"]' if variant else ""
            tags += f"[FEN {json.dumps(str(fen))}]" if fen else ""
            source = source.get("pv", source.get("moves"))
    if isinstance(source, list | tuple) and all(isinstance(name, str) for name in source):
        return tags + " ".join(source)
    if isinstance(source, list | tuple) and all(isinstance(move, Move) for move in source):
        return tuple(source)
    raise InputError('the moves must be a list of names such as "11-15"')


def _read(
    line: str | tuple[Move, ...], position: Position, variant: Variant, assumed: bool
) -> tuple[Move, ...]:
    """Moves that fail under a variant that nobody chose point to one under which they do not."""
    if not isinstance(line, str):
        return line
    try:
        return tuple(read_moves(line, position, variant))
    except UnplayableError as error:
        others = [other for other in VARIANTS.values() if assumed and other != variant]
        others.sort(key=lambda other: other.name not in ("english", "russian"))
        for other in others:
            first = start(other) if position == start(variant) else position
            if _is_legal(line, first, other):
                cause = f"{error.reason}; these moves are legal with --variant {other.name}"
                raise UnplayableError(cause, error.number or 1) from None
        raise


def _is_legal(line: str, first: Position, variant: Variant) -> bool:
    try:
        return bool(read_moves(line, first, variant, may_turn=False))
    except InputError:
        return False


def _plies(game: PdnGame, move: int | str | None, ply: int | None) -> int:
    """How much of a game --move or --ply asks for."""
    length = len(game.plies)
    if move is None:
        return length if ply is None else check_range("--ply", ply, 0, length)
    if ply is not None:
        raise InputError("give either --move or --ply")
    if not (match := re.fullmatch(r"([0-9]{1,5})(\.*)", str(move).strip())):
        raise InputError(f"--move takes a number such as 12, or 12..., not {quoted(move)}")
    late = game.start.turn != game.variant.first
    plies = 2 * (int(match[1]) - 1) + (len(match[2]) > 1) - late
    if not -late <= plies <= length:
        raise InputError(f"the game has no move {move}: it ends at move {(length + late + 1) // 2}")
    return max(plies, 0)
