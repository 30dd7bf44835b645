"""The manual's reference, made from the code. `python -m tests.api.reference` rewrites it."""

import inspect
import re
from pathlib import Path

import winnable
from winnable.api.keywords import RuleKeywords
from winnable.core.options import BUDGET, RULE
from winnable.core.play import MAX_MOVES
from winnable.games.registry import all_games
from winnable.studies import options as study_options

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
HEAD = """# Reference

Every public function and keyword. [Python](python.md) shows them in use, and `help()` gives the
types. A keyword is a flag of the command with the same name, with `_` for `-`.
"""


def offers(function):
    """The options that a function takes, each with its family of games or None."""

    def each(*groups):
        return [
            (game.family, option)
            for game in all_games()
            for group in ("rule_options", *groups)
            for option in getattr(game, group, ())
            if option.flagged
        ]

    def common(*options):
        return [(None, option) for option in (RULE, *options)]

    settings = [(g.family, o) for g in all_games() for p in g.players for o in p.options]
    player = settings + common(study_options.PLAYER, MAX_MOVES, *BUDGET)
    run = each() + player + common(*study_options.SAMPLE, *study_options.CONDUCT)
    return {
        "deal": each("position_options") + common(),
        "verify": each("position_options") + common(),
        "solve": each("position_options", "solve_options") + common(*BUDGET),
        "review": each("position_options", "review_options") + common(*BUDGET),
        "hint": each("position_options", "hint_options") + common(),
        "playout": each("position_options") + player,
        "study": run,
        "compare": run + common(study_options.IMPLY),
    }.get(function, [])


def keywords_of(function):
    return set(inspect.signature(getattr(winnable, function)).parameters) - {"game", "sides"}


def page():
    lines = [HEAD, "| Name | What it is |", "|---|---|"]
    for name in sorted(winnable.__all__, key=lambda name: (name[0].isupper(), name)):
        thing, called = getattr(winnable, name), ""
        if inspect.isfunction(thing):
            spelt = "game, ..." if offers(name) else ", ".join(inspect.signature(thing).parameters)
            called = f"({spelt})"
        summary = " ".join(inspect.getdoc(thing).split("\n\n")[0].split())
        lines.append(f"| `{name}{called}` | {_cell(summary)} |")
    uses = {}
    for function in winnable.__all__:
        for family, option in offers(function):
            functions, families = uses.setdefault((option.name, option.help), ({}, {}))
            functions[function], families[family] = None, None
    everywhere = {game.family for game in all_games()}
    lines += [
        "",
        "## Keywords",
        "",
        "| Keyword | Meaning | Games | Functions |",
        "|---|---|---|---|",
    ]
    for (name, words), (functions, families) in sorted(uses.items()):
        games = "all" if None in families or set(families) == everywhere else ", ".join(families)
        used = "all" if name in RuleKeywords.__annotations__ else ", ".join(functions)
        lines.append(f"| `{name}` | {_cell(words)} | {games} | {used} |")
    return "\n".join(lines) + "\n"


def _cell(text):
    return re.sub(r" +\[default: (.*)\]", r" Default: \1.", text).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
