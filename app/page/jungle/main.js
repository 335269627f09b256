// The page of Dou Shou Qi. The game and the players are kept in the address, so a reload or a link brings them back.
import { button, element, html, input, select, setText } from "../dom.js";
import { Refused, gameText, readGame, search } from "./api.js";
import { Board } from "./board.js";

/** @typedef {import("./api.js").JungleMove} JungleMove */

const USUAL_CHOICES = { white: "human", black: "engine", time: "1000" };

/** @type {import("./api.js").JungleGame | undefined} */
let game;
/** @type {JungleMove | undefined} */
let hint;
let isTurned = false;

// Each job supersedes the one before, whose answers are then dropped.
let latestJob = 0;
let retry = () => {};

const board = new Board((move) => play(move));

/** @param {number} pliesBack */
const sideAt = (pliesBack = 0) => ((Number(game?.position[0]) + pliesBack) % 2 === 0 ? "white" : "black");
const isEngine = (/** @type {string} */ side) => select(side).value === "engine";
const currentText = () => (game ? gameText(game.start, game.played) : "startpos");
const personMoves = () => game !== undefined && !game.ending && !isEngine(sideAt());

// Undo goes back to the last position in which a person was to move.
const pliesToUndo = () => [1, 2].find((plies) => plies <= (game?.played.length ?? 0) && !isEngine(sideAt(plies)));

/** @param {import("./api.js").RatedMove} rated */
function valueButton(rated) {
  const result = rated.winner === "d" ? "draw" : rated.winner === sideAt()[0] ? "win" : "loss";
  const made = html("button", { class: result }, `${rated.move} ${result}${rated.plies ? ` in ${rated.plies}` : ""}`);
  made.toggleAttribute("disabled", !personMoves());
  made.addEventListener("click", () => play(rated));
  return made;
}

function drawPlayed() {
  const moves = game?.played.map(({ move }) => move) ?? [];
  if (moves.length > 0 && sideAt(moves.length) === "black") moves.unshift("…");
  const pairs = moves.flatMap((move, ply) =>
    ply % 2 === 0 ? [`${ply / 2 + 1}. ${move} ${moves[ply + 1] ?? ""}`] : [],
  );
  element("played").replaceChildren(...pairs.map((pair) => html("span", {}, pair)));
  element("played").scrollTop = element("played").scrollHeight;
}

function draw() {
  if (!game) return;
  board.show({
    position: game.position,
    moves: personMoves() ? game.moves : [],
    last: game.played.at(-1),
    hint,
    isTurned,
  });
  const side = sideAt() === "white" ? "White" : "Black";
  const repeated = game.occurrences === 2 ? " This position has occurred twice." : "";
  setText("status", game.ending ?? `${side} ${isEngine(sideAt()) ? "is thinking…" : "to move."}${repeated}`);
  button("undo").disabled = !pliesToUndo();
  button("hint").disabled = !personMoves();
  element("tables").hidden = !input("shows-verdict").checked || game.ending !== null;
  setText("verdict", game.verdict);
  element("values").replaceChildren(...game.moves.filter(({ winner }) => winner).map(valueButton));
  drawPlayed();
}

function writeAddress() {
  const choices = Object.fromEntries(Object.keys(USUAL_CHOICES).map((id) => [id, select(id).value]));
  history.replaceState(null, "", `#${new URLSearchParams({ ...choices, game: currentText() })}`);
}

/** @param {(isCurrent: () => boolean) => Promise<void>} job */
async function run(job) {
  const number = ++latestJob;
  element("error").hidden = true;
  try {
    await job(() => number === latestJob);
  } catch (error) {
    if (number !== latestJob) return;
    // A game that is refused leaves the present one going on.
    if (error instanceof Refused) void goTo(currentText());
    setText("error-text", error instanceof Error ? error.message : String(error));
    element("retry").hidden = error instanceof Refused;
    element("error").hidden = false;
    retry = () => run(job);
  }
}

/**
 * Shows the game, and lets the engine play for as long as it has the move.
 * @param {string} text
 */
function goTo(text) {
  let remark = "";
  return run(async (isCurrent) => {
    for (;;) {
      const read = await readGame(text);
      if (!isCurrent()) return;
      if (gameText(read.start, read.played) !== currentText() || !game)
        input("game").value = gameText(read.start, read.played);
      [game, hint] = [read, undefined];
      setText("remark", remark);
      writeAddress();
      draw();
      if (game.ending || !isEngine(sideAt())) return;
      const { move, opinion } = await search(text, select("time").value);
      if (!isCurrent()) return;
      remark = `The engine played ${move}${input("shows-verdict").checked ? ` (${opinion})` : ""}.`;
      text = gameText(game.start, [...game.played, ...game.moves.filter((one) => one.move === move)]);
    }
  });
}

/** @param {JungleMove} move */
function play(move) {
  if (game) void goTo(gameText(game.start, [...game.played, move]));
}

function askForHint() {
  return run(async (isCurrent) => {
    setText("remark", "Thinking…");
    const { move, opinion } = await search(currentText(), select("time").value);
    if (!isCurrent()) return;
    hint = game?.moves.find((one) => one.move === move);
    setText("remark", `Try ${move} (${opinion}).`);
    draw();
  });
}

// A person who plays Black against the engine has Black's side of the board.
const faceThePerson = () => (isTurned = isEngine("white") && !isEngine("black"));

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const [id, usual] of Object.entries(USUAL_CHOICES)) {
    select(id).value = asked.get(id) ?? usual;
    if (select(id).value === "") select(id).value = usual;
  }
  faceThePerson();
  void goTo(asked.get("game") ?? "startpos");
}

/** @type {(id: string, kind: string, listener: (event: Event) => unknown) => void} */
const on = (id, kind, listener) => element(id).addEventListener(kind, listener);

on("undo", "click", () => game && goTo(gameText(game.start, game.played.slice(0, -(pliesToUndo() ?? 1)))));
on("hint", "click", askForHint);
on("turn", "click", () => ((isTurned = !isTurned), draw()));
on("retry", "click", () => retry());
on("shows-verdict", "change", draw);
on("time", "change", writeAddress);
for (const side of ["white", "black"]) on(side, "change", () => (faceThePerson(), goTo(currentText())));

// The game that these two replace stays in the browser's history.
on("new", "click", () => (history.pushState(null, "", location.href), goTo("startpos")));
on("load", "submit", (event) => {
  event.preventDefault();
  history.pushState(null, "", location.href);
  void goTo(input("game").value);
});
addEventListener("hashchange", readAddress);
readAddress();
