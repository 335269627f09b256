// A game's positions as a tree: its own moves, the file's variations, and those that the user has tried.
import { fieldsOf } from "../fen.js";

export class GameNode {
  // The game's own move comes first.
  /** @type {GameNode[]} */
  children = [];
  /** @type {string[]} */
  glyphs = [];
  /** @type {string[]} */
  comments = [];

  /**
   * @param {GameNode | null} parent
   * @param {Step} step
   * @param {"game" | "file" | "user"} origin
   */
  constructor(parent, { uci, san, fen }, origin) {
    this.parent = parent;
    this.uci = uci;
    this.san = san;
    this.fen = fen;
    this.origin = origin;
    /** @type {number} */
    this.ply = parent ? parent.ply + 1 : 0;
  }

  /** @type {(step: Step, origin: GameNode["origin"]) => GameNode} */
  child = (step, origin) => {
    const known = this.children.find(({ uci }) => uci === step.uci);
    return known ?? this.children[this.children.push(new GameNode(this, step, origin)) - 1];
  };

  /**
   * The end of a line from here. The moves of it that are new are the user's.
   * @param {Step[]} steps
   */
  tried(steps) {
    let end = /** @type {GameNode} */ (this);
    for (const step of steps) end = end.child(step, "user");
    return end;
  }

  // From the start, without it.
  get path() {
    /** @type {GameNode[]} */
    const path = [];
    for (let node = /** @type {GameNode} */ (this); node.parent; node = node.parent) path.push(node);
    return path.reverse();
  }

  /**
   * The move that its own line goes on with. What was tried after the game's end is a variation.
   * @returns {GameNode | undefined}
   */
  get next() {
    const first = this.children[0];
    return this.origin === "game" && first?.origin !== "game" ? undefined : first;
  }

  // The moves since the last zeroing one, if a position has occurred twice among them.
  get history() {
    const recent = this.path.slice(Math.max(0, this.ply - Math.min(fieldsOf(this.fen).clock, 100)));
    const start = recent[0]?.parent;
    if (!start || new Set([start, ...recent].map(({ fen }) => fen.split(" ", 4).join())).size > recent.length)
      return undefined;
    return { fen: start.fen, moves: recent.map(({ uci }) => uci).join(" ") };
  }

  // With itself.
  get descendants() {
    /** @type {GameNode[]} */
    const all = [this];
    for (const node of all) all.push(...node.children);
    return all;
  }
}

/** @type {(start: GameNode, moves: RecordedMove[], origin: GameNode["origin"]) => GameNode[]} */
function addLine(start, moves, origin) {
  const nodes = [start];
  // The whole line comes before its variations, which may start with its own moves.
  for (const move of moves) nodes.push(nodes[nodes.length - 1].child(move, origin));
  for (const [index, { glyphs, comments, variations }] of moves.entries()) {
    nodes[index + 1].glyphs.push(...glyphs);
    nodes[index + 1].comments.push(...comments);
    for (const variation of variations)
      addLine(nodes[index], variation.moves, "file")[1]?.comments.unshift(...variation.comments);
  }
  return nodes;
}

/**
 * The game's own positions, of which the first is the root.
 * @param {GameRecord} record
 */
export function mainLineOf(record) {
  const root = new GameNode(null, { uci: "", san: "", fen: record.start }, "game");
  root.comments = record.comments;
  const line = addLine(root, record.moves, "game");
  for (const steps of record.tried) root.tried(steps);
  return line;
}

/**
 * Each of the user's variations on a line, as its moves from the start.
 * @param {GameNode} root
 */
export const triedLines = (root) =>
  root.descendants
    .filter(({ origin, children }) => origin === "user" && children.length === 0)
    .map(({ path }) => path.map(({ uci }) => uci).join(" "))
    .join("\n");
