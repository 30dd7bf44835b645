"""Text as people save it: any common encoding or line ending, comments, and JSON within limits."""

import codecs
import contextlib
import io
import itertools
import json
import os
import re
import sys
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO

from winnable.core.patterns import regex
from winnable.rules.errors import InputError, for_reader

MAX_BYTES = 1 << 20  # a deal or a list of moves
MAX_BATCH_BYTES = 64 << 20  # a file of many deals
CHUNK = 1 << 16  # bytes read at a time from a file that is streamed
MAX_DEPTH = 16  # of JSON lists and objects

_WINDOWS = "winnable.cp1252"  # the name of a handler for bytes that cannot be decoded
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
_DECORATION = regex(r"\x1b\[[0-9;]*m|^```\w*(?=\r?$)", re.M)
_JSON_START = regex(
    r"""^[ \t]*(\{\s*["'}#/]|\{\s*$"""
    r"""|\[[\s\[\]\d,]{0,99}(?:["'{/]|#[^#])|\[\s*\]\s*\Z|\[{17})""",
    re.M,
)
_JSON_GAP = regex(r"(?:[\s,]+|(?:#|//).*)*+")
_JSON_PIECE = regex(r'"(?:[^"\\\n]|\\.)*+"?|(?:#|//).*|[\[\]{}]|,(?=\s*+[\]}])')


class InputWarning(UserWarning):
    """Input was read, but on an assumption that its author should know about."""


_trying = ContextVar("trying", default=False)


def warn(message: str) -> None:
    if not _trying.get():
        warnings.warn(for_reader(message), InputWarning, stacklevel=3)


@contextlib.contextmanager
def only_trying() -> Iterator[None]:
    """Keep back the notes of a reading that is made just to see whether it succeeds."""
    token = _trying.set(True)
    try:
        yield
    finally:
        _trying.reset(token)


@contextlib.contextmanager
def binary_input(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to read, or standard input for `-`. A failure to read it is bad input."""
    try:
        if path != "-":
            with Path(path).open("rb") as file:
                yield file
        elif sys.stdin is None or sys.stdin.closed:
            raise InputError("cannot read standard input: it is closed")
        else:
            yield sys.stdin.buffer
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name_of(path)}: {cause}") from None


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_text(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input for `-`, with `\\n` ending its lines."""
    with binary_input(path) as file:
        data = file.read(limit + 1)
    check_size(len(data), limit, name_of(path))
    return decode(data, name_of(path))


def check_size(size: int, limit: int, name: str = "the input") -> None:
    if size > limit:
        raise InputError(f"{name} is larger than the limit of {limit / (1 << 20):g} MB")


def decode(data: bytes, name: str = "the input") -> str:
    """Decode UTF-8, UTF-16 or UTF-32, and failing those Windows-1252."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return _only_text(text, name).replace("\r\n", "\n").replace("\r", "\n")


def decoded(blocks: Iterable[bytes], name: str = "the input") -> Iterator[str]:
    """Decode block by block. Here only the stray bytes are taken as Windows-1252."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    plain = codecs.getincrementaldecoder(_encoding(first))(_WINDOWS)
    decoder = io.IncrementalNewlineDecoder(plain, translate=True)
    for block in itertools.chain([first], blocks, [b""]):
        yield _only_text(decoder.decode(block, final=not block), name)


def _encoding(start: bytes) -> str:
    encoding = next((encoding for mark, encoding in _MARKS if start.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and 8 * start[:200].count(0) > len(
        start[:200]
    ):  # UTF-16 with no mark
        return "utf-16-be" if start[:200:2].count(0) > start[1:200:2].count(0) else "utf-16-le"
    return encoding


def _only_text(text: str, name: str) -> str:
    if re.search(r"[\x00-\x08]", text):
        raise InputError(f"{name} is not a text file")
    return text


def _as_windows(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS, _as_windows)


def lines_of(chunks: Iterable[str]) -> Iterator[str]:
    """The tidy lines of a text that comes in pieces."""
    rest = ""
    for chunk in chunks:
        whole, end, rest = (rest + chunk).rpartition("\n")
        check_size(len(rest), MAX_BYTES, "a line")
        if end:
            yield from tidy(whole, len(whole)).split("\n")
    yield tidy(rest)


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


def is_json(text: str) -> bool:
    return bool(_JSON_START.search(text))


def json_stream(chunks: Iterable[str]) -> Iterator[Any]:
    """The values of a large JSON Lines file, or the items of a large list, one at a time."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    chunks, text, index, line = iter(chunks), "", 0, 1
    begun = listed = False
    while True:
        if len(text) - index < CHUNK:  # no deal is longer, so the next one is there whole
            line += text.count("\n", 0, index)
            text, index = text[index:], 0
            while len(text) < 2 * CHUNK and (chunk := next(chunks, None)) is not None:
                text += chunk
        if not begun and (start := _JSON_START.search(text)):
            listed = bool(re.match(r"\[\s*[\[{]", text[start.start(1) :][:200]))
            begun, index = True, start.start(1) + listed
        if (gap := _JSON_GAP.match(text, index)) and gap.end() > index:
            index = gap.end()
        elif index == len(text):
            break
        elif listed and text[index] == "]":
            listed, index = False, index + 1
        else:
            try:
                value, index = decoder.raw_decode(text, index)
            except (ValueError, RecursionError) as error:
                line += text.count("\n", 0, getattr(error, "pos", index))
                cause = getattr(error, "msg", error)
                raise InputError(f"line {line} is not valid JSON: {cause}") from None
            yield value
    if listed:
        raise InputError("the JSON list is cut short")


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
