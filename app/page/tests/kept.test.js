// The user's work outlasts reloads, restarts, other tabs and wrong clicks.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { downloaded, fenIs, keepsMoves, move, pageTest, press, shows, type, upload } from "./browser.js";

const REVIEW = { query: "?view=review", searches: false };
const gameOf = (number) => `[White "Player ${number}"]\n[Variant "Antichess"]\n\n1. e3 b6 *\n\n`;
const moveText = async (page) => (await downloaded(page, "Download PGN")).text.replace(/\s+/g, " ");

async function openGame(page, text = gameOf(1)) {
  await upload(page, "#games-file", "games.pgn", text);
  await page.locator("#record-card").waitFor();
}

async function tryMove(page, from, to, san = to) {
  await move(page, from, to);
  await shows(page, "#sheet [aria-current]", san);
}

pageTest("restart: a review comes back with its variations", REVIEW, async (page, { restart }) => {
  await openGame(page);
  await tryMove(page, "g2", "g3");
  await restart();
  assert.match(await moveText(page), /1\. e3.*\(1\. g3\)/);
  await restart();
  await page.reload();
  await shows(page, "#sheet .variation", "g3");
  await shows(page, "#summary", "No position of this game is proved");
});

pageTest("other-games: a variation is there after any number of them", REVIEW, async (page) => {
  await openGame(page, Array.from({ length: 20 }, (_, index) => gameOf(index + 1)).join(""));
  await tryMove(page, "g2", "g3");
  const first = page.url();
  for (let number = 2; number <= 19; ++number) {
    await page.locator("#games").selectOption(String(number));
    await shows(page, "#player-0", new RegExp(`^Player ${number}$`));
  }
  assert.equal(await page.locator("#sheet .variation").count(), 0);
  await page.goto(first);
  await shows(page, "#sheet .variation", "g3");
  await page.locator("#games").selectOption("5");
  await shows(page, "#player-0", "Player 5");
  await page.locator("#games").selectOption("1");
  await shows(page, "#sheet .variation", "g3");
});

pageTest("tabs: their variations are merged, and a failed save is tried again", REVIEW, async (page, { newTab }) => {
  await openGame(page);
  const other = await newTab(page.url());
  await tryMove(other, "b2", "b3");
  await page.bringToFront();
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function () {
      IDBObjectStore.prototype.put = put;
      this.transaction.abort();
    };
  });
  await tryMove(page, "g2", "g3");
  await shows(page, "#error", "could not keep your work");
  await keepsMoves(page, 2);
  await page.reload();
  for (const tab of [page, other]) await shows(tab, "#sheet", /b3.*g3/);
});

pageTest("another: a bad file leaves the review open, and earlier ones are listed", REVIEW, async (page) => {
  await openGame(page);
  await tryMove(page, "g2", "g3");
  await press(page, "Another game");
  await upload(page, "#games-file", "bad.pgn", "1. e5");
  await shows(page, "#error", "bad.pgn");
  await press(page, "Back to the review");
  await shows(page, "#sheet [aria-current]", "g3");
  await openGame(page, gameOf(2));
  await shows(page, "#player-0", "Player 2");
  await press(page, "Another game");
  await page.getByRole("button", { name: /^Player 1.*1 move tried/ }).click();
  await shows(page, "#sheet .variation", "g3");
});

pageTest("no-moves: such a game shows its recorded moves, and keeps a variation", REVIEW, async (page) => {
  await openGame(page, readFileSync(new URL("../../../tests/games/powerups-2007.xml", import.meta.url)));
  await shows(page, "#sheet", /Earlier moves.*h7-h5/);
  const first = page.locator("#moves button").first();
  const san = await first.textContent();
  await first.click();
  await keepsMoves(page, 1);
  await page.reload();
  await shows(page, "#sheet .variation", san);
  assert.ok((await moveText(page)).includes(`. ${san} *`));
});

pageTest("branches: they keep their order, and one is removed and restored", REVIEW, async (page) => {
  await openGame(page, '[Variant "Antichess"]\n\n1. g3 *');
  await tryMove(page, "e2", "e3");
  await tryMove(page, "b7", "b5");
  await tryMove(page, "f1", "b5", "Bxb5");
  await page.locator("#sheet").getByRole("button", { name: "e3" }).click();
  await tryMove(page, "c7", "c5");
  await tryMove(page, "a2", "a3");
  await press(page, "Remove variation");
  await shows(page, "#sheet [aria-current]", "e3");
  await keepsMoves(page, 3);
  await page.reload();
  await press(page, "Restore variation");
  await shows(page, "#sheet [aria-current]", "a3");
  await keepsMoves(page, 5);
  await page.reload();
  assert.match(await moveText(page), /\(1\. e3 b5 \(1\.\.\. c5 2\. a3\) 2\. Bxb5\)/);
  await shows(page, "#sheet .variation .variation", /^1…c52\.a3$/);
});

async function playE3(page) {
  await page.locator("#black").selectOption("human");
  await page.locator("#clock").selectOption("600+5");
  await press(page, "Start game");
  await shows(page, "#status", "White to move");
  await type(page, "e3");
}

pageTest("game: it outlasts a restart, and the browser's Back", { query: "?view=play" }, async (page, { restart }) => {
  await playE3(page);
  await restart();
  await type(page, "b6");
  await shows(page, "#record", /e3.*b6/);
  await restart();
  await page.reload();
  await shows(page, "#record", /e3.*b6/);
  await shows(page, "#player-1", "person");
  await shows(page, "#clock-1", /^(9:|10:0)/);
  await page.goBack();
  await shows(page, "#kept-games", "2 plies · under way");
  await press(page, "Edit");
  await press(page, "Play");
  await shows(page, "#record", /e3.*b6/);
});

pageTest("game-tabs: a tab catches up, and never moves unseen", { query: "?view=play" }, async (page, { newTab }) => {
  await playE3(page);
  const other = await newTab(page.url());
  await shows(other, "#status", "Black to move");
  await type(other, "b6");
  await shows(page, "#record", /e3.*b6/);

  // Another program plays a move for each side, of which no tab hears.
  const game = new URL(`api/games/${new URL(page.url()).searchParams.get("game")}`, page.url());
  await other.close();
  // The tab's polls are held until its move is refused. The route stays, because Playwright can miss a request that
  // starts while the last route is being removed.
  const refusal = page.waitForResponse((response) => response.status() === 409);
  await page.route(`${game}?`, (route) => refusal.then(() => route.continue()));
  for (const san of ["a3", "h6"]) await fetch(`${game}/move?move=${san}`, { method: "POST" });
  await page.getByLabel("Type a move").fill("g3");
  await page.keyboard.press("Enter");
  await refusal;
  await fenIs(page, "rnbqkbnr/p1ppppp1/1p5p/8/8/P3P3/1PPP1PPP/");
  await shows(page, "#error", "The game had moved on");
});
