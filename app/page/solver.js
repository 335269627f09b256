// The card that gives a position's verdict or, where tables are missing, their cost and the button that builds them.
import { Latest, Refusal, get, post } from "./api.js";
import { button, capitalised, counted, element, messageOf, on, showError } from "./dom.js";
import { sidesOf } from "./fen.js";

const PARTIAL_TABLES =
  "Partial tables follow no spawn that adds a man: their wins and losses are certain, and the rest is undecided.";

/** @param {number} bytes */
function sizeText(bytes) {
  const power = Math.max(1, Math.floor(Math.log2(bytes + 1) / 10));
  const size = bytes / 1024 ** power;
  return `${size < 10 && power > 1 ? size.toFixed(1) : Math.ceil(size)} ${"KMGT"[power - 1]}iB`;
}

/** @param {number} seconds */
function durationText(seconds) {
  if (seconds < 1) return "under a second";
  return `about ${seconds < 100 ? counted(Math.round(seconds), "second", "seconds") : `${Math.round(seconds / 60)} minutes`}`;
}

/** @type {(headline: string, detail: string) => void} */
function say(headline, detail) {
  element("verdict-headline").textContent = headline;
  element("verdict-detail").textContent = detail;
}

export class Solver {
  #latest = new Latest();
  #building = false;

  // Whether the build that was priced is a partial one.
  #isPartial = false;
  #page;
  #onSolved;

  /**
   * @param {Page} page
   * @param {(summary: string) => void} onSolved called if the page still has the position that was solved
   */
  constructor(page, onSolved) {
    this.#page = page;
    this.#onSolved = onSolved;
    on(button("solve"), "click", async () => {
      const { rules, fen } = page.place;
      button("solve").hidden = true;
      const partial = this.#isPartial ? "1" : "0";
      await this.#watch(
        post("build", { rules, fen, partial }),
        () => page.place.fen === fen && page.place.rules === rules,
      );
    });
    on(button("cancel"), "click", () => post("build/cancel"));
  }

  // Takes up a build that was started before the page was loaded.
  async resume() {
    /** @type {Build} */
    const build = await get("build");
    if (build.phase === "building") await this.#watch(Promise.resolve(build), () => false);
  }

  /** @param {unknown} error */
  showProblem(error) {
    this.#latest.start();
    say(
      error instanceof Refusal ? "Not a legal position" : "No answer",
      messageOf(error).replace(/^Bad FEN '.*?': (.)/, (_, first) => first.toUpperCase()),
    );
    element("solver").hidden = !this.#building;
  }

  /**
   * @param {Exploration} answer
   * @param {string} [note] replaces the usual line above the verdict
   */
  async show(answer, note) {
    const isLatest = this.#latest.start();
    const toMove = answer.moves.length === 0 ? "The game is over" : `${sidesOf(answer.fen)[0]} to move`;
    const unknown = answer.undecided ? "Undecided" : "Not solved yet";
    const headline =
      answer.category === "unknown" ? unknown : answer.verdict.replace(/^\w+ to move\. | \(.*\)|\.$/g, "");
    say(headline, note ? `${note} · ${toMove}` : toMove);
    if (this.#building) return;
    const isWhole = answer.category !== "unknown" && answer.dtw !== null && answer.dtz !== null;
    if (isWhole) element("solver").hidden = true;
    /** @type {Cost | null} */
    const cost = isWhole ? null : await get("cost", { rules: this.#page.place.rules, fen: answer.fen });
    if (cost && isLatest() && !this.#building) this.#showCost(cost, answer);
  }

  /** @type {(cost: Cost, answer: Exploration) => void} */
  #showCost = (cost, answer) => {
    const price = "refusal" in cost ? cost.partial : cost;
    const canSolve = price !== undefined && price.tables > 0;
    const hasPartial = answer.source === "partial" || answer.undecided;
    this.#isPartial = "refusal" in cost;
    element("solver").hidden = !canSolve && answer.source === "proof";
    button("solve").hidden = !canSolve;
    if (canSolve) {
      const action = answer.category === "unknown" ? "Solve this board" : "Add the distances";
      const inFull = hasPartial ? "Solve in full" : action;
      button("solve").textContent = this.#isPartial ? "Solve in part" : inFull;
      element("cost").textContent =
        (this.#isPartial ? `The spawns put the full tables out of reach. ${PARTIAL_TABLES} ` : "") +
        `It needs ${counted(price.tables, "table", "tables")}: ${durationText(price.seconds)}, ` +
        `${sizeText(price.disk_bytes)} of disk and ${sizeText(price.memory_bytes)} of memory.`;
      return;
    }
    if (hasPartial) {
      element("cost").textContent = `${PARTIAL_TABLES} The full ones are out of reach.`;
      return;
    }
    if (answer.category === "unknown") element("verdict-headline").textContent = "Beyond the tables";
    element("cost").textContent = capitalised(
      `${"refusal" in cost ? cost.refusal : (answer.reason ?? "a file is damaged; run antibase verify")}.`,
    );
  };

  /**
   * @param {Promise<Build>} started
   * @param {() => boolean} isStillShown
   */
  async #watch(started, isStillShown) {
    /** @param {boolean} building */
    const showBar = (building) => {
      this.#building = building;
      for (const id of ["solver", "progress", "cancel"]) element(id).hidden = !building;
      button("solve").hidden = true;
    };
    /** @type {Build | undefined} */
    let build;
    try {
      showBar(true);
      element("progress").setAttribute("value", "0");
      for (build = await started; build?.phase === "building"; build = await get("build")) {
        const left =
          build.share_done > 0.05 ? `, ${durationText(build.seconds * (1 / build.share_done - 1))} left` : "";
        element("progress").setAttribute("value", String(build.share_done));
        element("cost").textContent =
          `Solving ${build.table}: ${build.tables_done} of ${counted(build.tables, "table", "tables")}${left}.`;
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    } finally {
      showBar(false);
      if (build?.phase === "done" && isStillShown()) {
        this.#onSolved(
          `${counted(build.tables, "table", "tables")} solved in ${build.seconds.toFixed(build.seconds < 1 ? 2 : 1)} s`,
        );
      } else {
        this.#page.go({}, { replace: true });
      }
    }
    if (build?.phase === "failed") showError(build.error);
  }
}
