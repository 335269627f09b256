// The view of one position. Each move, or click on a line, is a step in the browser's history, which also
// holds the moves that led there.
import { on } from "./dialogs.js";
import { button } from "./dom.js";
import { historyOf } from "./fen.js";
import { SquareMap } from "./position/map.js";
import { showStatistics } from "./position/statistics.js";

// Enough for any repetition, and for going back through a long line.
const LONGEST_TRAIL = 600;

/** @implements {View} */
export class Explorer {
  keys = { ArrowLeft: "back", ArrowRight: "best" };
  shown = null;
  #page;
  #board;
  #panel;
  #map;

  /**
   * @param {Page} page
   * @param {import("./board/board.js").Board} board
   * @param {import("./position/panel.js").PositionPanel} panel
   */
  constructor(page, board, panel) {
    this.#page = page;
    this.#board = board;
    this.#panel = panel;
    // The arrow would hide the map's numbers.
    this.#map = new SquareMap(page, board, (isShown) => panel.hideArrow(isShown));
    on(button("back"), "click", () => this.#back());
    on(button("best"), "click", () => panel.playBest());
  }

  // After a click on a line, it goes back through that line one move at a time.
  #back() {
    /** @type {Trail | undefined} */
    const trail = history.state?.trail;
    if (!trail || trail.added < 2) return history.back();
    this.#goTo({ ...trail, steps: trail.steps.slice(0, -1), added: trail.added - 1 }, true);
  }

  /** @type {(trail: Trail, replace: boolean) => void} */
  #goTo = ({ start, steps, added }, replace) => {
    const { fen, uci } = steps[steps.length - 1];
    const trail = { start: steps.at(-LONGEST_TRAIL - 1)?.fen ?? start, steps: steps.slice(-LONGEST_TRAIL), added };
    this.#page.go({ fen }, { move: uci, trail, replace });
  };

  leave() {
    this.#panel.leave();
    this.#map.leave();
  }

  /** @param {string} lastMove */
  async show(lastMove) {
    const { rules, fen } = this.#page.place;
    this.#page.setup.explore(fen);
    button("back").disabled = !history.state?.steps;
    this.#board.show(fen, lastMove);
    this.#map.follow(lastMove);
    /** @type {Trail} */
    const trail = history.state?.trail ?? { start: fen, steps: [], added: 0 };
    const repetitions = historyOf(trail.start, trail.steps);
    await this.#panel.show({
      rules,
      fen,
      history: repetitions,
      onSteps: (more) => {
        const steps = [...trail.steps, ...more.map((step) => ({ uci: step.uci, fen: step.fen }))];
        this.#goTo({ start: trail.start, steps, added: more.length }, false);
      },
      onAnswer: (answer) => {
        // The address may have a shorter form of the FEN.
        if (answer && trail.steps.length === 0) trail.start = answer.fen;
        showStatistics(answer, (longest) => {
          this.#page.go({ fen: longest });
          this.#board.bringIntoView();
        });
        return this.#map.show(answer, repetitions !== undefined);
      },
    });
  }
}
