"""The tables of a study or comparison, as text, Markdown and CSV."""

import csv
import io
import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from winnable.core.intervals import Interval, Mean, quantile, wilson
from winnable.studies.plan import letter
from winnable.studies.results import Findings, SideFindings

COLUMNS = 80  # of a terminal
LEAST_LABEL = 16  # columns, below which a table is cut into parts
_GAP = "  "
_JOIN = "\N{NO-BREAK SPACE}"


class Table(NamedTuple):
    """The first `labels` columns hold words, and the rest numbers."""

    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int


def decimals(deals: int) -> int:
    """How many decimals of a percentage a sample of this size can support."""
    return 1 + (deals >= 10_000) + (deals >= 1_000_000)


def percent(share: float, deals: int, sign: str = "") -> str:
    return f"{share:{sign}.{decimals(deals)}%}"


def span(interval: Interval, deals: int, sign: str = "") -> str:
    return " to ".join(percent(end, deals, sign) for end in interval)


def dollars(amount: float) -> str:
    return f"{'-' * (amount < 0)}${abs(amount):.2f}"


def _payout(payout: Mean) -> str:
    return f"{dollars(payout.value)} ({' to '.join(map(dollars, payout.interval))})"


def heading(findings: Findings) -> str:
    """The game and what all its sides share. A lone side's rules are part of that."""
    sides = [study.side for study in findings.studies]
    if len(sides) == 1:
        return f"{sides[0].game.title}, {sides[0].label}"
    first, *rest = (side.player_label.split(", ") for side in sides)
    player = ", ".join(words for words in first if all(words in other for other in rest))
    rules = ", ".join([sides[0].game.title, *findings.record.plan.shared_phrases])
    return "; ".join(filter(None, (rules, player)))


def rates_table(findings: Findings, short: bool = False) -> Table:
    studies, deals = findings.studies, findings.deals
    proved = all(study.tally.words.unknown for study in studies)
    columns = {
        "": [letter(index) for index in range(len(studies))],
        "Side": [study.short_label if short else study.label for study in studies],
        "Winnable" if proved else "Won": [percent(study.rate, deals) for study in studies],
        "95% interval": [span(study.interval, deals) for study in studies],
    }
    if any(study.tally.words.drawn for study in studies):
        columns["Drawn"] = [percent(study.drawn / max(deals, 1), deals) for study in studies]
        columns["Lost"] = [percent(study.lost / max(deals, 1), deals) for study in studies]
    if any(study.tally.words.unknown for study in studies):
        columns["Unknown"] = [f"{study.unknown:,}" for study in studies]
    if any(study.score for study in studies):
        columns["Mean score"] = [f"{s.score.value:.1f}" if s.score else "" for s in studies]
    if any(study.payout for study in studies):
        columns["Mean payout"] = [_payout(s.payout) if s.payout else "" for s in studies]
    return Table("Rates", list(columns), [*map(list, zip(*columns.values(), strict=True))], 2)


def pairs_table(findings: Findings) -> Table:
    header = ["", "Pair", "Difference", "95% interval", "Only first", "Only second"]
    rows = [
        [
            f"{letter(pair.a)}-{letter(pair.b)}",
            pair.label,
            percent(pair.difference, findings.deals, "+"),
            span(pair.interval, findings.deals, "+"),
            f"{pair.only_a:,}",
            f"{pair.only_b:,}",
        ]
        for pair in findings.pairs
    ]
    return Table("Paired differences", header, rows, 2)


def tables(findings: Findings, short: bool = False) -> list[Table]:
    return [table for table in (rates_table(findings, short), pairs_table(findings)) if table.rows]


def as_text(findings: Findings) -> str:
    """Lines of at most COLUMNS, so that a terminal never splits a number."""
    parts = [_filled([heading(findings), findings.record.sample])]
    if findings.deals and len(findings.studies) > 1:
        parts.append(_filled(_key(findings)))
        parts += (_aligned(part) for table in tables(findings, True) for part in _parts(table))
    elif findings.deals:
        parts.append(_filled(_study_lines(findings.studies[0])))
    return "\n\n".join(filter(None, parts))


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """Breaks only at spaces, and never within a phrase such as "draw 3"."""
    joined = re.sub(r"(?<=[a-z]) (?=\d+\b(?![.%]|,\d))", _JOIN, text)
    lines = textwrap.wrap(
        joined, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace(_JOIN, " ") for line in lines] or [""]


def _filled(lines: Sequence[str]) -> str:
    return "\n".join(part for line in lines for part in wrapped(line, COLUMNS, _GAP))


def _key(findings: Findings) -> list[str]:
    """Each side's rules in full, unless the heading and the short labels say it all."""
    shared = findings.record.plan.shared_phrases
    said = all(
        words in shared or words in study.short_label.split(", ")
        for study in findings.studies
        for words in study.side.rule_phrases
    )
    return [] if said else [f"{letter(s.index)}  {s.side.rules_label}" for s in findings.studies]


def shares(study: SideFindings) -> list[tuple[str, int, Interval]]:
    """The word, count and interval of the wins; where there can be draws, of each result."""
    words = study.tally.words
    others = [(words.drawn, study.drawn), (words.lost, study.lost)] if words.drawn else []
    rest = ((word, count, wilson(count, study.deals)) for word, count in others)
    return [(words.won, study.won, study.interval), *rest]


def _study_lines(study: SideFindings) -> list[str]:
    tally, words, deals = study.tally, study.tally.words, study.deals
    lines = [
        f"{word.capitalize()}: {percent(count / deals, deals)} (95% interval {span(ends, deals)})"
        for word, count, ends in shares(study)
    ]
    lines.append(", ".join(f"{tally.verdicts[word]:,} {word}" for word in words if word))
    if study.score:
        low, middle, high = (quantile(tally.scores, quarter / 4) for quarter in (1, 2, 3))
        spread = f"median {middle}, quartiles {low} and {high}"
        ends = f"range {min(tally.scores)} to {max(tally.scores)}"
        lines.append(f"Score: mean {study.score.value:.1f}, {spread}, {ends}")
    if study.payout:
        lines.append(f"Mean payout, with its 95% interval: {_payout(study.payout)}")
    if study.unknown:
        lines.append("The interval counts the unknown deals both ways; a larger budget narrows it.")
    return lines


def _widths(table: Table) -> list[int]:
    """Of the columns. The last column of labels gives up what the others need."""
    columns = list(zip(table.header, *table.rows, strict=True))
    widths = [max(map(len, column)) for column in columns]
    excess = sum(widths) + len(_GAP) * (len(widths) - 1) - COLUMNS
    label = table.labels - 1
    widths[label] = min(widths[label], max(widths[label] - excess, LEAST_LABEL))
    return widths


def _parts(table: Table) -> Iterator[Table]:
    """The table, or if it is too wide, tables that each have its labels and some of its numbers."""
    while len(table.header) > table.labels:
        for end in range(len(table.header), table.labels, -1):
            part = table._replace(header=table.header[:end], rows=[r[:end] for r in table.rows])
            if sum(_widths(part)) + len(_GAP) * (end - 1) <= COLUMNS:
                break
        yield part
        header, *rows = (r[: table.labels] + r[end:] for r in (table.header, *table.rows))
        table = table._replace(header=header, rows=rows)


def _aligned(table: Table) -> str:
    widths, lines = _widths(table), []
    for row in (table.header, *table.rows):
        cells = [
            wrapped(cell, width) if place < table.labels else [cell.rjust(width)]
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for line in itertools.zip_longest(*cells, fillvalue=""):
            lines.append(_GAP.join(map(str.ljust, line, widths)).rstrip())
    return "\n".join(lines)


def markdown_table(table: Table) -> str:
    rule = ["---" if place < table.labels else "--:" for place in range(len(table.header))]
    header, *rows = ([*map(_markdown_text, line)] for line in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *rows))


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$]", r"\\\g<0>", " ".join(text.split()))


def as_markdown(named: Sequence[tuple[str, Findings]]) -> str:
    parts = []
    for name, findings in named:
        parts.append(f"## {_markdown_text(heading(findings))}")
        parts.append(_markdown_text(f"{name}: {findings.record.sample}."))
        parts += map(markdown_table, tables(findings))
    return "\n\n".join(parts) + "\n"


def as_csv(named: Sequence[tuple[str, Findings]]) -> str:
    """A line for each side's rate and each pair's difference, with the numbers unrounded."""
    file = io.StringIO()
    fields = "folder game kind side label deals estimate low high won lost drawn unknown"
    fields += " only_a only_b mean_score mean_payout"
    writer = csv.DictWriter(file, fields.split(), lineterminator="\n")
    writer.writeheader()
    for name, findings in named:
        shared = {"folder": _cell_text(name), "game": findings.game, "deals": findings.deals}
        for index, study in enumerate(findings.studies):
            counts = {key: getattr(study, key) for key in ("won", "lost", "drawn", "unknown")}
            means = {"mean_score": study.score, "mean_payout": study.payout}
            writer.writerow(
                shared
                | _estimate("rate", letter(index), study.side.label, study.rate, study.interval)
                | counts
                | {key: average.value for key, average in means.items() if average}
            )
        for pair in findings.pairs:
            sides = f"{letter(pair.a)}-{letter(pair.b)}"
            writer.writerow(
                shared
                | _estimate("difference", sides, pair.label, pair.difference, pair.interval)
                | {"only_a": pair.only_a, "only_b": pair.only_b}
            )
    return file.getvalue()


def _estimate(kind: str, side: str, label: str, value: float, ends: Interval) -> dict[str, object]:
    names = {"kind": kind, "side": side, "label": _cell_text(label)}
    return {**names, "estimate": value, **ends._asdict()}


def _cell_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
