// The editor's controls for all of a FEN but its squares: the side to move, castling, en passant and the clock.
import { on } from "../dialogs.js";
import { element, input, select, setText } from "../dom.js";
import { fieldsOf, indexOf, isMan, placementOf, squaresOf } from "../fen.js";

// For each castling right: where its king and rook must stand, and the id of its checkbox.
const CASTLINGS = [
  { letter: "K", men: { e1: "K", h1: "R" }, id: "white-short", name: "White's O-O" },
  { letter: "Q", men: { e1: "K", a1: "R" }, id: "white-long", name: "White's O-O-O" },
  { letter: "k", men: { e8: "k", h8: "r" }, id: "black-short", name: "Black's O-O" },
  { letter: "q", men: { e8: "k", a8: "r" }, id: "black-long", name: "Black's O-O-O" },
];

/** @type {(squares: string[], rules: RuleSet | undefined) => typeof CASTLINGS} */
const possibleCastlings = (squares, rules) =>
  CASTLINGS.filter(
    ({ men }) => rules?.castling && Object.entries(men).every(([square, man]) => squares[indexOf(square)] === man),
  );

/**
 * Returns the possible en passant squares: those that an enemy pawn may just have crossed, and where a pawn could
 * capture it.
 * @type {(squares: string[], turn: string, rules: RuleSet | undefined) => string[]}
 */
function possibleCrossings(squares, turn, rules) {
  const [own, other, ranks] = turn === "w" ? ["P", "p", "567"] : ["p", "P", "432"];
  const at = (/** @type {number} */ file, /** @type {number} */ step) =>
    file < 0 || file > 7 ? "" : squares[indexOf("abcdefgh"[file] + ranks[step])];
  const isClear = (/** @type {string} */ letter) => letter !== "*" && !isMan(letter);
  return [..."abcdefgh"].flatMap((name, file) => {
    const hasStepped = at(file, 0) === other && isClear(at(file, 1)) && isClear(at(file, 2));
    return rules?.en_passant && hasStepped && [at(file - 1, 0), at(file + 1, 0)].includes(own) ? [name + ranks[1]] : [];
  });
}

export class Rights {
  /** @type {RuleSet | undefined} */
  #rules;
  #number = 1;

  // The rights that the last edit removed, and the FEN that it produced.
  #dropped = { fen: "", names: [""] };

  /** @param {() => void} onChange */
  constructor(onChange) {
    on(element("rights"), "change", onChange);
  }

  /**
   * @param {string} fen
   * @param {RuleSet | undefined} rules
   */
  show(fen, rules) {
    const { turn, castling, enPassant, clock, number } = fieldsOf(fen);
    const squares = squaresOf(fen);
    this.#rules = rules;
    this.#number = number;
    select("turn").value = turn;
    input("halfmoves").value = String(clock);
    element("castling").hidden = !rules?.castling;
    for (const right of CASTLINGS) {
      input(right.id).disabled = !possibleCastlings(squares, rules).includes(right);
      input(right.id).checked = !input(right.id).disabled && castling.includes(right.letter);
    }
    const crossings = possibleCrossings(squares, turn, rules);
    select("en-passant").replaceChildren(new Option("None", "-"), ...crossings.map((square) => new Option(square)));
    select("en-passant").value = crossings.includes(enPassant) ? enPassant : "-";
    select("en-passant").disabled = crossings.length === 0;
    const names = this.#dropped.fen === fen ? this.#dropped.names : [];
    setText("dropped", names.length > 0 ? `This edit ends the right to ${names.join(" and ")}.` : "");
  }

  /**
   * Builds a FEN from the squares and the controls. It drops any right that those squares make impossible.
   * @param {string[]} squares
   */
  fenOf(squares) {
    const turn = select("turn").value;
    const wanted = CASTLINGS.filter(({ id }) => input(id).checked);
    const kept = possibleCastlings(squares, this.#rules).filter((right) => wanted.includes(right));
    const names = wanted.filter((right) => !kept.includes(right)).map(({ name }) => name);
    let crossing = select("en-passant").value;
    if (crossing !== "-" && !possibleCrossings(squares, turn, this.#rules).includes(crossing)) {
      names.push(`capture en passant on ${crossing}`);
      crossing = "-";
    }
    const castling = kept.map(({ letter }) => letter).join("") || "-";
    const fen = `${placementOf(squares)} ${turn} ${castling} ${crossing} ${input("halfmoves").value || 0} ${this.#number}`;
    this.#dropped = { fen, names };
    return fen;
  }
}
