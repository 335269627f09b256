// Helpers that find and create elements. Strings are always inserted as text, and never parsed as HTML.
import { plyOf } from "./fen.js";
import { moveNumber } from "./words.js";

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${id}`);
}

export const element = (/** @type {string} */ id) => find(id, HTMLElement);
export const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);
export const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
export const textArea = (/** @type {string} */ id) => find(id, HTMLTextAreaElement);
export const dialog = (/** @type {string} */ id) => find(id, HTMLDialogElement);
export const select = (/** @type {string} */ id) => find(id, HTMLSelectElement);

/**
 * @template {Element} T
 * @param {T} made
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Leaves the text alone if it is the same, so that a selection lasts and a screen reader does not repeat it.
 * @type {(id: string, text: string) => void}
 */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * The moves of a line, with their numbers.
 * @template {NamedMove} T
 * @param {string} fen where they start
 * @param {T[]} moves
 * @param {(move: T, index: number) => Node} show
 */
export function scoreSheet(fen, moves, show) {
  return moves.map((move, index) => {
    const ply = plyOf(fen) + index;
    const number = ply % 2 === 0 || index === 0 ? html("span", { class: "number" }, moveNumber(ply)) : "";
    return html("span", {}, number, show(move, index));
  });
}
