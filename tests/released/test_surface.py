"""Whatever a release offered is still there."""

import json
from pathlib import Path

import pytest

import winnable.rules
from tests.released.surface import surface

RELEASES = sorted(Path(__file__).parent.glob("surface-*.json"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_nothing_released_has_gone(release):
    then, now = json.loads(release.read_text()), surface()
    gone = {}
    for subject, names in then.items():
        present = now.get(subject, [])
        if subject.startswith("members of"):
            present = dir(getattr(winnable.rules, subject.rpartition(".")[2]))
        if subject.startswith("parameters of"):  # those that go by position keep their places
            placed = [name for name in names if name[0] != "*"]
            assert present[: len(placed)] == placed, subject
            names, present = ([name.lstrip("*") for name in side] for side in (names, present))
        gone[subject] = [name for name in names if name not in present]
    assert {subject: names for subject, names in gone.items() if names} == {}
