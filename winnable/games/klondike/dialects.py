"""How other Klondike programs write a deal, where that differs from what it seems to say."""

import re

from winnable.core.cards.shape import FOUNDATIONS, PILE, Line, Notes
from winnable.core.patterns import regex
from winnable.rules.klondike import PILES, Position
from winnable.rules.numberings import klondike_deal
from winnable.rules.solitaire import STOCK, WASTE

_STOCK_LINE, _LAST_LINE = 8, 12  # of Klondike-Solver's diagram

_COMMAND = regex(r"\W*\S*klondike\S*(?= +[/-]+[a-z])", re.I)
_ARGUMENT = regex(r"""[/-]+([a-z]+)(?:[ =]+("[^"]*"|-?\d+)(?!\S))?|\S+""", re.I)
_OF_THE_SEARCH = ("moves", "mvs", "fast", "states", "s", "out", "o", "r", "multi", "m")


def rewrite(line: str) -> str:
    """A solver's command line as a deal and a draw, and KSolve's backward label as one of ours."""
    if command := _COMMAND.match(line):
        return "\n".join(_argument(found) for found in _ARGUMENT.finditer(line, command.end()))
    if line.split() == list("ABCDE"):  # over MinimalKlondike's waste and foundations
        return ""
    return re.sub(r"^\s*naloT\b", "Talon", line)


def _argument(found: re.Match[str]) -> str:
    flag, value = (found[1] or "").lower(), (found[2] or "").strip('"')
    if flag in ("d", "dc", "draw", "deck"):
        return f"draw: {value}" if len(value) == 1 else f"deck: {value}"
    if flag in ("g", "game"):
        return f"Game: {value}"
    return "" if flag in _OF_THE_SEARCH and not re.search("[@A-L]", value) else found[0]


def numbered(number: int, notes: Notes) -> Position:
    notes.append(
        f"`Game: {number}` was read as Klondike-Solver's deal; for another program's, give "
        "--seed and --numbering"
    )
    return klondike_deal(number, "klondike-solver")


def dialect(lines: list[Line], notes: Notes) -> list[Line]:
    piles = [line for line in lines if line.label == PILE]
    if {0, _STOCK_LINE} <= {line.place for line in piles}:
        return [_of_diagram(line) for line in lines]
    if any(line.text.lstrip().startswith("naloT") for line in lines):  # its piles run from the top
        return [line if line.label else _from_top(line) for line in lines]
    run_together = (re.fullmatch(r"Tableau\d: *[^\s,]*", line.text.strip()) for line in piles)
    if piles and all(run_together) and any("|" in line.text for line in piles):
        return [_of_sigoden(line, notes) for line in lines]
    return lines


def _from_top(line: Line) -> Line:
    return line._replace(cards=line.cards[::-1], down=line.down and line.down[::-1])


def _of_diagram(line: Line) -> Line:
    """Klondike-Solver numbers every pile, and lists top cards first."""
    if line.label != PILE or line.place is None or line.place > _LAST_LINE:
        raise line.fault(f"Klondike-Solver's diagram has only lines 0 to {_LAST_LINE}")
    if line.place > _STOCK_LINE:
        return line._replace(label=FOUNDATIONS, place=line.place - _STOCK_LINE)
    if 1 <= line.place <= len(PILES):
        return _from_top(line)
    return line._replace(label=STOCK if line.place else WASTE, top_first=True)


def _of_sigoden(line: Line, notes: Notes) -> Line:
    if line.label != STOCK or line.top_first is not None or not line.cards:
        return line
    notes.append(
        f"this is the layout of sigoden's solver, so {line.cards[-1]} is drawn first; if the stock "
        "is drawn from its start, label it `stock, first drawn first:`"
    )
    return line._replace(top_first=False)
