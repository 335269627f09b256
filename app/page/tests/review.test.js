// Reviewing games.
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

// 1... d5 loses by force, and so does 2. h3.
const GAMES = `[White "Another"]
[Variant "Atomic"]

1. e4 *

[White "One"]
[Black "Two"]
[Variant "Antichess"]

1. g3 *

[White "<b>Three"]
[WhiteElo "2100"]
[Black "Four"]
[Variant "Antichess"]
[Result "0-1"]

1. e3 {<i>usual} d5 (1... b5 2. Bxb5) 2. h3 Bxh3 0-1
`;
const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
const AFTER_D5 = "rnbqkbnr/ppp1pppp/8/3p4/8/4P3/PPPP1PPP/RNBQKBNR w";
const END = "rn1qkbnr/ppp1pppp/8/3p4/8/4P2b/PPPP1PP1/RNBQKBNR w";

const current = (page, text) => shows(page, "#sheet [aria-current]", text);

pageTest(
  "review: a game is picked, stepped through, marked and downloaded",
  { query: "?view=review" },
  async (page) => {
    await upload(page, "#games-file", "games.pgn", GAMES);
    await shows(page, "#player-0", "One");
    await shows(page, "#error", /Game 1 cannot be read.*Atomic/);
    await press(page, "Dismiss");
    await page.locator("#games").selectOption("1");
    await shows(page, "#error", "Atomic");
    await page.locator("#games").selectOption("3");
    await shows(page, "#player-0", "<b>Three (2100)");
    await shows(page, "#sheet .comment", "<i>usual");
    await shows(page, "#sheet .variation", "Bxb5");

    await press(page, "Next move");
    await page.keyboard.press("ArrowRight");
    await fenIs(page, AFTER_D5);
    await shows(page, "#moves tr.played", "h3");
    await press(page, "Last move");
    await fenIs(page, END);
    await page.keyboard.press("Home");
    await fenIs(page, START);

    await shows(page, "#summary", "White lost the game with 2. h3");
    await page.locator("#sheet .mistake", { hasText: "h3??" }).click();
    await shows(page, "#mark", "2. h3?? gave away White's proved win");
    assert.equal(await page.locator("#graph .dot.mistake").count(), 1);
    assert.deepEqual(await page.locator("#graph .proved").evaluateAll((bars) => bars.map((bar) => bar.classList[1])), [
      "white",
      "black",
      "black",
    ]);
    await shows(page, "#sheet .doubt", "d5?");
    await page.locator("#graph").click({ position: { x: 5, y: 5 } });
    await fenIs(page, START);

    await move(page, "g2", "g3");
    await current(page, "g3");
    await move(page, "b7", "b6");
    await current(page, "b6");
    await press(page, "Back to the game");
    await move(page, "b2", "b3");
    await press(page, "Remove variation");
    await press(page, "Last move");
    await move(page, "h1", "h3");
    await current(page, "Rxh3");

    const { name, text } = await downloaded(page, "Download PGN");
    const moves = text.replace(/\s+/g, " ");
    assert.equal(name, "review.pgn");
    assert.match(
      moves,
      /\[Result "0-1"\].*1\. e3 \{<i>usual\} \(1\. g3 b6\) 1\.\.\. d5 \$2 \{.*?\} \(1\.\.\. b5 2\. Bxb5/,
    );
    assert.match(moves, /2\. h3 \$4 \{.*?\} \(2\. .*line wins\.\}\).*Bxh3 \(2\.\.\. Bxh3 3\. Rxh3\) 0-1 $/);
    assert.doesNotMatch(moves, /1\. b3/);

    await page.waitForURL(/at=.*4P2R/);
    await page.reload();
    await current(page, "Rxh3");
    await press(page, "Last move");
    await fenIs(page, END);

    await upload(page, "#games-file", name, text);
    await page.locator("#file-card").waitFor({ state: "hidden" });
    await shows(page, "#summary", "White lost the game with 2. h3");
    const again = (await downloaded(page, "Download PGN")).text.replace(/\s+/g, " ");
    const counts = (pgn) =>
      [/Antibase: White/g, /h3 \$4 \{/g, /line wins/g, /\(1\. g3 b6\)/g].map((part) => pgn.match(part).length);
    assert.deepEqual(counts(again), counts(moves));
  },
);

pageTest("just-played: a game opens with one click, and goes on meanwhile", { query: "?view=play" }, async (page) => {
  await page.locator("#black").selectOption("human");
  await press(page, "Start game");
  await shows(page, "#status", "White to move");
  for (const typed of ["e3", "d5"]) await type(page, typed);
  await press(page, "Review this game");
  await press(page, "Last move");
  await shows(page, "#verdict-headline", "White wins");
  await press(page, "Play");
  await shows(page, "#record", "d5");
});

pageTest(
  "phone-review: pasted text is read, or its fault is in view",
  { query: "?view=review", viewport: PHONE },
  async (page) => {
    await page.getByLabel("PGN").fill("1. e3 b5\n2. a3");
    await press(page, "Review it");
    await shows(page, "#error", "line 2: 'a3' is not legal; you must capture: Bxb5");
    await comesIntoView(page, "#error");
    await page.getByLabel("PGN").fill("1. e3 b5\n2. Bxb5");
    await press(page, "Review it");
    await shows(page, "#sheet", "Bxb5");
    for (const id of ["#board", "#mark"]) await comesIntoView(page, id);
    await fitsTheWidth(page);
  },
);

pageTest(
  "proved: what Explore's search proves takes the place of a doubt",
  { query: "?view=review" },
  async (page, { antibase }) => {
    // The review is stopped before it has proved anything, and then shows what other searches find.
    await page.route("**/api/reviews?*", async (route) => {
      const response = await route.fetch();
      await fetch(new URL(`reviews/${(await response.json()).id}/cancel`, route.request().url()), { method: "POST" });
      await route.fulfill({ response });
    });
    antibase("prove", "startpos moves e3 Nf6", "--save");
    await upload(page, "#games-file", "game.pgn", '[Variant "Antichess"]\n\n1. e3 Nf6 2. d4 e5 *');
    await press(page, "Next move");
    await press(page, "Next move");
    await shows(page, "#mark", "1… Nf6: White wins, proved");
    await press(page, "Next move");
    await shows(page, "#mark", "2. d4?? gave away White's proved win");
    await press(page, "Practise it");
    await shows(page, "#task", "White to move and win");
  },
);

pageTest("own-rules: a game's rules and clocks are shown", { query: "?view=review" }, async (page) => {
  const game = '[Variant "mit2007"]\n[TimeControl "60"]\n\n1. e3 {[%clk 0:00:55]} b6 {[%clk 0:00:41]} *';
  await upload(page, "#games-file", "game.pgn", game);
  await shows(page, "#clock-1", "1:00");
  assert.equal(await page.locator("#rules").inputValue(), "mit2007");
  await press(page, "Last move");
  await shows(page, "#clock-0", "0:55");
  await shows(page, "#clock-1", "0:41");
  assert.ok((await page.locator("#sheet").boundingBox()).height > 200);
});

pageTest(
  "many: a file past 8 MiB is searched",
  { query: "?view=review", searches: false },
  async (page, { restart }) => {
    const game = (number) => `[White "w${number}x"]\n[Variant "Antichess"]\n\n1. e3 {${"-".repeat(900)}} *\n\n`;
    await upload(
      page,
      "#games-file",
      "many.pgn",
      Array.from({ length: 10_000 }, (_, index) => game(index + 1)).join(""),
    );
    await shows(page, "#player-0", "w1x");
    await restart();
    await page.getByPlaceholder("Search 10,000 games").fill("W9876X");
    await page.locator("#games").selectOption("9876");
    await shows(page, "#player-0", "w9876x");
  },
);
