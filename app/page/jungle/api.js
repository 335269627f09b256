// The two requests of the page of Dou Shou Qi. A game is a position or "startpos", with any moves after it.

/** @typedef {{move: string, from: string, to: string}} JungleMove */
/** @typedef {JungleMove & {winner: "w" | "b" | "d" | null, plies: number | null}} RatedMove */

/**
 * @typedef {object} JungleGame
 * @property {string} start
 * @property {JungleMove[]} played
 * @property {string} position
 * @property {number} occurrences how often the position has occurred
 * @property {RatedMove[]} moves
 * @property {string | null} ending
 * @property {string} verdict
 */

/** The server has understood the request, and says that it is wrong. */
export class Refused extends Error {}

/** @type {(path: string, game: string) => Promise<any>} */
async function ask(path, game) {
  const response = await fetch(path, { method: "POST", body: game }).catch(() => {
    throw new Error("The server does not answer. Start it again with antibase jungle serve.");
  });
  const answer = await response.json();
  if (!response.ok) throw new (response.status === 400 ? Refused : Error)(answer.error);
  return answer;
}

/** @type {(game: string) => Promise<JungleGame>} */
export const readGame = (game) => ask("api/game", game);

/** @type {(game: string, milliseconds: string) => Promise<{move: string, opinion: string}>} */
export const search = (game, milliseconds) => ask(`api/search?milliseconds=${milliseconds}`, game);

/** @type {(start: string, moves: JungleMove[]) => string} */
export const gameText = (start, moves) =>
  moves.length === 0 ? start : `${start} moves ${moves.map(({ move }) => move).join(" ")}`;
