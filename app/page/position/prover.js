// The card of a proof that the user has asked for. The proof goes on while other positions are shown.
import { Latest, follow, get, post } from "../api.js";
import { on } from "../dialogs.js";
import { button, element, setText } from "../dom.js";
import { counted, nodesText, sentence } from "../words.js";
import { lineOfButtons } from "./moves.js";
import { resultInWords } from "./verdict.js";

/** @param {Proof} proof */
function statusOf({ phase, fen, result, kept, positions, nodes, seconds, attacker, replies, replies_proved, error }) {
  const work = `${nodesText(nodes)} in ${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (phase === "failed") return sentence(error);
  if (result) {
    const size = positions ? ` The proof has ${counted(positions, "position", "positions")}.` : "";
    return `${resultInWords(fen, result)}.${size} ${kept ? "It is kept with the tables." : `It took ${work}.`}`;
  }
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
    on(button("proof-on"), "click", () => this.proof && this.start(this.proof, false));
    on(button("proof-keep"), "click", () => this.proof && this.start(this.proof, true));
    on(button("proof-visit"), "click", () => this.proof && listener.visit(this.proof, []));
    on(button("proof-close"), "click", () => {
      element("proof").hidden = true;
      return post("proof/close", { id: this.proof?.id ?? "" });
    });
  }

  async resume() {
    /** @type {Proof} */
    const proof = await get("proof");
    if (proof.phase === "running") await this.#watch(proof);
  }

  /**
   * @param {Shown} position
   * @param {boolean} keep
   */
  async start({ rules, fen }, keep) {
    await this.#watch(await post("proof", { rules, fen, keep: keep ? 1 : 0 }));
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
    return follow("proof", first, this.#latest.start(), (proof) => {
      this.proof = proof;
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
