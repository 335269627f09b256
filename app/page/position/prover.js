// The card of a proof that the user has asked for. The proof goes on while other positions are shown. The
// browser remembers the card's position, and the server keeps a finished proof on its disk until it is asked for.
import { Latest, endOf, follow, get, post } from "../api.js";
import { agrees, on, showError } from "../dialogs.js";
import { button, element, setText } from "../dom.js";
import { counted, nodesText, sentence } from "../words.js";
import { lineOfButtons } from "./moves.js";
import { resultInWords } from "./verdict.js";

/** @type {(a: Shown | null, b: Shown | null) => boolean} */
export const isSame = (a, b) => a !== null && a.rules === b?.rules && a.fen === b.fen;

/**
 * A proof of the position that is on the server's disk, kept or not. If there is none, it has no result.
 * @type {(position: Shown) => Promise<Proof>}
 */
export async function foundProof({ rules, fen }) {
  /** @type {Proof} */
  const found = await get("proof/found", { rules, fen });
  return { ...found, id: "", seconds: 0, phase: found.result ? "done" : "none" };
}

/** @param {Proof} proof */
function statusOf(proof) {
  const { phase, fen, result, kept, positions, nodes, seconds, attacker, replies, replies_proved, error } = proof;
  const work = `${nodesText(nodes)} in ${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (proof.isCutOff) return "Waiting for the server…";
  if (phase === "failed") return sentence(error);
  if (result) {
    const size = positions ? ` The proof has ${counted(positions, "position", "positions")}.` : "";
    const state = kept
      ? "It is kept with the tables."
      : seconds > 0
        ? `It took ${work}.`
        : "The proof is not kept yet.";
    return `${resultInWords(fen, result)}.${size} ${state}`;
  }
  if (phase === "none") return "The server was restarted before it had a proof.";
  if (phase !== "running") return `Stopped with no proof, after ${work}.`;
  const share = replies ? `: ${replies_proved} of ${counted(replies, "reply", "replies")} refuted` : "";
  return attacker ? `Trying ${attacker}'s win${share}. ${sentence(work)}` : "Starting…";
}

export class ProverCard {
  #latest = new Latest();
  #listener;
  #line = "";

  /** @type {Proof | null} */
  proof = null;

  /** @param {{onResult(proof: Proof): unknown, isShown(position: Shown): boolean, visit(position: Shown, steps: Step[]): void}} listener */
  constructor(listener) {
    this.#listener = listener;
    on(button("proof-cancel"), "click", () => post("proof/cancel"));
    on(button("proof-on"), "click", () => this.proof && this.start(this.proof));
    on(button("proof-keep"), "click", () => this.proof && this.keep(this.proof));
    on(button("proof-visit"), "click", () => this.proof && listener.visit(this.proof, []));
    on(button("proof-close"), "click", () => {
      element("proof").hidden = true;
      localStorage.removeItem("proof");
      if (this.proof) listener.onResult(this.proof);
      return this.proof?.id && post("proof/close", { id: this.proof.id });
    });
  }

  // Whether the card is open, and offers to keep a proof of this position.
  /** @param {Shown | null} position */
  offersToKeep(position) {
    return !element("proof").hidden && !button("proof-keep").hidden && isSame(position, this.proof);
  }

  async resume() {
    /** @type {Proof} */
    const latest = await get("proof");
    /** @type {Shown | null} */
    const remembered = JSON.parse(localStorage.getItem("proof") ?? "null");
    if (latest.phase === "running") return this.#watch(latest);
    if (!remembered) return;
    const found = await foundProof(remembered);
    await this.#watch(isSame(remembered, latest) ? { ...latest, kept: latest.kept || found.kept } : found);
  }

  /** @param {Shown} position */
  async start({ rules, fen }) {
    const isAtWork = this.proof?.phase === "running" && !isSame({ rules, fen }, this.proof);
    if (isAtWork && !(await agrees("The prover is at work on another position. Stop that?", "Stop it"))) return;
    await this.#watch(await post("proof", { rules, fen }));
  }

  /**
   * Stores the position's proof. Any search on the card goes on meanwhile.
   * @param {Shown} position
   */
  async keep({ rules, fen }) {
    const buttons = [button("keep"), button("proof-keep")];
    /** @type {Proof} */
    const started = await post("proof/keep", { rules, fen });
    for (const one of buttons) one.disabled = true;
    const state = await endOf("proof/keep", started);
    for (const one of buttons) one.disabled = false;
    if (state.phase !== "done") throw new Error(state.error || "the proof was not kept; try again");
    if (this.proof?.result && isSame(state, this.proof)) this.#show((this.proof = { ...this.proof, kept: true }));
    this.#listener.onResult(state);
  }

  // Labels the card when its proof is for another position, so that it is not mistaken for the one on the board.
  showWhose() {
    const other = this.proof && !this.#listener.isShown(this.proof) ? this.proof : null;
    setText("proof-title", other ? "The prover, on another position" : "The prover");
    setText("proof-position", other ? `${other.fen}, ${other.rules}` : "");
    element("proof").classList.toggle("elsewhere", other !== null);
    button("proof-visit").hidden = other === null;
  }

  /** @param {Proof} first */
  #watch(first) {
    element("proof").hidden = false;
    localStorage.setItem("proof", JSON.stringify({ rules: first.rules, fen: first.fen }));
    return follow("proof", first, this.#latest.start(), (proof) => {
      this.proof = proof;
      // It may have finished just before the server went, or another tab may have started a proof.
      if (proof.isReplaced) this.resume().catch(showError);
      this.#show(proof);
      if (proof.result && proof.phase !== "running") this.#listener.onResult(proof);
    });
  }

  /** @param {Proof} proof */
  #show(proof) {
    const isRunning = proof.phase === "running";
    this.showWhose();
    setText("proof-status", statusOf(proof));
    element("proof-progress").hidden = button("proof-cancel").hidden = !isRunning;
    element("proof-progress").setAttribute(
      "value",
      String(proof.replies ? (proof.replies_proved ?? 0) / proof.replies : 0),
    );
    button("proof-close").hidden = isRunning;
    button("proof-on").hidden = isRunning || proof.result !== null;
    button("proof-keep").hidden = proof.phase !== "done" || proof.kept;
    setText("proof-line-title", proof.line.length === 0 ? "" : proof.result ? "Main line" : "Hardest line so far");
    const essence = String([proof.fen, ...proof.line.map(({ uci }) => uci)]);
    if (essence === this.#line) return;
    this.#line = essence;
    element("proof-line").replaceChildren(
      ...lineOfButtons(proof.fen, proof.line, (steps) => this.#listener.visit(proof, steps)),
    );
  }
}
