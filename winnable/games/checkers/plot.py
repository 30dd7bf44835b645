"""The evaluation through a reviewed checkers game."""

import os
import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from winnable.core.figures import COLOURS, WIDTH, NotebookFigure, drawn
from winnable.games.checkers.judgements import GameReview, expectation
from winnable.rules.checkers import OPPONENT

_MOST_LABELS = 8


def plot_review(review: GameReview, file: str | os.PathLike[str] | None = None) -> Figure:
    def draw() -> Figure:
        figure = NotebookFigure(figsize=(WIDTH, 3.8), layout="constrained")
        _draw(figure.subplots(), review)
        return figure

    return drawn(draw, file)


def _draw(axes: Axes, review: GameReview) -> None:
    game, first = review.game, review.game.variant.first
    late = game.start.turn != first
    numbers = [1 + (ply + late) / 2 for ply in range(len(review.moves))]
    shares = [
        expectation(move.played) if move.side == first else 1 - expectation(move.played)
        for move in review.moves
    ]
    axes.fill_between(numbers, 0.5, shares, color=COLOURS[0], alpha=0.12, linewidth=0)
    axes.plot(numbers, shares, color=COLOURS[0], label="estimate")
    points = list(zip(review.moves, numbers, shares, strict=True))
    if proved := [(x, y) for move, x, y in points if move.played.verdict != "unknown"]:
        axes.plot(*zip(*proved, strict=True), "s", color=COLOURS[2], markersize=4, label="proved")
    marked = sorted((point for point in points if point[0].mark), key=lambda p: -p[0].cost)
    if marked:
        places = [x for _, x, _ in marked], [y for _, _, y in marked]
        axes.plot(*places, "o", color=COLOURS[1], label="mistake")
    for move, x, y in marked[:_MOST_LABELS]:
        axes.annotate(
            move.name + move.mark,
            (x, y),
            (0, -13 if move.side == first else 7),
            textcoords="offset points",
            ha="center",
            weight="bold" if move is review.decisive else "normal",
        )
    ends = f"{OPPONENT[first].title()} wins", "Level", f"{first.title()} wins"
    axes.set_yticks((0, 0.5, 1), ends)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(ylim=(-0.1, 1.1), xlabel="Move", ylabel="Expected result")
    result = f", {game.result}" * (game.result != "*")
    name = textwrap.shorten(game.title, 90) or f"Game {game.number}"
    axes.set_title(f"{name} ({game.variant.name}{result})")
    axes.legend(ncols=3)
