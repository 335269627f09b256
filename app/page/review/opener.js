// The card that takes a game to review: pasted, uploaded or dropped on the page.
import { on, showError } from "../dialogs.js";
import { button, element, input, textArea } from "../dom.js";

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
