// The view of a game. The server keeps the game and its clocks. This view shows them, and polls while the engine is
// thinking or a clock can run out.
import { Latest, Refusal, checkedUpload, download, get, post, request } from "../api.js";
import { agrees, on, showError } from "../dialogs.js";
import { button, element, html, input, scoreSheet, select, setText } from "../dom.js";
import { sidesOf, turnOf } from "../fen.js";
import { messageOf, sentence } from "../words.js";
import { Clocks } from "./clocks.js";
import { GameForm } from "./form.js";

/** @param {GameState} game */
const moverOf = (game) => (turnOf(game.fen) === "w" ? 0 : 1);

/** @param {GameState} game */
const isPersonsTurn = (game) => game.outcome === null && !game.machines[moverOf(game)];

/** @param {GameState} game */
function statusOf(game) {
  if (game.outcome !== null) return game.outcome;
  if (game.machines[moverOf(game)]) return "The engine is thinking…";
  const duty = game.legal[0].san.includes("x") ? ", and must capture" : "";
  return `${sidesOf(game.fen)[0]} to move${game.check ? ", in check" : ""}${duty}`;
}

/** @implements {View} */
export class Player {
  /** @type {View["keys"]} */
  keys = {};
  #latest = new Latest();
  #clocks = new Clocks();
  #page;
  #board;
  #form;
  /** @type {GameState | null} */
  #game = null;
  #timer = 0;
  #isCutOff = false;

  // The game and the players for which the board was last oriented.
  #turnedFor = "";

  /** @type {{file: File, number: string, id: string, plies: number} | undefined} the last to be uploaded */
  #upload;

  /**
   * @param {Page} page
   * @param {import("../board/board.js").Board} board
   */
  constructor(page, board) {
    this.#page = page;
    this.#board = board;
    this.#form = new GameForm(page);
    on(element("new-game"), "submit", async () => {
      const query = await this.#form.forNewGame();
      if (!(await this.#mayLeave())) return;
      this.#open(await post("games", query));
      this.#form.noteStart();
    });
    element("new-game").addEventListener("change", ({ target }) => {
      if (target === select("start") && page.place.game === "") this.#preview().catch(showError);
    });
    on(button("load"), "click", () => input("file").click());
    on(input("file"), "change", async () => {
      const file = input("file").files?.[0];
      input("file").value = "";
      if (file && (await this.#mayLeave())) await this.#load(file, "1");
    });
    on(select("saved-game"), "change", async () => {
      const [upload, number] = [this.#upload, select("saved-game").value];
      select("saved-game").value = upload?.number ?? "";
      if (upload && (await this.#mayLeave())) await this.#load(upload.file, number);
    });
    on(button("save"), "click", () =>
      download(`${this.#route}/save`, select("format").value ? { format: select("format").value } : {}),
    );
    on(button("review-game"), "click", async () =>
      page.review(await (await request(`${this.#route}/save`, { format: "pgn" })).blob()),
    );
    on(button("undo"), "click", async () => (await this.#mayUndo()) && this.#act("undo"));
    on(button("flip"), "click", () => this.#act("flip"));
    on(
      button("resign"),
      "click",
      async () => (await agrees("Resign this game?", "Resign the game")) && this.#act("resign"),
    );
    on(button("hint"), "click", () => {
      this.#clocks.hold();
      setText("advice", "Thinking…");
      return this.#act("hint");
    });
    on(select("game-strength"), "change", async () => {
      const strength = select("game-strength").value;
      select("game-strength").value = String(this.#game?.strength);
      if (await agrees(`Change the engine's strength to ${strength} for the rest of this game?`, "Change it"))
        await this.#act("strength", { strength });
    });
    on(element("typing"), "submit", async () => {
      await this.#act("move", { move: input("typed-move").value });
      input("typed-move").value = "";
    });
  }

  /**
   * @param {Shown} position
   */
  async startFrom({ rules, fen }) {
    /** @type {GameState | null} */
    const game = this.#page.place.game === "" ? null : await get(this.#route).catch(() => null);
    if (!(await this.#mayLeave(game))) return;
    this.#form.startFrom(fen);
    this.#page.go({ view: "play", rules, game: "" });
  }

  // The position on the board, if a game is there.
  get shown() {
    return this.#game && { rules: this.#game.rules, fen: this.#game.fen };
  }

  leave() {
    this.#latest.start();
    clearTimeout(this.#timer);
    this.#clocks.hold();
    this.#game = null;
    for (const side of [0, 1]) element(`side-${side}`).hidden = true;
  }

  async show() {
    const { game } = this.#page.place;
    if (game !== this.#upload?.id) setText("notices", "");
    select("saved-game").hidden = game !== this.#upload?.id || select("saved-game").length < 2;
    element("game").hidden = element("typing").hidden = game === "";
    await (game === "" ? this.#preview() : this.#poll());
  }

  async #preview() {
    const isLatest = this.#latest.start();
    const fen = await this.#form.startFen();
    if (isLatest()) this.#board.show(fen);
  }

  async #mayLeave(game = this.#game) {
    const isUnderWay =
      game?.outcome === null && game.moves.length > (game.id === this.#upload?.id ? this.#upload.plies : 0);
    return !isUnderWay || agrees("A game is under way. Leave it for another?", "Leave the game");
  }

  async #mayUndo() {
    const game = this.#game;
    const isOnRecord =
      game?.outcome !== null || (game.id === this.#upload?.id && game.moves.length <= this.#upload.plies);
    return (
      !isOnRecord ||
      agrees(
        "Undo changes this game's record, and play goes on from there. To step through it, use Review.",
        "Undo anyway",
      )
    );
  }

  /** @param {GameState} game */
  #open(game) {
    // Close a game between two engines, which would otherwise go on with nobody watching.
    if (this.#game?.machines.every(Boolean)) post(`${this.#route}/close`).catch(showError);
    this.#page.go({ game: game.id, rules: game.rules });
    this.#showGame(game);
    this.#board.bringIntoView();
  }

  /**
   * @param {File} file
   * @param {string} number of the game in the file
   */
  async #load(file, number) {
    /** @type {GameState} */
    let game;
    try {
      game = await post("games/load", { ...this.#form.forUpload, game: number }, checkedUpload(file));
    } catch (error) {
      throw new Error(`Could not load ${file.name}: ${messageOf(error)}`);
    }
    this.#upload = { file, number, id: game.id, plies: game.moves.length };
    select("saved-game").replaceChildren(
      ...(game.games ?? []).map((title, place) => new Option(`${place + 1}. ${title}`, `${place + 1}`)),
    );
    select("saved-game").value = number;
    setText("notices", (game.notices ?? []).map(sentence).join(" "));
    this.#open(game);
  }

  get #route() {
    return `games/${encodeURIComponent(this.#page.place.game)}`;
  }

  // Fetches the game's state. If the server does not answer, it keeps retrying.
  async #poll() {
    const isLatest = this.#latest.start();
    try {
      /** @type {GameState} */
      const game = await get(this.#route);
      if (isLatest()) this.#showGame(game);
    } catch (error) {
      if (!isLatest()) return;
      if (error instanceof Refusal) this.#page.go({ game: "" }, { replace: true });
      else this.#awaitServer();
      showError(error);
    }
  }

  #awaitServer() {
    this.#isCutOff = true;
    if (this.#game) this.#showChange(this.#game);
    this.#clocks.hold();
    this.#board.accept(null);
    setText("status", "Waiting for the server…");
    this.#timer = setTimeout(() => this.#poll(), 1000);
  }

  /**
   * @param {string} action
   * @param {Record<string, string>} [query]
   */
  async #act(action, query) {
    clearTimeout(this.#timer);
    const isLatest = this.#latest.start();
    try {
      /** @type {GameState} */
      const game = await post(`${this.#route}/${action}`, query);
      if (isLatest()) this.#showGame(game);
    } catch (error) {
      if (!isLatest()) return;
      // Redraw the last known state, because the board may show a move that the server did not accept.
      if (this.#game) this.#showChange(this.#game);
      if (error instanceof Refusal) await this.#poll();
      else this.#awaitServer();
      throw error;
    }
  }

  /** @param {GameState} game */
  #showGame(game) {
    const essence = (/** @type {GameState | null} */ state) =>
      String([state?.id, state?.fen, state?.outcome, state?.machines, state?.strength]);
    if (this.#isCutOff) showError();
    if (this.#isCutOff || essence(this.#game) !== essence(game)) this.#showChange(game);
    this.#isCutOff = false;
    this.#game = game;
    if (game.hint) {
      setText("advice", `Hint: ${game.hint.words}.`);
      this.#board.showArrow(game.hint.uci, !game.hint.exact);
    }
    this.#clocks.show(game.clocks, game.outcome === null ? moverOf(game) : null);
    clearTimeout(this.#timer);
    const left = game.clocks[moverOf(game)];
    if (game.outcome !== null || (isPersonsTurn(game) && left === null)) return;
    this.#timer = setTimeout(() => this.#poll(), isPersonsTurn(game) ? Math.min(Number(left) + 20, 30_000) : 150);
  }

  /** @param {GameState} game */
  #showChange(game) {
    const hasOneEngine = game.machines[0] !== game.machines[1];
    const personsTurn = isPersonsTurn(game);
    if (this.#turnedFor !== String([game.id, game.machines])) this.#board.turn(hasOneEngine && game.machines[0]);
    this.#turnedFor = String([game.id, game.machines]);
    const passed = game.moves.at(-1)?.san === "--";
    this.#board.show(game.fen, game.moves.at(passed ? -2 : -1)?.uci);
    const submit = (/** @type {string} */ move) => void this.#act("move", { move }).catch(showError);
    if (personsTurn) this.#board.accept({ moves: game.legal.map(({ uci }) => uci), onMove: submit, onRefused: submit });

    select("game-strength").value = String(game.strength);
    element("game-strength-field").hidden = !game.machines.includes(true) || game.outcome !== null;
    setText("game-rules", `Playing ${game.rules}`);
    setText("status", statusOf(game));
    setText("advice", passed ? `${sidesOf(game.fen)[1]} has no move, and passes.` : "");
    for (const [side, name] of ["White", "Black"].entries()) {
      setText(`player-${side}`, `${name}: ${game.machines[side] ? "engine" : hasOneEngine ? "you" : "person"}`);
      element(`side-${side}`).hidden = false;
      element(`side-${side}`).classList.toggle("moving", game.outcome === null && side === moverOf(game));
    }
    button("undo").disabled = game.outcome === null && (!personsTurn || game.moves.length === 0);
    button("flip").disabled = !personsTurn || !hasOneEngine;
    button("hint").disabled = button("resign").disabled = !personsTurn;
    button("review-game").disabled = game.moves.length === 0;
    button("review-game").classList.toggle("primary", game.outcome !== null);
    const record = element("record");
    record.replaceChildren(...scoreSheet(game.start, game.moves, ({ san }) => html("b", {}, san)));
    if (game.outcome !== null) record.append(html("b", {}, game.result));
    record.scrollTop = record.scrollHeight;
  }
}
