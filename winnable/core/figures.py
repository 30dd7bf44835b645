"""The look that every figure shares, and saving one."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from winnable.core.files import plot_format

WIDTH = 9.0  # inches
COLOURS = ("#08306b", "#d55e00", "#009e73", "#56b4e9", "#7b3294", "#8c6d31", "#000000")
STYLE: Any = {
    "font.size": 9,
    "figure.constrained_layout.w_pad": 0.08,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
    "text.parse_math": False,
}
# The same figure gives the same file, and a PDF has the TrueType fonts that journals ask for.
_SAVING: Any = {"svg.hashsalt": "winnable", "pdf.fonttype": 42}
_UNDATED = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class NotebookFigure(Figure):
    """A figure that shows itself in Jupyter without pyplot."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png", dpi=90)


def rendered(figure: Figure, kind: str, dpi: int = 200) -> bytes:
    data = io.BytesIO()
    with mpl.rc_context(STYLE | _SAVING):
        figure.savefig(data, format=kind, dpi=dpi, metadata=_UNDATED[kind])
    return data.getvalue()


def drawn(draw: Callable[[], Figure], file: str | os.PathLike[str] | None) -> Figure:
    """Make a figure in the shared style, and save it if given a .png, .svg or .pdf file."""
    kind = None if file is None else plot_format(file)
    with mpl.rc_context(STYLE):
        figure = draw()
    if file is not None and kind is not None:
        Path(file).write_bytes(rendered(figure, kind))
    return figure
