// The replay page's controls.
import { byId, field, markRow, onKeys } from "./dom.js";
import { withCards } from "./faces.js";
import { Table } from "./table.js";

/** @type {{lines: ReplayLine[], marked: string[]}} */
const { lines, marked } = JSON.parse(byId("data").textContent ?? "");
const lists = [...document.querySelectorAll("ol")];
const tabs = [...document.querySelectorAll("#tabs button")];
const table = new Table(byId("table"), byId("tray"));
const peek = /** @type {HTMLInputElement | null} */ (document.getElementById("peek"));
let line = 0;
let step = 0;
let timer = 0;

const lastStep = () => lines[line].scene.frames.length - 1;

/** @param {number} wanted */
function show(wanted) {
  step = Math.max(0, Math.min(lastStep(), wanted));
  const { scene, better } = lines[line];
  byId("felt").classList.toggle("peek", Boolean(peek?.checked));
  table.draw(scene, scene.frames[step], marked);
  table.point(better[step] ?? []);
  markRow(lists[line], step);
  const [number, text, note] = [...lists[line].children[step].children].map((e) => e.textContent);
  byId("move").textContent = `${number} ${text}${note ? ` (${note})` : ""}`.trim();
  byId("state").textContent = scene.frames[step].status;
  field("scrub").max = String(lastStep());
  field("scrub").value = String(step);
  try {
    history.replaceState({ line, step, peek: peek?.checked }, ""); // for Back and reloading
  } catch {
    // A browser may ration these, and a sandboxed frame has none.
  }
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearTimeout(timer);
  timer = playing ? setTimeout(advance, Number(field("speed").value)) : 0;
  byId("play").setAttribute("aria-pressed", String(playing));
}

function advance() {
  show(step + 1);
  setPlaying(step < lastStep());
}

/** @param {number} wanted */
function go(wanted) {
  setPlaying(false);
  show(wanted);
}

/** @param {number} index */
function choose(index, at = lines[index].opensAt) {
  line = index;
  lists.forEach((list, other) => (list.hidden = other !== index));
  tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", String(other === index)));
  go(at);
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => go(0),
  back: () => go(step - 1),
  next: () => go(step + 1),
  last: () => go(lastStep()),
  play() {
    if (timer) return setPlaying(false);
    if (step < lastStep()) return advance();
    show(0);
    setPlaying(true);
  },
};
/** @type {Record<string, string>} */
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", " ": "play" };

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
tabs.forEach((tab, index) => tab.addEventListener("click", () => choose(index)));
for (const list of lists) {
  [...list.children].forEach((row, index) => row.addEventListener("click", () => go(index)));
}
byId("scrub").addEventListener("input", () => go(Number(field("scrub").value)));
peek?.addEventListener("change", () => show(step));
addEventListener("resize", () => markRow(lists[line], step));
onKeys((event) => {
  const action = event.ctrlKey || event.metaKey ? undefined : actions[keys[event.key]];
  action?.();
  return Boolean(action);
});

if (lines[0].scene.kind === "cards") {
  for (const words of document.querySelectorAll("#summary, .text, .note")) {
    words.replaceChildren(...withCards(words.textContent ?? ""));
  }
}
const kept = lines[history.state?.line] ? history.state : { line: 0 };
if (peek) peek.checked = Boolean(kept.peek);
choose(kept.line, kept.step);
