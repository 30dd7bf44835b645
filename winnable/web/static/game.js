// The game in hand. Changes are made one at a time, and only once the server has accepted them.
import { prefersStill } from "../../views/replay/dom.js";
import { keep } from "./keeping.js";
import { post, request } from "./server.js";

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {Sitting} sitting */
const positionOf = ({ setup, entries, moves, at }) => [setup, entries, moves.slice(0, at)];

/** Sends "shown" after each change, "running" as a line starts or stops, and "trouble". */
export class Game extends EventTarget {
  /** @type {Sitting} */
  sitting = /** @type {any} */ (undefined);
  /** @type {Shown} */
  shown = /** @type {any} */ (undefined);
  peek = false;
  #position = new AbortController();
  #queue = Promise.resolve();
  /** @type {object | null} */
  #run = null;

  /** @param {About[]} games */
  constructor(games) {
    super();
    this.games = games;
  }

  get about() {
    return /** @type {About} */ (this.games.find(({ name }) => name === this.sitting.setup.game));
  }

  /** Aborts as soon as another position is on the table. */
  get signal() {
    return this.#position.signal;
  }

  get isRunning() {
    return this.#run !== null;
  }

  get awaitsOpponent() {
    const { strength, side, at, moves } = this.sitting;
    return Boolean(strength && this.shown.turn) && this.shown.turn !== side && at === moves.length;
  }

  get offers() {
    return this.awaitsOpponent ? [] : this.shown.offers;
  }

  /**
   * Something that the player does. It ends any line being played.
   * @param {() => unknown} action
   */
  act(action) {
    this.stop();
    return this.inTurn(action);
  }

  /**
   * Does something after all that was asked for earlier, so quick taps are not lost.
   * @param {() => unknown} action
   */
  inTurn(action) {
    this.#queue = this.#queue.then(action).then(
      () => {},
      (error) => {
        this.stop();
        this.dispatchEvent(new CustomEvent("trouble", { detail: error.message }));
      },
    );
    return this.#queue;
  }

  /**
   * @param {Sitting} sitting
   * @param {{isNew?: boolean, corrected?: object, revealed?: string[]}} [how]
   */
  async open(sitting, { isNew = false, corrected, revealed } = {}) {
    const peek = this.peek && same(sitting.setup, this.sitting.setup) && !isNew;
    /** @type {Shown} */
    const shown = await post("show", { ...request(sitting), peek, corrected, revealed });
    if (!this.games.some(({ name }) => name === sitting.setup.game))
      throw new Error("No such game.");
    const moves = shown.moves ?? sitting.moves;
    sitting = { ...sitting, moves, at: Math.min(sitting.at, moves.length) };
    keep(sitting, isNew && Boolean(this.sitting));
    if (!this.sitting || isNew || !same(positionOf(sitting), positionOf(this.sitting))) {
      this.#position.abort();
      this.#position = new AbortController();
    }
    Object.assign(this, { sitting, shown, peek });
    this.dispatchEvent(new Event("shown"));
  }

  /** @param {Partial<Sitting>} changes */
  change(changes) {
    return this.open({ ...this.sitting, ...changes });
  }

  /** @param {Move[]} more @param {boolean} joins whether undoing takes back the move before too */
  play(more, joins = false) {
    const { moves, joined, at } = this.sitting;
    const added = more.map((_, index) => at + index).slice(joins ? 0 : 1);
    return this.change({
      moves: [...moves.slice(0, at), ...more],
      joined: [...joined.filter((index) => index < at), ...added],
      at: at + more.length,
    });
  }

  /**
   * Undoes or redoes one turn.
   * @param {-1 | 1} direction
   */
  step(direction) {
    const { moves, joined } = this.sitting;
    let at = this.sitting.at + direction;
    while (at > 0 && at < moves.length && joined.includes(at)) at += direction;
    return at < 0 || at > moves.length ? undefined : this.change({ at });
  }

  /**
   * Plays a line move by move, until it ends or the player does anything.
   * @param {Move[]} line
   * @param {number} pause
   */
  async run(line, pause) {
    const run = (this.#run = {});
    let { signal } = this;
    this.dispatchEvent(new Event("running"));
    for (const [index, move] of line.entries()) {
      if (index && !prefersStill()) await new Promise((wake) => setTimeout(wake, pause));
      await this.inTurn(async () => {
        if (this.#run !== run) return;
        if (signal.aborted || this.shown.questions.length) return this.stop();
        await this.play([move]);
        signal = this.signal;
      });
      if (this.#run !== run) return;
    }
    this.stop();
  }

  stop() {
    if (!this.isRunning) return;
    this.#run = null;
    this.dispatchEvent(new Event("running"));
  }
}
