// Keeps the address and the page in step: the address holds the view, the rules, the position and the game.
import { get } from "./api.js";
import { Board } from "./board.js";
import { button, element, html, input, on, select, showError } from "./dom.js";
import { Editor } from "./edit.js";
import { Explorer } from "./explore.js";
import { movedTo, placementOf, squaresOf } from "./fen.js";
import { Player } from "./play.js";
import { Solver } from "./solver.js";

/** @type {Record<ViewName, string[]>} */
const PARTS = {
  explore: ["verdict", "explore", "back", "best"],
  edit: ["edit", "verdict", "layouts"],
  play: ["play"],
};
const VIEW_NAMES = /** @type {ViewName[]} */ (Object.keys(PARTS));

/**
 * @param {About} about
 * @returns {Place}
 */
function placeInAddress(about) {
  const query = new URLSearchParams(location.search);
  const rules = query.get("rules") ?? about.usual_rules;
  const isRoyal = about.rules.some(({ name, royal }) => royal && name === rules);
  const men = squaresOf(isRoyal ? "8/8/1k6/8/8/6n1/1KR5/8" : "8/8/8/3K4/8/8/8/5r2");
  return {
    view: VIEW_NAMES.find((name) => name === query.get("view")) ?? "explore",
    rules,
    fen:
      query.get("fen")?.replaceAll("_", " ") ??
      `${placementOf(movedTo(men, about.usual_board))} ${isRoyal ? "w" : "b"} - - 0 1`,
    game: query.get("game") ?? "",
  };
}

/** @param {Place} place */
function addressOf({ view, rules, fen, game }) {
  const query = new URLSearchParams({
    ...(view !== "explore" && { view }),
    rules,
    fen: fen.replaceAll(" ", "_"),
    ...(game && { game }),
  });
  return `/?${String(query).replaceAll("%2F", "/")}`;
}

/** @param {About} about */
function start(about) {
  /** @type {Page} */
  const page = {
    about,
    place: placeInAddress(about),
    go(change, { replace = false, move = "" } = {}) {
      const place = { ...page.place, ...change };
      history[replace ? "replaceState" : "pushState"](
        { move, steps: (history.state?.steps ?? 0) + (replace ? 0 : 1) },
        "",
        addressOf(place),
      );
      arrive(place);
    },
  };
  const board = new Board();
  const solver = new Solver(page, (summary) =>
    page.place.view === "play" ? undefined : views.explore.reveal(summary),
  );
  const views = {
    explore: new Explorer(page, board, solver),
    edit: new Editor(page, board, solver),
    play: new Player(page, board),
  };

  /** @param {Place} place */
  function arrive(place) {
    views[page.place.view].leave();
    page.place = place;
    for (const name of VIEW_NAMES) {
      for (const id of PARTS[name]) element(id).hidden = !PARTS[place.view].includes(id);
      button(`to-${name}`).setAttribute("aria-current", name === place.view ? "page" : "false");
    }
    select("rules").value = place.rules;
    input("fen").value = place.fen;
    input("fen").readOnly = place.view === "play";
    button("back").disabled = !history.state?.steps;
    showError();
    views[place.view].show(history.state?.move ?? "").catch(showError);
  }

  select("rules").append(...about.rules.map(({ name }) => html("option", {}, name)));
  on(select("rules"), "change", () => page.go({ rules: select("rules").value, game: "" }));
  on(input("fen"), "change", () => page.go({ fen: input("fen").value.trim() }));
  on(button("turn-board"), "click", () => board.turn(!board.turned));
  on(button("play-here"), "click", () => views.play.startHere());
  // Leaving a game takes its position along, and the game waits.
  for (const view of VIEW_NAMES)
    on(button(`to-${view}`), "click", () => page.go({ view, ...(view !== "play" && views.play.shown) }));
  addEventListener("popstate", () => arrive(placeInAddress(about)));
  page.go({}, { replace: true });
  return solver.resume();
}

get("about").then(start).catch(showError);
