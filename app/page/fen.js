// A FEN's squares as a list, from a8 to h1. An empty square is "", and any other has its letter.

export const LAYOUT_LETTERS = ["*", "U", "D", "S"];

/** @type {Record<string, string>} */
const KIND_NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/** @param {string} letter */
export const isMan = (letter) => letter.toLowerCase() in KIND_NAMES;

/** @param {string} man */
export const isWhite = (man) => man === man.toUpperCase();

/** @param {string} man */
export const nameOfMan = (man) => `${isWhite(man) ? "White" : "Black"} ${KIND_NAMES[man.toLowerCase()]}`;

/** @param {number} index */
export const squareName = (index) => `${"abcdefgh"[index % 8]}${8 - Math.floor(index / 8)}`;

/** @param {string} square */
export const indexOf = (square) => 8 * (8 - Number(square[1])) + "abcdefgh".indexOf(square[0]);

/** @param {string} fen */
export function fieldsOf(fen) {
  const [, turn, castling = "-", enPassant = "-", clock, number] = fen.trim().split(/[\s_]+/);
  return {
    turn: turn === "b" ? "b" : "w",
    castling,
    enPassant,
    clock: Number(clock) || 0,
    number: Number(number) || 1,
  };
}

/** @param {string} fen */
export const turnOf = (fen) => fieldsOf(fen).turn;

/**
 * White's first move is ply 2.
 * @param {string} fen
 */
export const plyOf = (fen) => 2 * fieldsOf(fen).number + (turnOf(fen) === "b" ? 1 : 0);

/**
 * The moves since the last zeroing move and the FEN before them, but only if a position has occurred twice since then.
 * @param {string} start
 * @param {{uci: string, fen: string}[]} steps
 */
export function historyOf(start, steps) {
  const first = Math.max(0, steps.length - Math.min(fieldsOf(steps.at(-1)?.fen ?? start).clock, 100));
  const fens = [start, ...steps.map(({ fen }) => fen)].slice(first);
  if (new Set(fens.map((fen) => fen.split(" ", 4).join())).size === fens.length) return undefined;
  return {
    fen: fens[0],
    moves: steps
      .slice(first)
      .map(({ uci }) => uci)
      .join(" "),
  };
}

/** @param {string} fen */
export const countOfMen = (fen) => squaresOf(fen).filter(isMan).length;

/**
 * The side to move, and then the other.
 * @param {string} fen
 */
export const sidesOf = (fen) => (turnOf(fen) === "w" ? ["White", "Black"] : ["Black", "White"]);

/**
 * Tolerates an invalid FEN, and returns whatever it can read, so that the user can repair it in the editor.
 * @param {string} fen
 */
export function squaresOf(fen) {
  const rows = fen.trim().split(/[\s_]/)[0].split("/");
  return Array.from({ length: 64 }, (_, index) => {
    const row = (rows[Math.floor(index / 8)] ?? "").replace(/\d/g, (digit) => " ".repeat(Number(digit)));
    const letter = row.charAt(index % 8);
    return isMan(letter) || LAYOUT_LETTERS.includes(letter) ? letter : "";
  });
}

/** @param {string[]} squares */
export function placementOf(squares) {
  const letters = squares.map((letter, index) => (index > 0 && index % 8 === 0 ? "/" : "") + (letter || " "));
  return letters.join("").replace(/ +/g, (spaces) => String(spaces.length));
}

/** @param {string} fen */
export const layoutOf = (fen) => placementOf(squaresOf(fen).map((letter) => (isMan(letter) ? "" : letter)));

/**
 * Puts the men on another board. A man whose square has a hole or a power-up moves to the nearest free square, or is
 * removed if there are more than seven men. A pawn that faces a hole becomes a queen, as it does in the start position.
 * @param {string[]} squares
 * @param {string} board
 */
export function movedTo(squares, board) {
  const moved = squaresOf(board);
  const men = squares.flatMap((letter, index) => (isMan(letter) ? [index] : []));
  const homeless = men.filter((index) => moved[index] !== "");
  for (const index of men) moved[index] ||= squares[index];
  for (const from of men.length <= 7 ? homeless : []) {
    const distance = (/** @type {number} */ to) => Math.hypot((to % 8) - (from % 8), (to >> 3) - (from >> 3));
    const free = moved.flatMap((letter, index) => (letter === "" ? [index] : []));
    if (free.length > 0) moved[free.sort((a, b) => distance(a) - distance(b))[0]] = squares[from];
  }
  const promotions = /** @type {Record<string, [number, string] | undefined>} */ ({ P: [-8, "Q"], p: [8, "q"] });
  return moved.map((letter, index) => {
    const [step, queen] = promotions[letter] ?? [];
    return step && queen && (moved[index + step] ?? "*") === "*" ? queen : letter;
  });
}
