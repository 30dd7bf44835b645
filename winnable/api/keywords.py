"""The keywords of the public functions, with their types. A test holds them to the games' options.

Any keyword also takes the text of its flag, and None means that it is left out.
"""

import inspect
import os
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from winnable.core.game import Deal, View
from winnable.core.play import Strategy

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# A game's name, or a deal or view, which brings its game and rules. None goes by the keywords.
Subject: TypeAlias = str | Deal[Any, Any, Any] | View[Any, Any, Any] | None
File: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = int | str  # 10_000, or "10k"
Passes: TypeAlias = int | Literal["unlimited"]
Several: TypeAlias = T | Iterable[T] | str | None  # to compare


def spelt_keywords(function: F) -> F:
    """Show `help` and `inspect` each keyword that `**options: Unpack[...]` stands for."""
    signature = inspect.signature(function)
    *named, rest = signature.parameters.values()
    (keywords,) = typing.get_args(rest.annotation)
    spelt = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in keywords.__annotations__.items()
    ]
    function.__signature__ = signature.replace(parameters=[*named, *spelt])  # type: ignore[attr-defined]
    return function


class RuleKeywords(TypedDict, total=False):
    rules: Any  # a rule set's name, or a result's whole `rules`
    rule: Mapping[str, Any] | None
    draw: int | None
    passes: Passes | None
    worry_back: bool | None
    fan: bool | None
    reserves: int | None
    variant: str | None


class BudgetKeywords(TypedDict, total=False):
    time_limit: float | None
    max_nodes: Count | None
    memory: Count | None


class DealKeywords(RuleKeywords, total=False):
    seed: int | str | None
    numbering: str | None
    deal: File | Mapping[str, Any] | Deal[Any, Any, Any] | View[Any, Any, Any] | None
    moves: File | Sequence[Any] | Mapping[str, Any] | None
    fen: str | None
    pdn: Any  # a file, its text, or a PdnGame
    pdn_game: int | Literal["all"] | None
    move: int | str | None
    ply: int | None


class SolveKeywords(DealKeywords, BudgetKeywords, total=False):
    why: bool | None
    shortest: bool | None
    grade: bool | None
    verdict_only: bool | None
    best_score: bool | None
    depth: int | None
    lines: int | None
    jobs: int | None
    weights: File | None


class ReviewKeywords(DealKeywords, BudgetKeywords, total=False):
    fair: bool | None
    effort: Count | None
    depth: int | None
    weights: File | None
    jobs: int | None
    out: File | None
    plot: File | None


class HintKeywords(DealKeywords, total=False):
    effort: Count | None


class PackKeywords(RuleKeywords, total=False):
    deals: Count | None
    grade: Several[int]
    first_seed: int | None
    numbering: str | None
    max_nodes: Count | None
    jobs: int | None
    out: File | None
    format: Literal["jsonl", "csv"] | None
    progress: bool | None


class PlayerKeywords(BudgetKeywords, total=False):
    player: str | Strategy | None
    best_score: bool | None
    effort: Count | None
    depth: int | None
    max_moves: Count | None


class PlayoutKeywords(DealKeywords, PlayerKeywords, total=False):
    pass


class RunKeywords(TypedDict, total=False):
    deals: Count | None
    seeds: File | Iterable[int] | None
    precision: float | str | None
    deal: File | Deal[Any, Any, Any] | Sequence[Any] | None
    numbering: str | None
    jobs: int | None
    scheduler: str | None
    out: File | None
    csv: File | None
    features: bool | None
    progress: bool | None
    keep_rows: bool | None


class StudyKeywords(RunKeywords, RuleKeywords, PlayerKeywords, total=False):
    pass


class CompareKeywords(RunKeywords, BudgetKeywords, total=False):
    rules: Any
    rule: Mapping[str, Any] | None
    draw: Several[int]
    passes: Several[Passes]
    worry_back: Several[bool]
    fan: Several[bool]
    reserves: Several[int]
    variant: Several[str]
    player: Several[str | Strategy]
    best_score: Several[bool]
    effort: Several[Count]
    depth: Several[int]
    max_moves: Several[Count]
    imply: bool | None


class FilterKeywords(TypedDict, total=False):
    verdict: str | Sequence[str] | None
    difficulty: Literal["easy", "medium", "hard"] | None
    min_length: int | None
    max_length: int | None
    side: int | str | None
