// The games that the browser keeps. It has the latest save of each, from which the server can take the game up again.
import { askAgainIfGone, get, post } from "../api.js";
import { showKeptList } from "../kept/list.js";
import { allKept, forget, keep, readKept } from "../kept/store.js";
import { counted } from "../words.js";

/** @param {GameState} game */
export function keepGame({ id, rules, save, machines, moves, outcome }) {
  const [white, black] = machines.map((isEngine) => (isEngine ? "Engine" : machines.includes(true) ? "You" : "Person"));
  return keep("games", id, () => ({
    rules,
    save,
    title: `${white} – ${black}, ${rules}`,
    plies: moves.length,
    outcome,
  }));
}

/**
 * Makes a request about a game, which the server gets again if it has lost it.
 * @template T
 * @param {string} id
 * @param {() => Promise<T>} ask
 */
export function whileHosted(id, ask) {
  return askAgainIfGone(ask, async () => {
    const kept = await readKept("games", id);
    return kept && post("games/load", { id, rules: kept.rules }, new Blob([kept.save]));
  });
}

/** @type {(id: string) => Promise<GameState>} */
export const stateOf = (id) => whileHosted(id, () => get(`games/${encodeURIComponent(id)}`));

/**
 * Lists the games other than the open one. Those in which nobody has moved are dropped after a day.
 * @param {Page} page
 */
export async function showOtherGames(page) {
  const others = (await allKept("games")).filter(({ id }) => id !== page.place.game);
  for (const { id, plies, used } of others)
    if (plies === 0 && Date.now() - used > 86_400_000) await forget("games", id);
  showKeptList(
    "kept-games",
    others
      .filter(({ plies }) => plies > 0)
      .map(({ id, title, plies, outcome, used }) => ({
        title,
        detail: `${counted(plies, "ply", "plies")} · ${outcome ?? "under way"}`,
        used,
        open: () => (page.go({ game: id }), scrollTo(0, 0)),
        remove: () => forget("games", id),
      })),
  );
}
