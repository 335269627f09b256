// The result through a game, with White's wins at the top. What is proved is a solid bar, and estimates are a line.
import { element, html, svg } from "../dom.js";
import { turnOf } from "../fen.js";
import { estimateInWords, pointsOf, resultInWords } from "../position/verdict.js";
import { numbered } from "./sheet.js";

/** @typedef {import("./tree.js").GameNode} GameNode */

/** @type {(node: GameNode, value: Finding | undefined) => string} */
export function inWords(node, value) {
  const { result = null, estimate = null } = value ?? {};
  const place = node.parent ? numbered(node) : "The start";
  if (result) return `${place}: ${resultInWords(node.fen, result)}, proved`;
  return estimate === null ? place : `${place}: ${estimateInWords(node.fen, estimate)}`;
}

export class Graph {
  /** @type {GameNode[]} */
  #line = [];
  /** @type {Finding[]} */
  #values = [];

  /** @param {(node: GameNode) => void} onChoice */
  constructor(onChoice) {
    const graph = element("graph");
    const nodeAt = (/** @type {MouseEvent} */ { clientX }) => {
      const { left, width } = graph.getBoundingClientRect();
      return this.#line[
        Math.max(0, Math.min(this.#line.length - 1, Math.floor((this.#line.length * (clientX - left)) / width)))
      ];
    };
    graph.addEventListener("click", (event) => onChoice(nodeAt(event)));
    graph.addEventListener("mousemove", (event) => {
      const node = nodeAt(event);
      graph.title = inWords(node, this.#values[node.ply]);
    });
  }

  /** @param {number} ply */
  #across(ply) {
    return `${(100 * (ply + 0.5)) / this.#line.length}%`;
  }

  /**
   * @param {GameNode[]} line
   * @param {Finding[]} values
   * @param {Mark[]} marks
   */
  show(line, values, marks) {
    this.#line = line;
    this.#values = values;
    // The vertical coordinate of each position, from 0 (White wins) at the top to 1 (Black wins) at the bottom.
    const depths = values.map(({ result, estimate }, ply) => {
      if (result === null && estimate === null) return null;
      return turnOf(line[ply].fen) === "w" ? 1 - pointsOf(result, estimate) : pointsOf(result, estimate);
    });
    const bars = values.flatMap(({ result }, ply) => {
      if (result === null) return [];
      const [y, height, side] =
        result === "draw" ? [0.46, 0.08, "drawn"] : depths[ply] === 0 ? [0, 0.5, "white"] : [0.5, 0.5, "black"];
      return [svg("rect", { class: `proved ${side}`, x: ply, y, width: 1, height })];
    });
    const strokes = depths.flatMap((depth, ply) => {
      const before = depths[ply - 1] ?? null;
      const isProved = values[ply].result && values[ply - 1]?.result;
      return depth === null || before === null || isProved ? [] : [[ply - 0.5, before, ply + 0.5, depth]];
    });
    element("graph-plot").replaceChildren(
      svg(
        "svg",
        { viewBox: `0 0 ${line.length} 1`, preserveAspectRatio: "none" },
        svg("path", { class: "level", d: `M0 .5H${line.length}` }),
        svg("path", {
          class: "estimated-area",
          d: strokes.map(([x, y, toX, toY]) => `M${x} .5V${y}L${toX} ${toY}V.5Z`).join(""),
        }),
        ...bars,
        svg("path", { class: "estimated", d: strokes.map(([x, y, toX, toY]) => `M${x} ${y}L${toX} ${toY}`).join("") }),
      ),
      ...marks.map(({ ply, gave_away }) =>
        html("i", {
          class: `dot ${gave_away ? "mistake" : "doubt"}`,
          style: `left: ${this.#across(ply)}; top: ${100 * (depths[ply] ?? 0.5)}%`,
        }),
      ),
    );
  }

  /** @param {GameNode} node in a variation, it points at where that leaves the game */
  point(node) {
    element("graph-cursor").style.left = this.#across(node.path.filter(({ origin }) => origin === "game").length);
  }
}
