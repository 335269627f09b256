// The board: cm-chessboard's men and their dragging, with holes, power-ups and marks drawn under and over them.
import { showError } from "../dialogs.js";
import { element, html, input as field, svg } from "../dom.js";
import {
  LAYOUT_LETTERS,
  indexOf,
  isMan,
  isWhite,
  nameOfMan,
  placementOf,
  squareName,
  squaresOf,
  turnOf,
} from "../fen.js";
import { POWER_UPS, arrowFigure, layoutFigure, resultFigure, tile } from "./overlay.js";
import { Chessboard } from "../vendor/src/Chessboard.js";

/**
 * @typedef {object} Input
 * @property {string[] | "any"} moves in UCI
 * @property {(uci: string) => void} onMove
 * @property {(uci: string) => void} [onRefused]
 */

/** @type {(fen: string, square: string) => boolean} */
const isTaken = (fen, square) => squaresOf(fen)[indexOf(square)] !== "";

const newLayer = () => svg("svg", { viewBox: "0 0 8 8", width: "100%", height: "100%" });

export class Board {
  #container = element("board");
  #men = new Chessboard(this.#container, {
    assetsUrl: "vendor/assets/",
    style: { cssClass: "antibase", animationDuration: 160, showCoordinates: false },
  });
  #layers = { layout: newLayer(), map: newLayer(), targets: newLayer(), arrow: newLayer() };
  #fen = "8/8/8/8/8/8/8/8";
  #lastMove = "";
  #arrow = "";
  #turned = false;
  #turning = Promise.resolve();
  /** @type {ResultMap} */
  #map = {};
  /** @type {Input | null} */
  #input = null;

  // Where the pointer last went down.
  #pressed = "";

  constructor() {
    this.#container.addEventListener("pointerdown", (event) => (this.#pressed = this.squareAt(event)));
    element("power-up-key").append(
      ...POWER_UPS.map(({ letter, name, help }) =>
        html(
          "li",
          { "data-letter": letter },
          svg("svg", { viewBox: ".15 .15 .7 .7" }, layoutFigure(letter)),
          html("span", {}, html("b", {}, name), `: ${help}`),
        ),
      ),
    );
    element("ranks").append(...[..."87654321"].map((rank) => html("span", {}, rank)));
    element("files").append(...[..."abcdefgh"].map((file) => html("span", {}, file)));
    this.#men.view.markersLayer.append(this.#layers.layout, this.#layers.map, this.#layers.targets);
    this.#men.view.markersTopLayer.append(this.#layers.arrow);
  }

  get turned() {
    return this.#turned;
  }

  // Whether a man has been picked up.
  get isMoving() {
    return this.#layers.targets.hasChildNodes();
  }

  /** @param {boolean} turned whether Black is at the bottom */
  turn(turned) {
    if (turned === this.#turned) return;
    this.#turned = turned;
    element("stage").classList.toggle("turned", turned);
    // cm-chessboard cannot start turning the board while it is still turning, so the calls are queued.
    this.#turning = this.#turning.then(() => this.#men.setOrientation(turned ? "b" : "w"));
    this.#drawLayout();
    this.showMap(this.#map);
    this.showArrow(this.#arrow);
  }

  /**
   * Shows a position, and clears the map and the arrow. The board takes no moves until `accept` is called.
   * @param {string} fen
   * @param {string} [lastMove]
   */
  show(fen, lastMove = "") {
    this.#fen = fen;
    this.#lastMove = lastMove;
    this.accept(null);
    this.#placeMen(lastMove !== "");
    this.#drawLayout();
    this.showMap({});
    this.showArrow("");
    this.showFen(fen);
    const letters = squaresOf(fen);
    for (const entry of element("power-up-key").children)
      entry.toggleAttribute("hidden", !letters.includes(entry.getAttribute("data-letter") ?? ""));
  }

  /** @param {string} fen shown in the FEN field, unless the user is typing there */
  showFen(fen) {
    if (document.activeElement !== field("fen") || field("fen").readOnly) field("fen").value = fen;
  }

  // What is said about a new position is at the top of the page, which may be far above the control that was pressed.
  bringIntoView() {
    scrollTo(0, 0);
  }

  /** @param {ResultMap} map */
  showMap(map) {
    this.#map = map;
    const squares = squaresOf(this.#fen);
    const empty = Object.entries(map).filter(([square]) => !isMan(squares[indexOf(square)]));
    this.#layers.map.replaceChildren(
      ...empty.map(([square, value]) => {
        const [x, y] = this.#corner(square);
        return this.#on(square, resultFigure(value, 25 * (x + y)));
      }),
    );
  }

  /**
   * @param {string} uci the move to show; a pass or "" removes the arrow
   * @param {boolean} [isGuess]
   */
  showArrow(uci, isGuess = this.#layers.arrow.classList.contains("guess")) {
    this.#arrow = uci;
    this.#layers.arrow.classList.toggle("guess", isGuess);
    const arrows = /^[a-h]/.test(uci) ? [arrowFigure(this.#corner(uci), this.#corner(uci.slice(2)))] : [];
    this.#layers.arrow.replaceChildren(...arrows);
  }

  /** @param {Input | null} input */
  accept(input) {
    this.#input = input;
    this.#men.cancelMoveInput();
    this.#men.disableMoveInput();
    this.#layers.targets.replaceChildren();
    element("promotion").hidden = true;
    if (input) this.#men.enableMoveInput((event) => this.#onInput(event, input));
  }

  /**
   * Returns the square under the pointer, or "" if the pointer is off the board.
   * @param {MouseEvent} event
   */
  squareAt(event) {
    const box = this.#container.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top].map((pixels) =>
      Math.floor((8 * pixels) / box.width),
    );
    if (Math.min(x, y) < 0 || Math.max(x, y) > 7) return "";
    return squareName(this.#turned ? 63 - 8 * y - x : 8 * y + x);
  }

  /** @param {string} square */
  #corner(square) {
    const index = this.#turned ? 63 - indexOf(square) : indexOf(square);
    return [index % 8, Math.floor(index / 8)];
  }

  /** @type {(square: string, figure: SVGElement) => SVGElement} */
  #on = (square, figure) => svg("g", { transform: `translate(${this.#corner(square).join(" ")})` }, figure);

  /** @param {boolean} animated */
  #placeMen(animated) {
    const placement = placementOf(squaresOf(this.#fen).map((letter) => (isMan(letter) ? letter : "")));
    if (placement !== this.#men.getPosition()) this.#men.setPosition(placement, animated);
  }

  #drawLayout() {
    const moved = /^[a-h]/.test(this.#lastMove) ? [this.#lastMove.slice(0, 2), this.#lastMove.slice(2, 4)] : [];
    this.#layers.layout.replaceChildren(
      ...moved.map((square) => this.#on(square, svg("rect", { class: "last-move", width: 1, height: 1 }))),
      ...squaresOf(this.#fen).flatMap((letter, index) =>
        LAYOUT_LETTERS.includes(letter) ? [this.#on(squareName(index), layoutFigure(letter))] : [],
      ),
    );
  }

  /**
   * @param {import("../vendor/src/Chessboard.js").MoveInputEvent} event
   * @param {Input} input
   */
  #onInput({ type, squareFrom, squareTo, legalMove }, input) {
    const startingWith = (/** @type {string} */ start) =>
      input.moves === "any" ? [start] : input.moves.filter((uci) => uci.startsWith(start));
    if (type === "moveInputStarted") {
      const targets = input.moves === "any" ? [] : [...new Set(startingWith(squareFrom).map((uci) => uci.slice(2, 4)))];
      this.#layers.targets.replaceChildren(
        this.#on(squareFrom, svg("rect", { class: "last-move", width: 1, height: 1 })),
        ...targets.map((square) =>
          this.#on(
            square,
            svg("circle", { class: "target", cx: 0.5, cy: 0.5, r: isTaken(this.#fen, square) ? 0.46 : 0.14 }),
          ),
        ),
      );
    } else if (type === "validateMoveInput") {
      this.#layers.targets.replaceChildren();
      const legal = startingWith(squareFrom + squareTo).length > 0;
      const [man, other] = [squareFrom, squareTo].map((square) => squaresOf(this.#fen)[indexOf(square)]);
      const picksAnother = this.#pressed === squareTo && isMan(other) && isWhite(other) === isWhite(man);
      if (!legal && !picksAnother) input.onRefused?.(squareFrom + squareTo);
      return legal;
    } else if (type === "moveInputCanceled") {
      this.#layers.targets.replaceChildren();
    } else if (type === "moveInputFinished" && legalMove) {
      showError();
      // Defer this, because cm-chessboard has not finished handling the move.
      setTimeout(() => this.#input === input && this.#choose(startingWith(squareFrom + squareTo), input));
    }
    return true;
  }

  /**
   * Makes the move. If several moves share the same two squares, they are promotions, and the user picks one.
   * @param {string[]} moves
   * @param {Input} input
   */
  #choose(moves, input) {
    if (moves.length === 1) return input.onMove(moves[0]);
    const dialog = element("promotion");
    const choices = [..."qrbnk"]
      .map((kind) => {
        const man = turnOf(this.#fen) === "w" ? kind.toUpperCase() : kind;
        return { uci: moves[0].slice(0, 4) + kind, button: tile(man, nameOfMan(man)) };
      })
      .filter(({ uci }) => moves.includes(uci));
    /** @param {string} [uci] */
    const close = (uci) => {
      dialog.hidden = true;
      if (uci) input.onMove(uci);
      else this.#placeMen(true);
    };
    dialog.onclick = (event) => close(choices.find(({ button }) => event.composedPath().includes(button))?.uci);
    dialog.onkeydown = (event) => void (event.key === "Escape" && close());
    dialog.replaceChildren(...choices.map(({ button }) => button));
    dialog.hidden = false;
    choices[0].button.focus();
  }
}
