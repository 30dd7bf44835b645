// Draws the frames that Python computed, for the replay page and the play page alike.
import { html, prefersStill, svg } from "./dom.js";
import { CARD, SQUARE, UNKNOWN, backPattern, cardName, cardParts, pieceParts } from "./faces.js";

const SLIDE_MS = 190;
const FLIGHT = 60; // a card that goes further than this passes over the others
const ARROW_HEAD = 24;

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Point} point */
const translation = ([x, y]) => `translate(${x}px,${y}px)`;

/**
 * The sprite that each place takes over, if any. A hidden card has no name to be followed by, so
 * this goes by what stayed put, then by names, and then by nearness.
 * @param {Sprite[]} sprites @param {Place[]} places
 */
function pairUp(sprites, places) {
  const free = new Set(sprites);
  /** @type {(Sprite | undefined)[]} */
  const paired = places.map(([name, x, y, state]) => {
    for (const sprite of free) {
      const replaced = sprite.state.includes("taken") && state.includes("moved");
      if (sprite.name === name && !distance(sprite.home, [x, y]) && !replaced) {
        free.delete(sprite);
        return sprite;
      }
    }
    return undefined;
  });
  const options = places.flatMap(([name, x, y], index) =>
    (paired[index] ? [] : [...free])
      .filter((sprite) => !sprite.state.includes("taken"))
      .filter((sprite) => sprite.name === name || [sprite.name, name].includes(UNKNOWN))
      .map((sprite) => {
        const guess = Number([sprite.name, name].includes(UNKNOWN));
        return { index, sprite, guess, far: distance(sprite.shown, [x, y]) };
      }),
  );
  for (const { index, sprite } of options.sort((a, b) => a.guess - b.guess || a.far - b.far)) {
    if (!paired[index] && free.delete(sprite)) paired[index] = sprite;
  }
  return paired;
}

export class Table {
  /** @type {Sprite[]} One for each place of the frame that is drawn. */
  sprites = [];
  size = CARD;
  #ground = "";
  #drawings = 0;
  #slots = svg("g");
  #trail = svg("polyline", { id: "trail" });
  #captions = svg("g");
  #stack = svg("g", { id: "sprites" });
  #arrow = svg("g", { id: "arrow" });
  /** For a page's own marks. */
  overlay = svg("g");

  /** @param {Element} root @param {HTMLElement} tray for the cards that lie out of sight */
  constructor(root, tray) {
    this.root = /** @type {SVGSVGElement} */ (root);
    this.tray = tray;
    const layers = [this.#slots, this.#trail, this.#captions, this.#stack, this.#arrow];
    root.append(svg("defs", {}, backPattern()), ...layers, this.overlay);
  }

  /** @param {Scene} scene @param {Frame} frame @param {string[]} marked cards to point out */
  draw(scene, frame, marked = []) {
    this.#lay(scene);
    frame.captions.forEach((text, index) => {
      const caption = this.#captions.children[index];
      if (caption.textContent !== text) caption.textContent = text;
    });
    this.#trail.setAttribute("points", frame.trail.join(" "));
    for (const motion of this.#stack.getAnimations({ subtree: true })) motion.cancel();
    const paired = pairUp(this.sprites, frame.places);
    for (const sprite of this.sprites) if (!paired.includes(sprite)) sprite.node.remove();
    this.sprites = frame.places.map(([name, x, y, state], index) => {
      const sprite = paired[index] ?? {
        node: svg("g"),
        name: "",
        state,
        home: [x, y],
        shown: [x, y],
      };
      if (sprite.name !== name) {
        sprite.node.replaceChildren(...(scene.kind === "cards" ? cardParts : pieceParts)(name));
        sprite.node.dataset.name = name;
      }
      const covered = frame.places[index + 1]?.[1] === x && frame.places[index + 1][2] === y;
      const classes = [state, name === UNKNOWN && "unknown", covered && "covered"];
      const wanted = classes.filter(Boolean).join(" ");
      if (sprite.node.getAttribute("class") !== wanted) sprite.node.setAttribute("class", wanted);
      return Object.assign(sprite, { name, state, home: [x, y] });
    });
    this.tray.replaceChildren(
      ...frame.buried.map(([caption, cards]) =>
        html("p", {}, html("b", {}, `${caption}, from the top:`), ...cards.map(cardName)),
      ),
    );
    this.settle();
    this.mark(marked);
  }

  /** @param {string[]} cards */
  mark(cards) {
    for (const node of [...this.#stack.children, ...this.tray.querySelectorAll(".card-name")]) {
      node.classList.toggle("marked", cards.includes(node.getAttribute("data-name") ?? ""));
    }
  }

  /** Slides every sprite to its place. */
  settle() {
    const drawing = ++this.#drawings;
    const moving = prefersStill() ? [] : this.sprites.filter((s) => distance(s.shown, s.home));
    const flying = moving.filter((sprite) => distance(sprite.shown, sprite.home) > FLIGHT);
    this.#restack(flying);
    for (const { node, shown, home } of moving) {
      const transform = [translation(shown), translation(home)];
      node.animate({ transform }, { duration: SLIDE_MS, easing: "ease-out" });
    }
    for (const sprite of this.sprites) this.#put(sprite, sprite.home);
    if (flying.length) setTimeout(() => drawing === this.#drawings && this.#restack([]), SLIDE_MS);
  }

  /**
   * Holds some sprites above the rest, away from their places.
   * @param {number[]} indexes
   * @param {Point} by
   */
  lift(indexes, [dx, dy]) {
    this.#drawings++;
    const held = indexes.map((index) => this.sprites[index]);
    this.#restack(held);
    for (const sprite of held) this.#put(sprite, [sprite.home[0] + dx, sprite.home[1] + dy]);
  }

  /**
   * Draws an arrow through these points, or none.
   * @param {Point[]} points
   */
  point(points) {
    this.#arrow.replaceChildren();
    if (points.length < 2) return;
    const [from, tip] = points.slice(-2);
    const [dx, dy] = [0, 1].map(
      (n) => ((tip[n] - from[n]) * ARROW_HEAD) / (distance(from, tip) || 1),
    );
    const [x, y] = [tip[0] - dx, tip[1] - dy];
    const head = [tip, [x - 0.7 * dy, y + 0.7 * dx], [x + 0.7 * dy, y - 0.7 * dx]];
    this.#arrow.append(
      svg("polyline", { points: [...points.slice(0, -1), [x, y]].join(" ") }),
      svg("polygon", { points: head.join(" ") }),
    );
  }

  /** @param {Sprite} sprite @param {Point} point */
  #put(sprite, point) {
    sprite.shown = point;
    sprite.node.style.transform = translation(point);
  }

  /**
   * Moves only the nodes that are out of order.
   * @param {Sprite[]} uppermost
   */
  #restack(uppermost) {
    const order = [...this.sprites.filter((sprite) => !uppermost.includes(sprite)), ...uppermost];
    order.forEach(({ node }, index) => {
      const there = this.#stack.children[index] ?? null;
      if (there !== node) this.#stack.insertBefore(node, there);
    });
  }

  /** @param {Scene} scene */
  #lay({ kind, size, slots }) {
    const isCaptioned = kind !== "board"; // by each frame, so the names here do not matter
    const lying = slots.map(([x, y, name]) => [x, y, isCaptioned ? Boolean(name) : name]);
    const ground = JSON.stringify([kind, size, lying]);
    if (ground === this.#ground) return;
    this.#ground = ground;
    this.size = kind === "cards" ? CARD : { width: SQUARE, height: SQUARE };
    this.root.dataset.kind = kind;
    this.root.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    const outlined = kind === "text" ? [] : slots.filter(([, , name]) => name);
    this.#slots.replaceChildren(
      svg("rect", { class: "ground", width: size[0], height: size[1] }),
      ...outlined.map(([x, y]) => svg("rect", { class: "slot", x, y, ...this.size })),
    );
    const [dx, dy] = { cards: [CARD.width / 2, -10], board: [3, 16], text: [0, 0] }[kind];
    this.#captions.replaceChildren(
      ...slots.map(([x, y, name]) => svg("text", { class: "caption", x: x + dx, y: y + dy }, name)),
    );
  }
}
