// The play page: joins its parts, and draws what surrounds the table.
import { byId, field, html, markRow, onKeys, prefersStill } from "../../views/replay/dom.js";
import { withCards } from "../../views/replay/faces.js";
import { Table } from "../../views/replay/table.js";
import { Coach } from "./coach.js";
import { Entry } from "./entry.js";
import { Game, same } from "./game.js";
import { Hand } from "./hand.js";
import { FRESH, kept, linkTo } from "./keeping.js";
import { NewGame } from "./newgame.js";
import { post, request } from "./server.js";

const FINISH_MS = 80;

/** @param {string} text */
function tell(text) {
  byId("notice").replaceChildren(...(text ? withCards(text[0].toUpperCase() + text.slice(1)) : []));
}

const { games } = await post("games", {}).catch((error) => {
  tell(error.message);
  throw error;
});
const game = new Game(games);
const table = new Table(byId("table"), byId("tray"));
game.addEventListener("shown", draw); // before the other parts, which mark what it draws
const hand = new Hand(game, table);
const coach = new Coach(game, hand);
new Entry(game, table);
const newGame = new NewGame(game, tell);
game.addEventListener("shown", listMoves);
game.addEventListener("running", offerButtons);
game.addEventListener("trouble", (event) => tell(/** @type {CustomEvent} */ (event).detail));
coach.onRemarks = listMoves;

function draw() {
  const { shown, sitting, about } = game;
  const [frame] = shown.scene.frames;
  tell("");
  table.draw(shown.scene, frame);
  byId("felt").classList.toggle("peek", game.peek);
  document.body.classList.toggle("following", sitting.entries.length + shown.unseen.length > 0);
  field("peek").checked = game.peek;
  byId("peeking").hidden = !about.isDealt || sitting.follow;
  document.title = `${shown.title} · Winnable`;
  byId("title").textContent = shown.title;
  byId("rules").textContent = shown.rules;
  byId("explanation").textContent = shown.explanation;
  byId("status").textContent = frame.status;
  byId("spoken").replaceChildren(...withCards(shown.rows[sitting.at - 1]?.[1] ?? ""));
  if (shown.won && about.isDealt && byId("ending").hidden && !prefersStill()) celebrate();
  byId("ending").hidden = !shown.ending;
  byId("ended").textContent = shown.ending;
  offerButtons();
  byId("table").dataset.at = String(sitting.at);
}

/** The cards leap from their piles, wheel round the table and return. */
function celebrate() {
  const [width, height] = game.shown.scene.size;
  table.sprites.forEach(({ node, home }, index, all) => {
    const transform = [0, 1, 2, 3, 4, 5, 6].map((sixth) => {
      const turn = index / all.length + sixth / 12;
      return `translate(${width / 2}px,${height / 2}px) rotate(${turn}turn) translate(-45px,-300px)`;
    });
    const rest = `translate(${home[0]}px,${home[1]}px) rotate(0turn) translate(0,0)`;
    node.animate({ transform: [rest, ...transform, rest] }, { duration: 3200, delay: 250 });
  });
}

function offerButtons() {
  const { shown, sitting, isRunning } = game;
  field("undo").disabled = field("restart").disabled = sitting.at === 0;
  field("redo").disabled = sitting.at === sitting.moves.length;
  field("hint").disabled = !game.offers.length;
  byId("finish").hidden = !shown.finish.length || isRunning;
  byId("stop").hidden = !isRunning;
}

/** @type {string[][]} */
let listed = [];

/** Rebuilds only the rows that have changed. */
function listMoves() {
  const list = byId("moves");
  const rows = [["", "Start", ""], ...game.shown.rows.map((row, n) => [...row, coach.remarkOn(n)])];
  let unchanged = rows.findIndex((row, index) => !same(row, listed[index]));
  if (unchanged < 0) unchanged = rows.length;
  while (list.children.length > unchanged) list.lastChild?.remove();
  rows.slice(unchanged).forEach(([number, text, remark], offset) => {
    const at = unchanged + offset;
    const row = html("li", {}, html("span", { class: "number" }, number));
    row.append(html("span", { class: "text" }, ...withCards(text)));
    if (remark)
      row.append(html("span", { class: "note", "data-note": remark }, ...withCards(remark)));
    // A move that had a better one opens just before it, where the better one can be drawn.
    const before = () => coach.betterAt(at - 1) && game.sitting.at !== at - 1;
    row.onclick = () => game.act(() => game.change({ at: before() ? at - 1 : at }));
    list.append(row);
  });
  listed = rows;
  markRow(list, game.sitting.at);
}

async function save() {
  const { name, text } = await post("save", request(game.sitting));
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyLink() {
  const link = await linkTo(game.sitting);
  try {
    await navigator.clipboard.writeText(link);
    tell("The link is copied. It opens this game wherever `winnable play` runs at this address.");
  } catch {
    tell("Copy the link from the address bar, which always holds this game.");
  }
}

/** @type {Record<string, () => unknown>} */
const actions = {
  undo: () => game.step(-1),
  redo: () => game.step(1),
  restart: () => game.change({ at: 0 }),
  hint: () => void coach.ask("hint"),
  finish: () => void game.run(game.shown.finish, FINISH_MS),
  stop: () => {},
  save,
  link: copyLink,
};
/** @type {Record<string, () => unknown>} */
const keys = {
  ...{ z: actions.undo, y: actions.redo, h: actions.hint, f: actions.finish },
  ...{ arrowleft: () => hand.moveCursor(-1), arrowright: () => hand.moveCursor(1) },
  ...{ arrowup: () => hand.moveCursor(-1), arrowdown: () => hand.moveCursor(1) },
  ...{ enter: () => hand.confirm(), escape: () => hand.release(), " ": () => hand.turnStock() },
  n: () => newGame.open(),
};

/** @param {() => unknown} action */
const act = (action) => game.act(() => game.shown && action());

for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => act(action);
byId("new").onclick = byId("again").onclick = () => newGame.open();
byId("notice").onclick = () => tell("");
byId("peek").onchange = () => {
  game.peek = field("peek").checked;
  act(() => game.change({}));
};
onKeys((event) => {
  const key = event.key === "Z" && event.shiftKey ? "y" : event.key.toLowerCase();
  if (!keys[key] || ((event.ctrlKey || event.metaKey) && !"zy".includes(key))) return false;
  act(keys[key]);
  return true;
});

async function resume() {
  const sitting = await kept();
  if (sitting) return game.open(sitting);
  const { setup } = await post("begin", { setup: { game: games[0].name } });
  await game.open({ ...FRESH, setup });
  newGame.open();
}

addEventListener("popstate", () => game.act(resume));
game.act(resume);
