// A file of games. The server reads and lists it, and the browser has a copy for when the server has lost it.
import { askAgainIfGone, endOf, get, post } from "../api.js";
import { showBusy } from "../dialogs.js";
import { allKept, forget, keep, readKept } from "./store.js";

const LARGEST_FILE = 2 ** 30;
const PART_BYTES = 4 * 2 ** 20;

// These are only copies of the user's own files, and may be large.
const MOST_KEPT_FILES = 3;

export class GameFile {
  #blob;

  /** @type {Promise<void> | null} */
  #uploading = null;

  games = 0;
  /** @type {FileState["players"]} */
  players = [];

  /** @param {{id: string, name: string, blob: Blob}} file */
  constructor({ id, name, blob }) {
    this.id = id;
    this.name = name;
    this.#blob = blob;
  }

  /** @param {Blob} blob */
  static async upload(blob) {
    if (blob.size > LARGEST_FILE) throw new Error("the page takes a file of at most 1 GiB; use antibase analyse");
    const name = blob instanceof File ? blob.name : "the pasted text";
    const file = new GameFile({ id: crypto.randomUUID().replaceAll("-", ""), name, blob });
    await file.#upload();
    return file;
  }

  /** @param {string} id */
  static async kept(id) {
    const kept = await readKept("files", id);
    return kept ? Object.assign(new GameFile(kept), { games: kept.games, players: kept.players }) : null;
  }

  async keep() {
    const { id, name, games, players } = this;
    const others = (await allKept("files")).filter((other) => other.id !== id);
    for (const old of others.slice(MOST_KEPT_FILES - 1)) await forget("files", old.id);
    await keep("files", id, () => ({ name, games, players, blob: this.#blob }));
  }

  /**
   * Makes a request that needs the file on the server, which gets it again if it has to.
   * @template T
   * @param {() => Promise<T>} ask
   */
  whileHosted(ask) {
    return askAgainIfGone(ask, async () => {
      await (this.#uploading ??= this.#upload().finally(() => (this.#uploading = null)));
      return true;
    });
  }

  /** @type {(search: string, first: number) => Promise<GameList>} */
  list = (search, first) => this.whileHosted(() => get(`files/${this.id}/games`, { search, first }));

  async #upload() {
    const { size } = this.#blob;
    const route = `files/${this.id}`;
    const tell = (/** @type {number} */ share) =>
      size > PART_BYTES && showBusy(`Reading ${this.name}: ${Math.floor(100 * share)}%`);
    try {
      /** @type {FileState} */
      let state;
      let offset = 0;
      do {
        tell(offset / size / 2);
        state = await post(route, { size, offset }, this.#blob.slice(offset, (offset += PART_BYTES)));
      } while (offset < size);
      state = await endOf(route, state, ({ share_done }) => tell((1 + share_done) / 2));
      if (state.phase !== "done") throw new Error(state.error || "the server stopped before it had read the file");
      this.games = state.games;
      this.players = state.players;
    } finally {
      showBusy("");
    }
  }
}
