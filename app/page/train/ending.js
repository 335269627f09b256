// The form that draws an ending to practise, and builds its table if that is missing.
import { Refusal, get, post } from "../api.js";
import { on } from "../dialogs.js";
import { button, element, html, input, select, setText } from "../dom.js";
import { followBuild, priceText } from "../position/solver.js";
import { sentence } from "../words.js";

const FIELDS = [...["ending", "length"].map(input), ...["goal", "side", "train-board"].map(select)];

export class EndingForm {
  #page;

  // The table that the Build button is for.
  /** @type {Record<string, string>} */
  #missing = {};

  /**
   * @param {Page} page
   * @param {() => unknown} onBuilt
   */
  constructor(page, onBuilt) {
    this.#page = page;
    select("train-board").append(
      ...page.about.boards.map(({ name }) => html("option", {}, name)),
      new Option("The edited board", ""),
    );
    const kept = JSON.parse(localStorage.getItem("ending") ?? "{}");
    for (const field of FIELDS) field.value = kept[field.id] ?? field.value;
    element("new-exercise").addEventListener("change", () => {
      localStorage.setItem("ending", JSON.stringify(Object.fromEntries(FIELDS.map(({ id, value }) => [id, value]))));
      this.#showUsualLength();
    });
    this.#showUsualLength();
    on(button("build-ending"), "click", async () => (await this.#build()) && onBuilt());
    on(button("cancel-ending"), "click", () => post("build/cancel"));
  }

  #showUsualLength() {
    input("length").placeholder = select("goal").value === "draw" ? "20" : "10 or more";
  }

  /** @returns {Promise<{fen: string, material: string, hold: number} | null>} nothing if its table is missing */
  async draw() {
    const { place, setup } = this.#page;
    const table = {
      rules: place.rules,
      board: select("train-board").value || setup.layout,
      material: input("ending").value,
    };
    const [goal, length, turn] = [select("goal").value, input("length").value.trim(), select("side").value];
    const wishes = { ...(goal && { [goal]: 1 }), ...(length && { length }), ...(turn && { turn }) };
    element("missing-ending").hidden = true;
    try {
      return await post("training/ending", { ...table, ...wishes, seed: Math.floor(Math.random() * 2 ** 31) });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 409)) throw error;
      /** @type {Cost} */
      const cost = await get("cost", table);
      if ("refusal" in cost) throw new Error(`${sentence(error.message)} ${sentence(cost.refusal)}`);
      this.#missing = table;
      setText("ending-cost", `${sentence(error.message)} It needs ${priceText(cost)}`);
      this.#showBuilding(false);
      element("missing-ending").scrollIntoView({ block: "nearest" });
      return null;
    }
  }

  /** @param {boolean} isBuilding */
  #showBuilding(isBuilding) {
    element("missing-ending").hidden = false;
    button("build-ending").hidden = isBuilding;
    button("cancel-ending").hidden = element("ending-progress").hidden = !isBuilding;
  }

  async #build() {
    this.#showBuilding(true);
    try {
      const build = await followBuild(post("build", this.#missing), "ending-progress", "ending-cost");
      if (build.phase === "failed") throw new Error(build.error);
      return build.phase === "done";
    } finally {
      element("missing-ending").hidden = true;
    }
  }
}
