// A game's positions as a tree: its own moves, the file's variations, and those that the user has tried.
import { fieldsOf } from "../fen.js";

export class GameNode {
  // The moves from this position. If the game continued from here, its move comes first.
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
   * Follows the steps from this node, and returns the last node. Moves that are new are added as the user's.
   * @param {Step[]} steps
   */
  tried(steps) {
    let end = /** @type {GameNode} */ (this);
    for (const step of steps) end = end.child(step, "user");
    return end;
  }

  // The nodes from the root to this one, not including the root.
  get path() {
    /** @type {GameNode[]} */
    const path = [];
    for (let node = /** @type {GameNode} */ (this); node.parent; node = node.parent) path.push(node);
    return path.reverse();
  }

  /**
   * The next node on this node's own line. A move tried after the end of the game is a variation, and does not count.
   * @returns {GameNode | undefined}
   */
  get next() {
    const first = this.children[0];
    return this.origin === "game" && first?.origin !== "game" ? undefined : first;
  }

  // The moves since the last zeroing move and the FEN before them, but only if a position has occurred twice since
  // then.
  get history() {
    const recent = this.path.slice(Math.max(0, this.ply - Math.min(fieldsOf(this.fen).clock, 100)));
    const start = recent[0]?.parent;
    if (!start || new Set([start, ...recent].map(({ fen }) => fen.split(" ", 4).join())).size > recent.length)
      return undefined;
    return { fen: start.fen, moves: recent.map(({ uci }) => uci).join(" ") };
  }

  // This node and all the nodes below it.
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
  // Add the whole line before its variations, because a variation may start with the same moves and would claim them.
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
 * Builds the tree, and returns the nodes of the game's own line, starting with the root.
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
 * Returns the user's variations as text, one on each line, as UCI moves from the start of the game.
 * @param {GameNode} root
 */
export const triedLines = (root) =>
  root.descendants
    .filter(({ origin, children }) => origin === "user" && children.length === 0)
    .map(({ path }) => path.map(({ uci }) => uci).join(" "))
    .join("\n");
