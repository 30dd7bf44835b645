"""Choosing the seeds of a study that match a filter."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from winnable.core.intervals import quantile
from winnable.core.options import sort_options
from winnable.rules.errors import InputError, check_range
from winnable.studies.options import DIFFICULTIES, FILTERS
from winnable.studies.plan import letter
from winnable.studies.results import Findings, SideFindings
from winnable.studies.tally import two_figures
from winnable.studies.work import Row

ANY = "any"


def select_seeds(findings: Findings, **filters: Any) -> Iterator[int]:
    (chosen,) = sort_options(filters, "choosing seeds", FILTERS)
    wanted = _wanted(findings.studies, chosen.get("verdict"))
    side = _side(findings.studies, chosen.get("side", 0)).index
    fewest = check_range("--min-length", chosen.get("min_length", 0), 0)
    most = check_range("--max-length", chosen.get("max_length", 2**31), 0)
    by_length = "min_length" in chosen or "max_length" in chosen

    def matches(row: Row) -> bool:
        length = row[side].length
        return all(row[index].verdict == word for index, word in wanted) and (
            not by_length or (length is not None and fewest <= length <= most)
        )

    def efforts() -> Iterator[tuple[int, int]]:
        rows = findings.record.read_rows()
        return ((seed, two_figures(row[side].nodes)) for seed, row in rows if matches(row))

    if "difficulty" not in chosen:
        return (seed for seed, _ in efforts())
    counts = Counter(nodes for _, nodes in efforts())
    if findings.record.plan.imply or set(counts) == {0}:
        raise InputError("difficulty goes by the nodes searched, which this study does not have")
    third = DIFFICULTIES.index(chosen["difficulty"])
    above, up_to = quantile(counts, third / 3) if third else -1, quantile(counts, (third + 1) / 3)
    return (seed for seed, nodes in efforts() if above < nodes <= up_to)


def _wanted(
    studies: Sequence[SideFindings], verdict: str | Sequence[str] | None
) -> list[tuple[int, str]]:
    """The verdict that each side must have."""
    if verdict is None:
        return [(study.index, study.tally.words.won) for study in studies]
    words = verdict.lower().replace(" ", "").split(",") if isinstance(verdict, str) else [*verdict]
    if len(words) not in (1, len(studies)):
        raise InputError(f"--verdict takes one word, or one for each of {len(studies)} sides")
    wanted = list(zip(studies, words * (len(studies) // len(words)), strict=True))
    for study, word in wanted:
        if word not in (known := [*filter(None, study.tally.words), ANY]):
            raise InputError(f"--verdict takes one of {', '.join(known)}, not {word!r}")
    return [(study.index, word) for study, word in wanted if word != ANY]


def _side(studies: Sequence[SideFindings], name: int | str) -> SideFindings:
    """A side by its letter in the tables, or by its index."""
    letters = [letter(index) for index in range(len(studies))]
    if not isinstance(name, str):
        return studies[check_range("side", name, 0, len(studies) - 1)]
    if name.upper() not in letters:
        raise InputError(f"--side takes one of {', '.join(letters)}, not {name!r}")
    return studies[letters.index(name.upper())]
