// The entry point. It keeps the URL and the page in step, and switches between the views.
import { VIEW_NAMES, addressOf, placeInAddress } from "./address.js";
import { get } from "./api.js";
import { Board } from "./board/board.js";
import { on, onToggle, showError } from "./dialogs.js";
import { button, element, html, input, select } from "./dom.js";
import { Editor } from "./edit/edit.js";
import { Explorer } from "./explore.js";
import { Player } from "./play/play.js";
import { PositionPanel } from "./position/panel.js";
import { Reporter } from "./report/report.js";
import { looksLikeGame } from "./review/opener.js";
import { Reviewer } from "./review/review.js";
import { Setup } from "./setup.js";
import { Trainer } from "./train/train.js";

// The report is reached from Review, and has no tab of its own.
const TABS = VIEW_NAMES.filter((name) => name !== "report");

/** @param {Event} event */
const isInField = ({ target }) =>
  target instanceof Element && target.closest("input, select, textarea, dialog") !== null;

/**
 * A FEN is read as it is typed or pasted. One run of typing is one step for the Back button.
 * @param {Page} page
 * @param {Editor} editor
 */
function readFenField(page, editor) {
  const field = input("fen");
  let isTyping = false;
  field.addEventListener("focus", () => field.select());
  // The board stops a press from moving the focus, so take the focus out of the field here.
  element("board").addEventListener(
    "pointerdown",
    () => document.activeElement instanceof HTMLElement && document.activeElement.blur(),
  );
  field.addEventListener("blur", () => (isTyping = false));
  on(field, "input", () => {
    const fen = field.value.trim();
    if (fen === "") return;
    editor.edit(fen, isTyping, page.place.view === "edit" ? "edit" : "explore");
    isTyping = true;
  });
}

/** @param {About} about */
function start(about) {
  const first = placeInAddress(about);
  let noting = 0;
  const writeAddress = () => history.replaceState(history.state, "", addressOf(page.place));
  /** @type {Page} */
  const page = {
    about,
    place: first,
    setup: new Setup(first.fen),
    go(change, { replace = false, move = "", trail } = {}) {
      const place = { ...page.place, ...change };
      history[replace ? "replaceState" : "pushState"](
        { move, trail, steps: (history.state?.steps ?? 0) + (replace ? 0 : 1) },
        "",
        addressOf(place),
      );
      arrive(place);
    },
    note(change) {
      Object.assign(page.place, change);
      select("rules").value = page.place.rules;
      // Delay the write, because browsers limit how often the URL may change, and a held key would pass that limit.
      clearTimeout(noting);
      noting = setTimeout(writeAddress, 150);
    },
    playFrom: (shown) => views.play.startFrom(shown),
    review: (file) => views.review.open(file),
    reviewGame: (file, choice) => views.review.openGame(file, choice),
    train: (puzzles) => views.train.take(puzzles),
  };
  const board = new Board();
  const panel = new PositionPanel(page, board);
  const views = {
    explore: new Explorer(page, board, panel),
    review: new Reviewer(page, board, panel),
    edit: new Editor(page, board, panel),
    report: new Reporter(page, board),
    play: new Player(page, board),
    train: new Trainer(page, board),
  };
  /** @returns {View} */
  const view = () => views[page.place.view];

  /** @param {Place} place */
  function arrive(place) {
    view().leave();
    page.place = place;
    for (const part of document.querySelectorAll("[data-views]"))
      part.toggleAttribute("hidden", !part.getAttribute("data-views")?.includes(place.view));
    const tab = place.view === "report" ? "review" : place.view;
    for (const name of TABS) button(`to-${name}`).setAttribute("aria-current", name === tab ? "page" : "false");
    document.body.dataset.view = place.view;
    select("rules").value = place.rules;
    input("fen").readOnly = ["play", "train", "report"].includes(place.view);
    showError();
    view()
      .show(history.state?.move ?? "")
      .catch(showError);
  }

  // Switches to a view. Explore and Edit start from the position of the game that is shown, except that going from Play
  // to Edit returns to the position that was set up for the game.
  /** @param {ViewName} name */
  function turnTo(name) {
    const shown = name === "explore" || name === "edit" ? view().shown : null;
    const isBackToSetup = shown && name === "edit" && page.place.view === "play";
    // The browser's Back may have gone to before the game or the review was opened.
    const latest = { play: { game: views.play.latestGame }, review: views.review.latest }[/** @type {string} */ (name)];
    page.go({ view: name, ...latest, ...(isBackToSetup ? { fen: page.setup.edited } : shown) });
  }

  // A public server has only Explore.
  element("views").hidden = about.public;
  if (about.public) input("fen").placeholder = "Paste a FEN";
  select("rules").append(...about.rules.map(({ name }) => html("option", {}, name)));
  on(select("rules"), "change", () => page.go({ rules: select("rules").value }));
  readFenField(page, views.edit);
  on(element("typing"), "submit", async () => {
    await view().type?.(input("typed-move").value);
    input("typed-move").value = "";
  });
  onToggle(button("turn-board"), () => board.turn(!board.turned));
  element("error").addEventListener("click", () => showError());
  for (const name of TABS) on(button(`to-${name}`), "click", () => turnTo(name));
  addEventListener("popstate", () => arrive(placeInAddress(about)));
  addEventListener("keydown", (event) => {
    if (isInField(event) || event.altKey || !element("promotion").hidden) return;
    const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
    const id = key === "f" ? "turn-board" : view().keys[key];
    if (!id) return;
    event.preventDefault();
    button(id).click();
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (about.public || (isInField(event) && event.target !== input("fen")) || !looksLikeGame(text)) return;
    event.preventDefault();
    page.review(new Blob([text])).catch(showError);
  });
  page.go({}, { ...history.state, replace: true });
  return about.public ? null : panel.resume();
}

get("about").then(start).catch(showError);
