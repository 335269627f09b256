// The cost of the tables that a position lacks, and the button that builds them.
import { Latest, get, pause, post } from "../api.js";
import { on } from "../dialogs.js";
import { button, element, setText } from "../dom.js";
import { countOfMen } from "../fen.js";
import { counted, durationText, sentence, sizeText } from "../words.js";

const PARTIAL_TABLES =
  "Partial tables follow no spawn that adds a man: their wins and losses are certain, and the rest is undecided.";

const MOST_MEN = 7;

/** @type {(answer: Exploration) => string} */
function actionFor(answer) {
  if (answer.file_fault) return "Build it again";
  if (answer.source === "partial" || answer.undecided) return "Solve in full";
  return answer.source === "table" ? "Solve the rest" : "Solve this board";
}

/** @param {Price} price */
export const priceText = ({ tables, seconds, disk_bytes, memory_bytes }) =>
  `${counted(tables, "table", "tables")}: ${durationText(seconds)}, ${sizeText(disk_bytes)} of disk and ${sizeText(memory_bytes)} of memory.`;

/** @type {(cost: Cost, answer: Exploration) => string} */
function costText(cost, answer) {
  const isPartial = answer.source === "partial" || answer.undecided;
  const inPart = cost.partial?.tables ? `In part it needs ${priceText(cost.partial)} ${PARTIAL_TABLES}` : "";
  if (!("refusal" in cost)) return cost.tables > 0 ? `It needs ${priceText(cost)} ${inPart}` : "";
  if (inPart) return `The spawns put the full tables out of reach. ${inPart}`;
  if (isPartial) return `${PARTIAL_TABLES} The full ones are out of reach.`;
  if (answer.category !== "unknown") return "";
  const men = countOfMen(answer.fen);
  return men > MOST_MEN
    ? `There is no table to solve: a table holds at most ${MOST_MEN} men, and here are ${men}.`
    : sentence(`No tables: ${cost.refusal}`);
}

/**
 * Shows a build's progress until it ends, and returns its last state.
 * @param {Promise<Build>} started
 * @param {string} barId
 * @param {string} textId
 */
export async function followBuild(started, barId, textId) {
  let build = await started;
  while (build.phase === "building") {
    const left = build.share_done > 0.05 ? `, ${durationText(build.seconds * (1 / build.share_done - 1))} left` : "";
    element(barId).setAttribute("value", String(build.share_done));
    setText(
      textId,
      `Solving ${build.table}: ${build.tables_done} of ${counted(build.tables, "table", "tables")}${left}.`,
    );
    await pause(100);
    /** @type {Build | undefined} */
    let next;
    while (!(next = await get("build").catch(() => undefined))) {
      setText(textId, "Waiting for the server…");
      await pause(1000);
    }
    build = next;
  }
  return build;
}

export class Solver {
  #latest = new Latest();
  #building = false;
  #onEnd;

  // The position whose cost is shown, and whose tables the buttons build.
  /** @type {Shown | null} */
  #priced = null;

  /** @param {(solved: Shown | null, summary: string) => Promise<void>} onEnd called however a build ends */
  constructor(onEnd) {
    this.#onEnd = onEnd;
    for (const [partial, id] of ["solve", "solve-in-part"].entries())
      on(
        button(id),
        "click",
        () => this.#priced && this.#watch(post("build", { ...this.#priced, partial }), this.#priced),
      );
    on(button("cancel"), "click", () => post("build/cancel"));
  }

  async resume() {
    /** @type {Build} */
    const build = await get("build");
    if (build.phase === "building") await this.#watch(Promise.resolve(build), null);
  }

  leave() {
    this.#latest.start();
    this.#priced = null;
    element("solver").hidden = !this.#building;
  }

  /**
   * @param {string} rules
   * @param {Exploration} answer
   */
  async show(rules, answer) {
    const isLatest = this.#latest.start();
    if (this.#building || answer.source === "rules") return;
    /** @type {Cost} */
    const cost = await get("cost", { rules, fen: answer.fen });
    if (!isLatest() || this.#building) return;
    this.#priced = { rules, fen: answer.fen };
    setText("cost", costText(cost, answer));
    element("solver").hidden = element("cost").textContent === "";
    button("solve").textContent = actionFor(answer);
    button("solve").hidden = "refusal" in cost || cost.tables === 0;
    button("solve-in-part").hidden = !cost.partial?.tables;
    button("solve-in-part").classList.toggle("primary", "refusal" in cost);
  }

  /** @param {boolean} building */
  #showBar(building) {
    this.#building = building;
    for (const id of ["solver", "progress", "cancel"]) element(id).hidden = !building;
    element("progress").setAttribute("value", "0");
    button("solve").hidden = button("solve-in-part").hidden = true;
  }

  /**
   * @param {Promise<Build>} started
   * @param {Shown | null} position
   */
  async #watch(started, position) {
    /** @type {Build | undefined} */
    let build;
    try {
      this.#showBar(true);
      build = await followBuild(started, "progress", "cost");
    } finally {
      this.#showBar(false);
      const time = `${build?.seconds.toFixed(build.seconds < 1 ? 2 : 1)} s`;
      await this.#onEnd(
        position,
        build?.phase === "done" ? `${counted(build.tables, "table", "tables")} solved in ${time}` : "",
      );
    }
    if (build?.phase === "failed") throw new Error(build.error);
  }
}
