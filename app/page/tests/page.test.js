// Uses the page in Chromium, as a person would. ANTIBASE names the program, and CHROMIUM the browser if it is not on
// the PATH. With SCREENSHOTS set to a folder, each test leaves a picture there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const program = process.env.ANTIBASE ?? "build/antibase";
const folder = mkdtempSync(join(tmpdir(), "antibase-page-"));
let server, browser, address;

before(async () => {
  execFileSync(program, ["generate", "PvP", "--dir", folder], { stdio: "ignore" });
  server = spawn(program, ["serve", "--port", "0", "--json", "--dir", folder], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  address = JSON.parse((await once(server.stdout, "data"))[0]).address;
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  server?.kill("SIGKILL");
  rmSync(folder, { recursive: true });
});

// Every test also holds that the page throws nothing, and loads nothing from outside.
function pageTest(name, query, steps, viewport = { width: 1240, height: 860 }) {
  test(name, async () => {
    const page = await browser.newPage({ viewport });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().includes(address) || faults.push(request.url()));
    await page.goto(address + query);
    await steps(page);
    if (process.env.SCREENSHOTS) {
      await page.waitForTimeout(900);
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.split(":")[0]}.png`), fullPage: true });
    }
    assert.deepEqual(faults, []);
    await page.close();
  });
}

const shows = (page, id, text) => page.locator(id, { hasText: text }).waitFor();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const fenIs = (page, start) =>
  page.waitForFunction((text) => globalThis.document.getElementById("fen").value.startsWith(text), start);

async function centre(page, square) {
  const box = await page.locator(`#board .square[data-square=${square}]`).boundingBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

const click = async (page, square) => page.mouse.click(...(await centre(page, square)));

async function drag(page, from, to) {
  await page.mouse.move(...(await centre(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await centre(page, to)), { steps: 12 });
  await page.mouse.up();
}

async function move(page, from, to) {
  await page.locator("#board .input-enabled").waitFor();
  await drag(page, from, to);
}

pageTest("explore: moves are dragged, and the address holds the position", "", async (page) => {
  await shows(page, "#verdict-headline", "Black wins in 32 plies");
  assert.deepEqual(await page.locator("#moves tr").first().locator("td").allTextContents(), ["Rf3", "win", "32", "32"]);
  assert.equal(await page.locator("#line button").count(), 32);
  await move(page, "f1", "f5");
  await fenIs(page, "8/8/8/3K1r2/8/8/8/8 w");
  await press(page, "← Back");
  await fenIs(page, "8/8/8/3K4/8/8/8/5r2 b");
  await press(page, "Best move →");
  await shows(page, "#verdict-headline", "Black wins in 31 plies");
  await page.reload();
  await shows(page, "#verdict-headline", "Black wins in 31 plies");
  await page.getByRole("button", { name: /^Black's, \d+ plies/ }).click();
  await shows(page, "#verdict-headline", "Black wins in 34 plies");
  assert.ok((await page.locator(".histogram .bar").count()) > 10);
});

pageTest("solve: a board is drawn, priced, solved and mapped", "?view=edit", async (page) => {
  await shows(page, "#tool-help", "Hole");
  await drag(page, "b3", "c3");
  await page.getByLabel("Holes and power-ups in pairs").check();
  await click(page, "g3");
  await press(page, "Upgrade");
  await click(page, "d2");
  await press(page, "White knight");
  await click(page, "a7");
  const fen = "8/N3U3/1*6/3K4/8/1**3*1/3U4/5r2 b";
  await fenIs(page, fen);
  await shows(page, "#cost", /It needs \d+ tables/);
  await press(page, "Solve this board");
  await shows(page, "#verdict-detail", "tables solved in");
  const truth = execFileSync(program, ["probe", fen, "--dir", folder]).toString();
  assert.ok(truth.includes(await page.locator("#verdict-headline").textContent()));
  await page.locator(".mapped").first().waitFor();
  assert.equal(await page.locator(".mapped").count(), 64 - 9);
  await click(page, "h8");
  await fenIs(page, "7N/4U3/");
});

const manySpawns = "********/********/********/********/SSS*****/SSS*****/3*****/N1r*****_w";
pageTest(
  "partial: where spawns put the full tables out of reach, it solves in part",
  `?fen=${manySpawns}`,
  async (page) => {
    await shows(page, "#cost", /out of reach.*It needs \d+ tables/);
    await press(page, "Solve in part");
    await shows(page, "#verdict-headline", /White wins in at most \d+ plies, by a partial table/);
    await shows(page, "#cost", "The full ones are out of reach");
  },
);

pageTest("play: a game has a hint, undo and a save that loads again", "?view=play&rules=mit2007", async (page) => {
  await page.getByLabel("Clock").fill("rapid");
  await page.getByLabel("Start from").selectOption("power-ups");
  await page.locator(".power-up").nth(5).waitFor({ state: "attached" });
  await press(page, "Start game");
  await shows(page, "#status", "White to move");
  const start = await page.locator("#fen").inputValue();
  await move(page, "a2", "a5");
  await shows(page, "#error", "not legal");
  await move(page, "h2", "h3");
  await page.locator("#record b").nth(1).waitFor();
  const reached = await page.locator("#fen").inputValue();

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(download.suggestedFilename(), "game.xml");
  assert.match(readFileSync(await download.path(), "utf8"), /value="h2-h3"/);
  await press(page, "Undo");
  await fenIs(page, start);
  await page
    .locator("#file")
    .setInputFiles({ name: "<b>.txt", mimeType: "text/plain", buffer: Buffer.from("white\nsoon\n") });
  await shows(page, "#error", "<b>.txt: line 2");
  await page.locator("#file").setInputFiles(await download.path());
  await fenIs(page, reached);
  await press(page, "Hint");
  await shows(page, "#advice", "Hint: ");
  const two = Buffer.from('[White "<b>"]\n\n1. e3 *\n\n[White "Two"]\n\n1. g3 *\n');
  await page.locator("#file").setInputFiles({ name: "two.pgn", mimeType: "text/plain", buffer: two });
  await shows(page, "#saved-game", "1. <b> - ?");
  await page.locator("#saved-game").selectOption("2");
  await shows(page, "#notices", "game 2 of the file's 2");
});

pageTest("promotion: a pawn may become a king", "?fen=8/P7/8/7p/8/8/8/8_w", async (page) => {
  await shows(page, "#verdict-headline", "White wins");
  await press(page, "Play from here");
  await page.getByLabel("Strength").selectOption("6");
  await press(page, "Start game");
  await move(page, "a7", "a8");
  await page.getByRole("dialog").getByRole("button", { name: "White king" }).click();
  await shows(page, "#record", "a8=K");
  await shows(page, "#record", "h4");
  await press(page, "Flip sides");
  await shows(page, "#player-0", "engine");
  await page.locator("#record b").nth(2).waitFor();
});

pageTest(
  "people: two of them see passes and a draw by repetition",
  "?rules=mit2007&fen=8/8/8/p7/P7/4Q2K/8/5k2_w",
  async (page) => {
    await press(page, "Play from here");
    await page.locator("#black").selectOption("human");
    await press(page, "Start game");
    for (const typed of ["Kh2", "h2h3", "h3-h2", "Kh3"]) {
      await page.getByLabel("Type a move").fill(typed);
      await page.keyboard.press("Enter");
      await page.waitForFunction(() => globalThis.document.getElementById("typed-move").value === "");
      await shows(page, "#advice", "Black has no move, and passes.");
    }
    await shows(page, "#status", "Draw by repetition");
  },
);

for (const view of ["explore", "edit", "play"]) {
  pageTest(
    `phone-${view}: it fits the width`,
    `?view=${view}`,
    async (page) => {
      await page.locator("#board [data-piece]").first().waitFor();
      if (view !== "play") await shows(page, "#verdict-headline", "Black wins");
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
    },
    { width: 375, height: 720 },
  );
}
