// Playing games.
import assert from "node:assert/strict";
import {
  PHONE,
  click,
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

async function startTwoPeople(page) {
  await page.locator("#black").selectOption("human");
  await press(page, "Start game");
  await shows(page, "#status", "White to move");
}

pageTest(
  "play: a game has a hint, undo and a save that loads again",
  { query: "?view=play&rules=mit2007" },
  async (page) => {
    await page.locator("#clock").selectOption("10 min + 5 s a move");
    await page.getByLabel("Start from").selectOption("power-ups");
    await page.locator("#board .power-up").nth(5).waitFor({ state: "attached" });
    const start = await page.locator("#fen").inputValue();
    await press(page, "Start game");
    await shows(page, "#status", "White to move");
    await shows(page, "#clock-1", "10:00");
    await fenIs(page, start);
    await shows(page, "#power-up-key", /Upgrade: .* queen.*Destroy: .*Spawn: /);
    for (const [from, to, reason] of [
      ["a2", "a5", "a pawn does not move that way"],
      ["a1", "a3", "the man on a2 is in the way"],
      ["d1", "d2", "your own man is on d2"],
      ["e7", "e6", "it is White's move"],
    ]) {
      await move(page, from, to);
      await shows(page, "#error", reason);
    }
    await move(page, "h2", "h3");
    await page.locator("#record b").nth(1).waitFor();
    const reached = await page.locator("#fen").inputValue();

    const save = await downloaded(page, "Download");
    assert.equal(save.name, "game.xml");
    assert.match(save.text, /value="h2-h3"/);
    await press(page, "Undo");
    await fenIs(page, start);
    await upload(page, "#file", "<b>.txt", "white\nsoon\n");
    await shows(page, "#error", "<b>.txt: line 2");
    await upload(page, "#file", save.name, save.text);
    await fenIs(page, reached);
    await press(page, "Hint");
    await shows(page, "#advice", "Hint: ");
    await upload(page, "#file", "two.pgn", '[White "<b>"]\n\n1. e3 *\n\n[White "Two"]\n\n1. g3 *\n');
    await shows(page, "#saved-game", "1. <b> - ?");
    await page.locator("#saved-game").selectOption("2");
    await shows(page, "#notices", "game 2 of the file's 2");
  },
);

pageTest(
  "promotion: a pawn may become a king",
  { query: "?fen=8/P7/8/7p/8/8/8/8_w", tables: ["PvP"] },
  async (page) => {
    await shows(page, "#verdict-headline", "White wins");
    await press(page, "Play from here");
    await page.locator("#strength").selectOption("6");
    await press(page, "Start game");
    await move(page, "a7", "a8");
    await page.getByRole("dialog").getByRole("button", { name: "White king" }).click();
    await shows(page, "#record", "a8=K");
    await shows(page, "#record", "h4");
    await press(page, "Flip sides");
    await shows(page, "#player-0", "engine");
    await page.locator("#record b").nth(2).waitFor();
  },
);

pageTest(
  "people: two of them see passes and a draw by repetition",
  { query: "?rules=mit2007&fen=8/8/8/p7/P7/4Q2K/8/5k2_w" },
  async (page) => {
    await shows(page, "#moves", "Kh2");
    await press(page, "Play from here");
    await startTwoPeople(page);
    for (const typed of ["Kh2", "h2h3", "h3-h2", "Kh3"]) {
      await type(page, typed);
      await shows(page, "#advice", "Black has no move, and passes.");
    }
    await shows(page, "#status", "Draw by repetition");
  },
);

pageTest(
  "layout: it and the form outlast a game that uses its power-ups",
  { query: "?view=edit&rules=mit2007" },
  async (page) => {
    await press(page, "Upgrade");
    await click(page, "e4");
    await press(page, "Play");
    await page.getByLabel("Start from").selectOption("layout");
    await page.locator("#clock").selectOption("custom");
    await page.getByLabel("Minutes for each side").fill("3");
    await page.getByLabel("Seconds added a move").fill("2");
    await startTwoPeople(page);
    await shows(page, "#clock-1", "3:00");
    await type(page, "e4");
    await press(page, "Explore");
    await fenIs(page, "rnbqkbnr/pppppppp/8/8/4Q3/");
    await page.reload();
    await press(page, "Play");
    await shows(page, "#record", "e4");
    await press(page, "Start game");
    await press(page, "Leave the game");
    await fenIs(page, "rnbqkbnr/pppppppp/8/8/4U3/");
    await shows(page, "#player-1", "person");
    await shows(page, "#clock-1", "3:00");
  },
);

pageTest("upload: the choice of two people holds, and Undo asks once", { query: "?view=play" }, async (page) => {
  await page.locator("#black").selectOption("human");
  await upload(page, "#file", "game.pgn", '[Variant "Antichess"]\n\n1. e3 b5 *\n');
  await shows(page, "#player-0", "White: person");
  await shows(page, "#player-1", "Black: person");
  await press(page, "Undo");
  await press(page, "No");
  await type(page, "Bxb5");
  await shows(page, "#record", /e3.*b5.*Bxb5/);
  await press(page, "Undo");
  await shows(page, "#record", /b5$/);
  await press(page, "Undo");
  await press(page, "Undo anyway");
  await shows(page, "#record", /e3$/);
  await press(page, "Undo");
  await fenIs(page, "rnbqkbnr/pppppppp/8/8/8/8/");
});

pageTest("asks: nothing closes or changes a game unasked", { query: "?view=play" }, async (page, { address }) => {
  const state = async () => (await fetch(`${address}api/games/${new URL(page.url()).searchParams.get("game")}`)).json();
  await press(page, "Start game");
  await move(page, "e2", "e3");
  await page.locator("#record b").nth(1).waitFor();
  const before = await state();
  await page.locator("#rules").selectOption("losers");
  await page.locator("#strength").selectOption("1");
  for (const button of ["Resign", "Start game"]) {
    await press(page, button);
    await press(page, "No");
  }
  await page.locator("#game-strength").selectOption("5");
  await press(page, "No");
  await shows(page, "#game-rules", "antichess");
  assert.deepEqual(await state(), before);
  await press(page, "Resign");
  await press(page, "Resign the game");
  await shows(page, "#status", "Black wins");
});

pageTest(
  "connection: a move that is lost is taken back, and the page recovers",
  { query: "?view=play" },
  async (page) => {
    await page.locator("#clock").selectOption("300+3");
    await startTwoPeople(page);
    await page.route("**/api/**", (route) => route.abort());
    await move(page, "e2", "e3");
    await shows(page, "#status", "Waiting for the server");
    await page.locator("#board [data-piece=wp][data-square=e2]").waitFor();
    assert.equal(await page.locator(".side.moving #clock-0").count(), 1);
    await page.unroute("**/api/**");
    await shows(page, "#status", "White to move");
    assert.ok(await page.locator("#error").isHidden());
    await move(page, "e2", "e3");
    await shows(page, "#status", "Black to move");
  },
);

pageTest(
  "phone-play: errors, the board and the clocks come into view",
  { query: "?view=play", viewport: PHONE },
  async (page) => {
    await page.locator("#clock").selectOption("custom");
    await page.getByLabel("Minutes for each side").fill("soon");
    await press(page, "Start game");
    await shows(page, "#error", 'not "soon"');
    await comesIntoView(page, "#error");
    await upload(page, "#file", "bad.txt", "white\nsoon\n");
    await shows(page, "#error", "bad.txt");
    await comesIntoView(page, "#error");
    await page.getByLabel("Minutes for each side").fill("5");
    await press(page, "Start game");
    for (const id of ["#clock-1", "#board", "#clock-0"]) await comesIntoView(page, id);
    await fitsTheWidth(page);
  },
);

pageTest("save: one that names its players keeps them, and its strength", { query: "?view=play" }, async (page) => {
  await page.locator("#white").selectOption("engine");
  await page.locator("#black").selectOption("human");
  await page.locator("#strength").selectOption("2");
  await press(page, "Start game");
  await shows(page, "#status", "Black to move");
  const save = await downloaded(page, "Download");
  await page.locator("#white").selectOption("human");
  await page.locator("#black").selectOption("engine");
  await page.locator("#strength").selectOption("5");
  await upload(page, "#file", save.name, save.text);
  await press(page, "Leave the game");
  await shows(page, "#kept-games", "Engine – You");
  await shows(page, "#player-1", "Black: you");
  assert.equal(await page.locator("#game-strength").inputValue(), "2");
  assert.equal(await page.locator("#record b").count(), 1);
});

pageTest("bad-first: a file's other games are offered", { query: "?view=play" }, async (page) => {
  await upload(page, "#file", "two.pgn", '[White "Bad"]\n\n1. e5 *\n\n[White "Good"]\n\n1. g3 *\n');
  await shows(page, "#error", "game 1 of two.pgn: line 3");
  await page.reload();
  await page.locator("#saved-game").selectOption("2");
  await shows(page, "#record", "g3");
});

pageTest("explored: a game starts from it, after a preview", { query: "?view=play", searches: false }, async (page) => {
  await startTwoPeople(page);
  await type(page, "e3");
  await press(page, "Explore");
  await move(page, "b7", "b6");
  await fenIs(page, "rnbqkbnr/p1pppppp/1p6/");
  await press(page, "Play");
  await page.getByLabel("Start from").selectOption("position");
  await page.getByRole("img", { name: /starts from rnbqkbnr\/p1pppppp\/1p6\// }).waitFor();
  await press(page, "Start game");
  await press(page, "Leave the game");
  await fenIs(page, "rnbqkbnr/p1pppppp/1p6/");
});

pageTest("controls: an empty clock, an hourglass and a double click", { query: "?view=play" }, async (page) => {
  await page.locator("#clock").selectOption("custom");
  await page.getByLabel("Minutes for each side").fill("");
  await press(page, "Start game");
  await shows(page, "#error", "Give each side some minutes");
  await page.locator("#clock").selectOption("periods");
  await page.locator("#periods").fill("*600");
  await page.locator("#strength").selectOption("1");
  await press(page, "Start game");
  await shows(page, "#status", "White to move");
  await page.route("**/api/games/*", (route) => route.abort());
  await shows(page, "#clock-1", /10:0[1-9]/);
  await page.unroute("**/api/games/*");

  const flips = [];
  page.on("request", (request) => request.url().includes("/flip") && flips.push(request));
  await page.locator("#flip").hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await shows(page, "#status", "Black to move");
  }
  await press(page, "Hint");
  await shows(page, "#advice", "Hint: ");
  assert.equal(flips.length, 1);
});
