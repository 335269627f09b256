// Draws the board of Dou Shou Qi. A person moves with two clicks, or by dragging a piece with the mouse.
import { element, html } from "../dom.js";

/** @typedef {import("./api.js").JungleMove} JungleMove */

/**
 * @typedef {object} BoardView
 * @property {string} position
 * @property {JungleMove[]} moves those that the person may make
 * @property {JungleMove} [last]
 * @property {JungleMove} [hint]
 * @property {boolean} isTurned
 */

const ANIMALS = ["rat", "cat", "wolf", "dog", "panther", "tiger", "lion", "elephant"];
const SQUARES = [..."987654321"].flatMap((rank) => [..."abcdefg"].map((file) => file + rank));

/** @param {string} square */
function groundOf(square) {
  if (/[bcef][456]/.test(square)) return "water";
  if (/d[19]/.test(square)) return "den";
  return /[ce][19]|d[28]/.test(square) ? "trap" : "";
}

/** @type {(position: string, square: string) => {side: string, strength: number, animal: string} | null} */
function pieceOn(position, square) {
  const number = (position.slice(1).match(/../g) ?? [""]).indexOf(square);
  if (number < 0) return null;
  return { side: number < 8 ? "white" : "black", strength: (number % 8) + 1, animal: ANIMALS[number % 8] };
}

export class Board {
  /** @type {BoardView} */
  #view = { position: "", moves: [], isTurned: false };
  #chosen = "";
  #buttons = new Map(SQUARES.map((square) => [square, html("button", { "data-square": square })]));

  /** @param {(move: JungleMove) => void} onMove */
  constructor(onMove) {
    /** @param {string} square */
    const moveTo = (square) => {
      const move = this.#view.moves.find(({ from, to }) => from === this.#chosen && to === square);
      if (!move) return;
      this.#chosen = "";
      onMove(move);
    };
    /** @param {string} square */
    const press = (square) => {
      moveTo(square);
      this.#chosen = this.#view.moves.some(({ from }) => from === square) ? square : "";
      this.#draw();
    };
    for (const [square, button] of this.#buttons) {
      button.addEventListener("pointerdown", (event) => event.button === 0 && press(square));
      button.addEventListener("pointerup", () => moveTo(square));
      // A click that no pointer made is from the keyboard.
      button.addEventListener("click", (event) => event.detail === 0 && press(square));
    }
  }

  /** @param {BoardView} view */
  show(view) {
    if (view.position !== this.#view.position) this.#chosen = "";
    if (view.isTurned !== this.#view.isTurned || this.#view.position === "") {
      const buttons = [...this.#buttons.values()];
      element("board").replaceChildren(...(view.isTurned ? buttons.reverse() : buttons));
    }
    this.#view = view;
    this.#draw();
  }

  #draw() {
    const { position, moves, last, hint } = this.#view;
    for (const [square, button] of this.#buttons) {
      const ground = groundOf(square);
      const piece = pieceOn(position, square);
      const isTarget = moves.some(({ from, to }) => from === this.#chosen && to === square);
      button.className = ground;
      button.classList.toggle("last", square === last?.from || square === last?.to);
      button.classList.toggle("hinted", square === hint?.from || square === hint?.to);
      button.classList.toggle("target", isTarget);
      button.tabIndex = isTarget || moves.some(({ from }) => from === square) ? 0 : -1;
      button.setAttribute("aria-pressed", String(square === this.#chosen));
      const label = [square, ground, piece && `${piece.side} ${piece.animal}`].filter(Boolean).join(", ");
      if (button.getAttribute("aria-label") === label) continue;
      button.setAttribute("aria-label", label);
      const emptyText = ground === "water" ? "" : ground;
      button.replaceChildren(
        html("span", { class: "name" }, square),
        piece
          ? html(
              "span",
              { class: `piece ${piece.side}`, "data-piece": piece.animal },
              html("b", {}, String(piece.strength)),
              piece.animal,
            )
          : emptyText,
      );
    }
  }
}
