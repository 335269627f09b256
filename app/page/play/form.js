// The form for the next game. Its values survive games, changes of view and a reload, and loading a game never changes
// them.
import { element, input, select } from "../dom.js";
import { randomLayout, startPosition } from "../edit/edit.js";
import { turnOf } from "../fen.js";

const FIELDS = [
  ...["white", "black", "strength", "clock", "start"].map(select),
  ...["minutes", "increment", "periods"].map(input),
];

/** @type {(id: string, name: string) => number} */
function numberIn(id, name) {
  const number = Number(input(id).value.replace(",", "."));
  if (!(number >= 0)) throw new Error(`the ${name} must be a number, and not "${input(id).value}"`);
  return number;
}

// Returns the time control in the server's syntax, which is in seconds.
function timeControl() {
  const choice = select("clock").value;
  if (choice === "periods") {
    if (input("periods").value.trim() === "") throw new Error("fill in the periods, or choose another clock");
    return input("periods").value.trim();
  }
  if (choice !== "custom") return choice;
  const seconds = 60 * numberIn("minutes", "minutes");
  if (seconds < 0.001) throw new Error('give each side some minutes, or choose the clock "None"');
  return `${seconds.toFixed(3)}+${numberIn("increment", "seconds added")}`;
}

export class GameForm {
  #page;

  // Until the user chooses the players, the person gets the side to move in an uploaded game. A file that names its
  // players always keeps them.
  #arePlayersChosen = false;

  // The random layout for the next game. A new one is drawn for each game.
  /** @type {Promise<string> | null} */
  #randomLayout = null;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    const kept = JSON.parse(sessionStorage.getItem("new game") ?? "{}");
    for (const field of FIELDS) field.value = kept[field.id] ?? field.value;
    this.#arePlayersChosen = kept.arePlayersChosen === true;
    element("new-game").addEventListener("change", ({ target }) => {
      this.#arePlayersChosen ||= target === select("white") || target === select("black");
      if (target === select("start")) this.#randomLayout = null;
      this.#keep();
    });
    this.#keep();
  }

  #keep() {
    const values = Object.fromEntries(FIELDS.map(({ id, value }) => [id, value]));
    sessionStorage.setItem("new game", JSON.stringify({ ...values, arePlayersChosen: this.#arePlayersChosen }));
    for (const field of element("new-game").querySelectorAll("[data-clock]"))
      field.toggleAttribute("hidden", field.getAttribute("data-clock") !== select("clock").value);
  }

  /**
   * Makes this the start position. In a game against the engine, the person gets the side to move.
   * @param {string} fen
   */
  startFrom(fen) {
    this.#page.setup.choose(fen);
    select("start").value = "position";
    if (select("white").value !== select("black").value) {
      select("white").value = turnOf(fen) === "w" ? "human" : "engine";
      select("black").value = turnOf(fen) === "w" ? "engine" : "human";
    }
    this.#keep();
  }

  async startFen() {
    const { place, setup } = this.#page;
    const start = select("start").value;
    if (start === "position") return setup.position;
    if (start !== "power-ups") return startPosition(place.rules, start === "layout" ? setup.layout : "plain");
    this.#randomLayout ??= randomLayout({ upgrades: 1, destroys: 1, spawns: 1 });
    return startPosition(
      place.rules,
      await this.#randomLayout.catch((error) => ((this.#randomLayout = null), Promise.reject(error))),
    );
  }

  get #players() {
    return { white: select("white").value, black: select("black").value };
  }

  get forUpload() {
    return {
      rules: this.#page.place.rules,
      strength: select("strength").value,
      ...(this.#arePlayersChosen && this.#players),
    };
  }

  async forNewGame() {
    return { ...this.forUpload, ...this.#players, tc: timeControl(), fen: await this.startFen() };
  }

  noteStart() {
    this.#randomLayout = null;
  }
}
