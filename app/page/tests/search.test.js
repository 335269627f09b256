// Positions beyond the tables.
import assert from "node:assert/strict";
import { fenIs, pageTest, press, rowOf, shows } from "./browser.js";

const START = "?fen=rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR_w";
const TWELVE_MEN = "7r/2kp2pp/np3n2/5P2/8/8/2P2P1P/8 w";

async function phaseBecomes(page, address, route, phase) {
  while ((await (await fetch(`${address}api/${route}`)).json()).phase !== phase) await page.waitForTimeout(50);
}

pageTest(
  "live: each move gets an estimate or a proof, until the user moves on",
  { query: START },
  async (page, { address }) => {
    await shows(page, "#badge", "Estimate");
    assert.match((await rowOf(page, 0))[1], /^≈ /);
    await page.locator("#board .guess .arrow").waitFor();
    // These three are long known to lose by force.
    for (const move of ["d4", "e4", "d3"]) await shows(page, "#moves tr.loss", new RegExp(`^${move}loss`));
    await page.getByLabel("Search", { exact: true }).uncheck();
    await shows(page, "#live-status", "Stopped");
    await page.getByLabel("Search", { exact: true }).check();
    await shows(page, "#live-status", "Depth");
    await page.locator("#moves").getByRole("button", { name: "e4" }).click();
    await shows(page, "#verdict-headline", "Black wins");
    await shows(page, "#badge", "Proved");
    await press(page, "Play");
    await phaseBecomes(page, address, "analysis", "stopped");
  },
);

pageTest(
  "prove: a position of twelve men is proved, kept and browsed",
  { query: `?fen=${TWELVE_MEN}`, searches: false },
  async (page, { antibase }) => {
    await shows(page, "#verdict-headline", "Not solved yet");
    await press(page, "Prove it");
    await shows(page, "#proof-status", /^Black wins\. The proof has [\d,]+ positions/);
    await shows(page, "#badge", "Proved");
    await press(page, "Keep this proof");
    await shows(page, "#badge", "Stored proof");
    assert.equal(await page.locator("#moves tr.loss").count(), await page.locator("#moves tr").count());
    await page.locator("#moves").getByRole("button", { name: "c4" }).click();
    await fenIs(page, "7r/2kp2pp/np3n2/5P2/2P5/8/5P1P/8 b");
    await shows(page, "#moves tr.best", "win");
    await shows(page, "#badge", "Stored proof");
    assert.equal(JSON.parse(antibase("probe", TWELVE_MEN, "--json")).source, "proof");
    antibase("verify", "--deep");
  },
);

pageTest(
  "watch: a long proof is watched, outlasts a reload, and is cancelled",
  { query: START, searches: false },
  async (page) => {
    await press(page, "Prove it");
    await shows(page, "#proof-status", /^Trying \w+'s win/);
    await page.reload();
    await shows(page, "#proof-line-title", "Hardest line so far");
    await page.locator("#moves").getByRole("button", { name: "e3" }).click();
    await shows(page, "#verdict-detail", "Black to move");
    await shows(page, "#proof-title", "on another position");
    await press(page, "Stop proving");
    await shows(page, "#proof-status", "Stopped with no proof");
    await press(page, "Show its position");
    await shows(page, "#verdict-detail", "White to move");
  },
);

pageTest("text: a position may be given by its moves", { searches: false }, async (page) => {
  await page.locator("#fen").fill("startpos moves e3 Nf6");
  await page.locator("#board [data-piece=bn][data-square=f6]").waitFor();
  await shows(page, "#moves", "Ba6");
});

pageTest(
  "unkept: a finished proof outlasts a reload, Close and a restart",
  { query: "?fen=startpos moves e3 d5", searches: false },
  async (page, { restart, antibase }) => {
    await press(page, "Prove it");
    await shows(page, "#proof-status", "White wins");
    await page.reload();
    await page.getByRole("button", { name: "Keep this proof" }).waitFor();
    await restart();
    await page.reload();
    await shows(page, "#proof-status", "White wins. The proof is not kept yet");
    await press(page, "Close");
    await page.getByRole("button", { name: "Keep the proof" }).waitFor();
    await page.reload();
    await press(page, "Keep the proof");
    await shows(page, "#badge", "Stored proof");
    antibase("verify", "--deep");
  },
);

pageTest("two-proofs: keeping a small one leaves a long one running", { query: START }, async (page, { address }) => {
  await press(page, "Prove it");
  await shows(page, "#proof-status", /^Trying/);
  const { id } = await (await fetch(`${address}api/proof`)).json();
  await page.locator("#fen").fill("startpos moves e3 d5");
  await press(page, "Keep the proof");
  await shows(page, "#badge", "Stored proof");
  await page.locator("#fen").fill("startpos moves e3 b6");
  await press(page, "Prove it");
  await press(page, "No");
  const proof = await (await fetch(`${address}api/proof`)).json();
  assert.deepEqual([proof.id, proof.phase], [id, "running"]);
});

pageTest(
  "cut-off: the card shows the true state",
  { query: START, searches: false },
  async (page, { stop, restart }) => {
    await press(page, "Prove it");
    await shows(page, "#proof-status", /^Trying/);
    await page.route("**/api/proof?*", (route) => route.fulfill({ status: 503, json: { error: "busy" } }));
    await shows(page, "#proof-status", "Waiting for the server");
    await page.unroute("**/api/proof?*");
    await shows(page, "#proof-status", /^Trying/);
    await stop();
    await shows(page, "#proof-status", "Waiting for the server");
    await restart();
    await shows(page, "#proof-status", "The server was restarted");
    await press(page, "Go on proving");
    await shows(page, "#proof-status", /^Trying/);
    await shows(page, "#cost", "a table holds at most 7 men, and here are 32");
  },
);

pageTest("variant: pasted EPD brings its own rules", { searches: false }, async (page) => {
  await page.locator("#fen").fill('8/8/1k6/8/8/6n1/1KR5/8 w - - variant "mit2007";');
  await page.waitForURL(/rules=mit2007/);
  assert.equal(await page.locator("#rules").inputValue(), "mit2007");
  await shows(page, "#moves", "Rc6+");
});
