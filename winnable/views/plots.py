"""Figures of studies. Series differ in dash as well as colour, to read in greyscale."""

import functools
import math
import os
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from winnable.core.figures import COLOURS, WIDTH, NotebookFigure, drawn
from winnable.core.intervals import Interval, wilson
from winnable.rules.errors import InputError
from winnable.studies.options import PANEL
from winnable.studies.results import Findings
from winnable.views.study_tables import heading, percent, shares, wrapped

DASHES: tuple[Any, ...] = ("-", "--", ":", "-.", (0, (7, 1.5, 1, 1.5, 1, 1.5)), (0, (9, 3)))
MOST_CURVES = 8  # more sides than this are drawn only as rates and differences
PANEL_WIDTH, CURVE_HEIGHT, RUNG_HEIGHT = 4.4, 2.7, 0.33  # inches
LABEL_LETTERS = 5.5  # in a line of a rung's label, for each inch of the figure's width


class Panel(NamedTuple):
    title: str
    draw: Callable[[Axes, Findings], None]


def line_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def panels_of(findings: Findings) -> list[str]:
    """The names of the panels that these findings can fill."""
    tallies = [study.tally for study in findings.studies]
    names = ["rates", *["differences"] * bool(findings.pairs)]
    if findings.deals and len(tallies) <= MOST_CURVES:
        whole = not findings.record.plan.imply  # or else its nodes and lines are of a biased few
        names.append("settling")
        names += ["effort"] * (whole and any(tally.nodes for tally in tallies))
        names += ["scores"] * any(tally.scores for tally in tallies)
        names += ["lengths"] * (whole and any(tally.lengths for tally in tallies))
    return names


def plot_findings(
    findings: Findings,
    file: str | os.PathLike[str] | None = None,
    panel: str | None = None,
    axes: Axes | None = None,
) -> Figure:
    """The whole figure; or one panel, which on the caller's `axes` keeps the caller's style."""
    if panel is None and axes is None:
        return drawn(lambda: _figure(findings), file)
    if (name := PANEL.read(panel or "rates")) not in (names := panels_of(findings)):
        raise InputError(f"these findings have no {name} panel; choose from {', '.join(names)}")
    if axes is None:
        return drawn(lambda: lone_panel(findings, name), file)
    with mpl.rc_context({"text.parse_math": False}):
        PANELS[name].draw(axes, findings)
        if len(axes.get_legend_handles_labels()[1]) > 1:
            axes.legend(frameon=False, fontsize="small")
    figure: Figure = axes.figure.figure
    return drawn(lambda: figure, file)


def lone_panel(findings: Findings, name: str, titled: bool = True) -> Figure:
    """A figure of one panel, as wide as a paper's column."""
    rungs = _rungs(findings).get(name)
    figure = NotebookFigure(figsize=(PANEL_WIDTH, CURVE_HEIGHT), layout="constrained")
    PANELS[name].draw(axes := figure.subplots(), findings)
    height = 0.75 + 1.3 * RUNG_HEIGHT * rungs if rungs else CURVE_HEIGHT
    if len(labels := axes.get_legend_handles_labels()[1]) > 1:
        columns = max(1, min(len(labels), 56 // (max(map(len, labels)) + 8)))
        figure.legend(loc="outside lower center", ncols=columns, handlelength=3)
        height += 0.19 * math.ceil(len(labels) / columns)
    if titled:
        title = "\n".join(textwrap.fill(t, 62) for t in (heading(findings), findings.record.sample))
        figure.suptitle(title, x=0.01, ha="left", fontsize=9)
        height += 0.17 * len(title.splitlines())
    figure.set_figheight(height)
    return figure


def _rungs(findings: Findings) -> dict[str, int]:
    """The panels that are ladders, and their heights."""
    rates = sum(len(shares(study)) for study in findings.studies)
    return {"rates": rates} | ({"differences": len(findings.pairs)} if findings.pairs else {})


def _figure(findings: Findings) -> Figure:
    ladders = _rungs(findings)
    curves = [name for name in panels_of(findings) if name not in ladders][:3]
    heights = [sum(0.95 + RUNG_HEIGHT * rungs for rungs in ladders.values())]
    heights += [CURVE_HEIGHT] * bool(curves)

    figure = NotebookFigure(figsize=(WIDTH, sum(heights) + 0.6), layout="constrained")
    title = textwrap.fill(heading(findings), 100) + "\n" + findings.record.sample
    figure.suptitle(title, x=0.01, ha="left", fontsize=11)
    top, *bottom = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat
    ratios = [rungs + 0.4 for rungs in ladders.values()]
    places = [*top.subplots(len(ladders), height_ratios=ratios, squeeze=False).flat]
    places += bottom[0].subplots(1, len(curves), squeeze=False).flat if curves else []
    for name, axes in zip((*ladders, *curves), places, strict=True):
        PANELS[name].draw(axes, findings)
        axes.set_title(PANELS[name].title)
    # The curves stand for sides, or in a lone side's panel of effort for verdicts.
    keys = (axes.get_legend_handles_labels() for axes in places)
    if key := next((key for key in keys if len(key[1]) > 1), None):
        columns = max(1, min(len(key[1]), 130 // (max(map(len, key[1])) + 10)))
        bottom[0].legend(*key, loc="outside lower center", ncols=columns, handlelength=4)
    return figure


def _ladder(axes: Axes, rungs: Sequence[tuple[str, float, Interval, str]]) -> None:
    """Estimates with their intervals, one above another: (label, value, interval, its text)."""
    for place, (_, value, (low, high), text) in enumerate(rungs):
        axes.hlines(place, low, high, color=COLOURS[0], linewidth=1.5, clip_on=False)
        axes.plot(value, place, "o", color=COLOURS[0], markersize=4.5, clip_on=False)
        axes.text(1.03, place, text, transform=axes.get_yaxis_transform(), va="center")
    letters = max(16, round(LABEL_LETTERS * axes.bbox.width / axes.figure.dpi))
    labels = ["\n".join(wrapped(label, letters)) for label, *_ in rungs]
    axes.set_yticks(range(len(rungs)), labels, linespacing=0.95)
    axes.set_ylim(len(rungs) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def _rates(axes: Axes, findings: Findings) -> None:
    deals, rungs = findings.deals, []
    for study in findings.studies:
        name = study.short_label if findings.studies[1:] else ""
        for word, count, interval in (parts := shares(study)):
            label = name if name and len(parts) == 1 else f"{name}: {word}".removeprefix(": ")
            rate = count / max(deals, 1)
            rungs.append((label, rate, interval, percent(rate, deals)))
    _ladder(axes, rungs)
    won = {study.tally.words.won for study in findings.studies}
    word = "" if len(rungs) > len(findings.studies) else " won" if "won" in won else " winnable"
    axes.set(xlim=(0, 1), xlabel=f"share of deals{word}")
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _differences(axes: Axes, findings: Findings) -> None:
    rungs = [
        (pair.label, pair.difference, pair.interval, percent(pair.difference, findings.deals, "+"))
        for pair in findings.pairs
    ]
    axes.axvline(0, color="0.3", linewidth=0.8)
    _ladder(axes, rungs)
    axes.set_xlabel("first less second, in percentage points")
    axes.xaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 9):g}")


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


def _settling(axes: Axes, findings: Findings) -> None:
    for index, study in enumerate(findings.studies):
        start = min(30, study.deals / 10)  # the first few deals would set the scale
        points = [point for point in study.tally.history if point.deals >= start]
        deals = [point.deals for point in points]
        lows, highs = zip(*(wilson(won, n, unknown) for n, won, unknown in points), strict=True)
        style = line_style(index)
        axes.fill_between(deals, lows, highs, color=style["color"], alpha=0.15, linewidth=0)
        axes.plot(deals, [won / n for n, won, _ in points], label=study.short_label, **style)
    _log_axis(axes, "deals played")
    axes.set_ylabel("share won so far")


def _effort(axes: Axes, findings: Findings) -> None:
    """For each side, the share of deals that took at most so many nodes; alone, by verdict."""
    if len(studies := findings.studies) == 1:
        series = dict(studies[0].tally.efforts)
    else:
        series = {s.short_label: sum(s.tally.efforts.values(), Counter[int]()) for s in studies}
    for index, (name, counts) in enumerate(series.items()):
        if any(counts):
            nodes, heights = _cumulative(counts)
            steps = [max(count, 1) for count in (nodes[0], *nodes)]
            axes.step(steps, [0, *heights], where="post", label=name, **line_style(index))
    _log_axis(axes, "nodes (positions searched)")
    axes.set(ylabel="share needing no more", ylim=(0, 1.02))


def _cumulative(counts: Mapping[int, int]) -> tuple[list[int], list[float]]:
    values, total = sorted(counts), sum(counts.values())
    return values, [seen / total for seen in accumulate(counts[value] for value in values)]


def _histograms(axes: Axes, findings: Findings, of_scores: bool) -> None:
    """On shared bins, as outlines."""
    series = [s.tally.scores if of_scores else s.tally.lengths for s in findings.studies]
    values = [value for counts in series for value in counts]
    lowest, reach = min(values), max(values) - min(values) + 1
    width = 1 if of_scores else math.ceil(reach / 30)
    edges = [lowest - 0.5 + width * place for place in range(math.ceil(reach / width) + 1)]
    for index, (study, counts) in enumerate(zip(findings.studies, series, strict=True)):
        if counts:
            total, heights = sum(counts.values()), [0.0] * (len(edges) - 1)
            for value, count in counts.items():
                heights[(value - lowest) // width] += count / total
            style = line_style(index)
            axes.stairs(heights, edges, linewidth=1.3, label=study.short_label, **style)
    axes.set_xlabel("cards on foundations" if of_scores else "moves")
    axes.set_ylabel("share of games" if of_scores else "share of lines")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


PANELS = {
    "rates": Panel("Rate, with 95% interval", _rates),
    "differences": Panel("Paired difference, with 95% interval", _differences),
    "settling": Panel("The estimate settling", _settling),
    "effort": Panel("Search effort", _effort),
    "scores": Panel("Score", functools.partial(_histograms, of_scores=True)),
    "lengths": Panel("Length of the line or game", functools.partial(_histograms, of_scores=False)),
}
