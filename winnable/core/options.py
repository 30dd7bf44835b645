"""Options, declared once. Each is a keyword of the Python API and a flag of the commands."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from winnable.core.patterns import regex
from winnable.rules.errors import InputError
from winnable.rules.numberings import NUMBERINGS

_SIZE = regex(r"(\d{1,20}(?:\.\d+)?)\s*(?:([KMGT])I?)?B?")
_COUNT = regex(r"(\d{1,20}(?:\.\d+)?)(?:\s*([KMG])|E(\d{1,2}))")
_TRUTH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def whole(text: str) -> int:
    """A whole number."""
    try:
        return int(text)
    except ValueError:
        raise ValueError("a whole number") from None


def count(text: str) -> int:
    """A whole number, which may be written like 10,000, 10k, 500M or 1e6."""
    if match := _COUNT.fullmatch(text.upper()):
        digits, unit, power = match.groups()
        zeros = int(power) if power else 3 * " KMG".index(unit)
        return round(float(digits) * 10.0**zeros)
    return whole(re.sub(r",(?=\d{3}\b)", "", text))


def number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError("a number") from None


def size(text: str) -> int:
    """Bytes, written like 512M, 2GB or 1.5GiB. The units are powers of 1024."""
    if not (match := _SIZE.fullmatch(text.upper())):
        raise ValueError("a size such as 512M or 2G")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def truth(text: str) -> bool:
    """The parser of an option that is on or off."""
    if text.lower() not in _TRUTH:
        raise ValueError("yes or no")
    return _TRUTH[text.lower()]


@dataclass(frozen=True)
class Option:
    """A keyword of the functions and a flag of the commands, such as a rule of a game.

    An option that is left out is never passed on, so its default is its receiver's.
    parse: turns text into a value, or raises ValueError saying what it takes ("a number").
    Values that are not text pass unchanged, and the receiver checks their range.
    An option parsed by `truth` is a flag, with a `--no-` form if it is `negatable`.
    A rule that is not `flagged` has no flag of its own, and is set through `--rule`.
    """

    name: str
    help: str
    parse: Callable[[str], Any] = str
    metavar: str = "TEXT"
    choices: tuple[str, ...] = ()
    negatable: bool = False
    flagged: bool = True
    writes: bool = False  # it names a file to write

    @property
    def flag(self) -> str:
        return flag_of(self.name) if self.flagged else f"the rule {flag_of(self.name)[2:]}"

    def read(self, value: Any) -> Any:
        if self.choices:
            if (choice := str(value).strip().lower()) not in self.choices:
                raise self._refusal(f"one of {', '.join(self.choices)}", value)
            return choice
        if self.parse is str or not isinstance(value, str):
            return value
        try:
            return self.parse(value.strip())
        except InputError:
            raise
        except ValueError as error:
            raise self._refusal(str(error), value) from None

    def _refusal(self, wanted: str, value: object) -> InputError:
        return InputError(f"{self.flag} takes {wanted}, not {repr(value)[:40]}")


SEED = Option("seed", "The number of the deal.", metavar="N")
NUMBERING = Option(
    "numbering", "Whose deal numbers to use.  [default: native]", choices=tuple(NUMBERINGS)
)
DEAL = Option("deal", "A file that holds the deal; - is standard input.", metavar="FILE")
MOVES = Option("moves", "A file of the moves played from the deal.", metavar="FILE")
RULE = Option("rule", "Change one rule; repeat it for more.", metavar="KEY=VALUE")

BUDGET = (
    Option("time_limit", "Seconds allowed for one deal or move.", number, "SECONDS"),
    Option("max_nodes", "Nodes allowed for one deal or move.  [default: 500M]", count, "N"),
    Option("memory", "Memory allowed for a worker's search.  [default: 2G]", size, "SIZE"),
)


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    """The options that have a value."""
    return {name: value for name, value in values.items() if value is not None}


def sort_options(
    values: Mapping[str, Any], owner: str, *groups: Iterable[Option]
) -> list[dict[str, Any]]:
    """Read the values given and share them out among `groups`. Any left over is refused."""
    left = given(values)
    shares = [
        {option.name: option.read(left.pop(option.name)) for option in group if option.name in left}
        for group in groups
    ]
    if left:
        raise InputError(f"{flag_of(next(iter(left)))} does not apply to {owner}")
    return shares


def settings_in(text: str, what: str, example: str) -> dict[str, str]:
    """Options written as `name=value name=value`. A comma before a name separates them too."""
    words = re.split(r"[\s,]+(?=[^\s,=]+\s*=)", text.strip())
    items = [[part.strip() for part in word.split("=", 1)] for word in words]
    if not all(len(item) == 2 and all(item) and " " not in item[0] for item in items):
        raise InputError(f'{what} takes options like "{example}", not {text!r}')
    settings = {name.lstrip("-").replace("-", "_").lower(): value for name, value in items}
    if len(settings) < len(items):
        raise InputError(f"{what} gives an option twice in {text!r}")
    return settings
