"""The page. The rules place every card and piece here; its script only shows those places."""

import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import zip_longest
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from winnable.core.game import Deal, Result
from winnable.core.scene import Point, Scene

SCRIPTS = ("dom.js", "faces.js", "table.js", "page.js")  # each after those that it imports
BETTER_KEY = "A blue arrow shows the better move."


class Tab(NamedTuple):
    """A line that the page offers. Its first `played` moves are the user's own."""

    name: str
    scene: Scene
    played: int
    notes: Sequence[str]
    opens_at: int

    def rows(self) -> list[tuple[str, str, str]]:
        return list(zip_longest(self.scene.numbers, self.scene.texts, self.notes, fillvalue=""))


def replay_page(subject: Result | Deal[Any, Any, Any]) -> str:
    """One self-contained HTML page that replays a deal's moves and those that a result found."""
    deal, result = (subject, None) if isinstance(subject, Deal) else (subject.deal, subject)
    lines = _lines(deal, result)
    better = _better_trails(result) if result else {}
    places = (place for line in lines for place in line.scene.frames[0].places)
    templates = Environment(
        loader=PackageLoader("winnable.views.replay", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("page.html.jinja").render(
        title=deal.title,
        rules=deal.game.describe(deal.rules),
        summary=result.summary if result else "",
        key=" ".join(filter(None, (result.key, BETTER_KEY * bool(better)))) if result else "",
        lines=lines,
        hides_cards=any("down" in place.state for place in places),
        script=_script(),
        data={
            "marked": result.marked if result else (),
            "lines": [
                {"opensAt": line.opens_at, "scene": line.scene.to_json()}
                | {"better": {step: trail for step, trail in better.items() if step <= line.played}}
                for line in lines
            ],
        },
    )


def _script() -> str:
    """The modules as one, since a page that stands alone can import nothing."""
    sources = (files(__package__).joinpath(name).read_text("utf-8") for name in SCRIPTS)
    return re.sub(r"^import .*\n|^export ", "", "\n".join(sources), flags=re.M)


def _better_trails(result: Result) -> dict[int, Sequence[Point]]:
    """For the step after each mistake, the way that the better move would have gone."""
    deal, trails = result.deal, {}
    for index, line in result.better.items():
        scene = deal.game.scene(deal.rewound(index).position, line[:1], deal.rules)
        if trail := scene.frames[-1].trail:
            trails[index + 1] = trail
    return trails


def _lines(deal: Deal[Any, Any, Any], result: Result | None) -> list[Tab]:
    notes, found = (result.notes, result.line) if result else ((), ())

    def line(name: str, played: int, found: Sequence[Any], opens_at: int) -> Tab:
        scene = deal.game.scene(deal.start, (*deal.played[:played], *found), deal.rules)
        return Tab(name, scene, played, notes[:played], opens_at)

    if not (result and result.alternative):
        return [line("Moves", len(deal.played), found, len(deal.played) if found else 0)]
    return [
        line("As played", len(deal.played), found, result.branch + 1),
        line("Winning line", result.branch, result.alternative, result.branch + 1),
    ]
