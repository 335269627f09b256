// The view of one position. Each move is a step in the browser's history.
import { on } from "./dialogs.js";
import { button } from "./dom.js";
import { SquareMap } from "./position/map.js";
import { showStatistics } from "./position/statistics.js";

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
    on(button("back"), "click", () => history.back());
    on(button("best"), "click", () => panel.playBest());
  }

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
    await this.#panel.show({
      rules,
      fen,
      onSteps: (steps) => this.#page.go({ fen: steps[steps.length - 1].fen }, { move: steps[steps.length - 1].uci }),
      onAnswer: (answer) => {
        showStatistics(answer, (longest) => {
          this.#page.go({ fen: longest });
          this.#board.bringIntoView();
        });
        return this.#map.show(answer);
      },
    });
  }
}
