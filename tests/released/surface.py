"""What a program can rely on: names, parameters, attributes, flags and JSON fields.

`surface-0.1.0.json` is this script's output at that release.
"""

import importlib
import inspect
import json
import pkgutil
import tempfile
from pathlib import Path

import click

import winnable
import winnable.rules
from winnable.cli.main import winnable as program

PDN = '[GameType "21"]\n1. 11-15 23-19 2. 8-11 22-17 *\n'


def public(thing):
    return sorted(name for name in dir(thing) if not name.startswith("_"))


def parameters(function):
    """Those with names, in order. A `*` marks one that can be given only by keyword."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    named = (p for p in found if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL))
    return ["*" * (p.kind is p.KEYWORD_ONLY) + p.name for p in named]


def fields(document, path=""):
    """The path of every key in a JSON document."""
    if isinstance(document, list):
        return {field for item in document for field in fields(item, path + "[]")}
    if not isinstance(document, dict):
        return set()
    named = {f"{path}.{key}": value for key, value in document.items() if not key.isdigit()}
    return {*named, *(field for key, value in named.items() for field in fields(value, key))}


def results(folder):
    won = winnable.solve("klondike", seed=42, draw=3)
    line = {"seed": 42, "draw": 3, "moves": won.moves[:6]}
    winnable.study("klondike", deals=2, jobs=1, out=folder)
    comparison = winnable.compare("klondike", deals=2, jobs=1)
    checkers = {"variant": "english", "depth": 2}
    reviewed = winnable.review("checkers", pdn=PDN, **checkers)
    hint = winnable.hint("klondike", seed=3, rules="vegas", effort=100)
    return {
        "deal": winnable.deal("klondike", **line),
        "deal hopscotch": winnable.deal("hopscotch", seed=1, moves="draw\n"),
        "deal checkers": winnable.deal("checkers", seed=1),
        "solve": won,
        "solve best score": winnable.solve(seed=42, rules="vegas", best_score=True, max_nodes=999),
        "solve hopscotch": winnable.solve("hopscotch", seed=1),
        "solve checkers": (analysed := winnable.solve("checkers", **checkers)),
        "checkers line": analysed.lines[0],
        "verify": winnable.verify("klondike", seed=1, moves="redeal\n"),
        "review": winnable.review("klondike", **line),
        "review checkers": reviewed,
        "reviewed game": reviewed.games[0],
        "judgement": reviewed.moves[0],
        "hint": hint,
        "choice": hint.choices[0],
        "study": winnable.study("klondike", rules="vegas", player="greedy", deals=2, jobs=1),
        "study checkers": winnable.study("checkers", deals=1, jobs=1, **checkers),
        "load": winnable.load(folder),
        "compare": comparison,
        "pair": comparison.pairs[0],
        "match": winnable.match(games=2, jobs=1, **checkers),
        "endgames": winnable.endgames("english", 2),
        "pdn file": (file := winnable.read_pdn(PDN)),
        "pdn game": file.game(1),
    }


def surface():
    found = {"names": sorted(winnable.__all__)}
    things = {f"winnable.{name}": getattr(winnable, name) for name in winnable.__all__}
    for entry in pkgutil.iter_modules(winnable.rules.__path__, "winnable.rules."):
        module = importlib.import_module(entry.name)
        source = inspect.getsource(module)
        own = [
            name
            for name in public(module)
            if any(f"\n{start}" in source for start in (f"def {name}(", f"class {name}", name))
        ]
        found[f"members of {entry.name}"] = own
        things |= {f"{entry.name}.{name}": getattr(module, name) for name in own}
    for name, thing in things.items():
        if inspect.isfunction(thing) or inspect.isclass(thing):
            found[f"parameters of {name}"] = parameters(thing)
    context = click.Context(program)
    for name in program.list_commands(context):
        flags = program.get_command(context, name).params
        found[f"flags of {name}"] = sorted(s for f in flags for s in (*f.opts, *f.secondary_opts))
    with tempfile.TemporaryDirectory() as folder:
        for name, result in results(Path(folder) / "study").items():
            found[f"attributes of {name}"] = public(result)
            if hasattr(result, "to_json"):
                found[f"fields of {name}"] = sorted(fields(result.to_json()))
    return found


if __name__ == "__main__":
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
