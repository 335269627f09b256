// The view of what the tables know of a position.
import { Latest, get } from "./api.js";
import { button, element, html, input, on, scoreSheet, showError } from "./dom.js";
import { indexOf, isMan, nameOfMan, sidesOf, squareName, squaresOf } from "./fen.js";
import { tile } from "./overlay.js";
import { showStatistics } from "./statistics.js";

/** @type {Record<Category, Category>} */
const FOR_THE_MOVER = {
  win: "loss",
  "cursed-win": "blessed-loss",
  draw: "draw",
  "blessed-loss": "cursed-win",
  loss: "win",
  unknown: "unknown",
};

const CARDS = ["map-card", "moves-card", "line-card", "statistics"];

/** @implements {View} */
export class Explorer {
  #latest = new Latest();
  #latestMap = new Latest();
  #page;
  #board;
  #solver;
  /** @type {Exploration | null} */
  #answer = null;
  /** @type {ResultMap} */
  #map = {};

  // The square of the man whose map is shown, which follows that man. "first" stands for the first man that there is.
  #mapped = "";
  #note = "";

  /**
   * @param {Page} page
   * @param {import("./board.js").Board} board
   * @param {import("./solver.js").Solver} solver
   */
  constructor(page, board, solver) {
    this.#page = page;
    this.#board = board;
    this.#solver = solver;
    on(button("back"), "click", () => history.back());
    on(button("best"), "click", () => this.#answer && this.#step(this.#answer.line[0] ?? this.#answer.moves[0]));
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

  /** @param {string} summary of the build that has just solved the position */
  reveal(summary) {
    this.#mapped = "first";
    this.#note = summary;
    this.#page.go({ view: "explore" }, { replace: this.#page.place.view === "explore" });
  }

  leave() {
    this.#latest.start();
    this.#latestMap.start();
    this.#map = {};
    this.#answer = null;
  }

  /** @param {string} lastMove */
  async show(lastMove) {
    const isLatest = this.#latest.start();
    const { rules, fen } = this.#page.place;
    this.#board.show(fen, lastMove);
    if (lastMove.startsWith(this.#mapped) && this.#mapped !== "") this.#mapped = lastMove.slice(2, 4);
    /** @type {Exploration | null} */
    const answer = await get("explore", { rules, fen }).catch(
      (error) => (isLatest() && this.#solver.showProblem(error), null),
    );
    if (!isLatest()) return;
    this.#answer = answer;
    button("best").disabled = !answer?.moves.length || answer.category === "unknown";
    button("play-here").disabled = !answer?.moves.length;
    if (answer === null) {
      for (const card of CARDS) element(card).hidden = true;
      return;
    }
    input("fen").value = answer.fen;
    this.#showMoves(answer);
    showStatistics(answer, (longest) => this.#page.go({ fen: longest }));
    const note = this.#note;
    this.#note = "";
    await Promise.all([this.#solver.show(answer, note), this.#showMap(answer)]);
  }

  // It would hide the map's numbers.
  #showBestArrow() {
    this.#board.showArrow(this.#mapped === "" ? (this.#answer?.line[0]?.uci ?? "") : "");
  }

  /** @param {Step | undefined} step */
  #step(step) {
    if (step) this.#page.go({ fen: step.fen }, { move: step.uci });
  }

  /** @param {Exploration} answer */
  #showMoves({ fen, moves, line }) {
    /** @type {(exact: number | null, bound: number | undefined, more: number) => string} */
    const plies = (exact, bound, more) => {
      const distance = exact ?? bound;
      if (distance === undefined || Math.abs(distance) + more === 0) return "";
      return `${exact === null ? "≤" : ""}${Math.abs(distance) + more}`;
    };
    element("moves-card").hidden = moves.length === 0;
    element("mover").textContent = `For ${sidesOf(fen)[0]}`;
    element("moves").replaceChildren(
      ...moves.map((move) => {
        const result = FOR_THE_MOVER[move.category];
        const cells = [
          html("button", {}, move.san === "--" ? "Pass" : move.san),
          result.replace("-", " "),
          result === "draw" ? "" : plies(move.dtw, move.dtw_at_most, 1),
          plies(move.own_dtz, move.own_dtz_at_most, 0),
        ];
        const row = html("tr", { class: result }, ...cells.map((cell) => html("td", {}, cell)));
        row.addEventListener("mouseenter", () => this.#board.showArrow(move.uci));
        row.addEventListener("mouseleave", () => this.#showBestArrow());
        return on(row, "click", () => this.#step(move));
      }),
    );
    element("line-card").hidden = line.length === 0;
    element("line").replaceChildren(
      ...scoreSheet(fen, line, (step) => on(html("button", {}, step.san), "click", () => this.#step(step))),
    );
    this.#board.accept({
      moves: moves.map(({ uci }) => uci),
      onMove: (uci) => this.#step(moves.find((move) => move.uci === uci)),
      onRefused: () =>
        moves[0]?.san.includes("x") && showError(`you must capture: ${moves.map(({ san }) => san).join(", ")}`),
    });
  }

  /** @param {Exploration} answer */
  async #showMap(answer) {
    const isLatest = this.#latestMap.start();
    const squares = squaresOf(answer.fen);
    const men =
      answer.stats === null ? [] : squares.flatMap((letter, index) => (isMan(letter) ? [squareName(index)] : []));
    if (!men.includes(this.#mapped)) this.#mapped = this.#mapped === "first" ? (men[0] ?? "") : "";
    element("map-card").hidden = men.length === 0;
    element("map-men").replaceChildren(
      ...men.map((square) => {
        const man = squares[indexOf(square)];
        const choice = tile(man, `${nameOfMan(man)} on ${square}`);
        choice.setAttribute("aria-pressed", String(square === this.#mapped));
        return on(choice, "click", () => {
          this.#mapped = square === this.#mapped ? "" : square;
          return this.#showMap(answer);
        });
      }),
    );
    const [mover, other] = sidesOf(answer.fen);
    const key = [
      html("span", { class: "win" }, `${mover} wins`),
      html("span", { class: "draw" }, "draw"),
      html("span", { class: "loss" }, `${other} wins`),
      html("span", {}, "Numbers are plies. Click a square to put the man there."),
    ];
    element("map-key").replaceChildren(...(this.#mapped === "" ? [] : key));
    /** @type {ResultMap} */
    const map =
      this.#mapped === ""
        ? {}
        : await get("map", { rules: this.#page.place.rules, fen: answer.fen, square: this.#mapped });
    if (!isLatest()) return;
    this.#map = map;
    this.#board.showMap(map);
    this.#showBestArrow();
  }
}
