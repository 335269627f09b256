// The page of a public server.
import assert from "node:assert/strict";
import { fenIs, pageTest, press, shows } from "./browser.js";

const buttonsOutsideLists = (page) =>
  page.locator("header button:visible, #stage button:visible, #verdict button:visible").allTextContents();

pageTest(
  "public: behind a proxy's path it has only Explore, with its search",
  { query: "?view=play", tables: ["KvR"], serving: ["--public", "--search", "600"], prefix: "/tables/" },
  async (page, { address }) => {
    const refused = [];
    page.on("response", (response) => response.ok() || refused.push(response.url()));
    await shows(page, "#verdict-headline", "Black wins");
    await press(page, "Best move →");
    await fenIs(page, "8/8/8/3K4/8/5r2/8/8 w");
    assert.ok(page.url().startsWith(`${address}?`));
    await page.getByLabel("FEN").fill("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w");
    await shows(page, "#badge", "Estimate");
    assert.deepEqual(await buttonsOutsideLists(page), ["← Back", "Best move →", "⇅"]);
    assert.deepEqual(refused, []);
  },
);

pageTest(
  "public-busy: a refusal is not taken for an illegal position",
  { tables: ["KvR"], serving: ["--public"] },
  async (page) => {
    await shows(page, "#verdict-headline", "Black wins");
    await page.route("**/api/explore?*", (route) =>
      route.fulfill({ status: 429, json: { error: "too many requests" } }),
    );
    await press(page, "Best move →");
    await shows(page, "#verdict-headline", "No answer");
    await shows(page, "#verdict-detail", "Too many requests");
  },
);
