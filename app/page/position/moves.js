// The cards of a position's moves and of its best line.
import { on } from "../dialogs.js";
import { element, html, scoreSheet, setText } from "../dom.js";
import { sidesOf } from "../fen.js";
import { estimateText } from "../words.js";

/** @type {Record<Category, number>} */
const WORTH = { win: 1e6, "cursed-win": 0.5, draw: 0, "blessed-loss": -0.5, unknown: -1e5, loss: -1e6 };

/**
 * Merges what the tables, the live search and the proof say about each move, and sorts the moves with the best first.
 * @param {Exploration} answer
 * @param {MoveFinding[]} findings of the live search, the best first
 * @param {Proof | null} proof of this position
 * @param {boolean} isDrawn whether the position is a proved draw
 * @returns {JudgedMove[]}
 */
export function judgedMoves(answer, findings, proof, isDrawn) {
  const first = answer.line[0]?.uci ?? proof?.line[0]?.uci;
  const placeOf = (/** @type {JudgedMove} */ { uci }) =>
    uci === first ? -2 : findings.findIndex((finding) => finding.uci === uci);
  /** @type {JudgedMove[]} */
  const moves = answer.moves.map((move) => {
    const found = findings.find(({ uci }) => uci === move.uci);
    const proved = proof && (proof.result === "loss" || proof.line[0]?.uci === move.uci) ? proof.result : found?.result;
    const category = move.own_category === "unknown" ? (proved ?? "unknown") : move.own_category;
    const line = [answer.line, proof?.line, found?.line].find((steps) => steps?.[0]?.uci === move.uci) ?? [];
    return {
      ...move,
      category,
      estimate: category === "unknown" ? (found?.estimate ?? null) : null,
      line,
      isBest: false,
    };
  });
  // If the position is a proved draw, no unproved move can be better than one that is proved to hold the draw.
  const worthOf = (/** @type {JudgedMove} */ { category, estimate }) =>
    estimate === null ? WORTH[category] : estimate - (isDrawn ? 1e4 : 0);
  moves.sort((a, b) => worthOf(b) - worthOf(a) || placeOf(a) - placeOf(b));
  // The top move is not marked as best if a move with neither a result nor an estimate could still be better.
  const isJudged = (/** @type {JudgedMove} */ move) => move.category !== "unknown" || move.estimate !== null;
  const [top] = moves;
  if (top)
    top.isBest =
      moves.length === 1 ||
      top.category === "win" ||
      (top.category === "draw" && isDrawn) ||
      top.uci === first ||
      top.estimate !== null ||
      moves.every(isJudged);
  return moves;
}

/** @type {(exact: number | null, bound: number | undefined, more: number) => string} */
function pliesText(exact, bound, more) {
  const distance = exact ?? bound;
  if (distance === undefined || Math.abs(distance) + more === 0) return "";
  return `${exact === null ? "≤" : ""}${Math.abs(distance) + more}`;
}

/**
 * @param {JudgedMove} move
 * @param {boolean} showsLines
 */
function cellsOf(move, showsLines) {
  const value =
    move.estimate === null ? move.category.replace("-", " ").replace("unknown", "?") : estimateText(move.estimate);
  const toEnd = move.category === "draw" ? "" : pliesText(move.dtw, move.dtw_at_most, 1);
  const line = move.line.slice(1, 10).map(({ san }) => san);
  return showsLines ? [value, line.join(" "), ""] : [value, toEnd, pliesText(move.own_dtz, move.own_dtz_at_most, 0)];
}

// A search changes the rows many times a second. Each row stays the same element, so that no click or focus is lost.
export class MoveTable {
  /** @type {Exploration | null} */
  #answer = null;
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  /** @type {JudgedMove[]} */
  #moves = [];
  #line = "";
  #isHeld = false;
  #onSteps;
  #onPoint;

  /**
   * @param {(steps: Step[]) => void} onSteps
   * @param {(move?: JudgedMove) => void} onPoint
   */
  constructor(onSteps, onPoint) {
    this.#onSteps = onSteps;
    this.#onPoint = onPoint;
    element("choices").addEventListener("pointerdown", () => (this.#isHeld = true));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.#isHeld = false));
  }

  get isPointedAt() {
    return matchMedia("(hover: hover)").matches && element("moves").matches(":hover");
  }

  /**
   * @param {Exploration | null} answer
   * @param {JudgedMove[]} moves
   * @param {string} [played]
   */
  show(answer, moves, played) {
    this.#moves = moves;
    element("moves-card").hidden = moves.length === 0;
    if (answer !== this.#answer) {
      this.#answer = answer;
      this.#rows = new Map(moves.map((move) => [move.uci, this.#newRow(move)]));
      element("moves").replaceChildren();
      element("moves-scroll").scrollTop = 0;
    } else if (this.#isHeld) {
      return;
    }
    this.#showLine(answer?.fen ?? "", moves[0]);
    if (!answer) return;
    const showsLines = answer.moves.every((move) => move.own_category === "unknown" || answer.category === "unknown");
    element("moves-card").classList.toggle("with-lines", showsLines);
    setText("mover", `For ${sidesOf(answer.fen)[0]}`);
    setText("to-the-end", showsLines ? "Then" : "To the end");
    for (const [place, move] of moves.entries()) {
      const row = this.#rows.get(move.uci);
      if (!row) continue;
      row.className = `${move.category}${move.isBest ? " best" : ""}${move.uci === played ? " played" : ""}`;
      for (const [column, text] of cellsOf(move, showsLines).entries()) {
        if (row.children[column + 1].textContent !== text) row.children[column + 1].textContent = text;
      }
      const there = element("moves").children[place];
      if (there !== row) element("moves").insertBefore(row, there ?? null);
    }
  }

  /** @param {JudgedMove} move */
  #newRow(move) {
    const name = html("button", {}, move.san === "--" ? "Pass" : move.san);
    const row = html("tr", {}, html("td", {}, name), html("td", {}), html("td", {}), html("td", {}));
    row.addEventListener("mouseenter", () => this.#onPoint(this.#moves.find(({ uci }) => uci === move.uci)));
    row.addEventListener("mouseleave", () => this.#onPoint());
    return on(row, "click", () => this.#onSteps([move]));
  }

  /**
   * @param {string} fen
   * @param {JudgedMove | undefined} best
   */
  #showLine(fen, best) {
    const line = best?.line ?? [];
    element("line-card").hidden = line.length < 2;
    setText("line-title", best?.category === "unknown" ? "The engine's line, which is not proved" : "Best line");
    const essence = String([fen, ...line.map(({ uci }) => uci)]);
    if (essence === this.#line) return;
    this.#line = essence;
    element("line").replaceChildren(...lineOfButtons(fen, line, this.#onSteps));
  }
}

/** @type {(fen: string, line: Step[], onSteps: (steps: Step[]) => void) => HTMLElement[]} */
export const lineOfButtons = (fen, line, onSteps) =>
  scoreSheet(fen, line, (step, index) =>
    on(html("button", {}, step.san), "click", () => onSteps(line.slice(0, index + 1))),
  );
