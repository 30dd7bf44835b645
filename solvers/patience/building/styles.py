"""The attempts that a search makes, chosen by the kind of rules. No verdict depends on them."""

import functools
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from winnable.rules.patience import Rules
from winnable.solvers.core.arrays import Records
from winnable.solvers.patience.building.costs import LEVEL_SHIFT, WEIGHTS
from winnable.solvers.patience.building.search import NO_LIMIT

STYLES_FILE = Path(__file__).with_name("styles.toml")


class Attempts(NamedTuple):
    weights: Records
    limits: list[int]
    hasty: list[bool]


def style_of(rules: Rules) -> str:
    if rules.runs == "unordered":
        return "yukon" if rules.goal == "foundations" else "scorpion"
    if rules.goal != "foundations":
        return "spider" if rules.stock == "rows" else "simon"
    if rules.stock == "rows":
        return "rows"
    if rules.stock == "waste" and rules.passes is not None:
        return "thieves" if rules.runs == "none" else "waste"
    if rules.runs != "none":
        return "runs"
    return "cells" if rules.cells else "singles"


@functools.cache
def read_styles() -> dict[str, list[dict[str, Any]]]:
    styles = tomllib.loads(STYLES_FILE.read_text(encoding="utf-8"))
    for attempts in styles.values():
        for attempt in attempts:
            for part in ("level", "priority") if "like" in attempt else ():
                attempt.setdefault(part, styles[attempt["like"]][0][part])
    return styles


@functools.cache
def attempts_of(style: str) -> Attempts:
    return pack_attempts(read_styles()[style])


def pack_attempts(attempts: list[dict[str, Any]]) -> Attempts:
    """Attempts as the search takes them. One that gives no `priority` keeps the one before."""
    weights = np.zeros(len(attempts), WEIGHTS)
    priority: dict[str, int] = {}
    for row, attempt in zip(weights, attempts, strict=True):
        priority = attempt.get("priority", priority)
        for name, weight in priority.items():
            row[name] = weight
        for name, weight in attempt.get("level", {}).items():
            row[name] += weight << LEVEL_SHIFT
    limits = [attempt.get("states", NO_LIMIT) for attempt in attempts]
    return Attempts(weights, limits, [attempt.get("hasty", False) for attempt in attempts])
