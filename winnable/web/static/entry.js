// Following a game that is played elsewhere: naming the cards that show, and correcting them.
import { byId, field, html } from "../../views/replay/dom.js";
import { SYMBOLS, cardName } from "../../views/replay/faces.js";

const RANKS = "A23456789TJQK";

/**
 * The cards in what was typed: "10h qs", "TH,QS" or "10♥Q♠".
 * @param {string} typed
 */
function cardsIn(typed) {
  let text = typed
    .toUpperCase()
    .replaceAll("10", "T")
    .replace(/[\s,;\ufe0e\ufe0f]/g, "");
  for (const [suit, symbol] of Object.entries(SYMBOLS)) text = text.replaceAll(symbol, suit);
  if (!/^([A2-9TJQK][CDHS])*$/.test(text)) {
    throw new Error(`“${typed.trim()}” is not a list of cards. Write them like 7C, 10H or QS.`);
  }
  return text.match(/../g) ?? [];
}

export class Entry {
  /** @type {number | null} The entry that is being corrected. */
  #correcting = null;

  /**
   * @param {import("./game.js").Game} game
   * @param {import("../../views/replay/table.js").Table} table
   */
  constructor(game, table) {
    this.game = game;
    this.table = table;
    game.addEventListener("shown", () => this.#ask(null));
    byId("keep-entry").onclick = () => this.#ask(null);
    byId("typing").onsubmit = (event) => {
      event.preventDefault();
      const typed = field("typed").value;
      game.act(async () => {
        await this.#name(cardsIn(typed));
        if (field("typed").value === typed) field("typed").value = "";
      });
    };
  }

  /** @param {number | null} correcting */
  #ask(correcting) {
    this.#correcting = correcting;
    const { shown, sitting } = this.game;
    const { questions } = shown;
    questions.forEach(({ drawn }, index) => {
      const classes = drawn === null ? undefined : this.table.sprites[drawn].node.classList;
      classes?.add("asked");
      classes?.toggle("next", index === 0 && correcting === null);
    });
    const typing =
      document.activeElement === byId("typed") || matchMedia("(pointer: fine)").matches;
    byId("picker").hidden = correcting === null && !questions.length;
    byId("keep-entry").hidden = correcting === null;
    byId("entered").hidden = !sitting.entries.length;
    byId("entries").replaceChildren(
      ...sitting.entries.map(([, card], index) => {
        const button = this.#cardButton(card, () => this.#ask(index));
        button.ariaPressed = String(index === correcting);
        return button;
      }),
    );
    if (byId("picker").hidden) return;
    const more = questions.length > 1 ? ` (${questions.length} to go)` : "";
    byId("question").replaceChildren(
      ...(correcting === null
        ? [`Which card is on ${questions[0].where}?${more}`]
        : ["Which card is ", cardName(sitting.entries[correcting][1]), " really?"]),
    );
    const offered = this.#offered();
    const deck = Object.keys(SYMBOLS).flatMap((suit) => [...RANKS].map((rank) => rank + suit));
    byId("deck").replaceChildren(
      ...deck.map((card) =>
        offered.includes(card)
          ? this.#cardButton(card, () => this.game.act(() => this.#name([card])))
          : html("span"),
      ),
    );
    byId("picker").scrollIntoView({ block: "nearest" });
    if (typing) byId("typed").focus({ preventScroll: true });
  }

  /** @param {string} card @param {() => void} action */
  #cardButton(card, action) {
    const button = html("button", { type: "button", "data-card": card }, cardName(card));
    button.onclick = action;
    return button;
  }

  /** A correction may also take a card that was entered elsewhere; the two then change places. */
  #offered() {
    const { shown, sitting } = this.game;
    const entered = this.#correcting === null ? [] : sitting.entries.map(([, card]) => card);
    return [...shown.unseen, ...entered];
  }

  /** @param {string[]} cards */
  #name(cards) {
    const { shown, sitting } = this.game;
    const wanted = this.#correcting === null ? shown.questions.length : 1;
    if (cards.length > wanted)
      throw new Error(`That is ${cards.length} cards, and ${wanted} asked for.`);
    const offered = this.#offered();
    for (const card of cards) {
      if (!offered.includes(card)) throw new Error(`${card} is not among the cards still unseen.`);
      offered.splice(offered.indexOf(card), 1);
    }
    if (!cards.length) return undefined;
    if (this.#correcting !== null) return this.#correct(this.#correcting, cards[0]);
    /** @type {Sitting["entries"]} */
    const added = cards.map((card, index) => [shown.questions[index].place, card]);
    return this.game.change({ entries: [...sitting.entries, ...added] });
  }

  /** @param {number} index @param {string} card */
  async #correct(index, card) {
    const { shown, sitting } = this.game;
    const entries = structuredClone(sitting.entries);
    const old = entries[index][1];
    const other = shown.unseen.includes(card)
      ? undefined
      : entries.find(([, name]) => name === card);
    if (other) other[1] = old;
    entries[index][1] = card;
    // If moves are lost by this, Back returns to the game as it was.
    await this.game.open({ ...sitting, entries }, { isNew: true, corrected: { old, new: card } });
    const kept = this.game.sitting.moves.length;
    if (kept < sitting.moves.length) {
      throw new Error(
        `Move ${kept + 1} does not fit that card, so the game went back to before it.`,
      );
    }
  }
}
