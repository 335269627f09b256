// The board and the position that the user has set up for a game. Looking at a game's own positions changes neither.
import { layoutOf } from "./fen.js";

export class Setup {
  #state;

  /** @param {string} fen the URL's position, which is used unless a reload has kept an earlier setup */
  constructor(fen) {
    const kept = history.state && sessionStorage.getItem("setup");
    /** @type {{layout: string, position: string, followsExplorer: boolean}} */
    const state = kept ? JSON.parse(kept) : { layout: layoutOf(fen), position: fen, followsExplorer: true };
    this.#state = state;
    this.#change({});
  }

  get layout() {
    return this.#state.layout;
  }

  get position() {
    return this.#state.position;
  }

  /** @param {string} fen */
  edit(fen) {
    this.#change({ layout: layoutOf(fen), position: fen, followsExplorer: true });
  }

  /** @param {string} fen */
  choose(fen) {
    this.#change({ position: fen });
  }

  /** @param {string} fen */
  explore(fen) {
    if (this.#state.followsExplorer) this.choose(fen);
  }

  leaveGame() {
    this.#change({ followsExplorer: false });
  }

  /** @param {object} change */
  #change(change) {
    sessionStorage.setItem("setup", JSON.stringify(Object.assign(this.#state, change)));
  }
}
