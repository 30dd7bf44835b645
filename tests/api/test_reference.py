"""The signatures, the manual and the games' options agree."""

import doctest
import pydoc
from pathlib import Path

import pytest

import winnable
from tests.api import reference
from winnable.api import deals, studies
from winnable.games import registry


@pytest.mark.parametrize("name", [name for name in winnable.__all__ if reference.offers(name)])
def test_a_signature_has_every_option_and_no_other(name):
    assert reference.keywords_of(name) == {option.name for _, option in reference.offers(name)}


def test_help_shows_keywords_and_types():
    assert "draw: int | None = None" in pydoc.render_doc(winnable.solve)


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page()


def test_the_examples_run_as_shown(monkeypatch):
    monkeypatch.setattr(registry, "_guests", {})
    page = Path(reference.PAGE).with_name("strategies.md")
    results = [*map(doctest.testmod, (deals, studies)), doctest.testfile(str(page), False)]
    assert [(failed, tried > 0) for failed, tried in results] == [(0, True)] * 3
