// The board and the positions that the user has set up for a game.
import { layoutOf } from "./fen.js";

export class Setup {
  #state;

  /** @param {string} fen the URL's position, which is used unless a reload has kept an earlier setup */
  constructor(fen) {
    const kept = history.state && sessionStorage.getItem("setup");
    /** @type {{layout: string, position: string, edited: string}} */
    const state = { layout: layoutOf(fen), position: fen, edited: fen, ...JSON.parse(kept || "{}") };
    this.#state = state;
    this.#change({});
  }

  // The edited board, with the power-ups that a game on it may since have used.
  get layout() {
    return this.#state.layout;
  }

  // The position that was last explored or edited.
  get position() {
    return this.#state.position;
  }

  // The position that was last edited, or chosen for a game.
  get edited() {
    return this.#state.edited;
  }

  /** @param {string} fen */
  edit(fen) {
    this.#change({ layout: layoutOf(fen), position: fen, edited: fen });
  }

  /** @param {string} fen */
  choose(fen) {
    this.#change({ position: fen, edited: fen });
  }

  /** @param {string} fen */
  explore(fen) {
    this.#change({ position: fen });
  }

  /** @param {object} change */
  #change(change) {
    sessionStorage.setItem("setup", JSON.stringify(Object.assign(this.#state, change)));
  }
}
