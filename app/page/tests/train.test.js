// Training, reports and puzzles.
import assert from "node:assert/strict";
import {
  PHONE,
  comesIntoView,
  downloaded,
  fenIs,
  fitsTheWidth,
  move,
  pageTest,
  press,
  shows,
  type,
  upload,
} from "./browser.js";

const LONG_WIN = "8/8/8/3K4/8/8/8/5r2 b";

pageTest(
  "exercise: an ending is built, missed once, and won",
  { query: "?view=train" },
  async (page, { antibase, restart }) => {
    const moves = async () => JSON.parse(antibase("probe", await page.locator("#fen").inputValue(), "--json")).moves;
    const play = ({ uci }) => move(page, uci.slice(0, 2), uci.slice(2, 4));
    await page.evaluate(() => (Math.random = () => 0.25));
    await page.getByLabel("Length, in plies").fill("8");
    await press(page, "New exercise");
    await shows(page, "#ending-cost", "KvR is not built");
    await press(page, "Build it and start");
    await shows(page, "#task", "Black to move and win, in 8 plies");
    const start = await page.locator("#fen").inputValue();
    const [best, worst] = [(await moves())[0], (await moves()).at(-1)];
    await play(worst);
    await shows(page, "#ruling", new RegExp(`^${worst.san} throws the win away: it loses\\. ${best.san}.* Try again`));
    await fenIs(page, start);
    for (let plies = 2; plies <= 8; plies += 2) {
      await play((await moves())[0]);
      await page
        .locator("#exercise-moves b")
        .nth(plies - 1)
        .waitFor();
      if (plies !== 4) continue;
      await restart();
      await page.reload();
      await page.locator("#exercise-moves b").nth(3).waitFor();
    }
    await shows(page, "#task", "You won in 8 plies. The fewest possible is 8.");
    await shows(page, "#ruling", "You tried 1 wrong move");
    await press(page, "Next");
    await shows(page, "#task", "to move and win");
  },
);

pageTest("phone-train: a draw is held", { query: "?view=train", tables: ["KvK"], viewport: PHONE }, async (page) => {
  await page.getByLabel("Ending", { exact: true }).fill("KvK");
  await page.getByLabel("Length, in plies").fill("2");
  await page.getByLabel("Goal").selectOption("draw");
  await press(page, "New exercise");
  await shows(page, "#task", "hold the draw for 2 plies");
  for (const id of ["#board", "#task", "#ruling"]) await comesIntoView(page, id);
  await press(page, "Show the right moves");
  await shows(page, "#ruling", "the draw");
  await type(page, (await page.locator("#ruling").textContent()).slice(0, 3));
  await shows(page, "#task", "You held the draw for 2 plies");
  await fitsTheWidth(page);
});

pageTest("puzzles: a bad line hides no other", { query: "?view=train", tables: ["KvR"] }, async (page) => {
  await upload(page, "#puzzles-file", "games.pgn", "1. e3 *");
  await shows(page, "#error", "not a file of positions");
  const lines = `\ufeff# mine\r\n8/8/8/3K4/8/5r2/8/8 w\r\n\r\n${LONG_WIN} - - id "<b>two";\r\n`;
  await upload(page, "#puzzles-file", "mine.epd", Buffer.from(lines, "utf16le"));
  await shows(page, "#ruling", "White is to move and is lost");
  await press(page, "Next");
  await shows(page, "#exercise-title", "Puzzle 2 of 2, from <b>two");
  await shows(page, "#task", "in 32 plies");
  // This is not the quickest win.
  await type(page, "Rf2");
  await shows(page, "#ruling", "Right");
});

const gameOf = (white, black, moves, tags = "") =>
  `[White "${white}"]\n[Black "${black}"]\n[Variant "Antichess"]\n${tags}\n${moves}\n\n`;

pageTest(
  "report: its tree opens on the board, and leads to the games and the puzzles",
  { query: "?view=review", tables: ["KvR"], searches: false },
  async (page, { antibase, restart }) => {
    for (const moves of ["e3 d5", "e3 d5 h3"]) antibase("prove", `startpos moves ${moves}`, "--save");
    const games = [
      gameOf("Ann", "Bo", "1. e3 b6 1-0"),
      gameOf("Ann", "Cy", "1. e3 d5 2. h3 0-1"),
      gameOf("Di", "Ann", "1... Rf4 *", `[FEN "${LONG_WIN}"]\n`),
      gameOf("Ann", "Di", "1. e5 *"),
    ];
    await upload(page, "#games-file", "games.pgn", games.join(""));
    await press(page, "Report and puzzles");
    await shows(page, "#report-status", /^3 games\. 1 is left out, such as game 4/);
    assert.equal(await page.getByLabel("Player").inputValue(), "Ann");
    await press(page, "1. e3");
    await press(page, "1… d5");
    await fenIs(page, "rnbqkbnr/ppp1pppp/8/3p4/8/4P3/");
    await page.waitForURL(/opening=.*d7d5/);
    await restart();
    await page.reload();
    await shows(page, "#openings tr", /2\. h3gives away the win/);
    const row = page.locator("#openings tr", { hasText: "1. e3" });
    assert.deepEqual(await row.locator("td").allTextContents(), ["1. e3", "2", "50%", "1", "1"]);
    await page.getByRole("button", { name: /^Game 2: 2\. h3 gave away the win/ }).click();
    await shows(page, "#player-1", "Cy");
    await shows(page, "#sheet [aria-current]", "d5");
    await page.goBack();
    await shows(page, "#report-status", /^3 games\./);
    // The tree loads after the status. A tree that is still loading would find the report gone before the download does.
    await shows(page, "#openings tr", /2\. h3gives away the win/);

    // Another program asks for a report on everyone, whose puzzles are not Ann's.
    const file = new URL(page.url()).searchParams.get("file");
    await fetch(new URL(`api/report?file=${file}`, page.url()), { method: "POST" });
    const remade = page.waitForResponse((response) => response.url().includes("player=Ann"));
    await press(page, "Download puzzles");
    await shows(page, "#error", "being made again");
    await page
      .locator(`#report-status[data-report="${(await (await remade).json()).id}"]`, { hasText: /^3 games\./ })
      .waitFor();
    assert.match((await downloaded(page, "Download puzzles")).text, /5r2 b - - bm Rf3 Rf2 [\w ]+; am Rf4;/);
    await page.locator("#train-puzzles").click();
    await shows(page, "#exercise-title", /^Puzzle 1 of/);
    await shows(page, "#task", "to move and win");
  },
);
