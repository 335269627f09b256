// The view that sums up a file's games for one player. The server remembers the games that it has reviewed, so a report
// that it has lost is quickly made again.
import { Latest, download, follow, get, isGone, post, request } from "../api.js";
import { on, showError } from "../dialogs.js";
import { button, element, html, input, setText } from "../dom.js";
import { startPosition } from "../edit/edit.js";
import { GameFile } from "../kept/file.js";
import { counted, durationText, sentence } from "../words.js";
import { OpeningTree } from "./tree.js";

// While the report grows, its tree is redrawn this often, in milliseconds.
const REDRAWING = 2000;

// A file is taken to be one player's if that player has at least this share of its games.
const OWNERS_SHARE = 0.2;

/** @param {Report} report */
function statusOf({ phase, isCutOff, games, share_done, seconds, error, errors, first_error, player }) {
  if (isCutOff) return "Waiting for the server…";
  if (phase === "failed") return sentence(error);
  const done = counted(games, "game", "games");
  const skipped = errors > 0 ? ` ${counted(errors, "is", "are")} left out, such as ${first_error}.` : "";
  if (phase === "done") return games + errors === 0 ? `No game has the player "${player}".` : `${done}.${skipped}`;
  if (phase !== "running") return `Stopped after ${done}.${skipped}`;
  const left = seconds > 3 && share_done > 0 ? `, and ${durationText(seconds * (1 / share_done - 1))} to go` : "";
  return `${done} so far${left}.${skipped}`;
}

/** @implements {View} */
export class Reporter {
  /** @type {View["keys"]} */
  keys = {};
  /** @type {Shown | null} */
  shown = null;
  #latest = new Latest();
  #page;
  #board;
  #tree;
  /** @type {GameFile | null} */
  #file = null;

  // What the report on the page is about, and the server's id for it.
  #subject = { player: "", thorough: false };
  #id = "";

  /**
   * @param {Page} page
   * @param {import("../board/board.js").Board} board
   */
  constructor(page, board) {
    this.#page = page;
    this.#board = board;
    this.#tree = new OpeningTree({
      openingOf: (query) => this.#ask((id) => get("report/opening", { ...query, id })),
      onChoice: (key, { fen, uci }, rules) => {
        if (key === page.place.opening && this.shown) return;
        page.note({ opening: key });
        this.shown = { rules, fen };
        board.turn(key.startsWith("black"));
        board.show(fen, uci);
      },
      onExample: ({ game, fen }) => this.#file && page.reviewGame(this.#file, { game, at: fen }),
    });
    on(element("report-form"), "submit", () => {
      const subject = { player: input("player").value.trim(), thorough: input("thorough").checked };
      localStorage.setItem("report", JSON.stringify({ file: page.place.file, ...subject }));
      page.go({ opening: "" }, { replace: true });
    });
    on(button("report-cancel"), "click", () => post("report/cancel"));
    on(button("report-on"), "click", () => this.#watch(true));
    on(button("report-back"), "click", () => page.go({ view: "review" }));
    on(button("save-puzzles"), "click", () => this.#ask((id) => download("report/puzzles", { id })));
    on(button("train-puzzles"), "click", async () => {
      const text = await (await this.#ask((id) => request("report/puzzles", { id }))).text();
      await page.train({ name: this.#file?.name ?? "", rules: "antichess", positions: text.trim().split("\n") });
    });
  }

  /**
   * Asks about the report that is shown. If the server has lost it or made another, it is made again.
   * @template T
   * @param {(id: string) => Promise<T>} ask
   */
  async #ask(ask) {
    const id = this.#id;
    try {
      return await ask(id);
    } catch (error) {
      if (!isGone(error)) throw error;
      if (id === this.#id) this.#watch(false).catch(showError);
      throw new Error("the server no longer had this report, so it is being made again");
    }
  }

  leave() {
    this.#latest.start();
    this.#tree.reset("");
    for (const id of ["report-status", "unsettled"]) setText(id, "");
    button("train-puzzles").hidden = button("save-puzzles").hidden = true;
    this.shown = null;
  }

  async show() {
    const isLatest = this.#latest.start();
    const { file: id, opening, rules } = this.#page.place;
    if (id !== this.#file?.id) this.#file = await GameFile.kept(id);
    const start = await startPosition(rules, "plain");
    if (!isLatest()) return;
    if (!this.#file) {
      this.#page.go({ view: "review", file: "" }, { replace: true });
      throw new Error("this browser no longer has that file; upload it again");
    }
    const { name, games, players } = this.#file;
    const chosen = JSON.parse(localStorage.getItem("report") ?? "{}");
    const owner = players[0]?.games >= OWNERS_SHARE * games ? players[0].name : "";
    this.#subject = chosen.file === id ? chosen : { player: owner, thorough: false };
    input("player").value = this.#subject.player;
    input("thorough").checked = this.#subject.thorough;
    element("players").replaceChildren(
      ...players.map((player) => html("option", { value: player.name }, counted(player.games, "game", "games"))),
    );
    setText("report-title", `Report on ${name}`);
    this.#board.show(start);
    this.#tree.reset(opening);
    await this.#watch(false);
  }

  /** @param {boolean} startsAgain whether to start it even if the server has this report */
  async #watch(startsAgain) {
    const isLatest = this.#latest.start();
    const { file, rules } = this.#page.place;
    const { player, thorough } = this.#subject;
    this.#id = "";
    /** @type {Report | undefined} */
    let first = await get("report");
    if (startsAgain || first?.file !== file || first.player !== player || first.thorough !== thorough)
      first = await this.#file?.whileHosted(() => post("report", { file, rules, player, thorough: Number(thorough) }));
    let drawn = { games: -1, at: -REDRAWING };
    if (!first || !isLatest()) return;
    this.#id = first.id;
    await follow("report", first, isLatest, (report) => {
      if (report.phase === "none") return void this.#watch(true).catch(showError);
      this.#showState(report);
      const isDue = report.phase !== "running" || drawn.games === 0 || performance.now() > drawn.at + REDRAWING;
      if (!isDue || report.games === drawn.games || report.isReplaced) return;
      drawn = { games: report.games, at: performance.now() };
      this.#tree.show(report.trees).catch(showError);
    });
  }

  /** @param {Report} report */
  #showState(report) {
    const { phase, share_done, puzzles, unsettled, games, early_moves } = report;
    setText("report-status", statusOf(report));
    element("report-status").dataset.report = report.id;
    element("reporting").hidden = phase !== "running";
    element("report-progress").setAttribute("value", String(share_done));
    button("report-on").hidden = phase === "running" || phase === "done";
    button("train-puzzles").hidden = button("save-puzzles").hidden = puzzles === 0;
    setText("train-puzzles", `Practise ${counted(puzzles, "missed win", "missed wins")}`);
    const more = `${counted(unsettled, "missed win makes", "missed wins make")} no puzzle, since some move there is not proved either way.`;
    setText("unsettled", unsettled > 0 ? more : "");
    element("openings-card").hidden = games === 0;
    setText("early-moves", String(early_moves));
  }
}
