"""How quickly the warm service answers, and whether it holds up under twenty clients.

    python bench/web_speed.py verdicts|moves|crowd

It starts its own server on 127.0.0.1. `moves` needs Chromium.
"""

import argparse
import contextlib
import http.client
import json
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

import winnable
from winnable.core.table import Viewer, table_of

sys.path.insert(0, str(Path(__file__).parent.parent))

RULES = {"rules": "standard", "draw": 3}
FIRST_SEED = 7_000_001
# From the pointer's release to the start of the frame after the one that paints the new table.
STOPWATCH = """() => {
    window.times = [];
    addEventListener("pointerup", ({ timeStamp }) => {
        const since = () => performance.now() - timeStamp;
        window.painted = new Promise(done => new MutationObserver((_, observer) => {
            const drawn = since();
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(times.push([drawn, since()]))));
        }).observe(table, { attributeFilter: ["data-at"] }));
    }, true);
}"""


@contextlib.contextmanager
def serving():
    command = [sys.executable, "-m", "winnable", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip(), psutil.Process(process.pid)
        finally:
            process.terminate()


def connect(address):
    return http.client.HTTPConnection(address.removeprefix("http://"), timeout=600)


def post(link, route, body):
    link.request("POST", f"/api/{route}", json.dumps(body).encode())
    response = link.getresponse()
    return response.status, json.load(response)


def family(server):
    return [server, *server.children()]


def cpu_ms(processes):
    """From Linux's clock for each process, which is finer than the ticks that psutil reads."""
    return 1000 * sum(time.clock_gettime(~process.pid << 3 | 2) for process in processes)


def report(title, milliseconds):
    median, mean = statistics.median(milliseconds), statistics.mean(milliseconds)
    slow = statistics.quantiles(milliseconds, n=20)[-1]
    print(f"{title}: median {median:.1f} ms, mean {mean:.1f}, 95th percentile {slow:.1f}")


def verdicts(address, server, count):
    link, times, spent = connect(address), [], []
    for seed in range(20):
        post(link, "solve", {"seed": seed, "verdict_only": True, **RULES})
    processes = [psutil.Process(), *family(server)]
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        before, started = cpu_ms(processes), time.perf_counter()
        status, answer = post(link, "solve", {"seed": seed, "verdict_only": True, **RULES})
        times.append(1000 * (time.perf_counter() - started))
        spent.append(cpu_ms(processes) - before)
        assert status == 200, answer
    report(f"{count} bare verdicts", times)
    report("CPU time of the client and the service", spent)


def moves(address, server, count):
    from playwright.sync_api import sync_playwright

    from tests.web.browser import DESKTOP, Player, launch, resize

    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        resize(page, DESKTOP)
        player = Player(page, address).arrive()
        page.evaluate(STOPWATCH)
        for game in ("klondike", "spider"):
            deal, rng = winnable.deal(game, seed=FIRST_SEED), random.Random(1)
            setup = {"game": game, "seed": FIRST_SEED}
            player.resume({"setup": setup})
            page.wait_for_timeout(500)
            page.evaluate("times.length = 0")
            chromium = (p for p in psutil.Process().children(True) if "chrom" in p.name())
            processes, spent = [server, *chromium], []
            while len(deal.played) < count:
                picture = table_of(deal.game).picture(deal, Viewer())
                if not (offers := [offer for offer in picture.offers if offer.lifted]):
                    break
                offer = rng.choice(offers)
                _, x, y, _ = picture.scene.frames[0].places[offer.lifted[0]]
                left, top, width, height = offer.targets[0]
                end = player.on_screen(left + width / 2, top + height / 2)
                page.mouse.move(*player.on_screen(x + 45, y + 12))
                page.mouse.down()
                page.mouse.move(*end)
                page.wait_for_timeout(100)
                before = cpu_ms(processes)
                page.mouse.up()
                page.evaluate("painted")
                spent.append(cpu_ms(processes) - before)
                deal = deal.after(offer.moves)
                assert player.at == len(deal.played)
                page.wait_for_timeout(600)
            drawn, painted = zip(*page.evaluate("times"), strict=True)
            report(f"{game}, {len(drawn)} moves, to the new table", drawn)
            report("to its painting", painted)
            report("CPU time of the browser and the service", spent)


def crowd(address, server, seconds, clients=20):
    """Each client solves, has its wins verified, and now and then sends nonsense or hangs up."""
    seeds = range(FIRST_SEED, FIRST_SEED + 300)
    right = {seed: winnable.solve(seed=seed, verdict_only=True, **RULES).verdict for seed in seeds}
    end = time.monotonic() + 2 * seconds  # the first half starts and warms the workers

    def client(number):
        link, rng, tally = connect(address), random.Random(number), Counter()
        while time.monotonic() < end:
            deal, chance = {"seed": rng.choice(seeds), **RULES}, rng.random()
            if chance < 0.05:
                link.request("POST", "/api/solve", json.dumps(deal | {"shortest": True}).encode())
                time.sleep(0.05)
                link.close()
                tally["hung up"] += 1
                continue
            asked = deal | ({"draw": 99} if chance < 0.1 else {"verdict_only": chance > 0.3})
            status, answer = post(link, "solve", asked)
            if status == 200:
                sound = answer["verdict"] == right[deal["seed"]] and asked["draw"] != 99
                if answer["moves"]:
                    sound &= post(link, "verify", deal | {"moves": answer["moves"]})[1]["won"]
                tally["right" if sound else "WRONG"] += 1
            else:
                due = status == 503 or (status == 400 and asked["draw"] == 99)
                tally[f"refused with {status}" if due and answer["error"] else "WRONG"] += 1
        return tally

    with ThreadPoolExecutor(clients) as threads:
        tallies = [threads.submit(client, number) for number in range(clients)]
        time.sleep(seconds)
        for _ in range(6):
            time.sleep(seconds / 6)
            print("MB by process:", *(p.memory_info().rss >> 20 for p in family(server)))
        print(dict(sum((tally.result() for tally in tallies), Counter())))


if __name__ == "__main__":
    benches = {"verdicts": (verdicts, 1000), "moves": (moves, 60), "crowd": (crowd, 60)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", choices=benches)
    parser.add_argument("size", type=int, nargs="?", help="deals, moves or seconds")
    arguments = parser.parse_args()
    bench, usual = benches[arguments.bench]
    with serving() as started:
        bench(*started, arguments.size or usual)
    print("Load average:", round(psutil.getloadavg()[0], 1))
