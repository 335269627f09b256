// What is drawn on the board beside the men. A square is one unit wide.
import { html, svg } from "../dom.js";
import { isMan, isWhite, squaresOf } from "../fen.js";

export const POWER_UPS = [
  { letter: "U", name: "Upgrade", help: "the man that lands on it becomes a queen, unless it is a king." },
  { letter: "D", name: "Destroy", help: "the man that lands on it leaves the board, unless it is a king." },
  { letter: "S", name: "Spawn", help: "the man that lands on it gets a copy beside it, unless it is a king." },
];

/** @type {Record<string, string>} */
const POWER_UP_SIGNS = {
  U: "M.37 .5 .5 .37 .63 .5M.37 .66 .5 .53 .63 .66",
  D: "M.38 .38 .62 .62M.62 .38 .38 .62",
  S: "M.5 .34V.66M.34 .5H.66",
};

/** @param {string} letter a hole or a power-up */
export function layoutFigure(letter) {
  if (letter === "*") return svg("rect", { class: "hole", x: -0.004, y: -0.004, width: 1.008, height: 1.008 });
  return svg(
    "g",
    { class: `power-up ${letter}` },
    svg("circle", { cx: 0.5, cy: 0.5, r: 0.31 }),
    svg("path", { d: POWER_UP_SIGNS[letter] }),
  );
}

/**
 * @param {Valued} value
 * @param {number} delay in milliseconds
 */
export function resultFigure(value, delay) {
  const bound = value.dtw_at_most === undefined ? "" : `≤${Math.abs(value.dtw_at_most)}`;
  const plies = value.dtw === null ? bound : `${value.dtw > 0 ? "+" : ""}${value.dtw}`;
  const text = { draw: "=", unknown: "?" }[/** @type {string} */ (value.category)] ?? plies;
  return svg(
    "g",
    { class: `mapped ${value.category}`, style: `animation-delay: ${delay}ms` },
    svg("rect", { x: 0.06, y: 0.06, width: 0.88, height: 0.88, rx: 0.1 }),
    svg("text", { x: 0.5, y: 0.5 }, text),
  );
}

/** @type {(from: number[], to: number[]) => SVGElement} */
export function arrowFigure([x, y], [toX, toY]) {
  const tip = Math.hypot(toX - x, toY - y) - 0.12;
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  const d = `M.3 -.07H${tip - 0.34}V-.2L${tip} 0 ${tip - 0.34} .2V.07H.3Z`;
  return svg("path", { class: "arrow", d, transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${degrees})` });
}

/** @param {string} man */
const manFigure = (man) =>
  svg("use", { href: `#${isWhite(man) ? "w" : "b"}${man.toLowerCase()}`, transform: "scale(.025)" });

/**
 * A small picture of a position.
 * @param {string} fen
 */
export function diagram(fen) {
  const squares = squaresOf(fen).map((letter, index) => {
    const [x, y] = [index % 8, Math.floor(index / 8)];
    const square = svg("rect", { class: (x + y) % 2 === 0 ? "light" : "dark", width: 1, height: 1 });
    const figure = isMan(letter) ? manFigure(letter) : letter && layoutFigure(letter);
    return svg("g", { transform: `translate(${x} ${y})` }, square, figure);
  });
  return svg("svg", { viewBox: "0 0 8 8" }, ...squares);
}

/**
 * A square button that shows a man, a hole, a power-up, or else the path given.
 * @param {string} letter
 * @param {string} label
 * @param {string} [path]
 */
export function tile(letter, label, path) {
  let figure = svg("path", { class: "sign", d: path ?? "" });
  if (isMan(letter)) {
    figure = manFigure(letter);
  } else if (path === undefined) {
    figure = layoutFigure(letter);
  }
  return html(
    "button",
    { class: "tile", title: label, "aria-label": label },
    svg("svg", { viewBox: "0 0 1 1" }, figure),
  );
}
