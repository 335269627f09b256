// The search that starts automatically on the position shown, and its status row.
import { Latest, Refusal, follow, post } from "../api.js";
import { on, showError } from "../dialogs.js";
import { button, element, input, setText } from "../dom.js";
import { nodesText, sentence } from "../words.js";

/** @param {LiveFindings} findings */
function statusOf({ phase, depth, nodes, error, waiting, isCutOff }) {
  if (isCutOff) return "Waiting for the server…";
  if (phase === "failed") return sentence(error);
  if (phase === "done") return "Every move is proved";
  if (phase !== "running") return depth > 0 ? `Stopped at depth ${depth}` : "Stopped";
  if (waiting) return "Waiting for its turn…";
  return depth > 0 ? `Depth ${depth}, ${nodesText(nodes)}` : "Starting…";
}

export class LiveSearch {
  #latest = new Latest();
  #onChange;
  /** @type {import("../api.js").Query | null} */
  #query = null;

  // The server runs whichever search it was asked for last, so each request waits for the previous one to keep them in
  // order.
  /** @type {Promise<LiveFindings | null>} */
  #started = Promise.resolve(null);

  /** @type {LiveFindings | null} */
  findings = null;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    const toggle = input("searches");
    toggle.checked = localStorage.getItem("searches") !== "no";
    on(toggle, "change", () => {
      localStorage.setItem("searches", toggle.checked ? "yes" : "no");
      toggle.blur();
      return toggle.checked ? this.#search() : this.stop();
    });
    on(button("search-on"), "click", () => this.#search());
  }

  /** @param {import("../api.js").Query} query */
  show(query) {
    this.#query = query;
    element("live").hidden = false;
    this.#showStatus("");
    if (input("searches").checked) this.#search().catch(showError);
  }

  leave() {
    this.#latest.start();
    this.stop();
    this.#query = this.findings = null;
    element("live").hidden = true;
  }

  stop() {
    // A failed cancel is ignored, because the server stops a search by itself once nobody polls it.
    this.#started = this.#started
      .then((task) => task && post("analysis/cancel", { id: task.id }))
      .then(
        () => null,
        () => null,
      );
  }

  async #search() {
    const isLatest = this.#latest.start();
    const query = this.#query ?? {};
    /** @type {Promise<LiveFindings | null>} */
    const started = this.#started.then(() => (isLatest() ? post("analysis", query) : null));
    this.#started = started.catch(() => null);
    const first = await started.catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (isLatest()) this.#showStatus(sentence(error.message), "failed");
      return null;
    });
    if (!first) return;
    await follow("analysis", first, isLatest, (findings) => {
      // A restarted search has no moves at first, so keep the earlier findings until it has some.
      if (findings.moves.length > 0) this.findings = findings;
      this.#showStatus(statusOf(findings), findings.phase);
      this.#onChange();
    });
  }

  /**
   * @param {string} text
   * @param {Task["phase"]} [phase]
   */
  #showStatus(text, phase) {
    setText("live-status", text);
    button("search-on").hidden = !input("searches").checked || !phase || phase === "running" || phase === "done";
  }
}
