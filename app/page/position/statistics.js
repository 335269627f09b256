// The card on a whole table: its shares of results, its histogram of distances, and its longest wins.
import { on } from "../dialogs.js";
import { element, html } from "../dom.js";
import { sidesOf, turnOf } from "../fen.js";
import { capitalised, counted } from "../words.js";

const MOST_BARS = 48;

/**
 * Returns the counts by dtw if that is built, and otherwise those by dtz.
 * @param {SideStatistics} side
 * @returns {Distances}
 */
function distancesOf(side) {
  return side.dtw ?? side.dtw_at_most ?? side.dtz ?? side.dtz_at_most ?? { wins: [], losses: [] };
}

/** @param {SideStatistics} side */
function shares(side) {
  const parts = Object.entries({
    win: side.win,
    "cursed-win": side.cursed_win,
    draw: side.draw,
    undecided: side.undecided ?? 0,
    "blessed-loss": side.blessed_loss,
    loss: side.loss,
  }).filter(([, positions]) => positions > 0);
  const all = parts.reduce((sum, [, positions]) => sum + positions, 0);
  const percent = (/** @type {number} */ positions) =>
    positions < all / 1000 ? "<0.1" : ((100 * positions) / all).toFixed(1);
  return {
    all,
    bar: html(
      "div",
      { class: "shares" },
      ...parts.map(([name, positions]) => html("div", { class: name, style: `flex: ${positions / all} 0 2px` })),
    ),
    key: html(
      "p",
      { class: "key" },
      ...parts.map(([name, positions]) =>
        html("span", { class: name }, `${name.replace("-", " ")} ${percent(positions)}%`),
      ),
    ),
  };
}

/**
 * The line that gives the counts of the column that is pointed at, touched, or reached with the arrow keys.
 * @param {HTMLElement} plot
 * @param {string[]} texts
 */
function readout(plot, texts) {
  const line = html("p", { class: "quiet readout", "aria-live": "polite" }, "Choose a bar for its counts.");
  let chosen = -1;
  const choose = (/** @type {number} */ column) => {
    plot.children[chosen]?.removeAttribute("aria-current");
    chosen = Math.max(0, Math.min(texts.length - 1, column));
    plot.children[chosen].setAttribute("aria-current", "true");
    line.textContent = texts[chosen];
  };
  plot.onpointerdown = plot.onpointermove = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    choose(Math.floor((texts.length * (clientX - left)) / width));
  };
  plot.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.stopPropagation();
    choose(chosen + step);
  };
  return line;
}

/**
 * The counts span many powers of ten, so a bar's height is the logarithm.
 * @param {Distances} distances
 * @param {string} unit
 */
function histogram({ wins, losses }, unit) {
  const length = Math.max(wins.length, losses.length);
  const step = 2 * Math.ceil(length / 2 / MOST_BARS);
  const columns = Array.from({ length: Math.ceil(length / step) }, (_, column) =>
    Object.entries({ win: wins, loss: losses }).map(([name, counts]) => {
      const positions = counts.slice(column * step, (column + 1) * step).reduce((a, b) => a + b, 0);
      return {
        name,
        positions,
        title: `${name} in ${column * step} to ${(column + 1) * step - 1} plies: ${counted(positions, "position", "positions")}`,
      };
    }),
  );
  const tallest = Math.log1p(Math.max(1, ...columns.flat().map(({ positions }) => positions)));
  const bars = columns.map((column) =>
    html(
      "div",
      {},
      ...column.map(({ name, positions }) =>
        html("div", { class: `bar ${name}`, style: `height: ${(100 * Math.log1p(positions)) / tallest}%` }),
      ),
    ),
  );
  const texts = columns.map((column) => `${capitalised(column.map(({ title }) => title).join("; "))}.`);
  const plot = html(
    "div",
    { class: "histogram", role: "group", tabindex: 0, "aria-label": `Positions by ${unit}` },
    ...bars,
  );
  return [
    plot,
    html(
      "div",
      { class: "axis" },
      html("span", {}, "0"),
      html("span", {}, `${unit}, on a log scale of positions`),
      html("span", {}, String(length - 1)),
    ),
    readout(plot, texts),
  ];
}

/**
 * @param {Exploration | null} answer
 * @param {(fen: string) => void} visit
 */
export function showStatistics(answer, visit) {
  const card = element("statistics");
  card.hidden = !answer?.stats;
  if (!answer?.stats) return;
  const { stats, fen } = answer;
  const side = turnOf(fen) === "w" ? stats.white : stats.black;
  const { all, bar, key } = shares(side);
  const distances = distancesOf(side);
  const atMost = side.undecided === undefined ? "" : "at most ";
  const unit = (side.dtw ?? side.dtw_at_most) ? "plies to the end (dtw)" : "plies to zeroing (dtz)";
  const longest = Object.entries({ White: stats.white, Black: stats.black }).flatMap(([name, own]) => {
    const win = distancesOf(own).longest_win;
    if (!win || win.plies === 0) return [];
    return [on(html("button", { class: "link" }, `${name}'s, ${atMost}${win.plies}`), "click", () => visit(win.fen))];
  });
  card.replaceChildren(
    html("h3", {}, `${stats.material}: ${counted(all, "position", "positions")} with ${sidesOf(fen)[0]} to move`),
    bar,
    key,
    ...(distances.wins.length + distances.losses.length > 0 ? histogram(distances, atMost + unit) : []),
    ...(longest.length > 0 ? [html("p", {}, `Longest wins, in ${unit}: `, ...longest)] : []),
  );
}
