// The view of a game. The server keeps the game and its clocks; this shows them, and asks again while either can change.
import { Latest, Refusal, get, post, request } from "./api.js";
import { button, capitalised, element, html, input, on, scoreSheet, select, showError } from "./dom.js";
import { randomLayout, startPosition } from "./edit.js";
import { layoutOf, sidesOf, turnOf } from "./fen.js";

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.floor(Math.max(milliseconds, 0) / 100) / 10;
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds) % 60];
  const whole = parts
    .slice(seconds < 3600 ? 1 : 0)
    .map((part, index) => String(part).padStart(index === 0 ? 1 : 2, "0"))
    .join(":");
  return seconds < 20 ? whole + (seconds % 1).toFixed(1).slice(1) : whole;
}

/** @param {GameState} game */
const moverOf = (game) => (turnOf(game.fen) === "w" ? 0 : 1);

/** @param {GameState} game */
function statusOf(game) {
  if (game.outcome !== null) return game.outcome;
  if (game.machines[moverOf(game)]) return "The engine is thinking…";
  const duty = game.legal[0].san.includes("x") ? ", and must capture" : "";
  return `${sidesOf(game.fen)[0]} to move${game.check ? ", in check" : ""}${duty}`;
}

/** @implements {View} */
export class Player {
  #latest = new Latest();
  #page;
  #board;
  /** @type {GameState | null} */
  #game = null;
  /** @type {File | undefined} the last to be uploaded */
  #file;
  #heardAt = 0;
  #timer = 0;

  // While it is, no clock runs.
  #hinting = false;

  /**
   * @param {Page} page
   * @param {import("./board.js").Board} board
   */
  constructor(page, board) {
    this.#page = page;
    this.#board = board;
    on(element("new-game"), "submit", async () => this.#open(await post("games", await this.#newGame())));
    on(select("start"), "change", () => this.#game === null && this.#preview());
    on(button("load"), "click", () => input("file").click());
    on(input("file"), "change", async () => {
      await this.#upload(input("file").files?.[0], "1");
      input("file").value = "";
    });
    on(select("saved-game"), "change", () => this.#upload(this.#file, select("saved-game").value));
    on(button("save"), "click", () => this.#download());
    on(button("undo"), "click", () => this.#act("undo"));
    on(button("flip"), "click", () => this.#act("flip"));
    on(button("resign"), "click", () => this.#act("resign"));
    on(button("hint"), "click", () => this.#hint());
    on(select("strength"), "change", () => this.#game && this.#act("strength", { strength: select("strength").value }));
    on(element("typing"), "submit", async () => {
      await this.#act("move", { move: input("typed-move").value });
      input("typed-move").value = "";
    });
    setInterval(() => this.#showClocks(), 100);
  }

  // Has the next game start from the page's position, with the person to move.
  startHere() {
    const personIsWhite = turnOf(this.#page.place.fen) === "w";
    select("start").value = "position";
    select("white").value = personIsWhite ? "human" : "engine";
    select("black").value = personIsWhite ? "engine" : "human";
    this.#page.go({ view: "play", game: "" });
  }

  // The position on the board, if a game is there.
  get shown() {
    return this.#game && { rules: this.#game.rules, fen: this.#game.fen };
  }

  leave() {
    this.#latest.start();
    clearTimeout(this.#timer);
    this.#game = null;
  }

  async show() {
    element("notices").textContent = "";
    select("saved-game").hidden = true;
    element("game").hidden = this.#page.place.game === "";
    if (this.#page.place.game === "") return this.#preview();
    try {
      await this.#refresh();
    } catch (error) {
      this.#page.go({ game: "" }, { replace: true });
      throw error;
    }
  }

  async #startFen() {
    const { rules, fen } = this.#page.place;
    const start = select("start").value;
    if (start === "position") return fen;
    if (start === "power-ups") return startPosition(rules, await randomLayout({ upgrades: 1, destroys: 1, spawns: 1 }));
    return startPosition(rules, start === "layout" ? layoutOf(fen) : "plain");
  }

  async #preview() {
    const isLatest = this.#latest.start();
    const fen = await this.#startFen();
    if (!isLatest()) return;
    this.#board.show(fen);
    input("fen").value = fen;
  }

  // A game starts from the position that was previewed, if there is one.
  async #newGame() {
    return {
      rules: this.#page.place.rules,
      fen: this.#game === null && select("start").value === "power-ups" ? input("fen").value : await this.#startFen(),
      white: select("white").value,
      black: select("black").value,
      strength: select("strength").value,
      tc: input("time-control").value.trim() || "-",
    };
  }

  /** @param {GameState} game */
  #open(game) {
    // Two engines would play on with nobody watching.
    if (this.#game?.machines.every(Boolean)) post(`${this.#route}/close`).catch(showError);
    this.#page.go({ game: game.id, rules: game.rules });
    this.#showGame(game);
    const options = (game.games ?? []).map((title, place) => new Option(`${place + 1}. ${title}`, `${place + 1}`));
    select("saved-game").replaceChildren(...options);
    select("saved-game").hidden = options.length < 2;
    element("notices").textContent = (game.notices ?? []).map((notice) => `${capitalised(notice)}.`).join(" ");
  }

  /**
   * @param {File | undefined} file
   * @param {string} game its number in the file
   */
  async #upload(file, game) {
    if (!file) return;
    try {
      if (file.size > 8 * 2 ** 20) throw new Error("a file of games may have at most 8 MiB");
      const query = { rules: this.#page.place.rules, strength: select("strength").value, game };
      this.#open(await post("games/load", query, file));
      this.#file = file;
      select("saved-game").value = game;
    } catch (error) {
      showError(`Could not load ${file.name}: ${error instanceof Error ? error.message : error}`);
    }
  }

  async #download() {
    const format = select("format").value;
    const response = await request(`${this.#route}/save`, format ? { format } : {});
    const href = URL.createObjectURL(await response.blob());
    html("a", { href, download: response.headers.get("Content-Disposition")?.split("=")[1] ?? "game" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  get #route() {
    return `games/${encodeURIComponent(this.#page.place.game)}`;
  }

  #poll() {
    this.#refresh().catch((error) => {
      showError(error);
      if (this.#game !== null && !(error instanceof Refusal)) this.#timer = setTimeout(() => this.#poll(), 2000);
    });
  }

  async #refresh() {
    const isLatest = this.#latest.start();
    /** @type {GameState} */
    const game = await get(this.#route);
    if (isLatest()) this.#showGame(game);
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
      // The board may show a move that was not made.
      this.#game &&= { ...this.#game, fen: "" };
      if (isLatest()) await this.#refresh();
      throw error;
    }
  }

  async #hint() {
    this.#hinting = true;
    element("advice").textContent = "Thinking…";
    await this.#act("hint").finally(() => (this.#hinting = false));
  }

  /** @param {GameState} game */
  #showGame(game) {
    const before = this.#game;
    this.#game = game;
    this.#heardAt = performance.now();
    const personsTurn = game.outcome === null && !game.machines[moverOf(game)];
    const essence = (/** @type {GameState | null} */ state) =>
      String([state?.id, state?.fen, state?.outcome, state?.machines]);
    if (essence(before) !== essence(game)) this.#showChange(game, before, personsTurn);
    if (game.hint) {
      element("advice").textContent = `Hint: ${game.hint.words}.`;
      this.#board.showArrow(game.hint.uci);
    }
    this.#showClocks();
    clearTimeout(this.#timer);
    const left = game.clocks[moverOf(game)];
    if (game.outcome !== null || (personsTurn && left === null)) return;
    this.#timer = setTimeout(() => this.#poll(), personsTurn ? Math.min(Number(left) + 20, 30_000) : 150);
  }

  /** @type {(game: GameState, before: GameState | null, personsTurn: boolean) => void} */
  #showChange = (game, before, personsTurn) => {
    const hasOneEngine = game.machines[0] !== game.machines[1];
    if (String([before?.id, before?.machines]) !== String([game.id, game.machines]))
      this.#board.turn(hasOneEngine && game.machines[0]);
    const passed = game.moves.at(-1)?.san === "--";
    this.#board.show(game.fen, game.moves.at(passed ? -2 : -1)?.uci);
    const submit = (/** @type {string} */ move) => void this.#act("move", { move }).catch(showError);
    if (personsTurn) this.#board.accept({ moves: game.legal.map(({ uci }) => uci), onMove: submit, onRefused: submit });

    input("fen").value = game.fen;
    select("strength").value = String(game.strength);
    element("status").textContent = statusOf(game);
    element("advice").textContent = passed ? `${sidesOf(game.fen)[1]} has no move, and passes.` : "";
    for (const [side, name] of ["White", "Black"].entries()) {
      element(`player-${side}`).textContent =
        `${name}: ${game.machines[side] ? "engine" : hasOneEngine ? "you" : "person"}`;
      element(`side-${side}`).classList.toggle("moving", game.outcome === null && side === moverOf(game));
    }
    button("undo").disabled = game.outcome === null ? !personsTurn || game.moves.length === 0 : false;
    button("flip").disabled = !personsTurn || !hasOneEngine;
    button("hint").disabled = button("resign").disabled = !personsTurn;
    const record = element("record");
    record.replaceChildren(...scoreSheet(game.start, game.moves, ({ san }) => html("b", {}, san)));
    if (game.outcome !== null) record.append(html("b", {}, game.result));
    record.scrollTop = record.scrollHeight;
  };

  #showClocks() {
    const game = this.#game;
    if (game === null || this.#hinting) return;
    for (const [side, left] of game.clocks.entries()) {
      const running = game.outcome === null && side === moverOf(game) ? performance.now() - this.#heardAt : 0;
      element(`clock-${side}`).textContent = left === null ? "" : clockText(left - running);
    }
  }
}
