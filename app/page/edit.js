// The view for placing men, holes and power-ups.
import { Latest, get } from "./api.js";
import { button, element, html, input, on, select } from "./dom.js";
import { LAYOUT_LETTERS, indexOf, isMan, layoutOf, movedTo, nameOfMan, placementOf, squaresOf, turnOf } from "./fen.js";
import { tile } from "./overlay.js";

/** @typedef {{letter: string, name: string, help: string, path?: string}} Tool */

/** @param {string} letters */
const menOf = (letters) =>
  [...letters].map((letter) => ({
    letter,
    name: nameOfMan(letter),
    help: "click a square to place it, and again to remove it.",
  }));

/** @type {Tool[]} */
const TOOLS = [
  ...menOf("KQRBNP"),
  {
    letter: "move",
    name: "Move",
    help: "drag the men about.",
    path: "M.5 .2V.8M.2 .5H.8M.41 .29 .5 .2 .59 .29M.41 .71 .5 .8 .59 .71M.29 .41 .2 .5 .29 .59M.71 .41 .8 .5 .71 .59",
  },
  {
    letter: "",
    name: "Erase",
    help: "click or drag to empty squares.",
    path: "M.8 .76H.36L.2 .6 .56 .24 .8 .48 .52 .76M.34 .46 .58 .7",
  },
  { letter: "*", name: "Hole", help: "drag to draw. No man lands on one, and only a knight crosses it." },
  ...menOf("kqrbnp"),
  { letter: "U", name: "Upgrade", help: "the man that lands on it becomes a queen, unless it is a king." },
  { letter: "D", name: "Destroy", help: "the man that lands on it leaves the board, unless it is a king." },
  { letter: "S", name: "Spawn", help: "the man that lands on it gets a copy, unless it is a king." },
];

/** @param {Record<string, string | number>} pairs */
export async function randomLayout(pairs) {
  /** @type {{board: string}} */
  const { board } = await get("layout", { ...pairs, seed: Math.floor(Math.random() * 2 ** 31) });
  return board;
}

/** @type {(rules: string, board: string) => Promise<string>} */
export async function startPosition(rules, board) {
  /** @type {{fen: string}} */
  const { fen } = await get("start", { rules, board });
  return fen;
}

/** @implements {View} */
export class Editor {
  #latest = new Latest();
  #page;
  #board;
  #solver;
  #tool = "*";

  // What the pointer is drawing, while it is down.
  /** @type {string | null} */
  #ink = null;

  /**
   * @param {Page} page
   * @param {import("./board.js").Board} board
   * @param {import("./solver.js").Solver} solver
   */
  constructor(page, board, solver) {
    this.#page = page;
    this.#board = board;
    this.#solver = solver;
    element("palette").append(
      ...TOOLS.map((tool) => on(tile(tool.letter, tool.name, tool.path), "click", () => this.#choose(tool.letter))),
    );
    select("named-board").append(...page.about.boards.map(({ name, board: value }) => html("option", { value }, name)));

    on(select("turn"), "change", () => this.#change(this.#squares));
    on(select("named-board"), "change", () => {
      this.#change(movedTo(this.#squares, select("named-board").value));
      select("named-board").value = "";
    });
    on(button("clear-men"), "click", () => this.#change(squaresOf(layoutOf(page.place.fen))));
    on(button("set-up"), "click", async () =>
      page.go({ fen: await startPosition(page.place.rules, layoutOf(page.place.fen)) }),
    );
    on(button("draw-layout"), "click", async () => {
      const pairs = ["holes", "upgrades", "destroys", "spawns"].map((name) => [name, input(name).value || 0]);
      this.#change(movedTo(this.#squares, await randomLayout(Object.fromEntries(pairs))));
    });

    element("board").addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#paint(board.squareAt(event), true));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.#ink = null));
  }

  get #squares() {
    return squaresOf(this.#page.place.fen);
  }

  leave() {
    this.#latest.start();
    element("board").classList.remove("painting");
  }

  async show() {
    const isLatest = this.#latest.start();
    const { rules, fen } = this.#page.place;
    this.#board.show(fen);
    this.#choose(this.#tool);
    select("turn").value = turnOf(fen);
    // A stroke of the pointer makes many positions, of which only the last matters.
    await new Promise((resolve) => setTimeout(resolve, 60));
    if (!isLatest()) return;
    /** @type {Exploration | null} */
    const answer = await get("explore", { rules, fen }).catch(
      (error) => (isLatest() && this.#solver.showProblem(error), null),
    );
    if (!isLatest()) return;
    button("play-here").disabled = !answer?.moves.length;
    if (answer) await this.#solver.show(answer);
  }

  /** @param {string} letter */
  #choose(letter) {
    this.#tool = letter;
    for (const [index, tool] of TOOLS.entries()) {
      element("palette").children[index].setAttribute("aria-pressed", String(tool.letter === letter));
      if (tool.letter === letter) element("tool-help").textContent = `${tool.name}: ${tool.help}`;
    }
    element("board").classList.toggle("painting", letter !== "move");
    this.#board.accept(letter === "move" ? { moves: "any", onMove: (uci) => this.#move(uci) } : null);
  }

  /** @param {string} uci */
  #move(uci) {
    const squares = this.#squares;
    squares[indexOf(uci.slice(2))] = squares[indexOf(uci)];
    squares[indexOf(uci)] = "";
    this.#change(squares);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.#board.squareAt(event);
    if (this.#page.place.view !== "edit" || this.#tool === "move" || square === "") return;
    this.#ink = event.button !== 0 || this.#squares[indexOf(square)] === this.#tool ? "" : this.#tool;
    this.#paint(square, false);
  }

  /**
   * @param {string} square
   * @param {boolean} dragging a drag draws no men, and spares those that are there unless it erases
   */
  #paint(square, dragging) {
    const ink = this.#ink;
    if (ink === null || square === "" || (dragging && isMan(this.#tool))) return;
    const squares = this.#squares;
    const index = indexOf(square);
    if (squares[index] === ink || (dragging && this.#tool !== "" && isMan(squares[index]))) return;
    const paired = input("in-pairs").checked && LAYOUT_LETTERS.includes(ink || squares[index]);
    if (paired && !isMan(squares[63 - index])) squares[63 - index] = ink;
    squares[index] = ink;
    this.#change(squares, dragging);
  }

  /**
   * The server drops the castling rights that cannot be used. An ending gets none, since tables hold none.
   * @param {string[]} squares
   * @param {boolean} [replace]
   */
  #change(squares, replace = false) {
    const castling = squares.filter(isMan).length > 7 ? "KQkq" : "-";
    this.#page.go({ fen: `${placementOf(squares)} ${select("turn").value} ${castling} - 0 1` }, { replace });
  }
}
