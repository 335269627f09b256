// Finding and making elements. Text is only ever set as text.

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

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(number: number, one: string, many: string) => string} */
export const counted = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** @param {unknown} error */
export const messageOf = (error) => capitalised(error instanceof Error ? error.message : String(error));

/** @param {unknown} [error] nothing clears the message */
export function showError(error) {
  element("error").hidden = error === undefined;
  element("error").textContent = error === undefined ? "" : messageOf(error);
}

/**
 * Has the work done on each such event, and shows what it throws.
 * @template {Element} T
 * @param {T} target
 * @param {string} type
 * @param {() => unknown} work
 */
export function on(target, type, work) {
  target.addEventListener(type, async (event) => {
    event.preventDefault();
    showError();
    try {
      await work();
    } catch (error) {
      showError(error);
    }
  });
  return target;
}

/**
 * The moves of a game, with their numbers.
 * @template {NamedMove} T
 * @param {string} fen where they start
 * @param {T[]} moves
 * @param {(move: T) => Node} show
 */
export function scoreSheet(fen, moves, show) {
  const fields = fen.split(" ");
  const first = 2 * Number(fields[5]) + (fields[1] === "b" ? 1 : 0);
  return moves.map((move, index) => {
    const ply = first + index;
    const number = `${Math.floor(ply / 2)}${ply % 2 === 0 ? "." : "…"}`;
    return html("span", {}, ply % 2 === 0 || index === 0 ? html("span", { class: "number" }, number) : "", show(move));
  });
}
