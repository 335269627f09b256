// The view that steps through a game and tries variations. The game's own record never changes.
import { Latest, Refusal, checkedUpload, download, follow, get, post } from "../api.js";
import { on, showError } from "../dialogs.js";
import { startPosition } from "../edit/edit.js";
import { button, element, html, select, setText } from "../dom.js";
import { sidesOf, turnOf } from "../fen.js";
import { messageOf, sentence } from "../words.js";
import { Graph } from "./graph.js";
import { takeGames } from "./opener.js";
import { Sheet, numbered } from "./sheet.js";
import { mainLineOf, triedLines } from "./tree.js";

/** @typedef {import("./tree.js").GameNode} GameNode */

/** @param {string | undefined} tag */
const known = (tag) => (tag && !/^[-?.]+$/.test(tag) ? [tag] : []);

/** @param {GameRecord} record */
function showPlayers({ tags, machines, result }) {
  for (const [side, color] of ["White", "Black"].entries()) {
    const rating = known(tags[`${color}Elo`]).map((elo) => ` (${elo})`);
    setText(`player-${side}`, (known(tags[color])[0] ?? (machines[side] ? `${color}: engine` : color)) + rating);
    setText(`clock-${side}`, result === "*" ? "" : result.split("-")[side].replace("1/2", "½"));
    element(`side-${side}`).hidden = false;
  }
}

/** @implements {View} */
export class Reviewer {
  keys = {
    ArrowLeft: "previous",
    ArrowRight: "next",
    ArrowUp: "first",
    Home: "first",
    ArrowDown: "last",
    End: "last",
  };
  #latest = new Latest();
  #latestSearch = new Latest();
  #page;
  #board;
  #panel;
  #sheet = new Sheet((node) => this.#goTo(node));
  #graph = new Graph((node) => this.#goTo(node));
  /** @type {GameRecord | null} */
  #record = null;
  /** @type {GameNode[]} */
  #mainLine = [];
  /** @type {GameNode | null} */
  #node = null;
  /** @type {Mark[]} */
  #marks = [];

  // Uploads of the variations are chained on this promise, so that they reach the server in order.
  /** @type {Promise<unknown>} */
  #told = Promise.resolve();
  #hasUntold = false;

  /**
   * @param {Page} page
   * @param {import("../board/board.js").Board} board
   * @param {import("../position/panel.js").PositionPanel} panel
   */
  constructor(page, board, panel) {
    this.#page = page;
    this.#board = board;
    this.#panel = panel;
    if (!page.about.public) takeGames((file) => this.open(file));
    on(button("first"), "click", () => this.#goTo(this.#mainLine[0]));
    on(button("previous"), "click", () => this.#goTo(this.#node?.parent));
    on(button("next"), "click", () => this.#goTo(this.#node?.next));
    on(button("last"), "click", () => this.#goTo(this.#mainLine.at(-1)));
    on(button("to-the-game"), "click", () =>
      this.#goTo(this.#node?.path.find(({ origin }) => origin !== "game")?.parent),
    );
    on(button("remove-variation"), "click", () => this.#removeVariation());
    on(button("save-review"), "click", async () => {
      if (this.#hasUntold)
        await this.#tell().catch((error) => showError(`The file lacks some variations: ${messageOf(error)}`));
      await download(`${this.#route}/save`);
    });
    on(button("review-cancel"), "click", () => post(`${this.#route}/cancel`));
    on(button("review-on"), "click", async () => this.#watch(await post(`${this.#route}/search`)));
    on(button("another"), "click", () => page.go({ review: "", at: "" }));
    on(select("games"), "change", async () => {
      const game = select("games").value;
      select("games").value = String(this.#record?.number);
      select("games").blur();
      this.#enter(await post(`${this.#route}/pick`, { game, rules: page.place.rules }));
    });
  }

  get #route() {
    return `reviews/${encodeURIComponent(this.#page.place.review)}`;
  }

  get shown() {
    return this.#record && this.#node && { rules: this.#record.rules, fen: this.#node.fen };
  }

  /** @param {Blob} file */
  async open(file) {
    try {
      this.#enter(await post("reviews", { rules: this.#page.place.rules }, checkedUpload(file)));
    } catch (error) {
      throw new Error(`Could not read ${file instanceof File ? file.name : "the game"}: ${messageOf(error)}`);
    }
  }

  /** @param {GameRecord} record */
  #enter(record) {
    this.#take(record);
    this.#board.turn(record.machines[0] && !record.machines[1]);
    this.#page.go({ view: "review", review: record.id, at: "" });
    this.#board.bringIntoView();
  }

  /** @param {GameRecord} record */
  #take(record) {
    this.#record = record;
    this.#mainLine = mainLineOf(record);
    this.#marks = [];
    this.#hasUntold = false;
  }

  leave() {
    this.#latest.start();
    this.#latestSearch.start();
    this.#panel.leave();
    this.#node = null;
    for (const side of [0, 1]) element(`side-${side}`).hidden = true;
  }

  async show() {
    const isLatest = this.#latest.start();
    const { review, at, rules } = this.#page.place;
    element("opener").hidden = review !== "";
    for (const id of ["record-card", "review-steps", "position"]) element(id).hidden = review === "";
    if (review === "") {
      this.#record = null;
      element("gauge").classList.add("empty");
      const start = await startPosition(rules, "plain");
      return void (isLatest() && this.#board.show(start));
    }
    try {
      /** @type {ReviewFindings} */
      const findings = await get(`${this.#route}/findings`);
      const record = this.#record?.id === review ? this.#record : /** @type {GameRecord} */ (await get(this.#route));
      if (!isLatest()) return;
      if (record !== this.#record) this.#take(record);
      this.#showRecord(record);
      this.#watch(findings).catch(showError);
      this.#goTo(
        [...this.#mainLine, ...this.#mainLine[0].descendants].find(({ fen }) => fen === at) ?? this.#mainLine[0],
      );
    } catch (error) {
      if (error instanceof Refusal && isLatest()) this.#page.go({ review: "", at: "" }, { replace: true });
      throw error;
    }
  }

  /** @param {GameRecord} record */
  #showRecord(record) {
    const { tags, games, notices } = record;
    showPlayers(record);
    setText(
      "about-game",
      [...known(tags.Event), ...known(tags.UTCDate ?? tags.Date), record.rules, ...known(record.outcome ?? "")].join(
        " · ",
      ),
    );
    setText("review-notices", notices.map(sentence).join(" "));
    select("games").replaceChildren(
      ...games.map((title, place) => new Option(`${place + 1}. ${title}`, `${place + 1}`)),
    );
    select("games").value = String(record.number);
    select("games").hidden = games.length < 2;
    this.#showSheet();
  }

  #showSheet() {
    this.#sheet.show(this.#mainLine[0], this.#record?.result ?? "*");
    this.#sheet.mark(this.#mainLine, this.#marks);
  }

  /** @param {ReviewFindings} first */
  #watch(first) {
    return follow(`${this.#route}/findings`, first, this.#latestSearch.start(), (findings) => {
      const { phase, values, marks, summary, error } = findings;
      this.#marks = marks;
      this.#graph.show(this.#mainLine, values, marks);
      this.#sheet.mark(this.#mainLine, marks);
      this.#showMark();
      element("review-progress").setAttribute("value", String(findings.share_done));
      element("reviewing").hidden = phase !== "running";
      button("review-on").hidden = phase === "running" || phase === "done";
      setText(
        "summary",
        phase === "failed" ? sentence(error) : phase === "stopped" ? "The review was stopped before its end." : summary,
      );
    });
  }

  /** @param {GameNode | null | undefined} node */
  #goTo(node) {
    if (!node || !this.#record) return;
    this.#node = node;
    this.#page.note({ at: node.fen });
    showError();
    this.#board.show(node.fen, node.uci);
    this.#sheet.point(node);
    this.#graph.point(node);
    this.#showMark();
    for (const side of [0, 1]) element(`side-${side}`).classList.toggle("moving", turnOf(node.fen) === "wb"[side]);
    button("first").disabled = button("previous").disabled = node.parent === null;
    button("next").disabled = !node.next;
    button("last").disabled = node === this.#mainLine.at(-1);
    button("to-the-game").hidden = node.origin === "game";
    button("remove-variation").hidden = node.origin !== "user";
    const played = node.origin === "game" ? node.next?.uci : undefined;
    const asking = { rules: this.#record.rules, fen: node.fen, history: node.history, played };
    this.#panel.show({ ...asking, onSteps: (steps) => this.#try(node, steps) }).catch(showError);
  }

  // If the move that led to this position is marked as a mistake, explains why and offers the better move.
  #showMark() {
    const node = this.#node;
    const before = node?.parent;
    const mark = node?.origin === "game" ? this.#marks.find(({ ply }) => ply === node.ply) : undefined;
    const line = element("mark");
    const essence = mark ? JSON.stringify([node?.fen, mark]) : "";
    if (line.dataset.essence === essence) return;
    line.dataset.essence = essence;
    if (!node || !before || !mark) return line.replaceChildren();
    const better = on(html("button", { class: "link" }, mark.better.san), "click", () =>
      this.#try(before, [mark.better]),
    );
    line.className = mark.gave_away ? "mistake" : "doubt";
    line.replaceChildren(
      ...(mark.gave_away
        ? [
            `${numbered(node)}?? gave away ${sidesOf(before.fen)[0]}'s proved ${mark.gave_away}, which`,
            better,
            "keeps.",
          ]
        : [`${numbered(node)}? looks like a mistake. The engine prefers`, better]),
    );
  }

  /**
   * @param {GameNode} start
   * @param {Step[]} steps
   */
  #try(start, steps) {
    const end = start.tried(steps);
    if (end.origin === "user") this.#showSheet();
    this.#goTo(end);
    if (end.origin === "user") this.#tell().catch(showError);
  }

  // Removes the user's current variation, back to the point where it branches off.
  #removeVariation() {
    let first = this.#node;
    while (first?.parent?.origin === "user" && first.parent.children.length === 1) first = first.parent;
    if (!first?.parent) return;
    first.parent.children.splice(first.parent.children.indexOf(first), 1);
    this.#showSheet();
    this.#goTo(first.parent);
    return this.#tell();
  }

  #tell() {
    const [route, lines] = [this.#route, new Blob([triedLines(this.#mainLine[0])])];
    const told = this.#told.then(() => post(`${route}/variations`, {}, lines));
    this.#hasUntold = true;
    this.#told = told.then(
      () => (this.#hasUntold = false),
      () => (this.#hasUntold = true),
    );
    return told;
  }
}
