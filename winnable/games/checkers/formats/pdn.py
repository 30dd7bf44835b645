"""Read PDN files a game at a time, and choose a variant for the games that name none."""

import dataclasses
import functools
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from winnable.core.patterns import regex
from winnable.core.text import check_size, quoted, read_text, warn
from winnable.games.checkers.formats.games import FIRST_TAKEN, is_ten_by_ten, replay, stated_variant
from winnable.games.checkers.formats.moves import UnplayableError
from winnable.games.checkers.formats.records import ALL, PdnGame
from winnable.games.checkers.formats.syntax import WrittenGame, scan
from winnable.games.checkers.formats.tokens import FEN, MOVE
from winnable.games.checkers.formats.variants import TEN_BY_TEN, read_game_type, variant_asked
from winnable.rules.checkers import VARIANTS, Move, Position, Variant
from winnable.rules.errors import InputError, check_range

MAX_BYTES = 16 << 20
SAMPLE, SAMPLE_PLIES = 300, 2000  # the first games, which decide a file's variant
_ERRORS_SHOWN = 5
_MISPRINTS = 2  # this many impossible positions with no moves are no sign of another variant

_ENGLISH = VARIANTS["english"]
_GUESSES = [
    VARIANTS[name] for name in dict.fromkeys(["english", "russian", "italian", "czech", *VARIANTS])
]
_LOOKS_LIKE_PDN = regex(rf'\n|\[\w+ +"|^\s*[\[{{]\s*["\]]|(?:^|[\s.):]){MOVE}|^{FEN}', re.I)
_FILE_NAME = regex(r".*\.[a-z]{3,4}|[^\s\"]*[/\\]\S*", re.I)


class PdnFile:
    """The games of a file. Each is replayed when it is first asked for.

    `variant` is that of the games that name none, and `also_fits` the others that would do.
    """

    def __init__(self, text: str, variant: Variant | None = None) -> None:
        check_size(len(text), MAX_BYTES, "the PDN")
        self._text, self._asked = plain_text(text), variant
        self._scanner = scan(self._text)
        self._starts: list[int] = []  # of the games found so far, in the text
        self._kept: dict[int, WrittenGame] = {}  # the sample, and the latest game
        self._latest = 0
        self._replayed: dict[tuple[int, Variant | None], PdnGame | InputError] = {}
        self._sample = self._sample_from(1)
        if not self._sample:
            raise InputError("the PDN holds no game, such as 1. 11-15 23-19 2. 8-11")

    def __len__(self) -> int:
        self._reach(sys.maxsize)
        return len(self._starts)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[PdnGame]:
        return (game for game in self._each() if isinstance(game, PdnGame))

    def __reduce__(self) -> tuple[type["PdnFile"], tuple[str, Variant | None]]:
        return PdnFile, (self._text, self._asked)

    def game(self, number: int) -> PdnGame:
        """The game at this place, from 1. Raises InputError if it does not load."""
        return self._raising(self._load(self._checked(number)))

    @functools.cached_property
    def games(self) -> tuple[PdnGame, ...]:
        """The games that load."""
        return tuple(game for game in self)

    @property
    def errors(self) -> tuple[str, ...]:
        """A line for each game that does not."""
        return self.first_errors(sys.maxsize)

    def first_errors(self, games: int = SAMPLE) -> tuple[str, ...]:
        return tuple(str(error) for error in self._each(games) if isinstance(error, InputError))

    @property
    def variant(self) -> Variant:
        return self._asked or self._fitting[0]

    @property
    def also_fits(self) -> tuple[Variant, ...]:
        return () if self._asked else tuple(self._fitting[1:])

    @functools.cached_property
    def assumption(self) -> str:
        """What a reader should know about the choice of variant for the first games."""
        if self._asked:
            named = {_named(self._written(number)) for number in self._sample} - {None, self._asked}
            return f"--variant {self._asked.name} yields to the file's own tags" * bool(named)
        untagged = any(not _is_tagged(self._written(number)) for number in self._sample)
        return self._guess if untagged and not self._ten_by_ten else ""

    def _under(self, number: int, variant: Variant) -> PdnGame:
        """A game under a variant that overrides its tags."""
        game = self._raising(self._load(self._checked(number), variant))
        if (named := _named(self._written(number))) in (None, variant):
            return game
        note = (
            f"game {number}, --variant {variant.name} overrides the file's {named and named.name}"
        )
        return dataclasses.replace(game, notes=(note, *game.notes))

    @property
    def _guess(self) -> str:
        others = ", ".join(variant.name for variant in self.also_fits)
        more = f"; it also fits {others}" * bool(others)
        return f"no GameType tag, so read as {self.variant.name}{more} (choose with --variant)"

    def _checked(self, number: int) -> int:
        if isinstance(number, int) and number > 0 and self._reach(number):
            return check_range("the game's number", number, 1)
        return check_range("the game's number", number, 1, len(self))

    @staticmethod
    def _raising(found: PdnGame | InputError) -> PdnGame:
        if isinstance(found, InputError):
            raise found
        return found

    def _reach(self, number: int) -> bool:
        """Scan as far as this game. Returns whether the file has it."""
        while len(self._starts) < number and (game := next(self._scanner, None)):
            self._starts.append(game.start)
            self._keep(len(self._starts), game)
        return number <= len(self._starts)

    def _keep(self, number: int, game: WrittenGame) -> None:
        if self._latest > SAMPLE:
            del self._kept[self._latest]
        self._kept[number], self._latest = game, number

    def _written(self, number: int) -> WrittenGame:
        if number not in self._kept:
            self._keep(number, next(scan(self._text, self._starts[number - 1])))
        return self._kept[number]

    def _each(self, games: int = sys.maxsize) -> Iterator[PdnGame | InputError]:
        for number in range(1, games + 1):
            if not self._reach(number):
                return
            yield self._load(number)

    def _sample_from(self, first: int) -> range:
        end, plies = first, 0
        while end - first < SAMPLE and plies < SAMPLE_PLIES and self._reach(end):
            plies += len(self._written(end).line.moves)
            end += 1
        return range(first, end)

    @functools.cached_property
    def _untagged(self) -> list[int]:
        """A sample of the games that name no variant."""
        first = 1
        while self._reach(first) and _is_tagged(self._written(first)):
            first += 1
        return [n for n in self._sample_from(first) if not _is_tagged(self._written(n))]

    @functools.cached_property
    def _ten_by_ten(self) -> bool:
        """A problem in such a file may happen to use no square above 32."""
        large = [is_ten_by_ten(self._written(number)) for number in self._untagged]
        return 2 * sum(large) > len(large)

    @functools.cached_property
    def _fitting(self) -> list[Variant]:
        """The variants under which most games load, and of those the ones that get furthest."""
        sample = [] if self._ten_by_ten else self._untagged
        ranks: dict[Variant, tuple[int, int]] = {}
        for variant in _GUESSES if sample else _GUESSES[:1]:
            failures = plies = misprints = 0
            allowed = min(ranks.values(), default=(len(sample), 0))[0]
            for number in sample:
                if isinstance(error := self._load(number, variant), InputError):
                    if misprints < _MISPRINTS and not self._written(number).line.moves:
                        misprints += 1
                        continue
                    failures += 1
                    plies += getattr(error, "number", 0)
                    if failures > allowed:
                        break
            ranks[variant] = failures, -plies
        best = min(ranks.values())
        fitting = [variant for variant, rank in ranks.items() if rank == best]
        if any(_opens_from_below(self._written(number)) for number in sample[:1]):
            fitting.sort(key=lambda variant: variant.numbering != "algebraic")
        return fitting if best[0] < len(sample) else fitting[:1]

    def _load(self, number: int, variant: Variant | None = None) -> PdnGame | InputError:
        """A game under this variant, or by default under its own."""
        if (number, variant) not in self._replayed:
            found: PdnGame | InputError
            event = self._written(number).tags.get("Event", "").strip("? ")
            event = f" (in {quoted(event)})" * bool(event)
            try:
                found = self._replay(number, variant)
            except UnplayableError as error:
                found = UnplayableError(f"game {number}, {error}{event}", error.number or 1)
            except InputError as error:
                found = InputError(f"game {number}: {error}{event}")
            self._replayed[number, variant] = found
        return self._replayed[number, variant]

    def _replay(self, number: int, variant: Variant | None) -> PdnGame:
        written, notes = self._written(number), []
        try:
            stated = stated_variant(written)
        except InputError:
            read_game_type(written.tags.get("GameType", ""))  # another board is past overriding
            if not (stated := self._asked):
                raise
            notes = [f"--variant {stated.name} overrides {quoted(written.tags['Variant'])}"]
        guessed = not (stated or self._asked)
        if guessed and variant is None:
            if self._ten_by_ten:
                raise InputError(f"this looks like {TEN_BY_TEN}")
            tried = self._replayed.get((number, self.variant))
            if isinstance(tried, PdnGame) and self.assumption:
                return tried
            notes = [] if self.assumption else [self._guess]
        variant = variant or stated or self.variant
        game = replay(written, variant, self._text, may_turn=not guessed or variant == _ENGLISH)
        notes = [f"game {number}, {note}" for note in (*notes, *game.notes)]
        return dataclasses.replace(game, number=number, notes=tuple(notes))


def chosen_games(
    text: str, variant: Variant | None, number: Any, whole: bool = False
) -> tuple[PdnGame, ...]:
    """The games that a command is asked about. `variant` overrides their tags.

    Of `all`, those that do not load are reported, and are left out unless the `whole` is needed.
    """
    file, games, notes = PdnFile(text, variant), [], []
    errors: list[InputError] = []
    for wanted in range(1, len(file) + 1) if number == ALL else [1 if number is None else number]:
        try:
            games.append(file._under(wanted, variant) if variant else file.game(wanted))
        except InputError as error:
            errors.append(error)
    if not variant and any(not _is_tagged(file._written(game.number)) for game in games):
        notes.append(file.assumption)
    if errors and (whole or not games):
        raise errors[0]
    notes += [*grouped([note for game in games for note in game.notes]), *map(str, errors)]
    if number is None and file._reach(2):
        notes += () if variant else file.first_errors(len(file._sample))[:_ERRORS_SHOWN]
        count = f"more than {SAMPLE}" if file._reach(SAMPLE + 1) else len(file)
        notes.append(f"this is the first of {count} games; choose with --pdn-game")
    for note in filter(None, notes):
        warn(note)
    return tuple(games)


def grouped(notes: list[str]) -> list[str]:
    """Games' notes, with one that several games share said once."""
    shared: dict[str, list[str]] = {}
    for note in notes:
        game, _, words = note.partition(", ")
        shared.setdefault(words, []).append(game)
    return [
        f"{game}{f' and {len(others):,} more' * bool(others)}, {words}"
        for words, (game, *others) in shared.items()
    ]


def pdn_text(source: object) -> str:
    """The text of a file, of standard input for `-`, or PDN that is given as text."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"PDN comes as a path or as text, not as {type(source).__name__}")
    if isinstance(source, str) and _LOOKS_LIKE_PDN.search(source) and not _is_path(source):
        return source
    return read_text(source, MAX_BYTES)


def _is_path(text: str) -> bool:
    return "\n" not in text and (os.path.lexists(text) or bool(_FILE_NAME.fullmatch(text[-300:])))


def read_pdn(source: str | os.PathLike[str], variant: str | None = None) -> PdnFile:
    """The games of a PDN file or text. `variant` is for those that have no GameType tag.

    A game that does not load is left out of `games`, and `errors` says why. A game's `notes` say
    what had to be assumed to read it.
    """
    file = PdnFile(pdn_text(source), None if variant is None else variant_asked(variant))
    if file.assumption:
        warn(file.assumption)
    return file


def read_moves(text: str, first: Position, variant: Variant, may_turn: bool = True) -> list[Move]:
    """The moves of one line, played from `first`."""
    if not (text := plain_text(text)).strip():
        return []
    games = scan(text)
    if not (written := next(games, None)) or not (
        written.line.moves or written.fault or written.tags
    ):
        raise InputError(f"the moves must be one line such as 11-15 23-19, not {quoted(text)}")
    if next(games, None):
        raise InputError("the moves must be one line, not several games; give those with --pdn")
    if written.fault:
        raise InputError(f"cannot read the moves: {written.fault}")
    game = replay(written, variant, text, first, may_turn)
    if game.start != first:
        raise InputError("the moves set up a position of their own; give them with --pdn")
    for note in game.notes:
        if note.endswith(FIRST_TAKEN):
            raise InputError(note.removesuffix(FIRST_TAKEN))
        warn(note)
    return list(game.moves)


def plain_text(text: str) -> str:
    """Put right line ends, and Windows-1251 that was decoded as 1252: whole words of accents."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    accented = [] if text.isascii() else re.findall("[\u00c0-\u00ff]+", text)
    if 2 * sum(len(run) for run in accented if len(run) >= 4) <= sum(map(len, accented)):
        return text
    try:
        return text.encode("cp1252").decode("cp1251")
    except UnicodeError:
        return text


def _named(game: WrittenGame) -> Variant | None:
    try:
        return stated_variant(game)
    except InputError:
        return None


def _is_tagged(game: WrittenGame) -> bool:
    try:
        return stated_variant(game) is not None
    except InputError:
        return True


def _opens_from_below(game: WrittenGame) -> bool:
    """Whether a game begins like `c3-d4`, which is English only on a turned board."""
    opening = game.line.moves[0].text if game.line.moves else ""
    return opening[:1].isalpha() and opening.endswith("4") and "FEN" not in game.tags
