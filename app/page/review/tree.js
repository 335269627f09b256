// A game's positions as a tree: its own moves, the file's variations, and those that the user has tried.
import { historyOf } from "../fen.js";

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

  get history() {
    const { path } = this;
    return historyOf(path[0]?.parent?.fen ?? this.fen, path);
  }

  // This node and all the nodes below it. Each line comes whole before the next.
  get descendants() {
    /** @type {GameNode[]} */
    const all = [];
    /** @type {GameNode[]} */
    const waiting = [this];
    for (let node; (node = waiting.pop()); all.push(node)) waiting.push(...[...node.children].reverse());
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
  return addLine(root, record.moves, "game");
}
