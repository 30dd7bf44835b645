import signal
import subprocess
import sys

import pytest

from winnable.rules import klondike
from winnable.rules.errors import InputError
from winnable.rules.klondike import named_rules
from winnable.solvers.core.budget import MIN_MEMORY, Budget
from winnable.solvers.klondike.pruning import Pruning
from winnable.solvers.klondike.solve import solve, warm_up

STANDARD = named_rules("standard", 3)
LARGE = klondike.deal(2672)  # lost, and far out of reach of a search with no pruning

ENDLESS = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
from winnable.rules import klondike
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike.solve import solve, warm_up
warm_up()
print(flush=True)
found = solve(klondike.deal(2672), klondike.named_rules("standard", 3), Budget(memory={}), 0)
# ru_maxrss would include the peak of the process that started this one.
peak = open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]
print(found.verdict, found.nodes, peak)
"""


@pytest.mark.parametrize(
    "budget", [Budget(max_nodes=1), Budget(time_limit=0.01), Budget(memory=MIN_MEMORY)]
)
def test_a_spent_budget_is_unknown_and_spoils_no_later_search(budget):
    before = solve(klondike.deal(65), STANDARD, Budget())
    spent = solve(LARGE, STANDARD, budget, Pruning(0))
    assert (spent.verdict, spent.moves) == ("unknown", ())
    after = solve(klondike.deal(65), STANDARD, Budget())
    assert (after.verdict, after.moves, after.nodes) == (before.verdict, before.moves, before.nodes)


def test_little_memory_gives_the_same_verdict_or_none():
    found = set()
    for seed in range(1, 120):
        small = solve(klondike.deal(seed), named_rules(), Budget(memory=MIN_MEMORY)).verdict
        found.add(small)
        if small != "unknown":
            assert small == solve(klondike.deal(seed), named_rules(), Budget()).verdict
    assert len(found) == 3


def start_endless_search(memory, root):
    warm_up()
    command = [sys.executable, "-c", ENDLESS.format(memory)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen(command, cwd=root, **pipes)
    process.stdout.readline()
    return process


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_the_process_stays_within_its_memory(pytestconfig):
    out, _ = start_endless_search(400 << 20, pytestconfig.rootpath).communicate()
    verdict, nodes, peak_kilobytes = out.split()
    assert verdict == "unknown"
    assert int(nodes) > 2_000_000
    assert int(peak_kilobytes) < 400 << 10


def test_ctrl_c_interrupts_a_search(pytestconfig):
    process = start_endless_search(2 << 30, pytestconfig.rootpath)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.3)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert not out
    assert "KeyboardInterrupt" in err


def test_unknown_cards_are_refused():
    masked = LARGE._replace(stock=("??", *LARGE.stock[1:]))
    with pytest.raises(InputError, match="hint"):
        solve(masked, STANDARD, Budget())
