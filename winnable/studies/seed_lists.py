"""The seeds that a user names: as ranges, as a collection, or in a file."""

import csv
import itertools
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from winnable.core.files import STANDARD_OUTPUT, TextFile
from winnable.core.text import lines_of, quoted
from winnable.rules.errors import InputError, check_range
from winnable.studies.seeds import MAX_DEALS, Seeds, merged, size_of

TITLE_LINES = 20  # the most that are searched for a table's header

_LARGEST = 10**38 - 1  # what a Parquet decimal holds
_SPAN = re.compile(r"(-?\d{1,38})(?:\.\.(-?\d{1,38}))?", re.ASCII)
_LIST = re.compile(r"[-\d\s.,]*")
_HEADER = re.compile(r'(?:^|[,;\t|])[ "]*seed[ "]*(?:$|[,;\t|])', re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3},\d{3}(?!\d)")
_WANTED = "a range such as 1..1000, a list, or a file of seeds"


def read_seeds(value: Any) -> Seeds:
    """Read "1..1000" (inclusive), "1..10,42", a range, any other collection, or a file."""
    if _names_file(value):
        spans = _in_file(value)
    elif isinstance(value, str):
        spans = _listed(value, "--seeds")
    elif isinstance(value, range) and value.step == 1:
        spans = iter([value])
    elif isinstance(value, Iterable):
        spans = _singly(value)
    else:
        raise InputError(f"--seeds takes {_WANTED}, not {quoted(value)}")
    seeds = merged(_joined(spans))
    if not 0 < size_of(seeds) <= MAX_DEALS:
        raise InputError(f"a study takes from 1 to {MAX_DEALS:,} seeds, not {size_of(seeds):,}")
    return seeds


def _names_file(value: Any) -> bool:
    """Text that could be a list of seeds is one, whatever files there are."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    return value == STANDARD_OUTPUT or (not _LIST.fullmatch(value) and os.path.lexists(value))


def _joined(spans: Iterable[range]) -> Iterator[range]:
    """Neighbours are joined as they come, so that a long list in order takes little memory."""
    run = range(0)
    for span in spans:
        if run.start <= span.start <= run.stop:
            run = range(run.start, max(run.stop, span.stop))
        else:
            yield run
            run = span
    yield run


def _singly(numbers: Iterable[Any]) -> Iterator[range]:
    for number in numbers:
        seed = check_range("a seed", number, -_LARGEST, _LARGEST)
        yield range(seed, seed + 1)


def _listed(text: str, source: str) -> Iterator[range]:
    text = re.sub(r"\s*\.\.\s*", "..", text.strip())
    spans = [_span(part, source) for part in re.split(r"\s*,\s*|\s+", text)]
    if (found := _THOUSANDS.search(text)) and (".." in text or found[0] == text):
        first, second = found[0].split(",")
        warnings.warn(
            f"{source} reads {found[0]} as {first} and {second}, with a comma between seeds; "
            f"write {first}{second} for one number, or {first}, {second} for two",
            stacklevel=1,
        )
    return iter(spans)


def _span(text: str, source: str) -> range:
    # "1..10,000" is a thousands separator at work, not seeds 1..10 and seed 0.
    if not (match := _SPAN.fullmatch(text)) or re.match(r"0\d", text):
        wanted = _WANTED if source == "--seeds" else "seeds or ranges such as 1..1000"
        raise InputError(f"{source} takes {wanted}, not {quoted(text)}")
    first, last = int(match[1]), int(match[2] or match[1])
    if first > last:
        raise InputError(f"the range of seeds {text} runs backwards")
    return range(first, last + 1)


def _in_file(file: str | os.PathLike[str]) -> Iterator[range]:
    """What `winnable seeds` prints, as text or JSON, or a table with a `seed` column."""
    source = TextFile(os.fspath(file))
    name, lines = source.name, lines_of(source.chunks())
    top = list(itertools.islice(lines, TITLE_LINES))
    if "".join(top).lstrip().startswith(("{", "[")):
        return _in_json("\n".join(itertools.chain(top, lines)), name)
    first = next(filter(None, (line.partition("#")[0].strip() for line in top)), "")
    if _LIST.fullmatch(first):
        return _in_lines(itertools.chain(top, lines), name)
    for above, line in enumerate(top):
        if _HEADER.search(line):
            return _in_table(itertools.chain(top[above:], lines), line, above, name)
    raise InputError(f"{name} needs a seed on each line, or a column called seed")


def _in_lines(lines: Iterator[str], name: str) -> Iterator[range]:
    for number, line in enumerate(lines, 1):
        if seeds := line.partition("#")[0].strip():
            yield from _listed(seeds, f"line {number} of {name}")


def _in_json(text: str, name: str) -> Iterator[range]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    listed = document.get("seeds") if isinstance(document, dict) else document
    if not isinstance(listed, list):
        raise InputError(f'{name} is not a JSON list of seeds, such as {{"seeds": [1, 2]}}')
    return (_cell(str(seed), f"the list in {name}") for seed in listed)


def _in_table(lines: Iterator[str], header: str, above: int, name: str) -> Iterator[range]:
    reader = csv.reader(lines, delimiter=max(",;\t|", key=header.count))
    try:
        names = [cell.strip(' "').lower() for cell in next(reader)]
        if names.count("seed") != 1:
            raise InputError(f"{name} needs one column called seed, not {names.count('seed')}")
        column = names.index("seed")
        for row in reader:
            if any(map(str.strip, row)):
                where = f"the seed column on line {above + reader.line_num} of {name}"
                yield _cell(row[column] if column < len(row) else "", where)
    except csv.Error as error:
        raise InputError(f"line {above + reader.line_num} of {name} is not CSV: {error}") from None


def _cell(text: str, source: str) -> range:
    """A seed that has been a float keeps its digits only if it is short, and not in E notation."""
    return _span(re.sub(r"^(-?\d{1,15})\.0$", r"\1", text.strip()), source)
