// Positions that tables have, or could have.
import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import {
  PHONE,
  SIDEWAYS,
  click,
  comesIntoView,
  fenIs,
  fitsTheWidth,
  move,
  pageTest,
  press,
  rowOf,
  shows,
} from "./browser.js";

pageTest("explore: moves are dragged, and the address holds the position", { tables: ["KvR"] }, async (page) => {
  await shows(page, "#verdict-headline", "Black wins in 32 plies");
  await shows(page, "#badge", "Tables");
  assert.deepEqual(await rowOf(page, 0), ["Rf3", "win", "32", "32"]);
  assert.equal(await page.locator("#line button").count(), 32);
  await move(page, "f1", "g2");
  await shows(page, "#error-text", /^'f1g2' is not legal; a rook does not move that way/);
  await move(page, "f1", "f5");
  await fenIs(page, "8/8/8/3K1r2/8/8/8/8 w");
  await press(page, "← Back");
  await shows(page, "#verdict-headline", "Black wins in 32 plies");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#verdict-headline", "Black wins in 31 plies");
  await page.reload();
  await shows(page, "#verdict-headline", "Black wins in 31 plies");
  await shows(page, "#statistics", "Longest wins, in plies to the end (dtw)");
  await page.getByRole("button", { name: /^Black's, \d+/ }).click();
  await shows(page, "#verdict-headline", "Black wins in 34 plies");
  assert.ok((await page.locator(".histogram .bar").count()) > 10);
});

pageTest(
  "best: the best move is first, and marked",
  { query: "?fen=5K2/7p/5P2/1r6/8/8/8/8_b", tables: ["KPvRP"] },
  async (page) => {
    await shows(page, "#moves tr.best", "h5");
    assert.equal((await rowOf(page, 0))[0], "h5");
    assert.equal(await page.locator("#moves tr.best").count(), 1);
    assert.equal(await page.locator("#line button").first().textContent(), "h5");
  },
);

pageTest(
  "damage: the headline agrees with the moves, and names a damaged file",
  { query: "?fen=8/8/8/3Q4/8/8/8/5n2_w", searches: false },
  async (page, { folder, antibase }) => {
    await shows(page, "#verdict-headline", "White wins");
    assert.equal((await rowOf(page, 0))[1], "win");
    antibase("generate", "RvN");
    truncateSync(join(folder, "antichess/plain/RvN.wdl"), 40);
    await page.locator("#fen").fill("8/8/8/3R4/8/8/8/5n2 w");
    await shows(page, "#verdict-headline", "A file is damaged");
    await shows(page, "#warning", "RvN.wdl is damaged");
    await press(page, "Build it again");
    await shows(page, "#badge", "Tables");
  },
);

pageTest(
  "distances: without dtw files each figure is named, and a draw can still be solved",
  { query: "?fen=8/8/8/3K4/8/8/8/k7_w", tables: ["KvK", "KvR", "--metrics", "wdl,dtz"] },
  async (page) => {
    await shows(page, "#verdict-headline", "The game is a draw");
    await press(page, "Solve the rest");
    await shows(page, "#verdict-detail", "solved in");
    await page.locator("#fen").fill("8/8/8/3K4/8/8/8/5r2 b");
    await shows(page, "#statistics", "Longest wins, in plies to zeroing (dtz)");
  },
);

pageTest(
  "cancel: Solve stays while anything is missing",
  { query: "?fen=k6q/8/8/8/8/p7/1R5p/8_b", searches: false },
  async (page) => {
    // The capture ends the game, and the position's own table takes a minute.
    await shows(page, "#verdict-headline", "White wins");
    await press(page, "Solve the rest");
    await press(page, "Cancel");
    await page.getByRole("button", { name: "Solve the rest" }).waitFor();
    await shows(page, "#badge", "Tables");
  },
);

pageTest(
  "partial: where spawns put the full tables out of reach, it solves in part",
  { query: "?rules=mit2007&fen=8/8/4n1k1/2U5/3*4/4D3/1S6/K1R5_w", searches: false },
  async (page) => {
    await shows(page, "#cost", /out of reach.*needs \d+ tables/);
    await press(page, "Solve in part");
    await shows(page, "#verdict-headline", /White wins in at most \d+ plies$/);
    await shows(page, "#badge", "Partial tables");
    await shows(page, "#cost", "The full ones are out of reach");
    await press(page, "Black knight on e6");
    await shows(page, ".mapped.win", /^≤\d+/);
    await shows(page, ".mapped.unknown", "?");
    await shows(page, "#map-key", /undecided.*upper bound/);
  },
);

pageTest("warning: the side not to move is in check", { query: "?rules=mit2007&fen=4k3/7p/8/8/8/8/4R3/K7_w" }, (page) =>
  shows(page, "#warning", "The side not to move is in check"),
);

pageTest(
  "paste: a FEN is read at once, and the build is the one priced",
  { searches: false },
  async (page, { antibase }) => {
    await shows(page, "#cost", "It needs 1 table");
    await page.locator("#fen").focus();
    await page.keyboard.insertText("8/8/8/3B4/8/8/8/1n6 w");
    await shows(page, "#moves", "Be4");
    await page.locator("#solve").click();
    await shows(page, "#verdict-detail", "1 table solved");
    assert.match(antibase("stats"), /BvN/);
    assert.doesNotMatch(antibase("stats"), /KvR/);
  },
);

const fourByFour = "********/********/**4**/**1K2**/**4**/**3r**/********/********_b";
pageTest(
  "map: it is shown only if asked for, and coordinates always are",
  { query: `?fen=${fourByFour}` },
  async (page) => {
    await page.locator("#solve").click();
    await shows(page, "#verdict-detail", "solved in");
    await page.locator("#board .arrow").waitFor();
    assert.equal(await page.locator(".mapped").count(), 0);
    const [board, ranks, files] = await Promise.all(
      ["#board", "#ranks", "#files"].map((id) => page.locator(id).boundingBox()),
    );
    assert.ok(ranks.x + ranks.width <= board.x && files.y >= board.y + board.height - 1);
    assert.equal(await page.locator("#files").textContent(), "abcdefgh");
    await press(page, "White king on d5");
    await page.locator(".mapped").nth(13).waitFor();
    assert.equal(await page.locator(".mapped").count(), 16 - 2);
    await click(page, "c6");
    await fenIs(page, "********/********/**K3**/");
  },
);

pageTest("phone-explore: a longest win comes into view", { tables: ["KvR"], viewport: PHONE }, async (page) => {
  await page.getByRole("button", { name: /^Black's, \d+/ }).click();
  await shows(page, "#verdict-headline", "Black wins in 34 plies");
  await comesIntoView(page, "#board");
  await fitsTheWidth(page);
});

pageTest(
  "line: Back goes through it a move at a time, and the bars need no mouse",
  { tables: ["KvR"] },
  async (page) => {
    await page.locator("#line button").nth(4).click();
    await shows(page, "#verdict-headline", "in 27 plies");
    await page.reload();
    for (const plies of [28, 29, 30, 31, 32]) {
      await press(page, "← Back");
      await shows(page, "#verdict-headline", `in ${plies} plies`);
    }
    await page.locator(".histogram").focus();
    for (let column = 0; column < 2; ++column) await page.keyboard.press("ArrowRight");
    await shows(page, ".readout", /^Win in 2 to 3 plies: [\d,]+ positions/);
    await shows(page, "#verdict-headline", "in 32 plies");
  },
);

pageTest(
  "repetition: Explore counts it, and the map says that it does not",
  { query: "?fen=7r/8/8/8/8/8/8/1K6_b", tables: ["KvR"] },
  async (page) => {
    for (const san of ["Rh7", "Ka1", "Rh8", "Kb1", "Rh7", "Ka1", "Rh8"]) {
      await page.locator("#position:not(.stale) #moves").getByRole("button", { name: san }).click();
    }
    await shows(page, "#verdict-headline", "The game is a draw");
    await press(page, "White king on a1");
    await shows(page, "#map-key", "ignores the repetition");
    await page.locator("#moves").getByRole("button", { name: "Kb1" }).click();
    await shows(page, "#verdict-headline", "Draw by repetition");
  },
);

pageTest(
  "amber: the map's key has the wins that the fifty-move rule draws",
  { query: "?fen=8/8/8/3K4/8/8/8/5r2_b_-_-_80_60", tables: ["KvR"] },
  async (page) => {
    await press(page, "White king on d5");
    await shows(page, "#map-key .cursed-win", "Black would win, but the fifty-move rule draws");
    const [red, green, blue] = await page.evaluate(() =>
      getComputedStyle(document.querySelector("#map-key .cursed-win"), "::before").backgroundColor.match(/\d+/g),
    );
    const light = (level) => ((level / 255 + 0.055) / 1.055) ** 2.4;
    assert.ok(1.05 / (0.2126 * light(red) + 0.7152 * light(green) + 0.0722 * light(blue) + 0.05) >= 4.5);
  },
);

for (const [name, viewport] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
  pageTest(`phone-${name}: the board stays in view`, { tables: ["KvR"], viewport, hasTouch: true }, async (page) => {
    await shows(page, "#verdict-headline", "Black wins in 32 plies");
    for (const id of ["#board", "#verdict-headline"]) await comesIntoView(page, id);
    await page.locator("#line button").nth(9).tap();
    await shows(page, "#verdict-headline", "in 22 plies");
    assert.ok((await page.evaluate("scrollY")) > 0);
    await comesIntoView(page, "#board");
    await page.locator(".histogram").tap();
    await shows(page, ".readout", /plies: [\d,]+ position/);
    await fitsTheWidth(page);
  });
}
