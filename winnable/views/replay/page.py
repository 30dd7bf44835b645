"""The page. The rules place every card and piece here; its script only shows those places."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from winnable.core.game import Deal, Result
from winnable.core.scene import Frame, Scene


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
    frames = [frame for line in lines for frame in line.scene.frames]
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
        lines=lines,
        scene=lines[0].scene,
        names=sorted({place.name for frame in frames for place in frame.places}),
        data=[
            {"opensAt": line.opens_at, "frames": list(map(Frame._asdict, line.scene.frames))}
            for line in lines
        ],
    )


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
