// The variations that the user has tried in one review. The browser keeps them, and tabs share them.
import { keep, readKept } from "../kept/store.js";

/** @typedef {import("./tree.js").GameNode} GameNode */
/** @typedef {Pick<Kept["reviews"], "tried" | "removed">} Work */

const RETRY_AFTER = 2000;
const MOST_REMOVALS_KEPT = 20;

/** @param {GameNode} node */
const routeTo = (node) => node.path.map(({ uci }) => uci).join(" ");

/** @param {TriedMove} move */
const routeOf = ({ from, uci }) => `${from} ${uci}`.trim();

/** @type {(moves: TriedMove[], more: TriedMove[]) => TriedMove[]} */
function joined(moves, more) {
  const known = new Set(moves.map(routeOf));
  return [...moves, ...more.filter((move) => !known.has(routeOf(move)))];
}

/**
 * What the browser keeps of a review in which nothing has been tried.
 * @param {GameRecord} record
 */
export const newReview = ({ rules, text, title }) => ({
  rules,
  text,
  title,
  tried: [],
  removed: [],
  file: "",
  number: 0,
});

export class Variations {
  #record;
  #root;
  #onChange;

  // The work as the browser last gave it, and the changes that it has not taken yet. The tree shows both.
  /** @type {Work} */
  #kept = { tried: [], removed: [] };
  /** @type {((work: Work) => Work)[]} */
  #changes = [];

  // Reads and writes are chained on this promise, so that their answers come in order.
  #synced = Promise.resolve();

  /**
   * @param {GameRecord} record
   * @param {GameNode} root
   * @param {() => void} onChange called when the tree has changed
   */
  constructor(record, root, onChange) {
    this.#record = record;
    this.#root = root;
    this.#onChange = onChange;
  }

  get #work() {
    return this.#changes.reduce((work, change) => change(work), this.#kept);
  }

  get canRestore() {
    return this.#work.removed.length > 0;
  }

  // One variation on each line, as UCI moves from the start of the game, in the order of the sheet.
  get text() {
    return this.#root.descendants
      .filter(({ origin, children }) => origin === "user" && children.length === 0)
      .map(routeTo)
      .join("\n");
  }

  /**
   * Follows the steps, and returns the last node. Moves that are new become the user's.
   * @param {GameNode} start
   * @param {Step[]} steps
   */
  add(start, steps) {
    let end = start;
    for (const step of steps) end = end.child(step, "user");
    const moves = end.path.flatMap(({ origin, parent, uci, san, fen }) =>
      origin === "user" && parent ? [{ from: routeTo(parent), uci, san, fen }] : [],
    );
    if (moves.length > 0) this.#change((work) => ({ ...work, tried: joined(work.tried, moves) }));
    return end;
  }

  /** @param {GameNode} first it goes, with all that follows it */
  remove(first) {
    const route = routeTo(first);
    const goes = (/** @type {TriedMove} */ move) => `${routeOf(move)} `.startsWith(`${route} `);
    // The moves that lead to it are noted too, since they may be gone by the time that it is restored.
    const isNoted = (/** @type {TriedMove} */ move) => goes(move) || route.startsWith(`${routeOf(move)} `);
    this.#change(({ tried, removed }) => ({
      tried: tried.filter((move) => !goes(move)),
      removed: [...removed, tried.filter(isNoted)].slice(-MOST_REMOVALS_KEPT),
    }));
  }

  // Brings back what was removed last, and returns its last node.
  restore() {
    const last = this.#work.removed.at(-1)?.at(-1);
    this.#change(({ tried, removed }) => ({
      tried: joined(tried, removed.at(-1) ?? []),
      removed: removed.slice(0, -1),
    }));
    return last && this.#root.descendants.find((node) => node.fen === last.fen && routeTo(node) === routeOf(last));
  }

  /** @param {(work: Work) => Work} change */
  #change(change) {
    this.#changes.push(change);
    this.#rebuild();
    this.sync();
  }

  // Gives the browser any changes, and takes in those of other tabs.
  sync() {
    return (this.#synced = this.#synced.then(async () => {
      const changes = [...this.#changes];
      const apply = (/** @type {Omit<Kept["reviews"], "id" | "used">} */ old = newReview(this.#record)) => ({
        ...old,
        ...changes.reduce((work, change) => change(work), /** @type {Work} */ (old)),
      });
      const { id } = this.#record;
      const kept = await (changes.length > 0 ? keep("reviews", id, apply) : readKept("reviews", id));
      if (!kept) return void (changes.length > 0 && setTimeout(() => this.sync(), RETRY_AFTER));
      const before = JSON.stringify([this.#work.tried, this.#work.removed.length]);
      this.#kept = kept;
      this.#changes.splice(0, changes.length);
      if (JSON.stringify([this.#work.tried, this.#work.removed.length]) !== before) this.#rebuild();
    }));
  }

  // Makes the user's part of the tree that of the work. The nodes that stay are the same objects.
  #rebuild() {
    const nodes = new Map(this.#root.descendants.map((node) => [routeTo(node), node]));
    for (const node of nodes.values()) node.children = node.children.filter(({ origin }) => origin !== "user");
    for (const move of this.#work.tried) {
      const [parent, known] = [nodes.get(move.from), nodes.get(routeOf(move))];
      if (parent && !known) nodes.set(routeOf(move), parent.child(move, "user"));
      else if (parent && known?.origin === "user") parent.children.push(known);
    }
    this.#onChange();
  }
}
