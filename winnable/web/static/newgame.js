// The dialog that begins a game.
import { byId, field, html } from "../../views/replay/dom.js";
import { FRESH, store, stored } from "./keeping.js";
import { post } from "./server.js";

const NOBODY = "";

/** @param {string} value @param {string} label */
const option = (value, label = value[0].toUpperCase() + value.slice(1)) =>
  html("option", { value }, label);

/** @param {RuleField} rule @param {string} value */
function ruleField({ name, label, help, usual, choices }, value) {
  const input = choices.length
    ? html(
        "select",
        {},
        option("", usual ? `Usual (${usual})` : "Usual"),
        ...choices.map((c) => option(c)),
      )
    : html("input", { type: "text", placeholder: usual || "Usual", autocapitalize: "off" });
  Object.assign(input, { name, value });
  return html("label", { title: help }, label, input);
}

/**
 * The bytes of a file, as text in whichever encoding it was saved.
 * @param {File} file
 */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

export class NewGame {
  dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  #asking = new AbortController();

  /** @param {import("./game.js").Game} game @param {(text: string) => void} tell */
  constructor(game, tell) {
    this.game = game;
    this.tell = tell;
    byId("game").append(...game.games.map(({ name, title }) => option(name, title)));
    byId("game").onchange = () => this.#offerGame();
    byId("source").onchange = () => this.#offerSource();
    byId("cancel").onclick = () => this.dialog.close();
    this.dialog.onclose = () => this.#asking.abort();
    byId("file").onchange = async () => {
      const [file] = field("file").files ?? [];
      if (file) field("pasted").value = await textOf(file);
      field("file").value = "";
    };
    byId("wish").onsubmit = (event) => {
      event.preventDefault();
      this.#begin();
    };
    this.#offerGame();
  }

  get #about() {
    return /** @type {About} */ (this.game.games.find(({ name }) => name === field("game").value));
  }

  open() {
    if (this.game.sitting && field("game").value !== this.game.about.name) {
      field("game").value = this.game.about.name;
      this.#offerGame();
    }
    byId("refusal").textContent = "";
    this.dialog.showModal();
  }

  #offerGame() {
    const { name, rules, moreRules, numberings, isDealt, isGraded, sides, strengths, pastes } =
      this.#about;
    const last = stored(`winnable.rules.${name}`) ?? {};
    byId("rule-fields").replaceChildren(
      ...rules.map((rule) => ruleField(rule, last[rule.name] ?? "")),
    );
    byId("house").hidden = !moreRules.length;
    field("house-rules").value = "";
    byId("house-names").textContent = `Written as name=value, from: ${moreRules.join(", ")}.`;
    byId("source").replaceChildren(
      option("random", isDealt ? "A random deal" : "The usual start"),
      ...(isGraded ? [option("graded", "A winnable deal, of a chosen grade")] : []),
      option("number", isDealt ? "A deal by its number" : "A numbered opening"),
      option("paste", "Pasted, or from a file"),
      ...(isDealt ? [option("follow", "A game that I am playing elsewhere")] : []),
    );
    byId("numbering").replaceChildren(...numberings.map((each) => option(each)));
    /** @type {HTMLElement} */ (byId("numbering").parentElement).hidden = !numberings.length;
    byId("pastes").textContent = `${pastes} Or a game that you saved here.`;
    byId("opponent").hidden = !sides.length;
    byId("side").replaceChildren(...sides.map((side) => option(side)));
    byId("strength").replaceChildren(
      ...strengths.map((s) => option(s)),
      option(NOBODY, "None: I move both sides"),
    );
    this.#offerSource();
  }

  #offerSource() {
    const source = field("source").value;
    for (const part of this.dialog.querySelectorAll("[data-source]")) {
      part.toggleAttribute("hidden", part.getAttribute("data-source") !== source);
    }
    const { strengths } = this.#about;
    field("strength").value =
      source === "paste" ? NOBODY : (strengths[strengths.length >> 1] ?? NOBODY);
  }

  #wish() {
    const { name, numberings } = this.#about;
    const source = field("source").value;
    const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (
      byId("rule-fields").querySelectorAll("[name]")
    );
    const given = [...inputs]
      .filter(({ value }) => value.trim())
      .map(({ name, value }) => [name, value]);
    const { rules, ...rule } = Object.fromEntries(given);
    store(`winnable.rules.${name}`, { rules, ...rule });
    const seed = source === "number" ? field("seed").value.trim() : undefined;
    if (seed === "") throw new Error("Give the deal's number.");
    const numbering = seed && numberings.length ? field("numbering").value : undefined;
    return {
      setup: { game: name, rules, rule, seed, numbering },
      house: field("house-rules").value,
      text: source === "paste" ? field("pasted").value : undefined,
      follow: source === "follow",
      grade: source === "graded" ? Number(field("grade").value) : undefined,
    };
  }

  async #begin() {
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());
    const refusal = byId("refusal");
    try {
      const wish = this.#wish();
      refusal.className = "thinking";
      refusal.textContent = wish.grade
        ? "Looking for such a deal… The first search has to be compiled."
        : "";
      const { notes, setup, follow, moves } = await post(
        wish.grade ? "graded" : "begin",
        wish,
        signal,
      );
      const opposed = setup.game === wish.setup.game && this.#about.sides.length;
      const opponent = opposed
        ? { side: field("side").value, strength: field("strength").value }
        : {};
      const sitting = { ...FRESH, setup, follow, moves, at: moves.length, ...opponent };
      this.dialog.close();
      await this.game.act(async () => {
        await this.game.open(sitting, { isNew: true });
        if (notes) this.tell(`Note: ${notes.join("; ")}.`);
      });
    } catch (error) {
      if (signal.aborted) return;
      refusal.className = "trouble";
      refusal.textContent = /** @type {Error} */ (error).message;
    }
  }
}
