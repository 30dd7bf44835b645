"use strict";
// Shows frames that Python computed. Nothing here knows the rules of a game.
const byId = (id) => document.getElementById(id);
const lines = JSON.parse(byId("data").textContent);
const lists = [...document.querySelectorAll("#lists ol")];
const tabs = [...document.querySelectorAll("#tabs button")];
const captions = document.querySelectorAll(".caption");
const sprites = new Map([...byId("sprites").children].map((node) => [node.dataset.name, node]));
let line = 0;
let step = 0;
let timer = null;

const lastStep = () => lines[line].frames.length - 1;

function draw(frame) {
  // Restack before moving: a node that is inserted again would skip its slide.
  const moved = (place) => Number(place[3].includes("moved") && !place[3].includes("down"));
  const places = [...frame.places].sort((a, b) => moved(a) - moved(b));
  for (const node of sprites.values()) node.setAttribute("class", "gone");
  for (const [name, , , state] of places) {
    byId("sprites").append(sprites.get(name));
    sprites.get(name).setAttribute("class", state);
  }
  if (sprites.get(places[0]?.[0])?.style.transform) byId("table").getBoundingClientRect();
  for (const [name, x, y] of places) sprites.get(name).style.transform = `translate(${x}px,${y}px)`;
  frame.captions.forEach((text, index) => (captions[index].textContent = text));
  byId("trail").setAttribute("points", frame.trail.join(" "));
  byId("state").textContent = frame.status;
}

function show(wanted) {
  step = Math.max(0, Math.min(lastStep(), wanted));
  draw(lines[line].frames[step]);
  const list = lists[line];
  const row = list.children[step];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "step");
  const top = row.offsetTop - list.scrollTop;
  if (top < 0 || top + row.offsetHeight > list.clientHeight) {
    list.scrollTop = row.offsetTop - list.clientHeight / 2; // the list alone, never the page
  }
  const [number, text, note] = [...row.children].map((part) => part.textContent);
  byId("move").textContent = `${number} ${text}${note ? ` (${note})` : ""}`.trim();
  byId("scrub").max = lastStep();
  byId("scrub").value = step;
}

function setPlaying(playing) {
  clearTimeout(timer);
  timer = playing ? setTimeout(advance, Number(byId("speed").value)) : null;
  byId("play").setAttribute("aria-pressed", playing);
}

function advance() {
  show(step + 1);
  setPlaying(step < lastStep());
}

function go(wanted) {
  setPlaying(false);
  show(wanted);
}

function choose(index) {
  line = index;
  lists.forEach((list, other) => (list.hidden = other !== index));
  tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", other === index));
  go(lines[line].opensAt);
}

const actions = {
  first: () => go(0),
  back: () => go(step - 1),
  next: () => go(step + 1),
  last: () => go(lastStep()),
  play() {
    if (timer !== null) return setPlaying(false);
    if (step < lastStep()) return advance();
    show(0);
    setPlaying(true);
  },
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", " ": "play" };

for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", (event) => {
    if (event.detail) event.currentTarget.blur(); // after a mouse click, space still plays
    action();
  });
}
tabs.forEach((tab, index) => tab.addEventListener("click", () => choose(index)));
for (const list of lists) {
  [...list.children].forEach((row, index) => row.addEventListener("click", () => go(index)));
}
byId("scrub").addEventListener("input", (event) => go(Number(event.target.value)));
byId("peek")?.addEventListener("change", (event) => {
  byId("table").classList.toggle("peek", event.target.checked);
});
document.addEventListener("keydown", (event) => {
  const theirs = event.key === " " ? "button, select, [type=checkbox]" : "select";
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.closest(theirs)) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
choose(0);
