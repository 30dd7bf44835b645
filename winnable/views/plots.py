"""Figures of studies. Series differ in dash and marker as well as colour, to read in greyscale."""

import math
import os
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from winnable.core.figures import COLOURS, WIDTH, NotebookFigure, drawn
from winnable.core.intervals import Interval, wilson
from winnable.studies.plan import letter
from winnable.studies.results import Findings, SideFindings
from winnable.views.study_tables import heading, percent, shares

DASHES: tuple[Any, ...] = ("-", "--", ":", "-.", (0, (7, 1.5, 1, 1.5, 1, 1.5)), (0, (9, 3)))
MARKERS = "osD^v"
MOST_CURVES = 8  # more sides than this are drawn only as rates and differences


def line_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def plot_findings(findings: Findings, file: str | os.PathLike[str] | None = None) -> Figure:
    return drawn(lambda: _figure(findings), file)


def _figure(findings: Findings) -> Figure:
    studies = findings.studies
    ladders: list[tuple[Callable[[Axes, Findings], None], int]] = [
        (_rates, sum(len(shares(study)) for study in studies))
    ]
    if findings.pairs:
        ladders.append((_differences, len(findings.pairs)))
    curves = _curve_panels(studies) if findings.deals and len(studies) <= MOST_CURVES else []
    heights = [0.85 + 0.3 * rungs for _, rungs in ladders]
    heights = [sum(heights)] + [2.7] * bool(curves)

    figure = NotebookFigure(figsize=(WIDTH, sum(heights) + 0.6), layout="constrained")
    title = textwrap.fill(heading(findings), 100) + "\n" + findings.record.sample
    figure.suptitle(title, x=0.01, ha="left", fontsize=11)
    top, *bottom = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat
    ratios = [rungs + 0.4 for _, rungs in ladders]
    places = top.subplots(len(ladders), height_ratios=ratios, squeeze=False).flat
    for (ladder, _), axes in zip(ladders, places, strict=True):
        ladder(axes, findings)
    if curves:
        places = bottom[0].subplots(1, len(curves), squeeze=False).flat
        for curve, axes in zip(curves, places, strict=True):
            curve(axes, studies)
        # The curves stand for sides, or in a lone side's panel of effort for verdicts.
        keyed = (
            bottom[0].axes[0] if len(studies) > 1 or _effort not in curves else bottom[0].axes[1]
        )
        lines, names = keyed.get_legend_handles_labels()
        if len(names) > 1:
            bottom[0].legend(
                lines, names, loc="outside lower center", ncols=len(names), handlelength=4
            )
    return figure


def ladder(axes: Axes, rungs: Sequence[tuple[str, float, Interval, str]]) -> None:
    """Estimates with their intervals, one above another: (label, value, interval, its text)."""
    for place, (_, value, (low, high), text) in enumerate(rungs):
        axes.hlines(place, low, high, color=COLOURS[0], linewidth=1.5, clip_on=False)
        axes.plot(value, place, "o", color=COLOURS[0], markersize=4.5, clip_on=False)
        where = axes.get_yaxis_transform()
        axes.text(1.02, place, text, transform=where, va="center")
    labels = [textwrap.fill(label, 60) for label, *_ in rungs]
    axes.set_yticks(range(len(rungs)), labels, linespacing=0.95)
    axes.set_ylim(len(rungs) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _rates(axes: Axes, findings: Findings) -> None:
    deals, rungs = findings.deals, []
    for index, study in enumerate(findings.studies):
        name = f"{letter(index)}  {study.label}" if findings.pairs else ""
        for word, count, interval in (parts := shares(study)):
            label = name if name and len(parts) == 1 else f"{name}: {word}".removeprefix(": ")
            rate = count / max(deals, 1)
            rungs.append((label, rate, interval, percent(rate, deals)))
    ladder(axes, rungs)
    axes.set(xlim=(0, 1), title="Share of deals, with 95% interval")


def _differences(axes: Axes, findings: Findings) -> None:
    rungs = [
        (
            f"{letter(pair.a)}-{letter(pair.b)}  {pair.label}",
            pair.difference,
            pair.interval,
            percent(pair.difference, findings.deals, "+"),
        )
        for pair in findings.pairs
    ]
    axes.axvline(0, color="0.3", linewidth=0.8)
    ladder(axes, rungs)
    axes.set_title("Paired difference, with 95% interval")


def _curve_panels(
    studies: Sequence[SideFindings],
) -> list[Callable[[Axes, Sequence[SideFindings]], None]]:
    panels: list[Callable[[Axes, Sequence[SideFindings]], None]] = [_settling]
    implied = studies[0].record.plan.imply  # its nodes and lines are those of a biased few deals
    if not implied and any(study.tally.nodes for study in studies):
        panels.append(_effort)
    if any(study.tally.scores for study in studies):
        panels.append(lambda axes, sides: _spread(axes, [s.tally.scores for s in sides], "Score"))
    elif not implied and any(study.tally.lengths for study in studies):
        name = "Game length" if studies[0].tally.words.drawn else "Length of the line found"
        panels.append(lambda axes, sides: _spread(axes, [s.tally.lengths for s in sides], name))
    return panels


def _log_axis(axes: Axes, label: str) -> None:
    axes.set(xscale="log", xlabel=label)
    low, high = axes.get_xlim()
    if high < 10 * low:  # powers of ten would be too few to read the scale from
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    elif high < 100 * low:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _settling(axes: Axes, studies: Sequence[SideFindings]) -> None:
    for index, study in enumerate(studies):
        start = min(30, study.deals / 10)  # the first few deals would set the scale
        points = [point for point in study.tally.history if point.deals >= start]
        deals = [point.deals for point in points]
        lows, highs = zip(*(wilson(won, n, unknown) for n, won, unknown in points), strict=True)
        style = line_style(index)
        axes.fill_between(deals, lows, highs, color=style["color"], alpha=0.15, linewidth=0)
        axes.plot(deals, [won / n for n, won, _ in points], label=letter(index), **style)
    _log_axis(axes, "deals played")
    axes.set_title("The estimate settling")


def _effort(axes: Axes, studies: Sequence[SideFindings]) -> None:
    """For each side, the share of deals that took more than so many nodes; alone, by verdict."""
    if len(studies) == 1:
        series = dict(studies[0].tally.efforts)
    else:
        efforts = (sum(study.tally.efforts.values(), Counter[int]()) for study in studies)
        series = {letter(index): counts for index, counts in enumerate(efforts)}
    for index, (name, counts) in enumerate(series.items()):
        if any(counts):
            nodes, heights = _cumulative(counts)
            steps = [max(count, 1) for count in (nodes[0], *nodes)]
            axes.step(steps, [0, *heights], where="post", label=name, **line_style(index))
    _log_axis(axes, "nodes a deal")
    axes.set(title="Search effort", ylabel="share of deals within", ylim=(0, 1.02))


def _cumulative(counts: Mapping[int, int]) -> tuple[list[int], list[float]]:
    values, total = sorted(counts), sum(counts.values())
    return values, [seen / total for seen in accumulate(counts[value] for value in values)]


def _spread(axes: Axes, series: Sequence[Mapping[int, int]], title: str) -> None:
    """Histograms on shared bins, as outlines."""
    values = [value for counts in series for value in counts]
    lowest, reach = min(values), max(values) - min(values) + 1
    width = 1 if title == "Score" else math.ceil(reach / 30)
    edges = [lowest - 0.5 + width * place for place in range(math.ceil(reach / width) + 1)]
    for index, counts in enumerate(series):
        if counts:
            total, heights = sum(counts.values()), [0.0] * (len(edges) - 1)
            for value, count in counts.items():
                heights[(value - lowest) // width] += count / total
            axes.stairs(heights, edges, linewidth=1.3, **line_style(index))
    axes.set(title=title, xlabel="cards on foundations" if title == "Score" else "moves")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
