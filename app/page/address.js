// Reads and writes the page's URL, which holds the view, the rules, the position, the game, the review and the report.
import { movedTo, placementOf, squaresOf } from "./fen.js";

/** @type {ViewName[]} */
export const VIEW_NAMES = ["explore", "review", "report", "edit", "play", "train"];

/**
 * @param {About} about
 * @returns {Place}
 */
export function placeInAddress(about) {
  const query = new URLSearchParams(location.search);
  const rules = query.get("rules") ?? about.usual_rules;
  const isRoyal = about.rules.some(({ name, royal }) => royal && name === rules);
  const men = squaresOf(isRoyal ? "8/8/1k6/8/8/6n1/1KR5/8" : "8/8/8/3K4/8/8/8/5r2");
  return {
    view: VIEW_NAMES.find((name) => !about.public && name === query.get("view")) ?? "explore",
    rules,
    fen:
      query.get("fen")?.replaceAll("_", " ") ??
      `${placementOf(movedTo(men, about.usual_board))} ${isRoyal ? "w" : "b"} - - 0 1`,
    game: query.get("game") ?? "",
    review: query.get("review") ?? "",
    at: query.get("at")?.replaceAll("_", " ") ?? "",
    file: query.get("file") ?? "",
    opening: query.get("opening") ?? "",
  };
}

/** @param {Place} place */
export function addressOf({ view, rules, fen, game, review, at, file, opening }) {
  const query = new URLSearchParams({
    ...(view !== "explore" && { view }),
    rules,
    fen: fen.replaceAll(" ", "_"),
    ...(game && { game }),
    ...(review && { review }),
    ...(review && at && { at: at.replaceAll(" ", "_") }),
    ...(file && { file }),
    ...(view === "report" && opening && { opening }),
  });
  return `?${String(query).replaceAll("%2F", "/")}`;
}
