"""What a file says besides its cards is used, remarked on or refused, and never just dropped."""

import json
import tracemalloc

import pytest

import winnable
from winnable.core import text as text_module
from winnable.core.cards import records

DEAL = winnable.deal(seed=42)
TEXT, DATA = DEAL.game.write_deal(DEAL, "text"), DEAL.to_json()
STANDARD_3 = "draw 3, unlimited passes, worrying back"


def rules_line(ran):
    return ran.out.split("\n")[1].removeprefix("Rules: ")


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("rules: standard\ndraw: 3\n" + TEXT, STANDARD_3),
        (TEXT + "Rules = standard, draw three", STANDARD_3),
        (f"Rules: {STANDARD_3}\n" + TEXT, STANDARD_3),
        ("Klondike (turn 3) from Tuesday\n" + TEXT, "draw 3, 3 passes, no worrying back"),
        ("Draw: 3 cards\nredeals: 1\n" + TEXT, "draw 3, 2 passes, no worrying back"),
        (TEXT + "Vegas rules", "draw 1, 1 pass, worrying back, Vegas scoring"),
        ("worry-back,yes\n" + TEXT, "draw 1, 1 pass, worrying back"),
        ("game: Klondike, draw 3\n" + TEXT, "draw 3, 3 passes, no worrying back"),
        ("build: suit\n" + TEXT, "draw 1, 1 pass, no worrying back, build suit"),
        (json.dumps(DATA | {"rules": "standard", "drawCount": 3}), STANDARD_3),
        (json.dumps(DATA | {"rules": {"draw": 3, "passes": None, "worry_back": True}}), STANDARD_3),
    ],
    ids=range(11),
)
def test_stated_rules_are_used_with_a_note(cli, text, rules):
    ran = cli("deal --deal", text)
    assert rules_line(ran) == rules
    assert ran.err.startswith(f"Note: the rules follow the input: {rules};")


def test_flags_override_stated_rules_with_a_note(cli):
    text = "rules: standard\ndraw: 3\n" + TEXT
    ran = cli("deal --draw 2 --deal", text)
    assert rules_line(ran) == "draw 2, unlimited passes, worrying back"
    assert f"the input states other rules ({STANDARD_3})" in ran.err
    assert (
        rules_line(cli("deal --rules classic --deal", text)) == "draw 3, 3 passes, no worrying back"
    )
    assert cli("deal --rules standard --draw 3 --deal", text).err == ""


def test_a_study_plays_its_file_s_rules_and_refuses_two_sets(cli):
    study = "study --player greedy --jobs 1 --json"
    lines = [json.dumps(winnable.deal(seed=n).to_json() | {"draw": n}) for n in (3, 3, 2)]
    assert cli(f"{study} --deal", "\n".join(lines[:2])).json["rules"]["draw"] == 3
    assert "deal 3: it states draw 2" in cli(f"{study} --deal", "\n".join(lines)).err
    assert cli(f"{study} --draw 1 --deal", "\n".join(lines)).json["deals"] == 3


def test_printed_tables_one_after_another_are_a_study(cli):
    tables = [cli(f"deal --draw 3 --seed {seed}").out for seed in (1, 2, 3)]
    ran = cli("study --player greedy --jobs 1 --json --deal", "\n".join(tables))
    assert (ran.json["deals"], ran.json["rules"]["draw"]) == (3, 3)
    assert "passed over" not in ran.err


def test_a_file_s_own_game_is_used_or_named(cli):
    text = cli("deal --game freecell --seed 5 --json").out
    assert "a deal of FreeCell" in (ran := cli("deal --json --deal", text)).err
    assert ran.out == text
    assert cli("deal --game klondike --deal", text).refused("a deal of freecell, not of klondike")
    ran = cli("deal --game bakers-game --json --deal", text)
    assert (ran.json["game"], "played as Baker's Game" in ran.err) == ("bakers-game", True)
    assert "give --game trigon" in cli("deal --deal", "my trigon attempt\n" + TEXT).err
    assert cli("deal --deal", "W:W21,22:B9,10\n").refused("looks like checkers")


def test_a_saved_game_is_played_to_where_it_stood(cli):
    saved = json.dumps(DATA | {"rules": {"draw": 3}, "moves": [{"from": "stock", "to": "waste"}]})
    assert cli("deal --json --deal", saved).json["waste"] == DATA["stock"][:3]
    assert cli("deal --json --deal", saved, "--moves", "draw x2").json["waste"] == DATA["stock"][:6]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rules: banana", "'banana' is no rule"),
        ("draw: 9", "draw must be"),
        ("draw: 1\ndraw: 3", "given already"),
        ("pas: 3", "may describe the position or the rules"),
        ("Redeals left: 0", "may describe"),
        ("This is my second time through the deck", "may describe"),
        ("Stock is listed top card last", "may describe"),
        ("Note: the stock is reversed", "may describe"),
        ("I have moved the AS already", "holds cards, but is no pile"),
        ("cells: 7C", "Klondike has no cells"),
        ("wast: 7C", "is it 'waste'?"),
    ],
)
def test_what_could_matter_is_refused_by_name(cli, line, cause):
    assert cli("deal --deal", f"{line}\n{TEXT}").refused(cause)
    assert cli("deal --deal", f"{TEXT}{line}\n").refused(cause)


@pytest.mark.parametrize("member", [{"redeals_left": 0}, {"options": {"draw": 3}}, {"up": ["7C"]}])
def test_a_field_that_could_matter_is_refused_by_name(cli, member):
    assert cli("deal --deal", json.dumps(DATA | member)).refused(repr(next(iter(member))))


@pytest.mark.parametrize(
    "line",
    [
        "Deal 7",
        "My game of 3 March",
        "2024-03-03",
        "id: 17",
        "=== Klondike ===",
        "Косынка",
        "Saved as is",
    ],
)
def test_titles_and_metadata_need_no_note(cli, line):
    ran = cli("deal --json --deal", f"{line}\n{TEXT}")
    assert (ran.json, ran.err) == (DATA, "")


def test_the_usual_rules_are_pointed_to(cli):
    tenth = cli("deal --seed 42 --rules standard --json --moves", "draw x24; redeal; " * 9).out
    assert cli("solve --deal", tenth).refused("most programs play --rules standard")
    assert "--rules standard" in cli("verify --seed 42 --moves", "draw x24; redeal").out
    assert "standard" not in cli("verify --seed 42 --passes 1 --moves", "draw x24; redeal").out
    assert "standard" not in cli("verify --seed 42 --moves", "KS home").out
    assert "most programs play --rules standard" in cli("solve --deal", TEXT).err


@pytest.mark.parametrize("command", ["solve", "solve --why --draw 1", "hint --effort 20"])
def test_a_whole_answer_reads_back_as_its_deal(cli, command):
    printed = cli(f"{command.replace('solve', 'solve --draw 3')} --seed 42").out
    assert cli("deal --json --deal", printed).json["tableau"][6][-1] == "TS"


@pytest.mark.parametrize("between", ["\n", ",\n", ","])
def test_a_large_file_is_streamed(monkeypatch, tmp_path, between):
    monkeypatch.setattr(records, "MAX_BYTES", 1000)
    monkeypatch.setattr(text_module, "CHUNK", 1000)
    monkeypatch.setattr("winnable.core.files.CHUNK", 1000)
    deals = [winnable.deal(seed=seed) for seed in range(5)] * 60
    text = between.join(
        json.dumps(deal.to_json() | {"note": "é" * 80}, ensure_ascii=False) for deal in deals
    )
    (path := tmp_path / "deals").write_text(text if between == "\n" else f"[{text}]", "utf-8")
    assert next(DEAL.game.stream_deals(path, DEAL.rules)) == deals[0].position
    tracemalloc.start()
    same = all(
        a == b.position
        for a, b in zip(DEAL.game.stream_deals(path, DEAL.rules), deals, strict=True)
    )
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert same
    assert peak < path.stat().st_size


def test_a_long_run_of_blanks_changes_nothing(cli):
    assert cli("deal --json --deal", f"{' ' * 50_000}Tuesday\n{TEXT}").json == DATA
