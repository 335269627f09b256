// What is said beside the board about the position under review: the players with their clocks, and the last move.
import { on } from "../dialogs.js";
import { element, html, setText } from "../dom.js";
import { sidesOf, turnOf } from "../fen.js";
import { clockText } from "../words.js";
import { inWords } from "./graph.js";
import { numbered } from "./sheet.js";

/** @typedef {import("./tree.js").GameNode} GameNode */

/** @param {string | undefined} tag */
export const known = (tag) => (tag && !/^[-?.]+$/.test(tag) ? [tag] : []);

/**
 * @param {GameRecord} record
 * @param {GameNode} node in a variation, the clocks are those from where it leaves the game
 */
export function showPlayers({ tags, machines, result, clocks }, node) {
  const times = clocks[node.path.filter(({ origin }) => origin === "game").length];
  for (const [side, color] of ["White", "Black"].entries()) {
    const rating = known(tags[`${color}Elo`]).map((elo) => ` (${elo})`);
    setText(`player-${side}`, (known(tags[color])[0] ?? (machines[side] ? `${color}: engine` : color)) + rating);
    setText(`points-${side}`, result === "*" ? "" : result.split("-")[side].replace("1/2", "½"));
    const time = times[side];
    setText(`clock-${side}`, time === null ? "" : clockText(time));
    element(`side-${side}`).hidden = false;
    element(`side-${side}`).classList.toggle("moving", turnOf(node.fen) === "wb"[side]);
  }
}

/**
 * If the move that led to this position is marked as a mistake, explains why and offers the better move. Otherwise it
 * gives the position's value.
 * @param {GameNode} node
 * @param {ReviewFindings | null} findings
 * @param {{tryMove(before: GameNode, move: Step): unknown, train(before: GameNode): unknown}} actions
 */
export function showRemark(node, findings, actions) {
  const before = node.parent;
  const isOfGame = node.origin === "game";
  const mark = isOfGame ? findings?.marks.find(({ ply }) => ply === node.ply) : undefined;
  const value = isOfGame ? inWords(node, findings?.values[node.ply]) : `${numbered(node)}, in a variation`;
  const line = element("mark");
  const essence = JSON.stringify([node.fen, mark ?? value]);
  if (line.dataset.essence === essence) return;
  line.dataset.essence = essence;
  line.className = mark ? (mark.gave_away ? "mistake" : "doubt") : "";
  if (!before || !mark) return line.replaceChildren(value);
  const link = (/** @type {string} */ text, /** @type {() => unknown} */ action) =>
    on(html("button", { class: "link" }, text), "click", action);
  const better = link(mark.better.san, () => actions.tryMove(before, mark.better));
  if (mark.gave_away) {
    const loss = `${numbered(node)}?? gave away ${sidesOf(before.fen)[0]}'s proved ${mark.gave_away}, which`;
    line.replaceChildren(
      loss,
      better,
      "keeps. ",
      link("Practise it", () => actions.train(before)),
    );
  } else if (mark.better_keeps) {
    line.replaceChildren(`${numbered(node)}? looks like a mistake.`, better, `is proved to ${mark.better_keeps}.`);
  } else {
    line.replaceChildren(`${numbered(node)}? looks like a mistake. The engine prefers`, better);
  }
}
