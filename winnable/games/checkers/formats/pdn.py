"""Read PDN files: find each game's variant, and replay its moves under the rules."""

import functools
import os
import re
from collections.abc import Iterator, Sequence

from winnable.core.text import check_size, quoted, read_text, warn
from winnable.games.checkers.formats.fen import read_fen
from winnable.games.checkers.formats.moves import UnplayableError, resolve
from winnable.games.checkers.formats.records import PdnGame, Ply, Variation
from winnable.games.checkers.formats.syntax import WrittenGame, WrittenLine, plain_result, scan
from winnable.rules.checkers import VARIANTS, Move, Position, Variant, after, named_variant, start
from winnable.rules.errors import InputError, check_range

MAX_BYTES = 16 << 20
SAMPLE = 300  # the games without a GameType that decide a file's variant
_MISPRINTS = 2  # this many impossible positions with no moves are no sign of another variant

_GUESSES = [
    VARIANTS[name] for name in dict.fromkeys(["english", "russian", "italian", "czech", *VARIANTS])
]
_BY_TYPE = {str(variant.game_type): variant for variant in VARIANTS.values() if variant.game_type}
_OWN_TAGS = ("Result", "FEN", "SetUp", "GameType")
_LOOKS_LIKE_PDN = re.compile(r'\n|\[\w+ +"|^\s*(1\.+\s*)?([a-h]\d|\d\d?)[-x:]([a-h]\d|\d\d?)\b')


class PdnFile:
    """The games of a file. Each is replayed when it is first asked for.

    `variant` is that of the games that name none, and `also_fits` the others that would do.
    """

    def __init__(self, text: str, variant: Variant | None = None) -> None:
        check_size(len(text), MAX_BYTES, "the PDN")
        self._text = _legible(text.replace("\r\n", "\n").replace("\r", "\n"))
        self._written = list(scan(self._text))
        if not self._written:
            raise InputError("the PDN holds no game")
        self._replayed: dict[tuple[int, Variant], PdnGame | InputError] = {}
        self._asked = variant
        self.variant, *others = [variant] if variant else self._fitting()
        self.also_fits = tuple(others)

    def __len__(self) -> int:
        return len(self._written)

    def __iter__(self) -> Iterator[PdnGame]:
        return iter(self.games)

    def game(self, number: int) -> PdnGame:
        """The game at this place, from 1. Raises InputError if it does not load."""
        found = self._load(check_range("the game's number", number, 1, len(self)), self.variant)
        if isinstance(found, InputError):
            raise found
        return found

    @functools.cached_property
    def games(self) -> tuple[PdnGame, ...]:
        """The games that load."""
        loaded = (self._load(number, self.variant) for number in range(1, len(self) + 1))
        return tuple(game for game in loaded if isinstance(game, PdnGame))

    @property
    def errors(self) -> tuple[str, ...]:
        """A line for each game that does not."""
        return self.first_errors(len(self))

    def first_errors(self, games: int = SAMPLE) -> tuple[str, ...]:
        loaded = (self._load(n, self.variant) for n in range(1, min(games, len(self)) + 1))
        return tuple(str(error) for error in loaded if isinstance(error, InputError))

    @property
    def assumption(self) -> str:
        """What a reader should know about the choice of variant, if anything."""
        if self._asked:
            named = {_variant_named(game) for game in self._written} - {None, self._asked}
            return f"--variant {self._asked.name} yields to the file's own tags" * bool(named)
        if not self._untagged:
            return ""
        others = ", ".join(variant.name for variant in self.also_fits)
        more = f"; it also fits {others} (choose with --variant)" * bool(others)
        return f"no GameType tag, so read as {self.variant.name}{more}"

    @functools.cached_property
    def _untagged(self) -> list[int]:
        games = enumerate(self._written, 1)
        return [n for n, game in games if not (_variant_named(game) or game.tags.get("GameType"))]

    def _fitting(self) -> list[Variant]:
        """The variants under which most games load, and of those the ones that get furthest."""
        sample = self._untagged[:SAMPLE]
        ranks: dict[Variant, tuple[int, int]] = {}
        for variant in _GUESSES if sample else _GUESSES[:1]:
            failures = plies = misprints = 0
            allowed = min(ranks.values(), default=(len(sample), 0))[0]
            for number in sample:
                if isinstance(error := self._load(number, variant), InputError):
                    if misprints < _MISPRINTS and not self._written[number - 1].line.moves:
                        misprints += 1
                        continue
                    failures += 1
                    plies += getattr(error, "number", 0)
                    if failures > allowed:
                        break
            ranks[variant] = failures, -plies
        best = min(ranks.values())
        fitting = [variant for variant, rank in ranks.items() if rank == best]
        return fitting if best[0] < len(sample) else fitting[:1]

    def _load(self, number: int, variant: Variant) -> PdnGame | InputError:
        if (number, variant) not in self._replayed:
            found: PdnGame | InputError
            event = self._written[number - 1].tags.get("Event", "").strip("? ")
            event = f" (in {quoted(event)})" * bool(event)
            try:
                found = self._replay(number, variant)
            except UnplayableError as error:
                found = UnplayableError(f"game {number}, {error}{event}", error.number or 1)
            except InputError as error:
                found = InputError(f"game {number}: {error}{event}")
            self._replayed[number, variant] = found
        return self._replayed[number, variant]

    def _replay(self, number: int, otherwise: Variant) -> PdnGame:
        written = self._written[number - 1]
        variant = _variant_named(written) or otherwise
        first = _first_position(written, variant)
        if written.fault:
            raise InputError(written.fault)
        doubts: list[str] = []
        line = _variation(written.line, first, variant, self._text, doubts)
        notes = tuple(f"game {number}, {doubt}" for doubt in doubts)
        tags = {name: value for name, value in written.tags.items() if name not in _OWN_TAGS}
        if tags.get("Variant", "").strip().lower() in VARIANTS:
            del tags["Variant"]
        result = plain_result(written.tags.get("Result", ""))
        result = written.result if result == "*" else result
        return PdnGame(variant, first, line.plies, tags, result, line.comment, number, notes)


def pdn_text(source: object) -> str:
    """The text of a file, of standard input for `-`, or PDN that is given as text."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"PDN comes as a path or as text, not as {type(source).__name__}")
    if isinstance(source, str) and _LOOKS_LIKE_PDN.search(source) and not _is_path(source):
        return source
    return read_text(source, MAX_BYTES)


def _is_path(text: str) -> bool:
    return text.lower().endswith((".pdn", ".txt")) or os.path.exists(text)  # noqa: PTH110


def read_pdn(source: str | os.PathLike[str], variant: str | None = None) -> PdnFile:
    """The games of a PDN file or text. `variant` is for those that have no GameType tag.

    A game that does not load is left out of `games`, and `errors` says why. A game's `notes` say
    what had to be assumed to read it.
    """
    file = PdnFile(pdn_text(source), None if variant is None else named_variant(variant))
    if file.assumption:
        warn(file.assumption)
    return file


def read_moves(text: str, first: Position, variant: Variant) -> list[Move]:
    """The moves of one line, played from `first`."""
    games = list(scan(text))
    if len(games) > 1 or (not games and text.strip()):
        raise InputError(f"the moves must be one line such as 11-15 23-19, not {quoted(text)}")
    if games and games[0].fault:
        raise InputError(f"cannot read the moves: {games[0].fault}")
    moves, doubt = resolve(first, games[0].line.moves if games else [], variant)
    if doubt:
        raise InputError(str(doubt))
    return [move for move, _ in moves]


def _legible(text: str) -> str:
    """Put right Windows-1251 that was decoded as 1252, which shows as whole words of accents."""
    accented = re.findall("[\u00c0-\u00ff]+", text)
    if 2 * sum(len(run) for run in accented if len(run) >= 4) <= sum(map(len, accented)):
        return text
    try:
        return text.encode("cp1252").decode("cp1251")
    except UnicodeError:
        return text


def _game_type(game: WrittenGame) -> Sequence[str]:
    return game.tags.get("GameType", "").upper().replace(" ", "").split(",")


def _variant_named(game: WrittenGame) -> Variant | None:
    named = VARIANTS.get(game.tags.get("Variant", "").strip().lower())
    return named or _BY_TYPE.get(_game_type(game)[0])


def _first_position(game: WrittenGame, variant: Variant) -> Position:
    number, *details = _game_type(game)
    shape = ["8", "8", str(int(variant.mirrored))]
    if (number and not _variant_named(game)) or any(
        given != usual for given, usual in zip(details[1:3] + details[4:], shape, strict=False)
    ):
        raise InputError(f"GameType {quoted(game.tags['GameType'])} is not a supported variant")
    if fen := game.tags.get("FEN", "").strip():
        return read_fen(fen, variant)
    if details[:1] in (["W"], ["B"]):
        return start(variant)._replace(turn="white" if details[0] == "W" else "black")
    return start(variant)


def _variation(
    line: WrittenLine, position: Position, variant: Variant, text: str, doubts: list[str]
) -> Variation:
    """A line under the rules. What has to be assumed is added to `doubts`."""
    plies = []
    moves, doubt = resolve(position, line.moves, variant)
    if doubt:
        doubts.append(f"{doubt}; the first is taken")
    for move, written in moves:
        comments, variations = list(written.comments), []
        for branch in written.variations:
            try:
                variations.append(_variation(branch, position, variant, text, doubts))
            except UnplayableError as error:
                doubts.append(f"a variation is kept only as a comment, for at {error}")
                comments += f"({text[branch.span]})".replace("}", ")").replace("{", "(").split()
        glyphs = tuple(mark for mark in written.marks if mark[0] == "$")
        mark = "".join(mark for mark in written.marks if mark[0] != "$")
        plies.append(Ply(move, mark, glyphs, " ".join(comments), tuple(variations)))
        position = after(position, move)
    return Variation(tuple(plies), " ".join(line.comments))
