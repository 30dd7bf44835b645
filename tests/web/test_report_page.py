"""A study's report on a phone."""

import winnable
from tests.web.browser import PHONE, is_inside, resize


def test_the_answer_and_each_label_with_its_numbers_fit_a_phone(page, tmp_path):
    options = {"rules": "vegas", "draw": [1, 3], "player": "greedy", "deals": 5, "jobs": 1}
    winnable.compare(**options, out=tmp_path / "study")
    winnable.report(tmp_path / "study", html=tmp_path / "report.html")
    resize(page, PHONE)
    page.goto((tmp_path / "report.html").as_uri())
    assert is_inside(page, ".answer")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    for table in ("table:first-of-type", "table:last-of-type"):
        page.locator(f"{table} tr:last-child").scroll_into_view_if_needed()
        assert is_inside(page, f"{table} tr:last-child td:not(:empty)")
