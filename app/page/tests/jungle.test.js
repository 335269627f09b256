// The page of Dou Shou Qi.
import assert from "node:assert/strict";
import { PHONE, fitsTheWidth, pageTest, press, shows } from "./browser.js";

const square = (page, name) => page.locator(`#board [data-square=${name}]`);
const address = (choices) => `#${new URLSearchParams(choices)}`;
const currentGame = (page) => page.locator("#game").inputValue();

// White's rat on e7 wins the race against Black's tiger on g1.
const RACE = "0e7xxxxxxxxxxxxxxxxxxxxxxxxg1xxxx";

async function move(page, from, to) {
  await page.locator(`#board [data-square=${from}][tabindex="0"]`).click();
  await square(page, to).click();
  await page.locator(`#board [data-square=${to}] .piece`).waitFor();
}

pageTest("jungle game: a person plays the engine from the start to the end", { isJungle: true }, async (page) => {
  await page.getByLabel("Engine's time").selectOption("10");
  assert.equal(await page.locator("#board .piece").count(), 16);
  await shows(page, "#verdict", "there are 16 pieces");
  // The person moves aimlessly, so the game is short.
  const isOver = async () => /wins|draw/.test(await page.locator("#status").textContent());
  for (let turn = 0; !(await isOver()); ++turn) {
    for (const choices of [page.locator('#board [tabindex="0"]'), page.locator("#board .target")])
      await choices.nth((turn * turn + 3 * turn) % (await choices.count())).click();
    await page.waitForFunction(
      (plies) => {
        const hasEnded = /wins|draw/.test(document.getElementById("status").textContent);
        return hasEnded || document.getElementById("game").value.split(" ").length === plies + 2;
      },
      2 * turn + 2,
    );
  }
  assert.match(await currentGame(page), /^startpos moves( [A-Z][a-g]\d [a-z][a-g]\d){4}/);
  assert.equal(await page.locator("#hint").isDisabled(), true);
});

pageTest(
  "jungle verdict: the tables judge each move, and undo takes back a mistake",
  { isJungle: true, tables: ["RvT"], query: address({ game: RACE }), viewport: PHONE },
  async (page) => {
    await shows(page, "#verdict", "White wins in 5 plies");
    await press(page, "Rf7 loss in 6");
    await shows(page, "#verdict", "Black wins in 4 plies");
    await press(page, "Undo");
    await shows(page, "#verdict", "White wins in 5 plies");
    await press(page, "Hint");
    await shows(page, "#remark", "Try Re8");
    assert.equal(await page.locator("#board .hinted").count(), 2);
    await square(page, "e7").dragTo(square(page, "e8"));
    await shows(page, "#verdict", "White wins in 3 plies");
    await move(page, "e8", "d8");
    await shows(page, "#verdict", "White wins in 1 ply");
    await square(page, "d8").press("Enter");
    await square(page, "d9").press("Enter");
    await shows(page, "#status", "White wins by entering the den.");
    await fitsTheWidth(page);
  },
);

pageTest(
  "jungle repetition: two people draw, through a reload and a restart",
  { isJungle: true, query: address({ black: "human" }) },
  async (page, { stop, restart }) => {
    const shuffle = ["g3g4", "a7a6", "g4g3", "a6a7"].map((text) => [text.slice(0, 2), text.slice(2)]);
    for (const [from, to] of shuffle) await move(page, from, to);
    await page.reload();
    await shows(page, "#status", "occurred twice");
    for (const [from, to] of shuffle.slice(0, 3)) await move(page, from, to);
    await stop();
    await square(page, "a6").click();
    await square(page, "a7").click();
    await shows(page, "#error", "does not answer");
    await restart();
    await press(page, "Try again");
    await shows(page, "#status", "A draw: the position has occurred three times.");
    await press(page, "Undo");
    await shows(page, "#status", "Black to move.");
  },
);

pageTest(
  "jungle input: bad text and other sites are refused, and no game is lost",
  { isJungle: true, query: address({ game: "<b>nonsense</b>", white: "cat", black: "human" }) },
  async (page, { address: served }) => {
    await shows(page, "#error", "'<b>nonsense</b>' is not a position");
    await move(page, "g3", "g4");
    await page.locator("#game").fill("startpos moves Rg5");
    await press(page, "Load");
    await shows(page, "#error", "cannot get there");
    await shows(page, "#played", "1. Rg4");
    await press(page, "New game");
    await shows(page, "#status", "White to move.");
    await page.goBack();
    await shows(page, "#played", "1. Rg4");
    const headers = { origin: "http://other.example" };
    assert.equal((await fetch(`${served}api/game`, { method: "POST", body: "startpos", headers })).status, 403);
  },
);
