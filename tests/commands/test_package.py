import ast
import doctest
import re
import tomllib
from pathlib import Path

import pytest

import winnable
from winnable.cli.main import all_commands

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_subpackage_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {
        file.parent.relative_to(ROOT).parts
        for top in ("winnable", "rules", "solvers")
        for file in (ROOT / top).rglob("*.py")
    }
    assert set(listed) == {".".join(dict.fromkeys(("winnable", *parts))) for parts in folders}


def test_public_names_exist_and_type_checkers_see_them():
    tree = ast.parse(Path(winnable.__file__).read_text())
    typed = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias) and node.asname}
    assert typed == set(winnable.__all__)
    assert all(callable(getattr(winnable, name)) for name in winnable.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_manual_lists_every_page_and_command():
    index = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in index] == []
    commands = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in all_commands() if f"`winnable {name}" not in commands] == []


def test_the_python_page_runs_as_shown():
    failed, tried = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert (failed, tried > 5) == (0, True)
