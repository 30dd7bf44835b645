"""A study folder's manifest: what its rows are the rows of."""

import dataclasses
import json
import math
import uuid
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from winnable.core.shipping import Shipped
from winnable.core.version import VERSION
from winnable.games.registry import find_game
from winnable.games.requests import find_player
from winnable.rules.errors import InputError, check_range
from winnable.solvers.core.budget import Budget
from winnable.studies.build import BUILD
from winnable.studies.plan import Plan, Side, make_side
from winnable.studies.seeds import Seeds, merged, seed_type

FORMAT = 1
MANIFEST = "_manifest.json"  # Parquet readers pass over names that start with "_" or "."
MAX_BYTES = 256 << 20
MAX_RANGES = 2_000_000  # of seeds, which fit in that


@dataclass(frozen=True)
class Manifest:
    plan: Plan
    seeds: Seeds  # all that have been asked for; the shards say which are done
    seeds_as: str
    study_id: str = dataclasses.field(default_factory=lambda: uuid.uuid4().hex)
    version: str = dataclasses.field(default_factory=lambda: VERSION)
    build: str | None = BUILD  # the first release recorded none
    varied: bool = True  # whether shards have a column for each thing that varies; it wrote none

    def to_json(self) -> dict[str, Any]:
        plan = self.plan
        return {
            "format": FORMAT,
            "package_version": self.version,
            "build": self.build,
            "id": self.study_id,
            "game": plan.sides[0].game_name,
            "numbering": plan.numbering,
            "deals_digest": plan.deals_digest,
            "imply": plan.imply,
            "features": plan.features,
            "varied_columns": self.varied,
            "seeds": [[span[0], span[-1]] for span in self.seeds],
            "seed_type": self.seeds_as,
            "sides": [
                {
                    "label": label,
                    "rules": side.game.rules_json(side.rules),
                    "rule_options": dict(side.options),
                    "player": side.player_name,
                    "settings": dict(side.settings),
                    "budget": dataclasses.asdict(side.budget),
                }
                | ({"strategy_digest": side.strategy.digest} if side.strategy else {})
                for label, side in zip(plan.labels, plan.sides, strict=True)
            ],
            "pairs": plan.pairs,
        }

    def widened(self, seeds: Seeds, folder: Path) -> "Manifest":
        seeds = merged(self.seeds + seeds)
        if self.seeds_as not in ("decimal", seed_type(seeds)):
            raise InputError(f"these seeds do not fit the {self.seeds_as} column of {folder}")
        if len(seeds) > MAX_RANGES:
            raise InputError(f"a folder holds {MAX_RANGES:,} ranges of seeds, not {len(seeds):,}")
        return dataclasses.replace(self, seeds=seeds)

    def continued(self, plan: Plan, folder: Path) -> "Manifest":
        """This manifest, for going on under `plan`. Refuses a plan that would mix two studies."""
        if fault := self._difference(plan):
            raise InputError(f"{folder} holds another study: {fault}; name a new folder")
        sides = tuple(
            dataclasses.replace(
                old, budget=_kept_budget(old.budget, new.budget), strategy=new.strategy
            )
            for old, new in zip(self.plan.sides, plan.sides, strict=True)
        )
        if any(kept.budget != new.budget for kept, new in zip(sides, plan.sides, strict=True)):
            warnings.warn(f"keeping the larger budget that {folder} was run with", stacklevel=1)
        if self.build != BUILD:
            note = f"{folder} was begun by {self._maker}, whose node counts may differ"
            warnings.warn(note, stacklevel=1)
        return dataclasses.replace(self, plan=dataclasses.replace(self.plan, sides=sides))

    @property
    def _maker(self) -> str:
        return "another build of " * (self.version == VERSION) + f"version {self.version}"

    def _difference(self, plan: Plan) -> str | None:
        mine = self.plan
        if len(mine.sides) != len(plan.sides):
            return f"it has {len(mine.sides)} side{'s' * (len(mine.sides) > 1)}"
        for old, new in zip(mine.sides, plan.sides, strict=True):
            if old.player_name == new.player_name and old.strategy != new.strategy:
                return f"its games were played by another version of {old.player_name}"
            if not old.plays_like(new):
                return f"it plays {old.game.title}, {old.label}"
            if not old.proves and old.budget != new.budget:
                return "its games were played with another budget"
            if not old.proves and self.build != BUILD:
                return f"its games were played by {self._maker}"
        if mine.deals_digest != plan.deals_digest:
            return "its deals come from " + ("another file" if mine.deals_digest else "seeds")
        if mine.numbering != plan.numbering:
            return f"its numbering is {mine.numbering}"
        if mine.imply != plan.imply:
            return f"it was run with{'' if mine.imply else 'out'} --imply"
        if mine.features != plan.features:
            return (
                "it has other features"
                if mine.features and plan.features
                else (f"it was run with{'' if mine.features else 'out'} --features")
            )
        return None


def _kept_budget(old: Budget, new: Budget) -> Budget:
    """A folder's limits only grow, but for memory, which must suit the machine at hand."""
    seconds = max(old.time_limit or math.inf, new.time_limit or math.inf)
    nodes = max(old.max_nodes, new.max_nodes)
    return Budget(nodes, None if seconds == math.inf else seconds, new.memory)


def exceeds(new: Budget, old: Budget) -> bool:
    """Whether `new` allows more of anything."""
    return _kept_budget(old, new) != dataclasses.replace(old, memory=new.memory) or (
        new.memory > old.memory
    )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a study: {cause}")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError("it is too large")
        stored = json.loads(path.read_bytes())
        if check_range("its format", stored["format"], 1) <= FORMAT:
            return _from_json(stored)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{path} is not a study's manifest: {cause}") from None
    raise InputError(f"{folder} is in the newer format {stored['format']}; upgrade winnable")


def _from_json(stored: dict[str, Any]) -> Manifest:
    game = find_game(stored["game"])

    def side(entry: dict[str, Any]) -> Side:
        name, digest = str(entry["player"]), entry.get("strategy_digest")
        player = Shipped(name, str(digest)) if digest else find_player(game, name).name
        options = entry["rule_options"] | entry["settings"] | entry["budget"]
        return make_side(game, options | {"player": player})

    sides = tuple(map(side, stored["sides"]))
    index = range(len(sides))
    pairs = tuple((index[a], index[b], str(words)) for a, b, words in stored["pairs"])
    seeds = merged(range(first, last + 1) for first, last in stored["seeds"])
    if not (sides and seeds and stored["seed_type"] in ("int64", "uint64", "decimal")):
        raise ValueError("it names no sides, no seeds or no type for them")
    numbering, features = str(stored["numbering"]), tuple(map(str, stored.get("features", ())))
    plan = Plan(sides, pairs, numbering, stored["deals_digest"], stored["imply"], features)
    maker = str(stored["package_version"]), stored.get("build")
    varied = bool(stored.get("varied_columns"))
    return Manifest(plan, seeds, stored["seed_type"], str(stored["id"]), *maker, varied)
