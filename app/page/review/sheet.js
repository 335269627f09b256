// The moves of a game under review, with its comments and variations.
import { on } from "../dialogs.js";
import { element, html } from "../dom.js";
import { plyOf } from "../fen.js";
import { moveNumber } from "../words.js";

/** @typedef {import("./tree.js").GameNode} GameNode */

/** @type {Record<string, string>} */
const SIGNS = { $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!" };

/** @param {GameNode} node */
const signOf = ({ glyphs }) => glyphs.map((glyph) => SIGNS[glyph] ?? glyph).find((sign) => !sign.startsWith("$")) ?? "";

/**
 * Returns the move's comment without what programs add: commands such as the clock, and an engine's score, depth and
 * time.
 * @param {GameNode} node
 */
function commentOf({ comments }) {
  const text = comments
    .join(" ")
    .replace(/\[%[^\]]*\]|^#?[-+]?M?[\d.]+\/\d+ [\d.]+s/g, "")
    .trim();
  return text === "" ? [] : [html("span", { class: "comment" }, text)];
}

/** @param {GameNode} node */
export const numbered = (node) => `${moveNumber(plyOf(node.fen) - 1)} ${node.san}`;

export class Sheet {
  /** @type {Map<GameNode, HTMLElement>} */
  #buttons = new Map();
  #onChoice;

  /** @param {(node: GameNode) => void} onChoice */
  constructor(onChoice) {
    this.#onChoice = onChoice;
  }

  /**
   * @param {GameNode} root
   * @param {GameRecord} record
   */
  show(root, { result, earlier_moves }) {
    this.#buttons.clear();
    element("sheet").replaceChildren(
      earlier_moves && html("span", { class: "comment" }, `Earlier moves, which cannot be replayed: ${earlier_moves}`),
      ...commentOf(root),
      ...this.#after(root, true),
      result === "*" ? "" : html("b", {}, result),
    );
  }

  /** @param {GameNode} current */
  point(current) {
    element("sheet").querySelector("[aria-current]")?.removeAttribute("aria-current");
    const shown = this.#buttons.get(current);
    shown?.setAttribute("aria-current", "step");
    // Only the sheet scrolls, so that the board stays in view.
    const sheet = element("sheet");
    const top = shown?.offsetTop ?? 0;
    if (top < sheet.scrollTop || top + 30 > sheet.scrollTop + sheet.clientHeight)
      sheet.scrollTop = top - sheet.clientHeight / 2;
  }

  /**
   * @param {GameNode[]} mainLine
   * @param {Mark[]} marks
   */
  mark(mainLine, marks) {
    for (const node of mainLine) {
      const mark = marks.find(({ ply }) => ply === node.ply);
      const shown = this.#buttons.get(node);
      const sign = mark ? (mark.gave_away ? "??" : "?") : signOf(node);
      if (shown?.lastChild && shown.lastChild.textContent !== sign) shown.lastChild.textContent = sign;
      shown?.classList.toggle("mistake", Boolean(mark?.gave_away));
      shown?.classList.toggle("doubt", mark?.gave_away === null);
    }
  }

  /** @type {(node: GameNode, needsNumber: boolean) => HTMLElement[]} */
  #move = (node, needsNumber) => {
    const ply = plyOf(node.fen) - 1;
    const shown = on(html("button", {}, node.san, html("span", { class: "glyph" }, signOf(node))), "click", () =>
      this.#onChoice(node),
    );
    this.#buttons.set(node, shown);
    const number = needsNumber || ply % 2 === 0 ? html("span", { class: "number" }, moveNumber(ply)) : "";
    return [html("span", {}, number, shown), ...commentOf(node)];
  };

  /** @type {(start: GameNode, needsNumber: boolean) => HTMLElement[]} */
  #after = (start, needsNumber) => {
    const parts = [];
    for (let node = /** @type {GameNode | undefined} */ (start); node; node = node.next) {
      const { next, children } = node;
      const move = next ? this.#move(next, needsNumber) : [];
      const others = children.filter((child) => child !== next);
      parts.push(
        ...move,
        ...others.map((other) =>
          html("div", { class: "variation" }, ...this.#move(other, true), ...this.#after(other, false)),
        ),
      );
      needsNumber = move.length > 1 || others.length > 0;
    }
    return parts;
  };
}
