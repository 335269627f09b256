// Uses the page in a browser, as a person would. ANTIBASE names the program. BROWSER is chromium or firefox, and
// BROWSER_PATH is where it is if it is not on the PATH. With SCREENSHOTS set to a folder, each test leaves a picture.
// PATIENCE is the seconds after which a wait fails.
// Playwright 1.66 sends a command that Firefox 153 lacks, so package.json asks for an earlier one.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium, firefox } from "playwright-core";

export const PHONE = { width: 390, height: 700 };
export const SIDEWAYS = { width: 740, height: 340 };

const program = process.env.ANTIBASE ?? "build/antibase";
const isFirefox = process.env.BROWSER === "firefox";
const downloads = mkdtempSync(join(tmpdir(), "antibase-downloads-"));
let browser;

before(async () => {
  const lookUp = `command -v ${isFirefox ? "firefox" : "chromium"}`;
  const executablePath = process.env.BROWSER_PATH ?? execFileSync("sh", ["-c", lookUp]).toString().trim();
  const firefoxUserPrefs = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  browser = await (isFirefox
    ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs, downloadsPath: downloads })
    : chromium.launch({ executablePath }));
});

after(async () => {
  await browser?.close();
  rmSync(downloads, { recursive: true, force: true });
});

// Starts a reverse proxy that lasts as long as the test, and returns the address at which it has the server's page.
async function proxyFor(served, prefix, context) {
  const proxy = createServer((request, response) => {
    if (!request.url.startsWith(prefix)) return void response.writeHead(404).end();
    const headers = { ...request.headers, "x-forwarded-for": request.socket.remoteAddress };
    forward(served + request.url.slice(prefix.length), { method: request.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on("error", () => response.destroy())
      .end();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  context.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}${prefix}`;
}

// Declares a test with its own server and folder. `tables` holds the arguments for `antibase generate`, which fills the
// folder first, and `serving` holds more arguments for `antibase serve`. With `prefix`, the page is reached through a
// reverse proxy, under that path. The test also fails if the page throws an error, or requests anything from another
// address. `stop` kills the server, `restart` also starts it again, and `newTab` opens an address in the same browser.
// With `isJungle`, the commands are those of `antibase jungle`.
export function pageTest(
  name,
  {
    query = "",
    tables = [],
    serving = [],
    prefix = "",
    viewport = { width: 1240, height: 860 },
    searches = true,
    hasTouch = false,
    isJungle = false,
  },
  steps,
) {
  test(name, async (context) => {
    const folder = mkdtempSync(join(tmpdir(), "antibase-page-"));
    const game = isJungle ? ["jungle"] : [];
    const antibase = (...words) =>
      execFileSync(program, [...game, ...words, "--dir", folder], { stdio: "pipe" }).toString();
    if (tables.length > 0) antibase("generate", ...tables);
    let server, ended;
    const serve = async (port) => {
      const words = [
        ...game,
        "serve",
        "--port",
        port,
        "--json",
        "--dir",
        folder,
        ...(isJungle ? [] : ["--memory", "1G"]),
        ...serving,
      ];
      server = spawn(program, words, { stdio: ["ignore", "pipe", "inherit"], env: { ...process.env, TMPDIR: folder } });
      ended = once(server, "exit");
      return JSON.parse((await once(server.stdout, "data"))[0]).address;
    };
    const stop = () => (server.kill("SIGKILL"), ended);
    const profile = await browser.newContext({ viewport, hasTouch });
    context.after(async () => {
      await profile.close();
      await stop();
      rmSync(folder, { recursive: true });
    });
    const served = await serve("0");
    const restart = async () => (await stop(), serve(new URL(served).port));
    const address = prefix ? await proxyFor(served, prefix, context) : served;
    const faults = [];
    profile.setDefaultTimeout(Number(process.env.PATIENCE ?? 90) * 1000);
    if (!searches)
      await profile.addInitScript(() => globalThis.location.host && localStorage.setItem("searches", "no"));
    const newTab = async (url) => {
      const tab = await profile.newPage();
      tab.on("pageerror", (error) => faults.push(error.message));
      tab.on("request", (request) => request.url().includes(address.slice(0, -1)) || faults.push(request.url()));
      await tab.goto(url);
      await tab.locator("#board [data-piece]").first().waitFor();
      return tab;
    };
    const page = await newTab(address + query);
    await steps(page, { folder, antibase, address, stop, restart, newTab });
    if (process.env.SCREENSHOTS) {
      await page.waitForTimeout(900);
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.split(":")[0]}.png`), fullPage: true });
    }
    assert.deepEqual(faults, []);
  });
}

export const shows = (page, id, text) => page.locator(id, { hasText: text }).first().waitFor();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const fenIs = (page, start) =>
  page.waitForFunction((text) => globalThis.document.getElementById("fen").value.startsWith(text), start);
export const rowOf = (page, number) => page.locator("#moves tr").nth(number).locator("td").allTextContents();

export const upload = (page, id, name, text) =>
  page.locator(id).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

// Presses the button, and returns the file that it downloads. Firefox reports no download event, so its download folder
// is polled.
export async function downloaded(page, button) {
  if (!isFirefox) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
  }
  await press(page, button);
  for (;;) {
    await page.waitForTimeout(100);
    const [name, ...parts] = readdirSync(downloads);
    const text = name && parts.length === 0 ? readFileSync(join(downloads, name), "utf8") : "";
    if (text !== "") return { name, text };
  }
}

export const comesIntoView = (page, id) =>
  page.waitForFunction((selector) => {
    const { top, bottom, height } = globalThis.document.querySelector(selector).getBoundingClientRect();
    return height > 0 && top > -1 && bottom <= globalThis.innerHeight;
  }, id);

export const fitsTheWidth = async (page) =>
  assert.equal(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);

// Waits until the browser has stored this many moves of the user's variations, over all reviews.
export async function keepsMoves(page, count) {
  const kept = () =>
    page.evaluate(async () => {
      const { allKept } = await import("./kept/store.js");
      return (await allKept("reviews")).flatMap(({ tried }) => tried).length;
    });
  while ((await kept()) !== count) await page.waitForTimeout(20);
}

async function centre(page, square) {
  await page.locator("#board").scrollIntoViewIfNeeded();
  const box = await page.locator(`#board .square[data-square=${square}]`).boundingBox();
  return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
}

export const click = async (page, square) => page.mouse.click(...(await centre(page, square)));

export async function drag(page, from, to) {
  const [start, end] = [await centre(page, from), await centre(page, to)];
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(...end, { steps: 6 });
  await page.mouse.up();
}

export async function move(page, from, to) {
  // The board turns round after its men have stopped moving.
  await page.waitForFunction(() => {
    const [a1, h8] = ["a1", "h8"].map((name) => document.querySelector(`#board .square[data-square=${name}]`));
    const isTurned = a1?.getBoundingClientRect().top < h8?.getBoundingClientRect().top;
    return isTurned === document.getElementById("stage").classList.contains("turned");
  });
  await page.locator("#board .input-enabled").waitFor();
  await page.locator(`#board [data-piece][data-square=${from}]`).waitFor();
  await drag(page, from, to);
}

export async function type(page, typed) {
  await page.getByLabel("Type a move").fill(typed);
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => globalThis.document.getElementById("typed-move").value === "");
}
