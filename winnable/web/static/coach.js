// The coach and the opponent. An answer is asked for under the position's own signal, so one that
// comes after the table has changed is dropped, and its search is stopped.
import { byId, html } from "../../views/replay/dom.js";
import { withCards } from "../../views/replay/faces.js";
import { same } from "./game.js";
import { centre } from "./hand.js";
import { isCompiling, post, request } from "./server.js";

const LINE_MS = 420; // between the moves of a line that is played out
const REPLY_MS = 350; // lets the player's own move land first
const SLOW_MS = 1500;
const COMPILING = "Compiling the search. This happens once; you can play on meanwhile.";

export class Coach {
  /** @type {Topic | null} */
  #watched = null;
  #asking = new AbortController();
  #watching = new AbortController();
  #replying = new AbortController();
  /** @type {AbortSignal | null} */
  #position = null;
  /** @type {{sitting: Sitting, answer: Answer} | null} */
  #review = null;
  /** @type {unknown} */
  #setup = null;
  /** Called when there are new remarks on the moves. */
  onRemarks = () => {};

  /** @param {import("./game.js").Game} game @param {import("./hand.js").Hand} hand */
  constructor(game, hand) {
    this.game = game;
    this.hand = hand;
    game.addEventListener("shown", () => this.#refresh());
  }

  /**
   * What a review said of a move, if the game up to there is still the one reviewed.
   * @param {number} index
   */
  remarkOn(index) {
    return this.#isReviewed(index + 1) ? (this.#review?.answer.remarks[index] ?? "") : "";
  }

  /** @param {number} index */
  betterAt(index) {
    return this.#isReviewed(index) ? this.#review?.answer.better[index] : undefined;
  }

  /** @param {number} count of moves */
  #isReviewed(count) {
    /** @param {Sitting} sitting */
    const upTo = ({ setup, entries, moves }) => [setup, entries, moves.slice(0, count)];
    return this.#review !== null && same(upTo(this.#review.sitting), upTo(this.game.sitting));
  }

  /** @param {string} name */
  async ask(name) {
    const { game } = this;
    const topic = game.about.topics.find((each) => each.name === name);
    if (!topic || !this.#applies(topic)) return;
    if (topic.watches) {
      this.#watched = this.#watched ? null : topic;
      this.#offerTopics();
      return this.#watch();
    }
    this.#asking.abort();
    this.#asking = new AbortController();
    const { sitting, signal } = game;
    const answer = await this.#fetch(name, byId("answer"), this.#asking.signal);
    if (!answer) return;
    if (answer.remarks.length) this.#review = { sitting, answer };
    await game.inTurn(async () => {
      if (signal.aborted) return;
      if (answer.back !== null) await game.change({ at: answer.back });
      if (answer.marked.length) await game.open(game.sitting, { revealed: answer.marked });
      this.#tell(byId("answer"), answer);
      this.onRemarks();
      if (answer.play.length) game.run(answer.play, LINE_MS);
    });
  }

  #refresh() {
    const { game } = this;
    this.#replying.abort();
    if (game.awaitsOpponent) this.#reply();
    if (this.#position === game.signal) return;
    this.#position = game.signal;
    // A verdict gives something away, so each new game begins without one.
    if (!same(this.#setup, game.sitting.setup)) this.#watched = null;
    this.#setup = game.sitting.setup;
    byId("answer").replaceChildren();
    this.#pointAt(this.betterAt(game.sitting.at) ?? []);
    this.#offerTopics();
    this.#watch();
  }

  /** @param {Topic} topic */
  #applies({ needsAllCards, needsMoves }) {
    const { shown, sitting } = this.game;
    if (shown.questions.length || (needsAllCards && shown.unseen.length)) return false;
    return !needsMoves || sitting.at > 0;
  }

  #offerTopics() {
    const { about, shown } = this.game;
    const focused = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.topic;
    const topics = about.topics.filter((topic) => !(topic.needsAllCards && shown.unseen.length));
    byId("topics").replaceChildren();
    for (const topic of topics.filter(({ name }) => name !== "hint")) {
      const button = html("button", { type: "button", "data-topic": topic.name }, topic.label);
      if (topic.watches) button.ariaPressed = String(topic === this.#watched);
      button.toggleAttribute("disabled", !this.#applies(topic));
      button.onclick = () => this.ask(topic.name);
      byId("topics").append(button);
      if (topic.name === focused) button.focus();
    }
  }

  async #watch() {
    this.#watching.abort();
    this.#watching = new AbortController();
    byId("watch").replaceChildren();
    byId("watch").dataset.verdict = "";
    if (!this.#watched || !this.#applies(this.#watched) || this.game.awaitsOpponent) return;
    const answer = await this.#fetch(this.#watched.name, byId("watch"), this.#watching.signal);
    if (answer) this.#tell(byId("watch"), answer);
  }

  async #reply() {
    const { game } = this;
    const { signal } = (this.#replying = new AbortController());
    await new Promise((wake) => setTimeout(wake, REPLY_MS));
    const answer = await this.#fetch("reply", byId("answer"), signal);
    if (answer) game.inTurn(() => signal.aborted || game.play(answer.play, true));
  }

  /**
   * @param {string} topic
   * @param {HTMLElement} box
   * @param {AbortSignal} wanted
   * @returns {Promise<Answer | null>}
   */
  async #fetch(topic, box, wanted) {
    const signal = AbortSignal.any([wanted, this.game.signal]);
    if (signal.aborted) return null;
    const waiting = html("p", { class: "thinking" }, "Thinking…");
    box.dataset.verdict = "";
    box.replaceChildren(waiting);
    const slow = setInterval(async () => {
      waiting.textContent = (await isCompiling()) ? COMPILING : "Thinking…";
    }, SLOW_MS);
    try {
      const answer = await post("ask", { ...request(this.game.sitting), topic }, signal);
      return signal.aborted ? null : answer;
    } catch (error) {
      const again = html("button", { type: "button" }, "Try again");
      again.onclick = () =>
        topic === "reply" ? this.#reply() : box.id === "watch" ? this.#watch() : this.ask(topic);
      const cause = html("p", { class: "trouble" }, /** @type {Error} */ (error).message);
      if (!signal.aborted) box.append(cause, again);
      return null;
    } finally {
      clearInterval(slow);
      waiting.remove();
    }
  }

  /** @param {HTMLElement} box @param {Answer} answer */
  #tell(box, { text, verdict, key, lines, marked, back, notes = [] }) {
    const { game } = this;
    const { signal } = game;
    const words = (/** @type {string} */ text) => (game.about.isDealt ? withCards(text) : [text]);
    box.dataset.verdict = verdict;
    box.replaceChildren(html("p", { class: "said" }, ...words(text)));
    for (const line of lines) {
      const parts = [html("b", {}, line.figure), html("span", {}, ...words(line.text))];
      const button = html(
        "button",
        { type: "button", class: "line", title: "Play this" },
        ...parts,
      );
      button.onclick = () => signal.aborted || game.run(line.moves, LINE_MS);
      button.onpointerenter = button.onfocus = () => signal.aborted || this.#pointAt(line.moves);
      box.append(button);
    }
    box.append(...notes.map((note) => html("p", { class: "quiet" }, note)));
    if (key) box.append(html("details", {}, html("summary", {}, "What the figures mean"), key));
    if (marked.length) this.hand.table.mark(marked);
    if (lines.length) this.#pointAt(lines[0].moves);
    if (back !== null) this.#pointAt(this.betterAt(back) ?? []);
    if (box.id === "answer") box.scrollIntoView({ block: "nearest" });
  }

  /**
   * Draws an arrow for the first of these moves.
   * @param {Move[]} moves
   */
  #pointAt(moves) {
    const offer = this.game.shown.offers.find((each) => same(each.moves, moves.slice(0, 1)));
    if (!offer || offer.route.length) return this.hand.table.point(offer?.route ?? []);
    const [x, y, width, height] = offer.targets[0];
    const card = this.hand.table.size;
    /** @type {Point} */
    const to = [x + width - card.width / 2, y + height - card.height / 2];
    const from = offer.lifted.length
      ? centre(this.hand.areaOf(offer.lifted[0]))
      : [to[0] + card.width, to[1]];
    const covered = offer.lifted.length > 1; // only its top edge shows
    this.hand.table.point([[from[0], from[1] - (covered ? card.height / 3 : 0)], to]);
  }
}
