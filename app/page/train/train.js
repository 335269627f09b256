// The view for practising endings and puzzles. The browser keeps the exercise, and the server judges each move.
import { Latest, Refusal, post } from "../api.js";
import { on, showError } from "../dialogs.js";
import { button, element, html, input, scoreSheet, setText } from "../dom.js";
import { turnOf } from "../fen.js";
import { keep, readKept } from "../kept/store.js";
import { counted, messageOf, sentence } from "../words.js";
import { EndingForm } from "./ending.js";

/** @typedef {Omit<Kept["training"], "id" | "used">} Attempt */

// The id of the one exercise that is kept, and of the one set of puzzles.
const CURRENT = "current";

const LARGEST_PUZZLE_FILE = 32 * 2 ** 20;

/**
 * @param {File} file
 * @returns {Promise<string[]>}
 */
async function positionsIn(file) {
  if (file.size > LARGEST_PUZZLE_FILE) throw new Error("the page takes at most 32 MiB of puzzles; use antibase train");
  // Unlike File.text, FileReader heeds the byte order mark of UTF-16.
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: () => reject(reader.error) }).readAsText(file);
  });
  const lines = String(reader.result)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
  if (/(\/.*){7}|^startpos/.test(lines[0] ?? "")) return lines;
  throw new Error(`${file.name} is not a file of positions. To make puzzles from games, open them in Review.`);
}

/** @implements {View} */
export class Trainer {
  /** @type {View["keys"]} */
  keys = {};
  #latest = new Latest();
  #retry = 0;
  #page;
  #board;
  #form;
  /** @type {Attempt | null} */
  #attempt = null;
  /** @type {Exercise | null} */
  #exercise = null;
  /** @type {Puzzles | null} */
  #puzzles = null;

  /**
   * @param {Page} page
   * @param {import("../board/board.js").Board} board
   */
  constructor(page, board) {
    this.#page = page;
    this.#board = board;
    this.#form = new EndingForm(page, () => page.place.view === "train" && this.#drawEnding());
    on(element("new-exercise"), "submit", () => this.#drawEnding());
    on(button("load-puzzles"), "click", () => input("puzzles-file").click());
    on(input("puzzles-file"), "change", async () => {
      const file = input("puzzles-file").files?.[0];
      input("puzzles-file").value = "";
      if (file) await this.take({ name: file.name, rules: page.place.rules, positions: await positionsIn(file) });
    });
    on(button("resume-puzzles"), "click", () => this.#startPuzzle(this.#puzzles?.number ?? 1));
    on(button("show-solution"), "click", () => this.#ask({ hint: 1 }));
    on(button("again"), "click", () => this.#attempt && this.#begin(this.#attempt));
    on(button("previous-exercise"), "click", () => this.#startPuzzle((this.#attempt?.puzzle ?? 0) - 1));
    on(button("next-exercise"), "click", () =>
      this.#attempt?.puzzle ? this.#startPuzzle(this.#attempt.puzzle + 1) : this.#drawEnding(),
    );
  }

  get shown() {
    return this.#exercise && { rules: this.#exercise.rules, fen: this.#exercise.fen };
  }

  /**
   * Starts on a set of puzzles. A set without a name is one position, and leaves the kept set as it is.
   * @param {Omit<Puzzles, "number">} puzzles
   */
  async take(puzzles) {
    const { name, rules, positions } = puzzles;
    if (name === "") return this.#begin({ title: "From your game", rules, start: positions[0], puzzle: 0 });
    this.#puzzles = { ...puzzles, number: 1 };
    await keep("puzzles", CURRENT, () => puzzles);
    await this.#startPuzzle(1);
  }

  /** @param {string} move */
  type(move) {
    return this.#ask({ move });
  }

  async #drawEnding() {
    const { rules } = this.#page.place;
    const ending = await this.#form.draw();
    if (ending) await this.#begin({ title: ending.material, rules, start: ending.fen, hold: ending.hold, puzzle: 0 });
  }

  /** @param {number} number counted from 1 */
  async #startPuzzle(number) {
    const puzzles = this.#puzzles;
    const start = puzzles?.positions[number - 1];
    if (!puzzles || !start) return;
    puzzles.number = number;
    const source = /\bid "([^"]*)"/.exec(start)?.[1] ?? puzzles.name;
    const title = `Puzzle ${number} of ${puzzles.positions.length.toLocaleString("en")}, from ${source}`;
    await this.#begin({ title, rules: puzzles.rules, start, puzzle: number });
  }

  /** @param {Omit<Attempt, "moves" | "mistakes" | "lastPuzzle">} exercise */
  async #begin(exercise) {
    await this.#keep({ ...exercise, moves: [], mistakes: 0, lastPuzzle: this.#puzzles?.number ?? 1 });
    this.#page.go({ view: "train" }, { replace: this.#page.place.view === "train" });
    this.#board.bringIntoView();
  }

  /** @param {Attempt} attempt */
  #keep(attempt) {
    this.#attempt = attempt;
    return keep("training", CURRENT, () => attempt);
  }

  leave() {
    clearTimeout(this.#retry);
    this.#latest.start();
    this.#exercise = null;
  }

  async show() {
    const isLatest = this.#latest.start();
    this.#attempt ??= (await readKept("training", CURRENT)) ?? null;
    const kept = this.#puzzles ? undefined : await readKept("puzzles", CURRENT);
    if (kept) this.#puzzles = { ...kept, number: this.#attempt?.lastPuzzle ?? 1 };
    if (!isLatest()) return;
    const [attempt, puzzles] = [this.#attempt, this.#puzzles];
    element("exercise").hidden = element("typing").hidden = attempt === null;
    button("resume-puzzles").hidden = !puzzles || Boolean(attempt?.puzzle);
    if (!attempt) return this.#board.show(this.#page.place.fen);
    setText("exercise-title", attempt.title);
    button("previous-exercise").hidden = attempt.puzzle <= 1;
    button("next-exercise").disabled = attempt.puzzle === puzzles?.positions.length;
    button("show-solution").disabled = button("again").disabled = true;
    for (const id of ["task", "ruling", "exercise-moves"]) setText(id, "");
    this.#board.accept(null);
    await this.#ask({}).catch((error) => {
      if (!(error instanceof Refusal && error.status === 400)) {
        setText("task", "Waiting for the server…");
        setText("ruling", sentence(messageOf(error)));
        this.#retry = setTimeout(() => this.show().catch(showError), 2000);
        return;
      }
      setText("task", "This is no exercise");
      setText("ruling", sentence(error.message));
    });
  }

  /** @param {import("../api.js").Query} wish a move or a hint, or nothing to have the exercise as it stands */
  async #ask(wish) {
    const isLatest = this.#latest.start();
    const attempt = this.#attempt;
    if (!attempt) return;
    const { rules, start, hold, moves } = attempt;
    const query = { usual_rules: rules, fen: start, ...(hold && { hold }), ...wish };
    const waiting = setTimeout(() => isLatest() && this.#remark("Looking for a proof…", ""), 400);
    this.#board.accept(null);
    try {
      /** @type {Exercise} */
      const exercise = await post("training/exercise", query, new Blob([moves.join(" ")]));
      if (!isLatest()) return;
      const mistakes = attempt.mistakes + (exercise.ruling === "wrong" ? 1 : 0);
      if (exercise.ruling) await this.#keep({ ...attempt, mistakes, moves: exercise.moves.map(({ uci }) => uci) });
      if (isLatest()) this.#show(exercise, mistakes);
    } catch (error) {
      if (!isLatest()) return;
      // The board may show a move that the server did not take.
      if (this.#exercise) this.#show(this.#exercise, attempt.mistakes);
      throw error;
    } finally {
      clearTimeout(waiting);
    }
  }

  /** @type {(text: string, kind: string) => void} */
  #remark = (text, kind) => {
    setText("ruling", text);
    element("ruling").className = kind;
  };

  /**
   * @param {Exercise} exercise
   * @param {number} mistakes
   */
  #show(exercise, mistakes) {
    const { rules, start, fen, task, moves, legal, ending, ruling, remark, right_moves } = exercise;
    if (!this.#exercise) this.#board.turn(turnOf(start) === "b");
    this.#exercise = exercise;
    this.#page.note({ rules });
    this.#board.show(fen, moves.at(-1)?.uci);
    this.#board.showArrow(right_moves?.[0] ?? "", false);
    const submit = (/** @type {string} */ move) => void this.#ask({ move }).catch(showError);
    if (!ending) this.#board.accept({ moves: legal.map(({ uci }) => uci), onMove: submit, onRefused: submit });
    setText("task", ending ?? task);
    const duty = legal[0]?.san.includes("x") ? " You must capture." : "";
    const tries = mistakes === 0 ? "no wrong move" : counted(mistakes, "wrong move", "wrong moves");
    if (ending) this.#remark(`You tried ${tries}.`, exercise.achieved ? "win" : "loss");
    else if (remark) this.#remark(remark, ruling === "wrong" ? "loss" : "");
    else this.#remark(ruling ? `Right.${duty}` : duty.trim(), ruling ? "win" : "");
    element("exercise-moves").replaceChildren(...scoreSheet(start, moves, ({ san }) => html("b", {}, san)));
    element("exercise-moves").scrollTop = element("exercise-moves").scrollHeight;
    button("show-solution").disabled = ending !== null;
    button("again").disabled = moves.length === 0;
    button("next-exercise").classList.toggle("primary", ending !== null);
  }
}
