// The list of a file's games, with a field that searches it.
import { Latest } from "../api.js";
import { on } from "../dialogs.js";
import { input, select } from "../dom.js";
import { counted } from "../words.js";

// Without a search, the list starts this many games before the one that is open.
const GAMES_BEFORE = 50;

/** @param {string} text */
const heading = (text) => Object.assign(new Option(text, ""), { disabled: true });

export class GameChooser {
  #latest = new Latest();
  #list;
  #search;
  /** @type {import("./file.js").GameFile | null} */
  #file = null;
  #number = 0;

  /**
   * @param {string} listId
   * @param {string} searchId
   * @param {(number: number) => unknown} onChoice
   */
  constructor(listId, searchId, onChoice) {
    this.#list = select(listId);
    this.#search = input(searchId);
    on(this.#search, "input", () => this.#fill());
    on(this.#list, "change", () => {
      const number = Number(this.#list.value);
      this.#point();
      this.#list.blur();
      return onChoice(number);
    });
  }

  /**
   * @param {import("./file.js").GameFile | null} file
   * @param {number} number of the game that is open, or 0
   */
  async show(file, number) {
    if (file !== this.#file) {
      this.#search.value = "";
      this.#list.replaceChildren();
    }
    this.#file = file;
    this.#number = number;
    this.#search.placeholder = file ? `Search ${counted(file.games, "game", "games")}` : "";
    await this.#fill();
  }

  #point() {
    this.#list.value = String(this.#number);
    if (this.#list.selectedIndex < 0) this.#list.selectedIndex = 0;
  }

  async #fill() {
    const isLatest = this.#latest.start();
    const search = this.#search.value.trim();
    if (!this.#file) return;
    const { matches, games } = await this.#file.list(search, search ? 1 : Math.max(1, this.#number - GAMES_BEFORE));
    if (!isLatest()) return;
    const unlisted = matches - games.length;
    this.#list.replaceChildren(
      heading(search ? counted(matches, "game matches", "games match") : "Choose a game…"),
      ...games.map(({ number, title }) => new Option(`${number}. ${title}`, String(number))),
      ...(unlisted > 0 ? [heading(`${counted(unlisted, "other", "others")}: search by name, date or number`)] : []),
    );
    this.#point();
  }
}
