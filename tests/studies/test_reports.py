import csv
import re

import pytest
from matplotlib.figure import Figure

import winnable

pytestmark = pytest.mark.usefixtures("played")


@pytest.fixture
def comparison(tmp_path):
    return winnable.compare(player="prover", draw=[2, 5], deals=120, jobs=1, out=tmp_path / "c")


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plots_are_written(cli, tmp_path, kind, start):
    cli("study --player duellist --deals 20 --jobs 1 --plot", tmp_path / f"plot.{kind}")
    assert (tmp_path / f"plot.{kind}").read_bytes().startswith(start)


def test_a_figure_names_its_rules_and_sample_and_needs_no_colour(comparison):
    figure = comparison.plot()
    rates, differences, settling, *_ = figure.axes
    assert "120 deals (seeds 1..120)" in figure.get_suptitle()
    assert "3 passes, no worrying back" in figure.get_suptitle()
    assert [label.get_text() for label in rates.get_yticklabels()] == ["draw 2", "draw 5"]
    assert [line.get_xdata()[0] for line in rates.lines] == [s.rate for s in comparison.studies]
    assert differences.lines[-1].get_xdata()[0] == comparison.pairs[0].difference
    assert [line.get_ydata()[-1] for line in settling.lines] == [s.rate for s in comparison.studies]
    assert len({line.get_linestyle() for line in settling.lines}) == 2


@pytest.mark.parametrize("deals", [4, 25, 500])
def test_every_scale_can_be_read(played, deals):
    for axes in winnable.study(player="prover", deals=deals, jobs=1).plot().axes:
        low, high = axes.get_xlim()
        assert sum(low <= tick <= high for tick in axes.get_xticks()) >= 2, axes.get_title("left")


def test_a_report_is_one_page_and_keeps_names_as_text(cli, comparison, tmp_path):
    odd = tmp_path / "=1+1 <b>|"
    study = winnable.study(player="gambler", deals=30, jobs=1, out=odd)
    page, markdown, table = (tmp_path / name for name in ("r.html", "r.md", "r.csv"))
    ran = cli("report", tmp_path / "c", odd, "--html", page, "--markdown", markdown, "--csv", table)
    assert ran.status == 0
    html = page.read_text(encoding="utf-8")
    assert html.count("<section") == 2
    assert html.count("<img") == html.count("<figcaption") == 9
    assert set(re.findall(r'(?:src|href)="(\w+)', html)) == {"data"}
    assert "=1+1 &lt;b&gt;|" in html
    assert f"{comparison.pairs[0].difference:+.1%}" in html
    assert r"\<b\>\|" in markdown.read_text()
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [row["kind"] for row in rows] == ["rate", "rate", "difference", "rate"]
    assert (rows[3]["folder"], float(rows[3]["estimate"])) == ("'=1+1 <b>|", study.rate)


def test_a_report_pairs_lone_studies_on_the_seeds_they_share(tmp_path):
    options = {"player": "prover", "jobs": 1}
    winnable.study(**options, draw=2, seeds="1..50,70..99", out=tmp_path / "two")
    winnable.study(**options, draw=5, seeds="30..120", out=tmp_path / "five")
    winnable.study(**options, deals=40, numbering="pysol", out=tmp_path / "other deals")
    *_, joined = found = winnable.report(*sorted(tmp_path.iterdir()))
    direct = winnable.compare(**options, draw=[5, 2], seeds="30..50,70..99")
    assert len(found) == 4
    assert joined.rows.equals(direct.rows)
    assert joined.pairs[0].to_json() == direct.pairs[0].to_json() | {"label": "five against two"}


def test_seeds_are_chosen_by_verdict_and_length(cli, comparison, tmp_path):
    a, b = (study.rows for study in comparison.studies)

    def chosen(flags):
        return cli(f"seeds {flags} --json", tmp_path / "c").json["seeds"]

    won_a, won_b = a.verdict == "winnable", b.verdict == "winnable"
    assert chosen("") == list(a.seed[won_a & won_b])
    assert chosen("--verdict winnable,unwinnable") == list(a.seed[won_a & ~won_b]) != []
    assert chosen("--verdict any --side B --max-length 98") == list(b.seed[b.length <= 98])
    assert cli("seeds --limit 2", tmp_path / "c").out.split() == [*map(str, chosen("")[:2])]
    assert cli("seeds --verdict good", tmp_path / "c").refused("winnable")


def test_difficulties_share_out_the_seeds_by_effort(comparison):
    study = comparison.studies[0]
    nodes = study.rows.set_index("seed").nodes
    easy, medium, hard = ([*study.select_seeds(difficulty=d)] for d in ("easy", "medium", "hard"))
    assert sorted(easy + medium + hard) == list(study.select_seeds())
    assert nodes[easy].max() < nodes[medium].min() <= nodes[medium].max() < nodes[hard].min()


def test_progress_shows_a_running_estimate(cli, monkeypatch):
    monkeypatch.setattr("winnable.views.progress.LINE_SECONDS", 0)
    ran = cli("study --player gambler --deals 50 --jobs 1 --json")
    assert f"50 of 50 deals; {ran.json['rate']:.1%} +/- " in ran.err


def test_one_panel_is_drawn_on_the_callers_axes(comparison, tmp_path):
    left, right = (figure := Figure()).subplots(1, 2)
    assert comparison.plot(ax=left) is comparison.plot(panel="effort", ax=right) is figure
    assert [line.get_xdata()[0] for line in left.lines] == [s.rate for s in comparison.studies]
    assert [text.get_text() for text in right.get_legend().texts] == ["draw 2", "draw 5"]
    assert len(figure.axes) == 2
    with pytest.raises(winnable.InputError, match="no scores panel"):
        comparison.plot(panel="scores")


def test_a_report_draws_a_panel(cli, comparison, tmp_path):
    ran = cli("report --panel differences --plot", tmp_path / "a.svg", tmp_path / "c")
    assert ran.status == 0
    assert (tmp_path / "a.svg").read_text().count('id="axes_') == 1
    assert cli("study --panel rates").refused("goes with --plot")


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({}, ["classic, draw 1", "classic, draw 3", "standard, draw 1", "standard, draw 3"]),
        ({"draw": [1, 3]}, ["draw 1, 1 pass", "draw 3, 3 passes"]),
        ({"draw": 3, "fan": [True, False]}, ["fan", "no fan"]),
        ({"sides": [{}, {"rules": "vegas"}]}, ["rules default", "vegas"]),
        ({"player": ["prover", "gambler"], "luck": 2}, ["prover", "gambler, luck 2"]),
    ],
)
def test_short_labels_say_only_how_the_sides_differ(options, labels):
    found = winnable.compare(**{"player": "prover", "deals": 2, "jobs": 1} | options)
    assert [study.short_label for study in found.studies] == labels


def test_the_page_answers_in_words_and_names_the_method_used(tmp_path):
    def page(name, **options):
        found = winnable.compare(player="prover", deals=300, jobs=1, out=tmp_path / name, **options)
        winnable.report(tmp_path / name, html=tmp_path / "page.html")
        return found, (tmp_path / "page.html").read_text(encoding="utf-8")

    found, html = page("draws", draw=[5, 2])
    low, high = (-100 * end for end in reversed(found.pairs[0].interval))
    assert "“draw 2” wins more often than “draw 5”" in html
    assert f"a gap of {low:.1f} to {high:.1f} percentage points" in html
    assert "Newcombe" in html
    assert "Newcombe" not in page("nested", draw=2, worry_back=[True, False])[1]
    assert "no clear difference between" in page("same", draw=2, passes=[2, 3])[1]


@pytest.mark.parametrize(
    "options",
    [
        {"rules": ["classic", "standard", "vegas"], "player": ["prover", "gambler", "duellist"]},
        {"rules": "vegas", "player": "gambler", "luck": [1, 2]},
    ],
)
def test_a_terminal_never_splits_a_number(options):
    found = winnable.compare(**options, deals=40, jobs=1)
    for findings in (found, *found.studies):
        assert max(map(len, str(findings).splitlines())) <= 80
    for pair in found.pairs:
        assert f"{pair.interval.low:+.1%} to {pair.interval.high:+.1%}" in str(found)
    payouts = [study.payout.value for study in found.studies if study.payout]
    assert all(f"${abs(payout):.2f} (" in str(found) for payout in payouts)
