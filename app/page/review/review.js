// The view that steps through a game and tries variations. The game's own record never changes. The browser keeps the
// game's text, and gives it to the server again whenever that has lost it.
import { Latest, askAgainIfGone, download, follow, get, isGone, post } from "../api.js";
import { on, showError } from "../dialogs.js";
import { startPosition } from "../edit/edit.js";
import { button, element, select, setText } from "../dom.js";
import { GameChooser } from "../kept/chooser.js";
import { GameFile } from "../kept/file.js";
import { keep, onChangeInOtherTab, readKept } from "../kept/store.js";
import { messageOf, sentence } from "../words.js";
import { Graph } from "./graph.js";
import { forgetOldReviews, showEarlierReviews, takeGames } from "./opener.js";
import { known, showPlayers, showRemark } from "./remarks.js";
import { Sheet } from "./sheet.js";
import { mainLineOf } from "./tree.js";
import { Variations, newReview } from "./variations.js";

/** @typedef {import("./tree.js").GameNode} GameNode */

/** @param {ReviewFindings} findings */
function summaryOf({ phase, isCutOff, error, summary }) {
  if (isCutOff) return "Waiting for the server…";
  if (phase === "failed") return sentence(error);
  return phase === "stopped" ? "The review was stopped before its end." : summary;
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
  #chooser = new GameChooser("games", "games-search", (game) => this.#file && this.openGame(this.#file, { game }));
  /** @type {GameFile | null} */
  #file = null;
  /** @type {{record: GameRecord, mainLine: GameNode[], variations: Variations} | null} */
  #open = null;
  /** @type {GameNode | null} */
  #node = null;
  /** @type {ReviewFindings | null} */
  #findings = null;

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
    onChangeInOtherTab("reviews", () => this.#open?.variations.sync());
    on(button("first"), "click", () => this.#goTo(this.#open?.mainLine[0]));
    on(button("previous"), "click", () => this.#goTo(this.#node?.parent));
    on(button("next"), "click", () => this.#goTo(this.#node?.next));
    on(button("last"), "click", () => this.#goTo(this.#open?.mainLine.at(-1)));
    on(button("to-the-game"), "click", () =>
      this.#goTo(this.#node?.path.find(({ origin }) => origin !== "game")?.parent),
    );
    on(button("remove-variation"), "click", () => this.#removeVariation());
    on(button("restore-variation"), "click", () => this.#goTo(this.#open?.variations.restore()));
    on(button("save-review"), "click", async () => {
      await this.#open?.variations.sync();
      await this.#whileHosted(async () => {
        await post(`${this.#route}/variations`, {}, new Blob([this.#open?.variations.text ?? ""]));
        await download(`${this.#route}/save`);
      });
    });
    on(button("review-cancel"), "click", () => post(`${this.#route}/cancel`));
    on(button("review-on"), "click", async () =>
      this.#watch(await this.#whileHosted(() => post(`${this.#route}/search`))),
    );
    on(button("another"), "click", () => this.#showOpener(true));
    on(button("close-opener"), "click", () => this.#showOpener(false));
    on(button("make-report"), "click", () => page.go({ view: "report", opening: "" }));
  }

  get #route() {
    return `reviews/${encodeURIComponent(this.#page.place.review)}`;
  }

  get shown() {
    return this.#open && this.#node && { rules: this.#open.record.rules, fen: this.#node.fen };
  }

  // The review that this tab had open last, if the address has none.
  get latest() {
    return this.#page.place.review === "" && this.#open
      ? { review: this.#open.record.id, file: this.#file?.id ?? "" }
      : {};
  }

  /** @param {Blob} blob */
  async open(blob) {
    let file;
    try {
      file = await GameFile.upload(blob);
      if (file.games > 1) await file.keep();
      await this.openGame(file, {});
    } catch (error) {
      // None of its first games can be read, but a later one may.
      if (file && file.games > 1) {
        this.#file = file;
        this.#page.go({ view: "review", file: file.id });
      }
      throw new Error(`Could not read ${blob instanceof File ? blob.name : "the game"}: ${messageOf(error)}`);
    }
  }

  /**
   * @param {GameFile} file
   * @param {{game?: number, at?: string}} choice without a game, the first that can be read
   */
  async openGame(file, { game, at = "" }) {
    const query = { file: file.id, rules: this.#page.place.rules, ...(game && { game }) };
    /** @type {GameRecord & {number: number, first_error?: string}} */
    const record = await file.whileHosted(() => post("reviews", query));
    const source = { file: file.games > 1 ? file.id : "", number: record.number };
    await keep("reviews", record.id, (old) => ({ ...(old ?? newReview(record)), ...source }));
    this.#file = file;
    this.#take(record);
    this.#board.turn(record.machines[0] && !record.machines[1]);
    this.#page.go({ view: "review", review: record.id, file: source.file, at });
    this.#board.bringIntoView();
    if (record.first_error)
      showError(`Game 1 cannot be read, so game ${record.number} is shown. ${sentence(record.first_error)}`);
    await forgetOldReviews();
  }

  /** @param {GameRecord} record */
  #take(record) {
    if (record.id === this.#open?.record.id) return this.#open;
    const mainLine = mainLineOf(record);
    const variations = new Variations(record, mainLine[0], () => this.#open === open && this.#showTree());
    const open = { record, mainLine, variations };
    this.#findings = this.#node = null;
    setText("summary", "");
    return (this.#open = open);
  }

  /**
   * Makes a request about the review, which the server gets again if it has to.
   * @template T
   * @param {() => Promise<T>} ask
   */
  #whileHosted(ask) {
    const { review } = this.#page.place;
    return askAgainIfGone(ask, async () => {
      const game = this.#open?.record.id === review ? this.#open.record : await readKept("reviews", review);
      return game && post("reviews", { rules: game.rules }, new Blob([game.text]));
    });
  }

  leave() {
    this.#latest.start();
    this.#latestSearch.start();
    this.#panel.leave();
    this.#node = null;
    select("rules").disabled = false;
    for (const side of [0, 1]) element(`side-${side}`).hidden = true;
  }

  /** @param {boolean} isShown */
  async #showOpener(isShown) {
    const hasGame = this.#page.place.review !== "";
    element("opener").hidden = !isShown;
    element("record-card").hidden = isShown;
    button("close-opener").hidden = !hasGame;
    // The rules are the game's own. In the opener they are those for a game that names none.
    select("rules").disabled = !isShown;
    if (isShown) await showEarlierReviews(this.#page);
  }

  async #showFile() {
    const { file: id, review } = this.#page.place;
    if (id !== this.#file?.id) this.#file = id === "" ? null : await GameFile.kept(id);
    const file = this.#file;
    element("file-card").hidden = file === null;
    setText("file-name", file?.name ?? "");
    const kept = await readKept("reviews", review);
    await this.#chooser.show(file, kept?.file === id ? kept.number : 0);
  }

  async show() {
    const isLatest = this.#latest.start();
    const { review, at, rules } = this.#page.place;
    for (const id of ["review-steps", "position"]) element(id).hidden = review === "";
    this.#showFile().catch(showError);
    await this.#showOpener(review === "");
    if (review === "") {
      element("gauge").classList.add("empty");
      const start = await startPosition(rules, "plain");
      return void (isLatest() && this.#board.show(start));
    }
    try {
      /** @type {ReviewFindings} */
      const findings = await this.#whileHosted(() => get(`${this.#route}/findings`));
      /** @type {GameRecord} */
      const record = this.#open?.record.id === review ? this.#open.record : await get(this.#route);
      if (!isLatest()) return;
      const { mainLine, variations } = this.#take(record);
      await variations.sync();
      if (!isLatest()) return;
      this.#showRecord(record);
      this.#watch(findings).catch(showError);
      this.#goTo([...mainLine, ...mainLine[0].descendants].find(({ fen }) => fen === at) ?? mainLine[0]);
    } catch (error) {
      if (isGone(error) && isLatest()) this.#page.go({ review: "", at: "" }, { replace: true });
      throw error;
    }
  }

  /** @param {GameRecord} record */
  #showRecord({ tags, rules, outcome, notices }) {
    this.#page.note({ rules });
    const about = [...known(tags.Event), ...known(tags.UTCDate ?? tags.Date), rules, ...known(outcome ?? "")];
    setText("about-game", about.join(" · "));
    setText("review-notices", notices.map(sentence).join(" "));
    this.#showTree();
  }

  #showTree() {
    if (!this.#open) return;
    const { record, mainLine, variations } = this.#open;
    this.#sheet.show(mainLine[0], record);
    this.#sheet.mark(mainLine, this.#findings?.marks ?? []);
    button("restore-variation").hidden = !variations.canRestore;
    const removed = this.#node?.path.find((node) => !node.parent?.children.includes(node));
    if (removed) this.#goTo(removed.parent);
    else if (this.#node) this.#point(this.#node);
  }

  async #askForFindings() {
    const isLatest = this.#latestSearch.start();
    /** @type {ReviewFindings} */
    const findings = await this.#whileHosted(() => get(`${this.#route}/findings`));
    if (isLatest()) await this.#watch(findings);
  }

  /** @param {ReviewFindings} first */
  #watch(first) {
    return follow(`${this.#route}/findings`, first, this.#latestSearch.start(), (findings) => {
      const { phase, values, marks } = findings;
      if (findings.isReplaced) return void this.#askForFindings().catch(showError);
      this.#findings = findings;
      this.#graph.show(this.#open?.mainLine ?? [], values, marks);
      this.#sheet.mark(this.#open?.mainLine ?? [], marks);
      this.#showRemark();
      element("review-progress").setAttribute("value", String(findings.share_done));
      element("reviewing").hidden = phase !== "running";
      button("review-on").hidden = phase === "running" || phase === "done";
      setText("summary", summaryOf(findings));
    });
  }

  /** @param {GameNode} node */
  #point(node) {
    this.#sheet.point(node);
    this.#graph.point(node);
    button("first").disabled = button("previous").disabled = node.parent === null;
    button("next").disabled = !node.next;
    button("last").disabled = node === this.#open?.mainLine.at(-1);
    button("to-the-game").hidden = node.origin === "game";
    button("remove-variation").hidden = node.origin !== "user";
  }

  /** @param {GameNode | null | undefined} node */
  #goTo(node) {
    if (!node || !this.#open) return;
    const { record, variations } = this.#open;
    // An error that came with the game stays until the user moves on.
    if (this.#node) showError();
    this.#node = node;
    this.#page.note({ at: node.fen });
    this.#board.show(node.fen, node.uci);
    this.#point(node);
    showPlayers(record, node);
    this.#showRemark();
    this.#panel
      .show({
        rules: record.rules,
        fen: node.fen,
        history: node.history,
        played: node.origin === "game" ? node.next?.uci : undefined,
        onSteps: (steps) => this.#goTo(variations.add(node, steps)),
        // The server adds what any of its searches proves to the review.
        onProved: () => this.#findings?.phase !== "running" && this.#askForFindings().catch(showError),
      })
      .catch(showError);
  }

  #showRemark() {
    if (!this.#node || !this.#open) return;
    const { rules } = this.#open.record;
    showRemark(this.#node, this.#findings, {
      tryMove: (before, move) => this.#goTo(this.#open?.variations.add(before, [move])),
      train: ({ fen }) => this.#page.train({ name: "", rules, positions: [fen] }),
    });
  }

  // Removes the user's current branch, back to the nearest point where another leaves it.
  #removeVariation() {
    let first = this.#node;
    const forksLater = first?.descendants.some(({ children }) => children.length > 1);
    while (!forksLater && first?.parent?.origin === "user" && first.parent.children.length === 1) first = first.parent;
    if (first) this.#open?.variations.remove(first);
  }
}
