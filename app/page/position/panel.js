// All that is known of the position on the board: first from the tables and the stored proofs, then from the searches.
import { Latest, get, pause } from "../api.js";
import { on, showError } from "../dialogs.js";
import { button, element } from "../dom.js";
import { squaresOf, turnOf } from "../fen.js";
import { LiveSearch } from "./live.js";
import { MoveTable, judgedMoves } from "./moves.js";
import { ProverCard, foundProof, isSame } from "./prover.js";
import { Solver } from "./solver.js";
import { showProblem, showVerdict } from "./verdict.js";

/**
 * @typedef {object} Asking
 * @property {string} rules
 * @property {string} fen
 * @property {{fen: string, moves: string}} [history] if a position has occurred twice
 * @property {(steps: Step[]) => void} [onSteps] without it, no move can be made
 * @property {(answer: Exploration | null) => unknown} [onAnswer]
 * @property {() => unknown} [onProved] called when more is proved about the position or its moves
 * @property {string} [played] the move that the game went on with
 */

// Slow requests wait this many milliseconds, so that none is started for a position that the user only steps through.
const SETTLING = 120;

export class PositionPanel {
  #latest = new Latest();
  #page;
  #board;
  #solver;
  #prover;
  #live = new LiveSearch(() => this.#draw());
  #table = new MoveTable(
    (steps) => this.#step(steps),
    (move) => this.#showArrow(move),
  );
  /** @type {Asking | null} */
  #asking = null;
  /** @type {Exploration | null} */
  #answer = null;
  /** @type {JudgedMove[]} */
  #moves = [];
  #hidesArrow = false;

  // A proof of this position that was finished earlier, and is not kept.
  /** @type {Proof | null} */
  #unkept = null;

  // How many results had been proved when `onProved` was last called.
  #provedCount = 0;

  // The summary of the build that has just solved this position, if there was one.
  #note = "";

  /**
   * @param {Page} page
   * @param {import("../board/board.js").Board} board
   */
  constructor(page, board) {
    this.#page = page;
    this.#board = board;
    this.#solver = new Solver(async (solved, summary) => {
      const isShown = solved?.fen === this.#answer?.fen && solved?.rules === this.#asking?.rules;
      if (this.#asking) await this.show(this.#asking, isShown ? summary : "");
    });
    this.#prover = new ProverCard({
      onResult: (proof) => (proof.kept && this.#asking ? this.show(this.#asking).catch(showError) : this.#draw()),
      isShown: (position) => this.#isShown(position),
      visit: ({ rules, fen }, steps) => {
        if (this.#isShown({ rules, fen }) && this.#asking?.onSteps && steps.length > 0) this.#step(steps);
        else page.go({ view: "explore", rules, fen: steps.at(-1)?.fen ?? fen });
        board.bringIntoView();
      },
    });
    button("play-here").hidden = page.about.public;
    on(button("play-here"), "click", () => this.#position && page.playFrom(this.#position));
    on(button("prove"), "click", () => {
      this.#live.stop();
      return this.#position && this.#prover.start(this.#position);
    });
    on(button("keep"), "click", () => this.#position && this.#prover.keep(this.#position));
  }

  // Resumes showing any build or proof that was already running when the page was loaded.
  resume() {
    return Promise.all([this.#solver.resume(), this.#prover.resume()]);
  }

  get #position() {
    return this.#asking && this.#answer && { rules: this.#asking.rules, fen: this.#answer.fen };
  }

  /** @param {Shown} position */
  #isShown(position) {
    return isSame(position, this.#position);
  }

  leave() {
    this.#latest.start();
    this.#asking = this.#answer = this.#unkept = null;
    this.#provedCount = 0;
    this.#moves = [];
    this.#live.leave();
    this.#solver.leave();
    element("position").classList.add("stale");
  }

  /**
   * @param {Asking} asking
   * @param {string} [note]
   */
  async show(asking, note = "") {
    this.leave();
    const isLatest = this.#latest.start();
    this.#asking = asking;
    this.#note = note;
    const query = { usual_rules: asking.rules, ...(asking.history ?? { fen: asking.fen }) };
    /** @type {Exploration | null} */
    const answer = await get("explore", query).catch((error) => (isLatest() && showProblem(error), null));
    if (!isLatest()) return;
    // Only the server can parse other forms of a position, such as "startpos moves e3" or EPD that names its rules. So
    // switch to the FEN and the rules that it sent.
    const essence = (/** @type {Shown} */ { rules, fen }) => String([rules, squaresOf(fen), turnOf(fen)]);
    if (answer && (essence(answer) !== essence(asking) || asking.fen.includes("variant"))) {
      this.#page.setup.edit(answer.fen);
      return this.#page.go({ rules: answer.rules, fen: answer.fen }, { replace: true });
    }
    this.#answer = answer;
    element("position").classList.remove("stale");
    this.#draw();
    if (answer) this.#board.showFen(answer.fen);
    if (answer && asking.onSteps) this.#acceptMoves(answer, asking.rules);
    await asking.onAnswer?.(answer);
    await pause(SETTLING);
    if (!answer || !isLatest()) return;
    const isOpen = answer.moves.some((move) => move.own_category === "unknown");
    if (isOpen && !answer.file_fault && !answer.outcome && this.#page.about.searches) this.#live.show(query);
    if (this.#page.about.public) return;
    const [found] = await Promise.all([
      answer.category === "unknown" && !answer.outcome ? foundProof(answer) : null,
      this.#solver.show(asking.rules, answer),
    ]);
    if (!found?.result || !isLatest()) return;
    this.#unkept = found;
    this.#draw();
  }

  playBest() {
    if (this.#moves[0]?.isBest) this.#step([this.#moves[0]]);
  }

  /** @param {boolean} hides */
  hideArrow(hides) {
    this.#hidesArrow = hides;
    if (this.#answer) this.#showArrow();
  }

  /** @param {Step[]} steps */
  #step(steps) {
    if (this.#answer) this.#asking?.onSteps?.(steps);
  }

  /** @param {JudgedMove} [move] without one, the best */
  #showArrow(move = this.#hidesArrow ? undefined : this.#moves.find(({ isBest }) => isBest)) {
    if (this.#asking?.onSteps) this.#board.showArrow(move?.uci ?? "", move?.category === "unknown");
  }

  /**
   * @param {Exploration} answer
   * @param {string} rules
   */
  #acceptMoves({ fen, moves }, rules) {
    this.#board.accept({
      moves: moves.map(({ uci }) => uci),
      onMove: (uci) => this.#step(moves.filter((move) => move.uci === uci)),
      // Send the illegal move to the server, whose error message explains why it is illegal.
      onRefused: (uci) =>
        get("explore", { rules, fen, moves: uci }).catch((error) =>
          showError(error.message.replace(/^move 1 of the list: /, "")),
        ),
    });
  }

  #draw() {
    const answer = this.#answer;
    if (!this.#asking) return;
    const proof = [this.#prover.proof, this.#unkept].find((one) => one?.result && this.#isShown(one));
    // The prover does not know the game's history, so its proof is not used where a repetition could matter.
    const ownProof = proof && !this.#asking.history ? proof : null;
    const searched = this.#live.findings;
    const result = ownProof?.result ?? searched?.result ?? null;
    const isDrawn = result === "draw" || answer?.category === "draw";
    this.#moves = answer ? judgedMoves(answer, searched?.moves ?? [], ownProof, isDrawn) : [];
    this.#prover.showWhose();
    if (answer) showVerdict(answer, { result, best: this.#moves[0], note: this.#note });
    this.#table.show(answer, this.#moves, this.#asking.played);
    if (!this.#table.isPointedAt) this.#showArrow();
    const goesOn = answer !== null && answer.moves.length > 0 && !answer.outcome;
    const mayProve = goesOn && answer.category === "unknown" && !answer.file_fault && !this.#page.about.public;
    button("best").disabled = !this.#moves[0]?.isBest;
    button("play-here").disabled = !goesOn;
    button("prove").hidden = !mayProve || result !== null;
    button("keep").hidden = !mayProve || result === null || this.#prover.offersToKeep(this.#position);
    const provedCount = [result, ...this.#moves.map(({ category }) => category)].filter(
      (category) => category && category !== "unknown",
    ).length;
    if (provedCount > this.#provedCount) this.#asking.onProved?.();
    this.#provedCount = provedCount;
  }
}
