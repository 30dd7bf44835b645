"""What `study`, `compare` and `load` return: their figures, and the ways to show them."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Unpack

from winnable.api.keywords import FilterKeywords, spelt_keywords
from winnable.studies.results import Findings, PairedFindings, Record, SideFindings
from winnable.views import study_tables

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class _Shown(Findings):
    def plot(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        panel: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Figure":
        """Draw the findings, and save them if given a .png, .svg or .pdf file.

        `panel` draws only "rates", "differences", "settling", "effort", "scores" or "lengths".
        `ax` draws that panel, by default the rates, on your own Matplotlib axes.
        """
        from winnable.views.plots import plot_findings

        return plot_findings(self, file, panel, ax)

    @spelt_keywords
    def select_seeds(self, **filters: Unpack[FilterKeywords]) -> Iterator[int]:
        """The seeds that match `verdict`, `difficulty`, `min_length`, `max_length` and `side`."""
        from winnable.studies.selection import select_seeds

        return select_seeds(self, **filters)

    def __str__(self) -> str:
        return study_tables.as_text(self)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from winnable.views.report import notebook_tables

        return notebook_tables(self)


class Study(_Shown, SideFindings):
    """One player under one set of rules. `rate` is `won / deals`."""


class Comparison(_Shown, PairedFindings):
    """Several sides on the same deals: a Study for each, and the pairs that differ in one thing."""

    studies: tuple[Study, ...]

    def __init__(self, record: Record) -> None:
        super().__init__(record, Study)


def findings_of(record: Record) -> Study | Comparison:
    return Comparison(record) if len(record.plan.sides) > 1 else Study(record)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `partial` covers its seeds up to the first that was not finished."""

    def __init__(self, partial: Study | Comparison) -> None:
        super().__init__(f"stopped after {partial.deals:,} deals")
        self.partial = partial
