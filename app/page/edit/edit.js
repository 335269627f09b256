// The view for placing men, holes and power-ups.
import { get } from "../api.js";
import { POWER_UPS, tile } from "../board/overlay.js";
import { on } from "../dialogs.js";
import { button, element, html, input, select } from "../dom.js";
import { LAYOUT_LETTERS, indexOf, isMan, layoutOf, movedTo, squaresOf } from "../fen.js";
import { Rights } from "./rights.js";
import { TOOLS } from "./tools.js";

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

/** @param {string} letter */
const isPowerUp = (letter) => POWER_UPS.some((powerUp) => powerUp.letter === letter);

/** @implements {View} */
export class Editor {
  keys = { "Ctrl+z": "undo-edit", "Ctrl+Z": "redo-edit", "Ctrl+y": "redo-edit" };
  shown = null;
  #page;
  #board;
  #panel;
  #rights = new Rights(() => this.#change(this.#squares));
  #tool = "move";

  // The positions that undo and redo go to, the nearest last.
  /** @type {string[]} */
  #earlier = [];
  /** @type {string[]} */
  #later = [];

  // While the pointer is down, `#ink` is the letter that it paints, and `#held` is the square of a man or a power-up that
  // it may be dragging.
  /** @type {string | null} */
  #ink = null;
  #held = "";
  #isInStroke = false;

  /**
   * @param {Page} page
   * @param {import("../board/board.js").Board} board
   * @param {import("../position/panel.js").PositionPanel} panel
   */
  constructor(page, board, panel) {
    this.#page = page;
    this.#board = board;
    this.#panel = panel;
    element("palette").append(
      ...TOOLS.map((tool) => on(tile(tool.letter, tool.name, tool.path), "click", () => this.#choose(tool.letter))),
    );
    select("named-board").append(...page.about.boards.map(({ name, board: value }) => html("option", { value }, name)));

    on(select("named-board"), "change", () => {
      this.#change(movedTo(this.#squares, select("named-board").value));
      select("named-board").value = "";
    });
    on(button("clear-men"), "click", () => this.#change(squaresOf(layoutOf(page.place.fen))));
    on(button("set-up"), "click", async () =>
      this.edit(await startPosition(page.place.rules, layoutOf(page.place.fen))),
    );
    on(button("draw-layout"), "click", async () => {
      const pairs = ["holes", "upgrades", "destroys", "spawns"].map((name) => [name, input(name).value || 0]);
      const wanted = Object.fromEntries(pairs);
      // The server fits the layout to the men, which it can do only for a legal position.
      const { rules, fen } = page.place;
      const layout = await randomLayout({ ...wanted, rules, fen }).catch(() => randomLayout(wanted));
      this.#change(movedTo(this.#squares, layout));
    });
    on(button("undo-edit"), "click", () => this.#travel(this.#earlier, this.#later));
    on(button("redo-edit"), "click", () => this.#travel(this.#later, this.#earlier));

    element("board").addEventListener("pointerdown", (event) => this.#press(event));
    element("board").addEventListener("contextmenu", (event) => page.place.view === "edit" && event.preventDefault());
    addEventListener("pointermove", (event) => {
      this.#paint(board.squareAt(event), true);
      this.#dragPowerUp(board.squareAt(event));
    });
    addEventListener("pointerup", (event) => this.#release(board.squareAt(event)));
    addEventListener("pointercancel", () => this.#release(""));
  }

  get #squares() {
    return squaresOf(this.#page.place.fen);
  }

  leave() {
    this.#panel.leave();
    element("board").classList.remove("painting");
  }

  async show() {
    const { rules, fen } = this.#page.place;
    this.#board.show(fen);
    this.#choose(this.#tool);
    this.#rights.show(
      fen,
      this.#page.about.rules.find(({ name }) => name === rules),
    );
    button("undo-edit").disabled = this.#earlier.length === 0;
    button("redo-edit").disabled = this.#later.length === 0;
    await this.#panel.show({ rules, fen });
  }

  /** @param {string} letter */
  #choose(letter) {
    this.#tool = letter;
    for (const [index, tool] of TOOLS.entries()) {
      element("palette").children[index].setAttribute("aria-pressed", String(tool.letter === letter));
      if (tool.letter === letter) element("tool-help").textContent = `${tool.name}: ${tool.help}`;
    }
    element("board").classList.toggle("painting", letter !== "move");
    this.#acceptDrags(true);
  }

  /** @param {boolean} accepts */
  #acceptDrags(accepts) {
    this.#board.accept(accepts ? { moves: "any", onMove: (uci) => this.#move(uci) } : null);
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
    if (this.#page.place.view !== "edit" || square === "") return;
    if (event.button !== 0) {
      this.#ink = "";
      this.#paint(square, false);
    } else if (this.#tool !== "" && isPowerUp(this.#squares[indexOf(square)])) {
      this.#held = square;
    } else if (this.#tool === "move") {
      return;
    } else if (isMan(this.#squares[indexOf(square)])) {
      this.#held = square;
    } else {
      this.#use(square);
      // Turn dragging off, so that the same press does not pick up the man that it has just placed.
      this.#acceptDrags(false);
    }
  }

  /**
   * A man can be dragged whatever the tool, so the tool is applied to a man only if it is released on its own square.
   * @param {string} square
   */
  #release(square) {
    if (square !== "" && square === this.#held && !this.#isInStroke && this.#tool !== "move") this.#use(square);
    if (this.#ink !== null) this.#acceptDrags(true);
    this.#ink = null;
    this.#held = "";
    this.#isInStroke = false;
  }

  /**
   * The board drags only men, so a power-up is moved here, from one empty square to the next.
   * @param {string} square
   */
  #dragPowerUp(square) {
    if (this.#held === "" || square === "") return;
    const squares = this.#squares;
    const [from, to] = [indexOf(this.#held), indexOf(square)];
    const letter = squares[from];
    if (!isPowerUp(letter) || squares[to] !== "") return;
    const isPaired = input("in-pairs").checked && squares[63 - from] === letter && squares[63 - to] === "";
    for (const index of isPaired ? [from, 63 - from] : [from]) squares[index] = "";
    for (const index of isPaired ? [to, 63 - to] : [to]) squares[index] = letter;
    this.#held = square;
    this.#change(squares, this.#isInStroke);
    this.#isInStroke = true;
  }

  /** @param {string} square */
  #use(square) {
    this.#ink = this.#squares[indexOf(square)] === this.#tool ? "" : this.#tool;
    this.#paint(square, false);
  }

  /**
   * @param {string} square
   * @param {boolean} dragging dragging never places a man, and never paints over one
   */
  #paint(square, dragging) {
    const ink = this.#ink;
    if (ink === null || square === "" || (dragging && isMan(this.#tool))) return;
    const squares = this.#squares;
    const index = indexOf(square);
    if (squares[index] === ink || (dragging && isMan(squares[index]))) return;
    const paired = input("in-pairs").checked && LAYOUT_LETTERS.includes(ink || squares[index]);
    if (paired && !isMan(squares[63 - index])) squares[63 - index] = ink;
    squares[index] = ink;
    this.#change(squares, this.#isInStroke);
    this.#isInStroke = true;
  }

  /**
   * @param {string[]} squares
   * @param {boolean} [goesOn] whether this continues the last edit, so that one undo reverts both
   */
  #change(squares, goesOn = false) {
    this.edit(this.#rights.fenOf(squares), goesOn);
  }

  /**
   * @param {string} fen
   * @param {boolean} [goesOn]
   * @param {ViewName} [view]
   */
  edit(fen, goesOn = false, view = "edit") {
    if (!goesOn) this.#earlier.push(this.#page.place.fen);
    this.#later = [];
    this.#page.setup.edit(fen);
    this.#page.go({ fen, view }, { replace: goesOn });
  }

  /** @type {(from: string[], to: string[]) => void} */
  #travel = (from, to) => {
    const fen = from.pop();
    if (fen === undefined) return;
    to.push(this.#page.place.fen);
    this.#page.setup.edit(fen);
    this.#page.go({ fen }, { replace: true });
  };
}
