// The card that colours the board with the result for each square that one man could stand on.
import { Latest, get } from "../api.js";
import { tile } from "../board/overlay.js";
import { on } from "../dialogs.js";
import { element, html } from "../dom.js";
import { indexOf, isMan, nameOfMan, sidesOf, squareName, squaresOf } from "../fen.js";

/** @type {(map: ResultMap, fen: string, hasRepetition: boolean) => HTMLElement[]} */
function keyOf(map, fen, hasRepetition) {
  const [mover, other] = sidesOf(fen);
  const values = Object.values(map);
  const meanings = Object.entries({
    win: `${mover} wins`,
    "cursed-win": `${mover} would win, but the fifty-move rule draws`,
    draw: "draw",
    "blessed-loss": `${other} would win, but the fifty-move rule draws`,
    loss: `${other} wins`,
    unknown: "? undecided",
  }).filter(([name]) => ["win", "draw", "loss"].includes(name) || values.some(({ category }) => category === name));
  const hasBounds = values.some(({ dtw, dtw_at_most }) => dtw === null && dtw_at_most !== undefined);
  const help = [
    `Numbers are plies to the end${hasBounds ? ", and ≤ marks an upper bound" : ""}.`,
    "On a blank square the man cannot stand. Click a square to put the man there.",
    ...(hasRepetition ? ["The map starts afresh, so it ignores the repetition on the way here."] : []),
  ];
  return [...meanings.map(([name, text]) => html("span", { class: name }, text)), html("span", {}, help.join(" "))];
}

export class SquareMap {
  #latest = new Latest();
  #page;
  #board;
  #onShown;
  /** @type {ResultMap} */
  #map = {};

  // The square of the man whose map is shown. It is updated when that man moves.
  #mapped = "";

  /**
   * @param {Page} page
   * @param {import("../board/board.js").Board} board
   * @param {(isShown: boolean) => void} onShown
   */
  constructor(page, board, onShown) {
    this.#page = page;
    this.#board = board;
    this.#onShown = onShown;
    // A click on the map puts the man there, unless it ends a move.
    let pressed = "";
    element("board").addEventListener(
      "pointerdown",
      (event) => (pressed = board.isMoving ? "" : board.squareAt(event)),
    );
    element("board").addEventListener("click", (event) => {
      const square = board.squareAt(event);
      if (square !== pressed || square === this.#mapped || !(square in this.#map)) return;
      this.#mapped = square;
      page.go({ fen: this.#map[square].fen });
    });
  }

  leave() {
    this.#latest.start();
    this.#map = {};
    this.#onShown(false);
  }

  /** @param {string} move */
  follow(move) {
    if (move.startsWith(this.#mapped) && this.#mapped !== "") this.#mapped = move.slice(2, 4);
  }

  /**
   * @param {Exploration | null} answer
   * @param {boolean} hasRepetition whether a position has occurred twice on the way here
   */
  async show(answer, hasRepetition) {
    const isLatest = this.#latest.start();
    element("map-card").hidden = !answer?.stats;
    if (!answer?.stats) return void (this.#mapped = "");
    const squares = squaresOf(answer.fen);
    const men = squares.flatMap((letter, index) => (isMan(letter) ? [squareName(index)] : []));
    if (!men.includes(this.#mapped)) this.#mapped = "";
    element("map-men").replaceChildren(
      ...men.map((square) => {
        const man = squares[indexOf(square)];
        const choice = tile(man, `${nameOfMan(man)} on ${square}`);
        choice.setAttribute("aria-pressed", String(square === this.#mapped));
        return on(choice, "click", () => {
          this.#mapped = square === this.#mapped ? "" : square;
          return this.show(answer, hasRepetition);
        });
      }),
    );
    const query = { rules: this.#page.place.rules, fen: answer.fen, square: this.#mapped };
    /** @type {ResultMap} */
    const map = this.#mapped === "" ? {} : await get("map", query);
    if (!isLatest()) return;
    this.#map = map;
    element("map-key").replaceChildren(...(this.#mapped === "" ? [] : keyOf(map, answer.fen, hasRepetition)));
    this.#board.showMap(map);
    this.#onShown(this.#mapped !== "");
  }
}
