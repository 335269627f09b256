// Setting up positions.
import assert from "node:assert/strict";
import { PHONE, click, drag, fenIs, fitsTheWidth, move, pageTest, press, shows } from "./browser.js";

pageTest("solve: a board is drawn, priced and solved", { query: "?view=edit" }, async (page, { antibase }) => {
  await press(page, "Hole");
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
  assert.ok(antibase("probe", fen).includes(await page.locator("#verdict-headline").textContent()));
});

const rights = "?view=edit&rules=mit2007&fen=r3k3/8/8/3pP3/8/8/8/4K2R_w_Kq_d6_0_9";
pageTest("rights: a drag moves a man, rights have controls, and edits are undone", { query: rights }, async (page) => {
  await press(page, "Hole");
  await click(page, "a1");
  await fenIs(page, "r3k3/8/8/3pP3/8/8/8/*3K2R w Kq d6 0 9");
  await move(page, "e5", "g5");
  await fenIs(page, "r3k3/8/8/3p2P1/8/8/8/*3K2R w Kq - 0 9");
  await shows(page, "#dropped", "en passant on d6");
  await press(page, "Undo edit");
  await fenIs(page, "r3k3/8/8/3pP3/8/8/8/*3K2R w Kq d6 0 9");
  await press(page, "Redo edit");
  await fenIs(page, "r3k3/8/8/3p2P1");
  await page.keyboard.press("Control+z");
  await page.getByLabel("En passant").selectOption("-");
  await page.getByLabel("Black O-O-O").uncheck();
  await fenIs(page, "r3k3/8/8/3pP3/8/8/8/*3K2R w K - 0 9");
  assert.ok(await page.getByLabel("White O-O-O").isDisabled());
  await click(page, "h1");
  await fenIs(page, "r3k3/8/8/3pP3/8/8/8/*3K2* w - - 0 9");
  await shows(page, "#dropped", "White's O-O");
  await page.locator("#fen").fill("4k3/7p/8/8/8/8/P7/4K3 w");
  await move(page, "a2", "b2");
  await fenIs(page, "4k3/7p/8/8/8/8/1P6/4K3 w");
  for (let edits = 0; edits < 2; ++edits) await page.keyboard.press("Control+z");
  await fenIs(page, "r3k3/8/8/3pP3/8/8/8/*3K2* w");
});

pageTest("phone-edit: it fits the width", { query: rights, viewport: PHONE }, async (page) => {
  await page.locator("#castling").waitFor();
  await fitsTheWidth(page);
});

pageTest(
  "layout: a drawn one suits the men, and a power-up is dragged",
  { query: "?view=edit&rules=mit2007", searches: false },
  async (page) => {
    await press(page, "Start position");
    await fenIs(page, "rnbqkbnr/");
    for (let drawn = 0; drawn < 10; ++drawn) {
      const before = await page.locator("#fen").inputValue();
      await press(page, "Draw");
      await page.waitForFunction((old) => document.getElementById("fen").value !== old, before);
      assert.match(await page.locator("#fen").inputValue(), /^rnbqkbnr\/pppppppp\/[^*/]+\/.*\*.*\/[^*/]+\/PPPPPPPP\//);
    }
    await shows(page, "#verdict-detail", "White to move");
    await page.locator("#fen").fill("4k3/7p/8/3U4/8/8/P7/4K3 w");
    await drag(page, "d5", "g3");
    await fenIs(page, "4k3/7p/8/8/8/6U1/P7/4K3 w");
    await press(page, "Undo edit");
    await fenIs(page, "4k3/7p/8/3U4/");
  },
);
