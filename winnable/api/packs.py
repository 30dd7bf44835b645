"""Packs of graded deals."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

from winnable.api.keywords import PackKeywords, spelt_keywords
from winnable.core.files import check_apart, text_output, writable
from winnable.core.options import sort_options
from winnable.core.progress import progress_bar
from winnable.core.solitaire.game import Solitaire
from winnable.core.solitaire.grades import GRADE, scale_for
from winnable.games.requests import is_one_value, resolve
from winnable.rules.errors import InputError, check_range
from winnable.studies import packs
from winnable.studies.pack_options import DEFAULT_DEALS, GRADES, MAX_NODES, OPTIONS, PROGRESS
from winnable.studies.packs import PackedDeal
from winnable.studies.plan import Plan, make_side
from winnable.studies.workers import count_jobs

FEW = 10  # so many deals are found sooner than workers are started


@spelt_keywords
def pack(game: str | None = None, **options: Unpack[PackKeywords]) -> list[PackedDeal]:
    """Winnable deals with their grades and short solutions, in seed order.

    >>> [packed.grade for packed in pack("klondike", deals=2, grade=5, rules="standard")]
    [5, 5]

    `deals` are shared evenly among the grades given, and written to `out` as they are found.
    Raises InputError if a grade is too rare to fill.
    """
    return list(packed_deals(game, options))


def packed_deals(name: str | None, options: Mapping[str, Any]) -> Iterator[PackedDeal]:
    game, values = resolve(name, options)
    if not isinstance(game, Solitaire) or GRADE not in game.solve_options:
        raise InputError(f"{game.name} has no grades, so it has no packs")
    grades = values.pop(GRADES.name, [])
    if is_one_value(grades) and not isinstance(grades, tuple):
        grades = grades.split(",") if isinstance(grades, str) else [grades]
    asked, rules = sort_options(values, "a pack", (*OPTIONS, PROGRESS), game.rule_options)
    quota = packs.Quota(asked.get("deals", DEFAULT_DEALS), [*map(GRADES.read, grades)])
    side = make_side(game, rules | {"max_nodes": asked.get("max_nodes", MAX_NODES)})
    engine = side.game  # another one under house rules
    assert isinstance(engine, Solitaire)
    plan = Plan((side,), numbering=asked.get("numbering", "native"))
    first_seed = check_range("--first-seed", asked.get("first_seed", 1), -(2**127), 2**127)
    engine.start(first_seed, plan.numbering, side.rules)  # refuses a seed that the numbering lacks
    jobs = count_jobs(plan, asked.get("jobs", 1 if quota.deals <= FEW else None))
    if (out := asked.get("out")) not in (None, "-"):
        check_apart([writable(out)], [options.get("rules")])
    scale = scale_for(engine, side.rules)

    with contextlib.ExitStack() as stack:
        sinks: list[Any] = []
        if out is not None:
            kind = asked.get("format", Path(out).suffix.lower().removeprefix("."))
            sinks.append(packs.writer(stack.enter_context(text_output(out)), kind == "csv"))
        if asked.get("progress"):
            advance = stack.enter_context(progress_bar("Packing", quota.deals, announce=False))
            sinks.append(lambda _: advance(1))
        for packed in packs.find_deals(plan, scale, quota, first_seed, jobs):
            for sink in sinks:
                sink(packed)
            yield packed
