// Elements are only ever built, never parsed from text, so users' text stays text.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {Element} E
 * @param {E} node @param {Attributes} attributes @param {(Node | string)[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Attributes} [attributes] @param {...(Node | string)} children */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} [attributes] @param {...(Node | string)} children */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Scrolls the list alone, never the page.
 * @param {HTMLElement} list
 * @param {number} index
 */
export function markRow(list, index) {
  const row = /** @type {HTMLElement} */ (list.children[index]);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "step");
  const top = row.offsetTop - list.scrollTop;
  if (top < 0 || top + row.offsetHeight > list.clientHeight) {
    list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  }
}

/**
 * Calls `handle` with each key, but for those that belong to a control: one that takes text, or
 * one that was reached with Tab. `handle` says whether it used the key.
 * @param {(event: KeyboardEvent) => boolean} handle
 */
export function onKeys(handle) {
  let tabbing = false;
  document.addEventListener("pointerdown", () => (tabbing = false), true);
  document.addEventListener("keydown", (event) => {
    tabbing ||= event.key === "Tab";
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    const presses = event.key === " " || event.key === "Enter";
    const controls = presses ? "select, button, summary, [type=checkbox]" : "select";
    if (target.closest("dialog, [type=text]") || (tabbing && target.closest(controls))) return;
    if (event.altKey || !handle(event)) return;
    event.preventDefault();
    if (!tabbing) target.blur(); // or releasing the space bar would click it
  });
}
