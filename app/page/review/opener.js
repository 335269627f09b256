// The card that takes a game to review: pasted, uploaded, dropped on the page, or one of those reviewed before.
import { on, showError } from "../dialogs.js";
import { button, element, input, textArea } from "../dom.js";
import { showKeptList } from "../kept/list.js";
import { allKept, forget } from "../kept/store.js";
import { counted } from "../words.js";

// Of the reviews in which the user has tried nothing, only this many are kept. The others stay until they are deleted.
const MOST_UNTOUCHED = 30;

/**
 * Whether pasted text looks like PGN. A FEN tag with no moves counts as a position, not a game.
 * @param {string} text
 */
export const looksLikeGame = (text) => /^\s*(\[(?!FEN )\w+ "|1\.\s*[a-hN])|\]\s*\d+\.+\s*[a-hKQRBNO]/.test(text);

/** @param {(file: Blob) => Promise<void>} open */
export function takeGames(open) {
  on(element("opener"), "submit", async () => {
    await open(new Blob([textArea("pgn").value]));
    textArea("pgn").value = "";
  });
  on(button("upload-games"), "click", () => input("games-file").click());
  on(input("games-file"), "change", async () => {
    const file = input("games-file").files?.[0];
    input("games-file").value = "";
    if (file) await open(file);
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file).catch(showError);
  });
}

export async function forgetOldReviews() {
  const untouched = (await allKept("reviews")).filter(({ tried, removed }) => tried.length + removed.length === 0);
  for (const { id } of untouched.slice(MOST_UNTOUCHED)) await forget("reviews", id);
}

/** @param {Page} page */
export async function showEarlierReviews(page) {
  showKeptList(
    "kept-reviews",
    (await allKept("reviews")).map(({ id, title, tried, used, file }) => ({
      title,
      detail: tried.length > 0 ? counted(tried.length, "move tried", "moves tried") : "no variation",
      used,
      open: () => page.go({ review: id, file, at: "" }),
      remove: () => forget("reviews", id),
    })),
  );
}
