"""One self-contained page of tables and figures for saved studies."""

import base64
from collections.abc import Sequence
from typing import Any

import jinja2

from winnable.core.version import VERSION
from winnable.studies.results import Findings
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
    from winnable.core.figures import rendered
    from winnable.views.plots import plot_findings

    sections = [
        {
            "name": name,
            "heading": heading(findings),
            "sample": findings.record.sample,
            "complete": findings.complete,
            "budgets": sorted({study.side.budget.max_nodes for study in findings.studies}),
            "tables": tables(findings),
            "figure": base64.b64encode(rendered(plot_findings(findings), "svg")).decode(),
        }
        for name, findings in named
    ]
    return _template().render(sections=sections, version=VERSION)
