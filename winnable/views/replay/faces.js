// What cards and pieces look like, on the table and in a sentence.
import { html, svg } from "./dom.js";

export const UNKNOWN = "??";
export const CARD = { width: 90, height: 126 };
export const SQUARE = 90;

/** @type {Record<string, string>} */
export const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };

/**
 * Each is drawn in a box of 20 by 20.
 * @type {Record<string, string>}
 */
const SHAPES = {
  C: "M10 .6a4.5 4.5 0 0 1 3.7 7A4.5 4.5 0 1 1 11 14l2.5 5.5h-7L9 14a4.5 4.5 0 1 1-2.7-6.4A4.5 4.5 0 0 1 10 .6z",
  D: "M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z",
  H: "M10 19C6 14 1 11 1 6c0-5.5 7.5-6.5 9-1 1.5-5.5 9-4.5 9 1 0 5-5 8-9 13z",
  S: "M10 0c4 5 8.5 7 8.5 11.5 0 4.5-5.5 5.5-7.7 2l2.7 6h-7l2.7-6c-2.2 3.5-7.7 2.5-7.7-2C1.5 7 6 5 10 0z",
  K: "M2 18 0 6l5.5 5L9 4.5h-1.5v-2H9V1h2v1.5h1.5v2H11L14.5 11 20 6l-2 12z",
  Q: "M3 18 0 8l4.5 4.5L5 5l3.3 6.5L10 3l1.7 8.5L15 5l.5 7.5L20 8l-3 10z",
  J: "M1 18c0-7 5-9.5 10-9C12 5 15 2.5 20 2c-1 4-3 6.5-6 7.8 3 1.2 5 4 5 8.2z",
};

/** @param {string} card */
export const rankOf = (card) => card[0].replace("T", "10");

/** @param {string} card */
export const colourOf = (card) => ("DH".includes(card[1]) ? "red" : "dark");

/** @param {string} name @param {number} x @param {number} y @param {number} size */
const shape = (name, x, y, size) =>
  svg("path", { d: SHAPES[name], transform: `translate(${x} ${y}) scale(${size / 20})` });

/** @param {string} card */
function cardFace(card) {
  if (card === UNKNOWN) return svg("g", { class: "face" }, svg("text", { x: 35, y: 30 }, "?"));
  const [rank, suit] = card;
  const middle = "JQK".includes(rank)
    ? [
        svg("rect", { class: "court", x: 27, y: 42, width: 56, height: 77, rx: 5 }),
        svg("g", { class: "gold" }, shape(rank, 36, 45, 38)),
        shape(suit, 40, 84, 30),
      ]
    : [shape(suit, 27, 60, 55)];
  const corner = svg("text", { x: 6, y: 28 }, rankOf(card));
  const index = svg("g", { class: "index" }, corner, shape(suit, 58, 4, 25));
  return svg("g", { class: `face ${colourOf(card)}` }, index, shape(suit, 6, 43, 18), ...middle);
}

/** @param {string} card */
export const cardParts = (card) => [
  svg("rect", { class: "shade", x: -1, y: -1.5, width: 92, height: 130, rx: 9 }),
  svg("rect", { class: "edge", ...CARD, rx: 8 }),
  cardFace(card),
  svg("rect", { class: "back", x: 4, y: 4, width: 82, height: 118, rx: 5 }),
];

/** @param {string} piece */
export const pieceParts = (piece) => [
  svg("circle", { class: "shade", cx: 46, cy: 51, r: 33 }),
  svg(
    "g",
    { class: piece === "b" ? "black" : "white" },
    svg("circle", { class: "edge", cx: 45, cy: 47, r: 32 }),
    svg("circle", { class: "groove", cx: 45, cy: 47, r: 24 }),
    svg("path", { class: "crown", d: "M31 57 28 39l10 7 7-12 7 12 10-7-3 18z" }),
  ),
];

/** The weave on the cards' backs. */
export const backPattern = () =>
  svg(
    "pattern",
    { id: "weave", width: 12, height: 12, patternUnits: "userSpaceOnUse" },
    svg("rect", { width: 12, height: 12, fill: "#27498c" }),
    svg("path", { d: "M0 6 6 0l6 6-6 6z", fill: "none", stroke: "#6f93d6" }),
  );

/** @param {string} card */
export const cardName = (card) =>
  card === UNKNOWN
    ? html("span", { class: "card-name" }, "?")
    : html(
        "span",
        { class: `card-name ${colourOf(card)}`, "data-name": card },
        rankOf(card),
        html("span", { class: "suit" }, SYMBOLS[card[1]]),
      );

/**
 * A sentence with its cards named as they are on the table.
 * @param {string} text
 */
export const withCards = (text) =>
  text.split(/\b([A2-9TJQK][CDHS])\b/).map((part, index) => (index % 2 ? cardName(part) : part));
