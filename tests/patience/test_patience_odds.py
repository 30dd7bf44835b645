import json

import pytest

from bench import patience_odds as odds
from bench.patience_games import parse_game
from winnable.core.intervals import wilson

SUMMARY = json.loads(odds.SUMMARY.read_text())
WIDER = 1.7  # than a 95% interval: of so many rows, a few are bound to fall outside that


def test_the_manual_shows_every_stored_row():
    assert set(SUMMARY) == set(odds.ROWS)
    assert odds.page_text(SUMMARY) == odds.PAGE.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", odds.PUBLISHED)
def test_the_stored_odds_are_within_chance_of_the_published(name):
    (percent, margin), row = odds.PUBLISHED[name], SUMMARY[name]
    won, deals, unknown = row["won"], row["deals"], len(row["unknown"])
    low, high = wilson(won, deals, unknown)
    least, most = won / deals, (won + unknown) / deals
    assert least - WIDER * (least - low) <= (percent + margin) / 100
    assert most + WIDER * (high - most) >= (percent - margin) / 100


def test_a_row_is_taken_up_where_it_stopped(monkeypatch):
    monkeypatch.setattr(odds, "BUDGETS", (20, 10**7))
    rules, row = parse_game("tripeaks"), odds.new_row()
    for _ in range(2):
        row = odds.extended("tripeaks", row, 1e-3)
    assert row["unknown"]
    for seed in list(row["unknown"]):
        odds.retry(row, rules, seed, 10**7)
    whole = odds.verdicts(rules, range(1, row["deals"] + 1), 10**7)
    assert (row["won"], row["unknown"]) == (whole.count("winnable"), {})


def test_unknown_deals_are_retried_only_while_that_pays():
    least, more = odds.BUDGETS[:2]
    row = {"deals": 100, "won": 50, "seconds": 100, "unknown": {"7": least, "9": least}}
    assert odds.best_retry(row | {"retries": {}}) == ("7", more)
    assert odds.best_retry(row | {"retries": {str(more): [50, 0, 50]}}) is None


def test_a_large_budget_is_priced_by_a_smaller_one_before_it_is_tried():
    timed, untried = odds.BUDGETS[-2:]
    row = {"deals": 20, "won": 13, "seconds": 60, "unknown": {"12": timed}}
    assert odds.best_retry(row | {"retries": {str(timed): [1, 0, 1]}}) == ("12", untried)
    assert odds.best_retry(row | {"retries": {str(timed): [1, 0, 30]}}) is None


def test_time_lost_on_retries_does_not_count_against_new_deals():
    spent, more = odds.BUDGETS[2:4]
    row = {"deals": 30, "won": 20, "unknown": {"7": spent}, "retries": {str(more): [20, 2, 600]}}
    assert odds.best_retry(row | {"seconds": 620}) is None
    assert odds.best_retry(row | {"seconds": 6000}) == ("7", more)


def test_a_row_with_a_few_losses_is_not_rounded_to_all_won():
    row = {"deals": 500_000, "won": 499_994, "unknown": {"7": 1}}
    cells = odds.table({"freecell": row}, ["freecell"]).splitlines()[-1].split(" | ")
    assert [cells[1], *cells[3:6]] == ["99.9988%", "500,000", "5", "1"]
