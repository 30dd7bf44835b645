import doctest
import re
from pathlib import Path

import winnable

DOCS = Path(__file__).parents[2] / "docs"


def test_the_review_example_runs():
    failed, tried = doctest.testfile(str(DOCS / "review.md"), module_relative=False)
    assert tried
    assert not failed


def test_the_layouts_shown_can_be_solved():
    page = (DOCS / "deals.md").read_text()
    cards, unseen, calculation = re.findall(r"```text\n(.*?)```", page, re.S)
    assert winnable.hint("klondike", deal=unseen, effort=100).choices
    assert winnable.solve("klondike", deal=cards, draw=3).verdict == "winnable"
    assert winnable.solve("hopscotch", deal=calculation).verdict == "winnable"
