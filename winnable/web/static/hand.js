// Moving by tap, drag or keyboard. Every gesture picks among the offers that the server sent.
import { byId, html, prefersStill, svg } from "../../views/replay/dom.js";
import { withCards } from "../../views/replay/faces.js";
import { distance } from "../../views/replay/table.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("../../views/replay/table.js").Table} Table */

const DRAG_PIXELS = 7;
const TURN_OVER = "M21 7A22 22 0 1 1 17-14M19-28v16H3"; // a round arrow, on an empty stock

/** @param {Area} area @returns {Point} */
export const centre = ([x, y, width, height]) => [x + width / 2, y + height / 2];

/** @param {Area} a @param {Area} b */
const overlap = (a, b) =>
  Math.max(0, Math.min(a[0] + a[2], b[0] + b[2]) - Math.max(a[0], b[0])) *
  Math.max(0, Math.min(a[1] + a[3], b[1] + b[3]) - Math.max(a[1], b[1]));

/** @param {Point} point @returns {Area} */
const dot = ([x, y]) => [x, y, 1, 1];

/**
 * The offers whose targets `area` covers most: several if they share one.
 * @param {Offer[]} offers
 * @param {Area} area
 */
function reached(offers, area) {
  const covered = offers.map((offer) => Math.max(...offer.targets.map((t) => overlap(t, area))));
  const most = Math.max(0, ...covered);
  return offers.filter((_, index) => most > 0 && covered[index] === most);
}

export class Hand {
  /** @type {Offer[]} Those of the card that has been picked up. */
  #held = [];
  /** The keyboard's place among the cards that can move, or among the held card's targets. */
  #cursor = -1;
  /** @type {{start: Point, pixel: Point, offers: Offer[], shown: Shown, dragging: boolean} | null} */
  #press = null;

  /** @param {Game} game @param {Table} table */
  constructor(game, table) {
    this.game = game;
    this.table = table;
    const { root } = table;
    root.addEventListener("pointerdown", (event) => event.isPrimary && this.#down(event));
    root.addEventListener("pointermove", (event) => event.isPrimary && this.#move(event));
    root.addEventListener("pointerup", (event) => event.isPrimary && this.#up(event));
    root.addEventListener("pointercancel", () => {
      this.#press = null;
      this.release();
    });
    game.addEventListener("shown", () => this.#hold([]));
    game.addEventListener("trouble", () => game.shown && this.release());
  }

  release() {
    this.table.settle();
    this.#hold([]);
  }

  /** @param {number} index of a sprite @returns {Area} */
  areaOf(index) {
    return [...this.table.sprites[index].home, this.table.size.width, this.table.size.height];
  }

  /** @param {number} by */
  moveCursor(by) {
    const count = this.#stops().length;
    if (!count) return;
    this.#cursor =
      this.#cursor < 0 ? (by > 0 ? 0 : count - 1) : (this.#cursor + by + count) % count;
    this.#mark();
    const texts = this.#stops()[this.#cursor].map((offer) => offer.text);
    byId("spoken").replaceChildren(...withCards(texts.join(", or ")));
  }

  confirm() {
    const offers = this.#stops()[this.#cursor];
    if (!offers) return this.moveCursor(1);
    if (offers.length === 1) return this.game.play(offers[0].moves);
    this.#hold(offers);
    this.moveCursor(1);
  }

  turnStock() {
    const offer = this.game.offers.find(({ draws }) => draws);
    return offer && this.game.play(offer.moves);
  }

  /** Where the cursor can rest, from left to right: the offers of each. */
  #stops() {
    if (this.#held.length) return this.#held.map((offer) => [offer]);
    const grips = [...new Set(this.game.offers.map((offer) => offer.lifted[0]))];
    const stops = grips.map((grip) => this.game.offers.filter((offer) => offer.lifted[0] === grip));
    return stops.sort(([a], [b]) => {
      const [first, second] = [this.#grip(a), this.#grip(b)];
      return first[0] - second[0] || first[1] - second[1];
    });
  }

  /** @param {Offer} offer */
  #grip(offer) {
    return offer.lifted.length ? this.areaOf(offer.lifted[0]) : offer.targets[0];
  }

  /** @param {Offer[]} offers */
  #hold(offers) {
    this.#held = offers;
    this.#cursor = -1;
    byId("routes").replaceChildren();
    this.#mark();
  }

  #mark() {
    const lifted = this.#held[0]?.lifted ?? [];
    this.table.sprites.forEach(({ node }, n) => node.classList.toggle("held", lifted.includes(n)));
    /** @param {string} kind @param {Area} area */
    const box = (kind, [x, y, width, height]) =>
      svg("rect", { class: kind, x, y, width, height, rx: 9 });
    const boxes = this.#held.map((offer) => box("target", offer.targets[0]));
    const [stop] = this.#stops()[this.#cursor] ?? [];
    if (stop) boxes.push(box("cursor", lifted.length ? stop.targets[0] : this.#grip(stop)));
    for (const { targets } of this.game.offers.filter((offer) => !offer.lifted.length)) {
      const transform = `translate(${centre(targets[0]).join(" ")})`;
      boxes.push(svg("path", { class: "again", d: TURN_OVER, transform }));
    }
    this.table.overlay.replaceChildren(...boxes);
  }

  /** @param {PointerEvent} event @returns {Point} */
  #pointOf({ clientX, clientY }) {
    const matrix = this.table.root.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix);
    return [x, y];
  }

  /**
   * The uppermost sprite here, or -1.
   * @param {Point} point
   */
  #spriteAt(point) {
    const touched = this.table.sprites.map(
      ({ state }, index) => !state.includes("taken") && overlap(this.areaOf(index), dot(point)) > 0,
    );
    return touched.lastIndexOf(true);
  }

  /** @param {Point} point */
  #offersAt(point) {
    const index = this.#spriteAt(point);
    return this.game.offers.filter(({ lifted, targets }) =>
      lifted.length ? lifted[0] === index : overlap(targets[0], dot(point)),
    );
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button || !this.game.shown) return;
    this.game.stop();
    this.table.root.setPointerCapture(event.pointerId);
    const [start, { shown }] = [this.#pointOf(event), this.game];
    const offers = this.#offersAt(start).filter((offer) => offer.lifted.length);
    this.#press = { start, pixel: [event.clientX, event.clientY], offers, shown, dragging: false };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [press, point] = [this.#press, this.#pointOf(event)];
    if (!this.game.shown) return;
    this.table.root.classList.toggle(
      "grabs",
      Boolean(press?.dragging || this.#offersAt(point).length),
    );
    if (!press?.offers.length || press.shown !== this.game.shown) return;
    if (!press.dragging && distance(press.pixel, [event.clientX, event.clientY]) > DRAG_PIXELS) {
      press.dragging = true;
      this.#hold(press.offers);
    }
    if (press.dragging) {
      this.table.lift(press.offers[0].lifted, [
        point[0] - press.start[0],
        point[1] - press.start[1],
      ]);
    }
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const [press, point] = [this.#press, this.#pointOf(event)];
    this.#press = null;
    if (!press) return;
    if (!press.dragging) {
      if (distance(press.pixel, [event.clientX, event.clientY]) > 3 * DRAG_PIXELS) return;
      return void this.game.act(() => this.#tap(press.start));
    }
    this.game.act(() => {
      if (press.shown !== this.game.shown) return;
      const { width, height } = this.table.size;
      const { shown, home } = this.table.sprites[press.offers[0].lifted[0]];
      if (distance(shown, home) < width / 3) return this.release();
      const under = reached(press.offers, dot(point));
      const isCard = this.game.shown.scene.kind === "cards";
      /** @type {Area} A card that is dropped a little below a pile is meant for it too. */
      const card = [shown[0], shown[1] - height / 2, width, 1.5 * height];
      const near = isCard ? reached(press.offers, card) : [];
      return this.#choose(under.length ? under : near);
    });
  }

  /**
   * A card with one move makes it. Otherwise it waits for its target, or for a second tap.
   * @param {Point} point
   */
  #tap(point) {
    const [held, offers] = [this.#held, this.#offersAt(point)];
    const isCard = this.game.shown.scene.kind === "cards";
    if (held.length && held[0] === offers[0]) return this.#choose(isCard ? [held[0]] : []);
    const targeted = reached(held, dot(point));
    if (targeted.length) return this.#choose(targeted);
    if (isCard && offers.length === 1 && (!held.length || offers[0].draws))
      return this.#choose(offers);
    this.#hold(offers.filter((offer) => offer.lifted.length));
    if (!offers.length && !prefersStill()) {
      const shake = { translate: ["0", "-5px", "5px", "0"] };
      this.table.sprites[this.#spriteAt(point)]?.node.animate(shake, 200);
    }
  }

  /** @param {Offer[]} offers that end in the same place */
  #choose(offers) {
    if (offers.length === 1) return this.game.play(offers[0].moves);
    this.release();
    const { signal } = this.game;
    for (const offer of offers) {
      const button = html("button", { type: "button" }, ...withCards(offer.text));
      button.onclick = () => this.game.act(() => signal.aborted || this.game.play(offer.moves));
      byId("routes").append(button);
    }
  }
}
