"""The functions for many deals. Their keywords are the commands' flags."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from winnable.api.findings import Comparison, Interrupted, Study, findings_of
from winnable.api.keywords import CompareKeywords, StudyKeywords, Subject, spelt_keywords
from winnable.core.files import File, check_outside, naming, text_output
from winnable.core.game import AnyGame
from winnable.core.options import Option
from winnable.core.play import StrategyError
from winnable.games.requests import resolve
from winnable.studies import saved
from winnable.studies.conduct import Stopped, conduct_study
from winnable.studies.options import CONDUCT, IMPLY, SAMPLE, take
from winnable.studies.plan import Pairs, Side, make_comparison, make_side
from winnable.studies.results import Record
from winnable.views.progress import Progress


@spelt_keywords
def study(game: Subject = None, **options: Unpack[StudyKeywords]) -> Study:
    """Play many deals and give the win rate.

    >>> study("klondike", rules="standard", draw=1, deals=20).deals
    20

    Which deals: one of `deals` (seeds 1 to N), `seeds` ("1..1000", a range or a list),
    `precision` ("0.1%") and `deal` (a file or a list of deals); and `numbering`.
    Who plays: the game's rule options, `player` (a name, or your own function) and its settings,
    and the budget.
    How: `jobs` or `scheduler`; `out` (a folder to keep and resume); `csv`; `progress=True`.

    Without `out` the rows are kept in memory, unless `keep_rows=False`. Ctrl-C raises a
    KeyboardInterrupt whose `partial` holds the result so far.
    """
    found, values, sample, conduct = _request(game, options, CONDUCT)
    return Study(_conduct((make_side(found, values),), (), sample, conduct))


@spelt_keywords
def compare(
    game: Subject = None,
    *,
    sides: Sequence[Mapping[str, Any]] = (),
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Play the same deals under several rules or players.

    Takes the options of `study`. A list for an option of the rules or player (`draw=[1, 3]`)
    makes a side of each value, in every combination; `sides` lists sides as dicts of options.
    With neither, the game chooses what to vary. `imply=True` skips the searches that another
    side's verdict settles.
    """
    found, values, sample, conduct = _request(game, options, (*CONDUCT, IMPLY))
    return Comparison(_conduct(*make_comparison(found, values, sides), sample, conduct))


def _request(
    game: Subject, options: Mapping[str, Any], conducting: Sequence[Option]
) -> tuple[AnyGame, dict[str, Any], dict[str, Any], dict[str, Any]]:
    """The game, and the options of the sides, of the sample and of how to run it."""
    found, values = resolve(game, options)
    sample, conduct = take(values, SAMPLE), take(values, conducting)
    return found, values, sample, conduct


def _conduct(
    sides: tuple[Side, ...], pairs: Pairs, sample: Mapping[str, Any], conduct: Mapping[str, Any]
) -> Record:
    watch = functools.partial(Progress, shown=bool(conduct.get("progress")))
    try:
        return conduct_study(sides, pairs, sample, conduct, watch)
    except Stopped as stop:
        raise Interrupted(findings_of(stop.record)) from None
    except StrategyError as error:
        error.partial = findings_of(error.partial)
        raise


def load(folder: File) -> Study | Comparison:
    """Open a study folder, finished or not, without changing it."""
    return findings_of(saved.read_folder(folder))


def report(
    *folders: File, html: File | None = None, markdown: File | None = None, csv: File | None = None
) -> list[Study | Comparison]:
    """Open saved studies, and write a self-contained page, Markdown tables or CSV of them all.

    Returns each folder's findings, and then a comparison of any lone studies that share deals.
    """
    from winnable.views.report import report_page
    from winnable.views.study_tables import as_csv, as_markdown

    named = [(Path(folder).resolve().name, load(folder)) for folder in folders]
    for file, folder in itertools.product((html, markdown, csv), folders):
        check_outside(file, folder)
    records = [(name, findings.record) for name, findings in named]
    named += [(name, Comparison(record)) for name, record in saved.comparisons(records)]
    for file, write in ((html, report_page), (markdown, as_markdown), (csv, as_csv)):
        if file is not None:
            text = write(named)
            with text_output(file) as stream, naming(file):
                stream.write(text)
    return [findings for _, findings in named]
