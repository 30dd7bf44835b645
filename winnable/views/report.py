"""One self-contained page of answers, tables and figures for saved studies."""

import base64
from collections.abc import Sequence
from typing import Any

import jinja2

from winnable.core.version import VERSION
from winnable.studies.results import Findings
from winnable.views import answers
from winnable.views.study_tables import heading, tables


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("winnable.views", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.jinja")


def notebook_tables(findings: Findings) -> str:
    macros: Any = _template().make_module({"sections": [], "version": ""})
    caption = f"{heading(findings)}: {findings.record.sample}"
    first, *rest = tables(findings)
    return "".join([macros.grid(first, caption), *(macros.grid(t, t.title) for t in rest)])


def report_page(named: Sequence[tuple[str, Findings]]) -> str:
    sections = [
        {
            "name": name,
            "heading": heading(findings),
            "answer": answers.answer(findings),
            "sample": findings.record.sample,
            "complete": findings.complete,
            "budgets": sorted({study.side.budget.max_nodes for study in findings.studies}),
            "tables": zip(
                tables(findings),
                (answers.rates_note(findings), answers.pairs_note(findings)),
                strict=False,
            ),
            "figures": _figures(findings),
        }
        for name, findings in named
    ]
    return _template().render(sections=sections, version=VERSION)


def _figures(findings: Findings) -> list[dict[str, str]]:
    """A picture for each panel, so that a narrow screen can stack them."""
    from winnable.core.figures import drawn, rendered
    from winnable.views.plots import PANELS, lone_panel, panels_of

    def image(name: str) -> str:
        figure = drawn(lambda: lone_panel(findings, name, titled=False), None)
        return base64.b64encode(rendered(figure, "svg")).decode()

    return [
        {"title": PANELS[name].title, "caption": answers.PANELS[name], "image": image(name)}
        for name in panels_of(findings)
    ]
