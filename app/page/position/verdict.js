// The headline for a position, and the gauge beside the board. Proved results are drawn solid, and estimates hatched.
import { Refusal } from "../api.js";
import { element, setText } from "../dom.js";
import { sidesOf, turnOf } from "../fen.js";
import { capitalised, messageOf, sentence } from "../words.js";

/** @typedef {{headline: string, badge?: string, points?: number, isEstimate?: boolean}} Verdict */

/** @type {Record<string, string>} */
const SOURCES = { table: "Tables", partial: "Partial tables", proof: "Stored proof", rules: "Rules" };

/**
 * The share of a point that the side to move may expect.
 * @type {(result: string | null, estimate?: number | null) => number}
 */
export function pointsOf(result, estimate) {
  if (result !== null) return { win: 1, loss: 0 }[result] ?? 0.5;
  return 1 / (1 + Math.exp(-(estimate ?? 0) / 200));
}

/** @type {(fen: string, result: Result) => string} */
export const resultInWords = (fen, result) =>
  result === "draw" ? "The game is a draw" : `${sidesOf(fen)[result === "win" ? 0 : 1]} wins`;

/** @type {(fen: string, estimate: number) => string} */
export function estimateInWords(fen, estimate) {
  if (Math.abs(estimate) < 25) return "It looks about even";
  const side = sidesOf(fen)[estimate > 0 ? 0 : 1];
  return Math.abs(estimate) >= 1000
    ? `${side} looks far better`
    : `${side} looks better, by ${(Math.abs(estimate) / 100).toFixed(1)}`;
}

/** @type {(answer: Exploration, result: Result | null, best: JudgedMove | undefined) => Verdict} */
function verdictOf(answer, result, best) {
  if (answer.outcome && answer.moves.length > 0) return { headline: answer.outcome, badge: SOURCES.rules, points: 0.5 };
  if (answer.category !== "unknown") {
    const headline = answer.verdict.replace(/^\w+ to move\. |, by a \w+ \w+| \(.*\)|\.$/g, "");
    return { headline: headline.trim(), badge: SOURCES[answer.source ?? "table"], points: pointsOf(answer.category) };
  }
  if (answer.file_fault)
    return { headline: / is damaged/.test(answer.reason ?? "") ? "A file is damaged" : "A file cannot be used" };
  const proved = best?.category === "win" ? "win" : result;
  if (proved) return { headline: resultInWords(answer.fen, proved), badge: "Proved", points: pointsOf(proved) };
  const estimate = best?.estimate ?? null;
  if (estimate !== null)
    return {
      headline: estimateInWords(answer.fen, estimate),
      badge: "Estimate",
      points: pointsOf(null, estimate),
      isEstimate: true,
    };
  if (best && best.category !== "unknown" && best.category !== "loss")
    return { headline: `${sidesOf(answer.fen)[0]} has at least a draw`, badge: "Proved", points: 0.5 };
  return { headline: answer.undecided ? "Undecided" : "Not solved yet" };
}

/** @type {(verdict: Verdict, detail: string, whitesPoints: number | undefined) => void} */
function say({ headline, badge, isEstimate }, detail, whitesPoints) {
  setText("verdict-headline", headline);
  setText("verdict-detail", detail);
  setText("badge", badge ?? "");
  for (const id of ["verdict", "gauge"]) element(id).classList.toggle("estimated", isEstimate === true);
  element("gauge").classList.toggle("empty", whitesPoints === undefined);
  if (whitesPoints !== undefined) element("gauge").style.setProperty("--share", String(whitesPoints));
}

/**
 * @param {Exploration} answer
 * @param {{result: Result | null, best: JudgedMove | undefined, note: string}} searched
 */
export function showVerdict(answer, { result, best, note }) {
  const verdict = verdictOf(answer, result, best);
  const duty = answer.moves[0]?.san.includes("x") ? ", and must capture" : "";
  const toMove =
    answer.moves.length === 0 || answer.outcome ? "The game is over" : `${sidesOf(answer.fen)[0]} to move${duty}`;
  const { points } = verdict;
  say(
    verdict,
    note ? `${note} · ${toMove}` : toMove,
    points === undefined || turnOf(answer.fen) === "w" ? points : 1 - points,
  );
  const warnings = [answer.file_fault && answer.reason, answer.warning];
  setText("warning", warnings.flatMap((warning) => (warning ? [sentence(warning)] : [])).join(" "));
}

/** @param {unknown} error */
export function showProblem(error) {
  const cause = capitalised(messageOf(error).replace(/^bad FEN '.*?': /i, ""));
  const isIllegal = error instanceof Refusal && error.status === 400;
  say({ headline: isIllegal ? "Not a legal position" : "No answer" }, cause, undefined);
  setText("warning", "");
}
