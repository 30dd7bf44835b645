"""The position that a user's options name, and the game that led to it."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from winnable.core.files import contents
from winnable.core.game import Deal, Game
from winnable.core.text import MAX_BATCH_BYTES, json_values, quoted, tidy, warn
from winnable.games.checkers.formats.fen import read_fen
from winnable.games.checkers.formats.pdn import PdnFile, pdn_text, read_moves
from winnable.games.checkers.formats.records import PdnGame, Ply
from winnable.games.checkers.options import ALL
from winnable.rules.checkers import (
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

_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class CheckersDeal(Deal[Variant, Position, Move]):
    """`records` are the whole games chosen from the file `source`; the first is the one played."""

    records: tuple[PdnGame, ...] = field(default=(), repr=False)
    source: Path | None = field(default=None, repr=False)

    @property
    def history(self) -> list[Position]:
        return positions(self.start, self.played, self.rules)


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
    name, path, seed = "", None, None
    if (pdn := sources.get("pdn")) is not None:
        records = _from_pdn(pdn, variant, pdn_game)
        name = records[0].title or f"game {records[0].number}"
        if isinstance(pdn, str | os.PathLike) and os.path.isfile(pdn):  # noqa: PTH113
            path = Path(pdn)
    elif "seed" in sources:
        seed, rules = parse_number(sources["seed"]), named_variant(variant)
        records = (PdnGame(rules, start(rules), tuple(map(Ply, seeded_opening(seed, rules)))),)
        name = f"seed {seed}"
    elif isinstance(given, Deal) and moves is None:
        records = (PdnGame(given.rules, given.start, tuple(map(Ply, given.played))),)
    elif "deal" in sources:
        records = (PdnGame(*_from_file(sources["deal"], variant)),)
    else:
        rules = named_variant(variant)
        first = read_fen(sources["fen"], rules) if sources else start(rules)
        records = (PdnGame(rules, first),)

    rules, first = records[0].variant, records[0].start
    played = records[0].moves
    if moves is None or played:
        played = played[: _plies(records[0], move, ply)]
    if moves is not None:
        reached = positions(first, played, rules)[-1]
        whole = PdnGame(rules, first, tuple(map(Ply, played + read_line(moves, reached, rules))))
        played = whole.moves if played else whole.moves[: _plies(whole, move, ply)]
    if played:
        name += f"{', ' * bool(name)}after {len(played)} {'ply' if len(played) == 1 else 'plies'}"
    position = positions(first, played, rules)[-1]
    seen = given.seen_before if isinstance(given, Deal) and moves is None else None
    return CheckersDeal(
        game, rules, first, position, played, name, records, path, seen_before=seen, seed=seed
    )


def read_positions(text: str, variant: Variant | None) -> list[tuple[Variant, Position]]:
    """The positions of a file: a FEN on each line, or JSON with `fen` and perhaps `variant`."""
    text = tidy(text, MAX_BATCH_BYTES)
    if (documents := json_values(text)) is None:
        lines = (line.partition("#")[0] for line in text.splitlines())
        documents = [line for line in lines if ":" in line]
    found = []
    entries = [e for value in documents for e in (value if isinstance(value, list) else [value])]
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {"fen": entry}
        try:
            if "fen" not in fields:
                raise InputError("a checkers position in JSON needs a 'fen'")
            rules = named_variant(fields.get("variant", variant and variant.name))
            if variant and rules != variant:
                raise InputError(f"the position is for --variant {rules.name}")
            found.append((rules, read_fen(fields["fen"], rules)))
        except InputError as error:
            raise InputError(f"position {number}: " * (len(entries) > 1) + str(error)) from None
    if not found:
        raise InputError("the file holds no FEN, such as B:W21-32:B1-12")
    return found


def _from_file(source: Any, variant: str | None) -> tuple[Variant, Position]:
    source = source.to_json() if isinstance(source, Deal) else contents(source)
    text = source if isinstance(source, str) else json.dumps(source, default=str)
    found = read_positions(text, named_variant(variant) if variant else None)
    if len(found) > 1:
        raise InputError(f"the file holds {len(found)} positions; `winnable study` plays them all")
    return found[0]


def _from_pdn(source: Any, variant: str | None, number: Any) -> tuple[PdnGame, ...]:
    if isinstance(source, PdnGame):
        return (source,)
    file = PdnFile(pdn_text(source), named_variant(variant) if variant else None)
    games = file.games if number == ALL else ()
    games = games or (file.game(1 if number in (None, ALL) else number),)
    errors = file.errors if number == ALL else file.first_errors() if number is None else ()
    notes = [file.assumption, *(note for game in games for note in game.notes)]
    notes += errors if number == ALL else errors[:_ERRORS_SHOWN]
    if number is None and len(file) > 1:
        notes.append(f"this is the first of {len(file):,} games; choose with --pdn-game")
    for note in filter(None, notes):
        warn(note)
    return games


def read_line(source: Any, position: Position, variant: Variant) -> tuple[Move, ...]:
    """Moves as text, in a file, as a list of names, or as the JSON of `solve`."""
    if not isinstance(source, list | tuple):
        text = pdn_text(source)
        if not re.match(r'\s*(\{\s*"|\[\s*")', text):
            return tuple(read_moves(text, position, variant))
        source = (json_values(text) or [None])[0]
        source = source.get("pv") if isinstance(source, dict) else source
    if isinstance(source, list | tuple) and all(isinstance(move, Move) for move in source):
        return tuple(source)
    if not (isinstance(source, list | tuple) and all(isinstance(name, str) for name in source)):
        raise InputError('the moves must be a list of names such as "11-15"')
    return tuple(read_moves(" ".join(source), position, variant))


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
