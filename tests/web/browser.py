"""The system's Chromium, with no traffic of its own, and a player's hands on the play page."""

import base64
import json
import shutil
import zlib

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
DESKTOP, PHONE, LANDSCAPE = (1280, 800), (390, 720), (720, 390)
PATIENCE = 600  # seconds: a loaded machine may have a search to compile


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def is_inside(page, selector):
    """Whether all of these show whole: within the screen, and within whatever scrolls them."""
    return page.evaluate(
        """selector => Promise.all([...document.querySelectorAll(selector)].map(node =>
            new Promise(done => {
                const watch = new IntersectionObserver(([entry]) => {
                    watch.disconnect();
                    done(entry.intersectionRatio > 0.97);
                });
                watch.observe(node);
            }))).then(all => all.length > 0 && all.every(Boolean))""",
        selector,
    )


def faces(page, selector):
    nodes = page.locator(f"#sprites > {selector}")
    return nodes.evaluate_all("nodes => nodes.map(node => node.dataset.name)")


class Player:
    """Finds cards by their faces and piles by their captions, as a person does."""

    def __init__(self, page, address):
        self.page, self.address = page, address

    def arrive(self):
        self.page.goto(self.address)
        self.page.wait_for_selector("#dialog[open]")
        return self

    def begin(self, game, source="number", house="", **fields):
        page = self.page
        if not page.is_visible("#dialog"):
            page.click("#new")
        page.select_option("#game", game)
        page.select_option("#source", source)
        if house:
            page.click("#house summary")
            page.fill("#house-rules", house)
        for name, value in fields.items():
            field = page.locator(f"#wish #{name}, #wish [name={name}]")
            is_menu = field.evaluate("node => node.tagName") == "SELECT"
            (field.select_option if is_menu else field.fill)(str(value))
        page.evaluate("delete table.dataset.at")
        page.click("#begin")
        page.wait_for_selector("#table[data-at], #refusal.trouble:not(:empty)")
        assert not page.is_visible("#dialog"), page.text_content("#refusal")

    def resume(self, sitting):
        """Follow a link to this game, at its last move."""
        whole = {"at": len(sitting.get("moves", ()))} | sitting
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(whole).encode())).decode()
        self.page.evaluate("document.all.dialog.close(); delete table.dataset.at")
        self.page.evaluate("hash => { location.hash = hash }", f"game={packed}")
        self.reach(whole["at"])

    @property
    def at(self):
        return int(self.page.get_attribute("#table", "data-at"))

    @property
    def sitting(self):
        return self.page.evaluate("history.state")

    def reach(self, count):
        self.page.wait_for_selector(f'#table[data-at="{count}"]')

    def _spot(self, selector, down):
        box = self.page.evaluate(
            "all => [...document.querySelectorAll(all)].at(-1).getBoundingClientRect().toJSON()",
            selector,
        )
        return box["x"] + box["width"] / 2, box["y"] + box["height"] * down

    def card(self, name):
        """The strip of it that always shows."""
        return self._spot(f'#sprites > [data-name="{name}"] .edge', 0.12)

    def pile(self, caption):
        index = self.page.evaluate(
            """caption => [...document.querySelectorAll(".caption")]
                .map(node => node.textContent.split(" ")[0]).filter(Boolean).indexOf(caption)""",
            caption,
        )
        assert index >= 0, caption
        return self._spot(f".slot:nth-child({index + 2})", 0.5)

    def on_screen(self, x, y):
        script = "([x, y]) => new DOMPoint(x, y).matrixTransform(table.getScreenCTM()).toJSON()"
        point = self.page.evaluate(script, [x, y])
        return point["x"], point["y"]

    def tap(self, *points):
        for point in points:
            self.page.mouse.click(*point)

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=2)
        mouse.up()
