"""Text as people save it: any common encoding or line ending, comments, and JSON within limits."""

import codecs
import json
import os
import re
import sys
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from winnable.rules.errors import InputError, for_reader

MAX_BYTES = 1 << 20  # a deal or a list of moves
MAX_BATCH_BYTES = 64 << 20  # a file of many deals
MAX_DEPTH = 16  # of JSON lists and objects

_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's, so it is tried first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Word processors' quotes and dashes become plain; invisible marks go.
_PLAIN = str.maketrans(
    "\u201c\u201d\u2018\u2019\u2013\u2014\u2212",
    "\"\"''---",
    "\ufeff\u200b\u200e\u200f\u2060\ufe0e\ufe0f\x1a",
)
# Terminal colours, and the fences of a Markdown code block.
_DECORATION = re.compile(r"\x1b\[[0-9;]*m|^```\w*(?=\r?$)", re.M)
_JSON_START = re.compile(r'^[ \t]*(\{\s*["\'}#/]|\{\s*$|\[\s*["\'\[\]{#/])', re.M)
_JSON_PIECE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|(?:#|//).*|[\[\]{}]|,(?=\s*+[\]}])')


class InputWarning(UserWarning):
    """Input was read, but on an assumption that its author should know about."""


def warn(message: str) -> None:
    warnings.warn(for_reader(message), InputWarning, stacklevel=3)


def read_text(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input for `-`, with `\\n` ending its lines."""
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
    check_size(len(data), limit, name)
    return decode(data, name)


def check_size(size: int, limit: int, name: str = "the input") -> None:
    if size > limit:
        raise InputError(f"{name} is larger than the limit of {limit / (1 << 20):g} MB")


def decode(data: bytes, name: str = "the input") -> str:
    """Decode UTF-8, UTF-16 or UTF-32, and failing those Windows-1252."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and 0 in data[:200]:  # UTF-16 with no mark
        encoding = "utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if re.search(r"[\x00-\x08]", text):
        raise InputError(f"{name} is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str, limit: int = MAX_BYTES) -> str:
    """Text with plain spaces, quotes and line ends, and with no colour codes or fences."""
    check_size(len(text), limit)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return _DECORATION.sub("", text).replace("\x1a", "").replace("\r\n", "\n").replace("\r", "\n")


def quoted(value: object) -> str:
    """A user's value, cut short and escaped for a one-line message."""
    if isinstance(value, list | tuple | dict):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > 10**40:
        return "a huge number"
    text = repr(value.strip() if isinstance(value, str) else value)
    return text if len(text) <= 50 else text[:46] + "..." + text[-1]


def json_values(text: str) -> list[Any] | None:
    """The JSON values of tidy text, or None if it holds none.

    There may be several, as in JSON Lines, and also a title, comments and trailing commas.
    """
    if not (start := _JSON_START.search(text)):
        return None
    source = "\n" * text.count("\n", 0, start.start()) + _strict_json(text[start.start() :])
    try:
        return list(_decode_all(source))
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}"
        ) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("the JSON holds a number that is too long") from None


def _strict_json(text: str) -> str:
    """Blank out comments and trailing commas, and refuse deep nesting before it is parsed."""
    depth = 0

    def keep(match: re.Match[str]) -> str:
        nonlocal depth
        piece = match.group()
        depth += (piece in "[{") - (piece in "]}")
        if depth > MAX_DEPTH:
            raise InputError(f"the JSON is nested deeper than the limit of {MAX_DEPTH} levels")
        return " " if piece[0] in "#/," else piece

    return _JSON_PIECE.sub(keep, text)


def _decode_all(source: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    content, index = re.compile(r"[^\s,]"), 0
    while found := content.search(source, index):
        value, index = decoder.raw_decode(source, found.start())
        yield value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the JSON gives {quoted(key)} twice")
    return members
