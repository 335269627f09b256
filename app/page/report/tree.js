// The report's openings, as a table whose rows unfold.
import { Latest } from "../api.js";
import { on } from "../dialogs.js";
import { element, html } from "../dom.js";
import { plyOf } from "../fen.js";
import { capitalised, moveNumber, sentence } from "../words.js";

/**
 * A row's key is its tree's colour and rules, and then its moves in UCI, with spaces between.
 * @typedef {{key: string, opening: Opening, parent?: Opening}} Row
 */

/** @param {Row} row */
function remarkOn({ opening, parent }) {
  if (opening.better)
    return {
      text: `gives away the ${parent?.category === "win" ? "win" : "draw"}; ${opening.better} keeps it`,
      kind: "loss",
    };
  if (opening.category === "unknown" || opening.category === parent?.category) return null;
  const text = { win: "won by force", draw: "a proved draw", loss: "lost by force" }[opening.category];
  return { text, kind: opening.category };
}

export class OpeningTree {
  #latest = new Latest();
  #listener;
  /** @type {Report["trees"]} */
  #trees = [];
  /** @type {Set<string>} */
  #unfolded = new Set();
  #chosen = "";
  #isHeld = false;

  /**
   * @param {object} listener
   * @param {(query: Record<string, string>) => Promise<Opening & {replies: Opening[]}>} listener.openingOf
   * @param {(key: string, opening: Opening, rules: string) => void} listener.onChoice
   * @param {(slip: Slip) => unknown} listener.onExample
   */
  constructor(listener) {
    this.#listener = listener;
    element("openings").addEventListener("pointerdown", () => (this.#isHeld = true));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.#isHeld = false));
  }

  /** @param {string} chosen the key of the row to start with, or "" */
  reset(chosen) {
    this.#latest.start();
    this.#chosen = chosen;
    const words = chosen.split(" ");
    this.#unfolded = new Set(words.slice(1).map((_, index) => words.slice(0, index + 2).join(" ")));
    element("openings").replaceChildren();
  }

  /** @param {Report["trees"]} trees */
  async show(trees) {
    this.#trees = trees;
    if (this.#chosen === "" && trees.length > 0) this.reset(`${trees[0].color} ${trees[0].rules}`);
    const isLatest = this.#latest.start();
    const roots = trees.map((opening) => this.#rowsFrom({ key: `${opening.color} ${opening.rules}`, opening }));
    const rows = (await Promise.all(roots)).flat();
    // Replacing a row that is being pressed would lose the click.
    while (this.#isHeld) await new Promise(requestAnimationFrame);
    if (!isLatest()) return;
    const focused = document.activeElement?.getAttribute("data-key");
    element("openings").replaceChildren(...rows.flatMap((row) => this.#elementsOf(row)));
    for (const name of element("openings").querySelectorAll("button"))
      if (focused && name.dataset.key === focused) name.focus({ preventScroll: true });
    const chosen = rows.find(({ key }) => key === this.#chosen);
    if (chosen) this.#listener.onChoice(chosen.key, chosen.opening, chosen.key.split(" ")[1]);
  }

  /** @type {(row: Row) => Promise<Row[]>} */
  #rowsFrom = async (row) => {
    if (!this.#unfolded.has(row.key) || !row.opening.has_replies) return [row];
    const [color, rules, ...moves] = row.key.split(" ");
    const parent = await this.#listener.openingOf({ color, rules, moves: moves.join(" ") });
    const below = parent.replies.map((opening) =>
      this.#rowsFrom({ key: `${row.key} ${opening.uci}`, opening, parent }),
    );
    return [row, ...(await Promise.all(below)).flat()];
  };

  /** @param {Row} row */
  #elementsOf(row) {
    const { key, opening } = row;
    const [color, rules, ...moves] = key.split(" ");
    const hasOtherRules = this.#trees.some((tree) => tree.rules !== rules);
    const name =
      moves.length > 0
        ? `${moveNumber(plyOf(opening.fen) - 1)} ${opening.san}`
        : `As ${capitalised(color)}${hasOtherRules ? `, in ${rules}` : ""}`;
    const remark = remarkOn(row);
    const counts = [opening.games, opening.missed_win, opening.lost_early].map((count) => count.toLocaleString("en"));
    counts.splice(1, 0, opening.score === null ? "–" : `${Math.round(100 * opening.score)}%`);
    const attributes = { style: `--depth: ${moves.length}`, "aria-current": String(key === this.#chosen) };
    const line = html(
      "tr",
      attributes,
      html(
        "td",
        {},
        html(
          "button",
          { "data-key": key, ...(opening.has_replies && { "aria-expanded": String(this.#unfolded.has(key)) }) },
          name,
        ),
        remark ? html("span", { class: `remark ${remark.kind}` }, remark.text) : "",
      ),
      ...counts.map((count) => html("td", {}, count)),
    );
    on(line, "click", () => {
      if (key !== this.#chosen || !this.#unfolded.delete(key)) this.#unfolded.add(key);
      this.#chosen = key;
      return this.show(this.#trees);
    });
    const slips = key === this.#chosen ? [...opening.missed_win_examples, ...opening.lost_early_examples] : [];
    const examples = slips.map((slip) =>
      on(html("button", { class: "link" }, `Game ${slip.game}: ${sentence(slip.text)}`), "click", () =>
        this.#listener.onExample(slip),
      ),
    );
    if (examples.length === 0) return [line];
    return [line, html("tr", { ...attributes, class: "examples" }, html("td", { colspan: 5 }, ...examples))];
  }
}
