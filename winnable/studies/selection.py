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
from winnable.studies.rows import LENGTH, NODES, VERDICT, WON, Rows
from winnable.studies.tally import count_into, two_figures

ANY = "any"


def select_seeds(findings: Findings, **filters: Any) -> Iterator[int]:
    (chosen,) = sort_options(filters, "choosing seeds", FILTERS)
    wanted = _wanted(findings.studies, chosen.get("verdict"))
    side = _side(findings.studies, chosen.get("side", 0)).index
    fewest = check_range("--min-length", chosen.get("min_length", 0), 0)
    most = check_range("--max-length", chosen.get("max_length", 2**31), 0)
    by_length = "min_length" in chosen or "max_length" in chosen

    def matching() -> Iterator[Rows]:
        for rows in findings.record.read_rows():
            lengths = rows.values[:, side, LENGTH]
            fits = ((fewest <= lengths) & (lengths <= most)) | (not by_length)
            for index, verdict in wanted:
                fits &= rows.values[:, index, VERDICT] == verdict
            yield rows.take(fits)

    if "difficulty" not in chosen:
        return (seed for rows in matching() for seed in rows.seeds)
    counts: Counter[int] = Counter()
    for rows in matching():
        count_into(counts, two_figures(rows.values[:, side, NODES]))
    if findings.record.plan.imply or set(counts) == {0}:
        raise InputError("difficulty goes by the nodes searched, which this study does not have")
    third = DIFFICULTIES.index(chosen["difficulty"])
    above, up_to = quantile(counts, third / 3) if third else -1, quantile(counts, (third + 1) / 3)

    def in_third(rows: Rows) -> list[int]:
        nodes = two_figures(rows.values[:, side, NODES])
        return rows.take((above < nodes) & (nodes <= up_to)).seeds

    return (seed for rows in matching() for seed in in_third(rows))


def _wanted(
    studies: Sequence[SideFindings], verdict: str | Sequence[str] | None
) -> list[tuple[int, int]]:
    """The verdict that each side must have."""
    if verdict is None:
        return [(study.index, WON) for study in studies]
    words = verdict.lower().replace(" ", "").split(",") if isinstance(verdict, str) else [*verdict]
    if len(words) not in (1, len(studies)):
        raise InputError(f"--verdict takes one word, or one for each of {len(studies)} sides")
    wanted = list(zip(studies, words * (len(studies) // len(words)), strict=True))
    for study, word in wanted:
        if word not in (known := [*filter(None, study.tally.words), ANY]):
            raise InputError(f"--verdict takes one of {', '.join(known)}, not {word!r}")
    return [(study.index, study.tally.words.index(word)) for study, word in wanted if word != ANY]


def _side(studies: Sequence[SideFindings], name: int | str) -> SideFindings:
    """A side by its letter in the tables, or by its index."""
    letters = [letter(index) for index in range(len(studies))]
    if not isinstance(name, str):
        return studies[check_range("side", name, 0, len(studies) - 1)]
    if name.upper() not in letters:
        raise InputError(f"--side takes one of {', '.join(letters)}, not {name!r}")
    return studies[letters.index(name.upper())]
