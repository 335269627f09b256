// The view of a game. The server runs the game and its clocks, and the browser keeps a save of it. This view shows them,
// and polls while the engine is thinking or a clock can run out.
import { Latest, Refusal, download, isGone, post, request } from "../api.js";
import { diagram } from "../board/overlay.js";
import { agrees, on, onToggle, showError } from "../dialogs.js";
import { button, element, html, input, scoreSheet, select, setText } from "../dom.js";
import { sidesOf, turnOf } from "../fen.js";
import { GameChooser } from "../kept/chooser.js";
import { GameFile } from "../kept/file.js";
import { onChangeInOtherTab } from "../kept/store.js";
import { messageOf, sentence } from "../words.js";
import { Clocks } from "./clocks.js";
import { GameForm } from "./form.js";
import { keepGame, showOtherGames, stateOf, whileHosted } from "./games.js";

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
  #latestPreview = new Latest();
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

  // The file that was uploaded last, and the game that was loaded from it.
  /** @type {GameFile | null} */
  #file = null;
  #loaded = { id: "", plies: 0 };
  #chooser = new GameChooser(
    "saved-game",
    "saved-search",
    async (number) => (await this.#mayLeave()) && this.#load(number),
  );

  // The game whose record the user has agreed to change.
  #undoneGame = "";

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
      if (target === select("start")) this.#preview().catch(showError);
    });
    onChangeInOtherTab("games", () => this.#game && this.#poll());
    on(button("load"), "click", () => input("file").click());
    on(input("file"), "change", async () => {
      const blob = input("file").files?.[0];
      input("file").value = "";
      if (blob && (await this.#mayLeave())) await this.#upload(blob);
    });
    on(button("save"), "click", () => {
      const format = select("format").value;
      return whileHosted(page.place.game, () => download(`${this.#route}/save`, format ? { format } : {}));
    });
    on(button("review-game"), "click", async () => {
      const save = await whileHosted(page.place.game, () => request(`${this.#route}/save`, { format: "pgn" }));
      await page.review(await save.blob());
    });
    on(button("undo"), "click", async () => (await this.#mayUndo()) && this.#act("undo"));
    onToggle(button("flip"), () => this.#act("flip"));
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
  }

  /** @param {string} move */
  type(move) {
    return this.#act("move", { move });
  }

  // The address's game, or else the one that this tab had last.
  get latestGame() {
    return this.#page.place.game || (sessionStorage.getItem("game") ?? "");
  }

  /**
   * @param {Shown} position
   */
  async startFrom({ rules, fen }) {
    const game = this.latestGame === "" ? null : await stateOf(this.latestGame).catch(() => null);
    if (!(await this.#mayLeave(game))) return;
    this.#form.startFrom(fen);
    sessionStorage.removeItem("game");
    this.#page.go({ view: "play", rules, game: "" });
  }

  // The position on the board, if a game is there.
  get shown() {
    return this.#game && { rules: this.#game.rules, fen: this.#game.fen };
  }

  leave() {
    this.#latest.start();
    this.#latestPreview.start();
    clearTimeout(this.#timer);
    this.#clocks.hold();
    this.#game = null;
    for (const side of [0, 1]) element(`side-${side}`).hidden = true;
  }

  async show() {
    const { game } = this.#page.place;
    if (game !== this.#loaded.id) setText("notices", "");
    element("game").hidden = element("typing").hidden = game === "";
    await Promise.all([game !== "" && this.#poll(), this.#preview(), showOtherGames(this.#page), this.#recallFile()]);
  }

  // Brings back the uploaded file's list after a reload.
  async #recallFile() {
    const file = this.#file ? null : await GameFile.kept(sessionStorage.getItem("file of saves") ?? "");
    if (!file || this.#file) return;
    this.#file = file;
    element("saved-games").hidden = false;
    await this.#chooser.show(file, 0);
  }

  // Shows the next game's start: on the board if that is free, and otherwise in the form.
  async #preview() {
    const isLatest = this.#latestPreview.start();
    const isBoardFree = this.#page.place.game === "";
    element("start-preview").hidden = isBoardFree || select("start").value === "usual";
    const fen = await this.#form.startFen();
    if (!isLatest()) return;
    if (isBoardFree) this.#board.show(fen);
    element("start-preview").replaceChildren(diagram(fen));
    element("start-preview").setAttribute("aria-label", `The next game starts from ${fen}`);
  }

  async #mayLeave(game = this.#game) {
    const isUnderWay =
      game?.outcome === null && game.moves.length > (game.id === this.#loaded.id ? this.#loaded.plies : 0);
    return !isUnderWay || agrees("A game is under way. Leave it for another? It stays in your list.", "Leave the game");
  }

  async #mayUndo() {
    const game = this.#game;
    if (!game) return false;
    const isOnRecord =
      game.outcome !== null || (game.id === this.#loaded.id && game.moves.length <= this.#loaded.plies);
    if (!isOnRecord || game.id === this.#undoneGame) return true;
    const question = "Undo changes this game's record, and play goes on from there. To step through it, use Review.";
    if (await agrees(question, "Undo anyway")) this.#undoneGame = game.id;
    return game.id === this.#undoneGame;
  }

  /** @param {GameState} game */
  #open(game) {
    // Close a game between two engines, which would otherwise go on with nobody watching.
    if (this.#game?.machines.every(Boolean)) post(`${this.#route}/close`).catch(showError);
    this.#page.go({ game: game.id, rules: game.rules });
    this.#showGame(game);
    this.#board.bringIntoView();
  }

  /** @param {File} blob */
  async #upload(blob) {
    const file = await GameFile.upload(blob).catch((error) => {
      throw new Error(`Could not load ${blob.name}: ${messageOf(error)}`);
    });
    if (file.games > 1) await file.keep();
    sessionStorage.setItem("file of saves", file.id);
    // The list comes first, so that another game can be chosen if the first cannot be loaded.
    this.#file = file;
    element("saved-games").hidden = file.games < 2;
    await this.#chooser.show(file, 0);
    await this.#load(1);
  }

  /** @param {number} number of the game in the uploaded file */
  async #load(number) {
    const file = this.#file;
    if (!file) return;
    const query = { ...this.#form.forUpload, file: file.id, game: number };
    /** @type {GameState} */
    const game = await file
      .whileHosted(() => post("games/load", query))
      .catch((error) => {
        throw new Error(
          `Could not load ${file.games > 1 ? `game ${number} of ` : ""}${file.name}: ${messageOf(error)}`,
        );
      });
    this.#loaded = { id: game.id, plies: game.moves.length };
    const place = file.games > 1 ? [`this is game ${number} of the file's ${file.games}`] : [];
    setText("notices", [...(game.notices ?? []), ...place].map(sentence).join(" "));
    this.#open(game);
    await this.#chooser.show(file, number);
  }

  get #route() {
    return `games/${encodeURIComponent(this.#page.place.game)}`;
  }

  // Fetches the game's state. If the server does not answer, it keeps retrying.
  async #poll() {
    const isLatest = this.#latest.start();
    try {
      const game = await stateOf(this.#page.place.game);
      if (isLatest()) this.#showGame(game);
    } catch (error) {
      if (!isLatest()) return;
      if (isGone(error) || (error instanceof Refusal && error.status === 400)) {
        sessionStorage.removeItem("game");
        this.#page.go({ game: "" }, { replace: true });
      } else {
        this.#awaitServer();
      }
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
    // The server refuses the action if the game is no longer as the user saw it. A change of strength suits any state.
    const [id, route, version] = [this.#page.place.game, this.#route, action !== "strength" && this.#game?.version];
    try {
      /** @type {GameState} */
      const game = await whileHosted(id, () => post(`${route}/${action}`, { ...query, ...(version && { version }) }));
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
    const essence = (/** @type {GameState | null} */ state) => String([state?.id, state?.version, state?.strength]);
    const hasChanged = essence(this.#game) !== essence(game);
    if (this.#isCutOff) showError();
    if (this.#isCutOff || hasChanged) this.#showChange(game);
    if (hasChanged) keepGame(game);
    sessionStorage.setItem("game", game.id);
    this.#isCutOff = false;
    this.#game = game;
    if (game.hint) {
      setText("advice", `Hint: ${game.hint.words}.`);
      this.#board.showArrow(game.hint.uci, !game.hint.exact);
    }
    this.#clocks.show(game.clocks, game.outcome === null ? moverOf(game) : null, game.hourglass);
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
      setText(`points-${side}`, "");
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
