"""A study's findings in sentences, and what its columns and axes mean."""

from winnable.studies.plan import letter
from winnable.studies.results import Findings, Pair, SideFindings
from winnable.views.study_tables import decimals, percent, span

MOST_PAIRS = 8  # that are put into words

PANELS = {
    "rates": "Each dot is a share of the deals, and its bar is the 95% interval.",
    "differences": "Each dot is the first side's share of wins less the second's, on the same "
    "deals. A bar that crosses zero shows no clear difference.",
    "settling": "The share won so far (up) as more deals were played (across), in its 95% band.",
    "effort": "A node is one position searched. The curve gives the share of deals (up) that "
    "needed no more than so many nodes (across), so further left is quicker.",
    "scores": "The share of games (up) that ended with so many cards on the foundations (across).",
    "lengths": "The share of lines (up) with so many moves (across). A solver's line wins, but "
    "need not be the shortest.",
}
_METHODS = {
    ("Wilson",): "Wilson's, of the deals that only the looser rules win",
    ("Newcombe",): "Newcombe's for paired data",
    ("Wilson", "Newcombe"): "Wilson's at one end and Newcombe's at the other",
}


def answer(findings: Findings) -> list[str]:
    """The question that the study asked, answered."""
    studies, deals = findings.studies, findings.deals
    if not deals:
        return ["No deal has been finished yet."]
    if len(studies) == 1:
        return [_rate(studies[0])]
    ranked = sorted(studies, key=lambda study: -study.rate)
    best, worst = (f"{percent(s.rate, deals)} ({s.short_label})" for s in (ranked[0], ranked[-1]))
    pairs = [_difference(findings, pair) for pair in findings.pairs[:MOST_PAIRS]]
    return [f"The share of wins runs from {worst} to {best}."] * (len(studies) > 2) + pairs


def _rate(study: SideFindings) -> str:
    rate, ends = percent(study.rate, study.deals), span(study.interval, study.deals)
    if not study.tally.words.unknown:
        found = f"The {study.player} player won {rate} of these games"
    else:
        found = f"With all cards known, {rate} of these deals were proved winnable"
        found += f", and {study.unknown:,} stayed unknown" * bool(study.unknown)
    return f"{found}. Over all such deals the share is {ends}, with 95% confidence."


def _difference(findings: Findings, pair: Pair) -> str:
    more, fewer = (findings.studies[side] for side in (pair.a, pair.b))
    low, high = pair.interval
    if pair.difference < 0:
        more, fewer, low, high = fewer, more, -high, -low
    rates = " against ".join(percent(study.rate, findings.deals) for study in (more, fewer))
    names = f"“{more.short_label}”", f"“{fewer.short_label}”"
    if low <= 0:
        return f"These deals show no clear difference between {' and '.join(names)}: {rates}."
    gap = " to ".join(f"{100 * end:.{decimals(findings.deals)}f}" for end in (low, high))
    return f"{' wins more often than '.join(names)}: {rates}, a gap of {gap} percentage points."


def rates_note(findings: Findings) -> str:
    widened = any(study.unknown for study in findings.studies)
    return (
        "Each interval is Wilson's" + ", with the unknown deals counted both ways" * widened + "."
    )


def pairs_note(findings: Findings) -> str:
    users: dict[tuple[str, ...], list[str]] = {}
    for pair in findings.pairs:
        users.setdefault(pair.methods, []).append(f"{letter(pair.a)}-{letter(pair.b)}")
    methods = (
        f"The interval of {', '.join(pairs)} is {_METHODS[used]}." for used, pairs in users.items()
    )
    return (
        "Difference is the first side's rate less the second's. Only first counts the deals that "
        "the first side wins and the second does not, and Only second the reverse. "
    ) + " ".join(methods)
