// Uses the built page in Chromium as a visitor would. CHROMIUM is the browser's path, and
// SCREENSHOT is where to save a picture of the page.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const TYPES = new Map([
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".wasm", "application/wasm"],
]);

/**
 * @param {import("node:test").TestContext} context
 * @param {string[]} flags
 * @param {() => void} [prelude] Runs in the page before its own scripts.
 */
async function visit(context, flags, prelude) {
  const executablePath = process.env.CHROMIUM;
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic", ...flags] });
  const page = await browser.newPage({ viewport: { width: 1100, height: 680 } });
  page.setDefaultTimeout(180_000);
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });
  // The files come straight from this folder, so that no server is needed.
  await page.route("**", async (route) => {
    const path = new URL(route.request().url()).pathname;
    const body = await readFile(new URL(`.${path}`, import.meta.url));
    await route.fulfill({ body, contentType: TYPES.get(extname(path)) });
  });
  if (prelude) await page.addInitScript(prelude);
  await page.goto("http://localhost/index.html");
  return page;
}

/**
 * @param {Page} page
 * @param {string} id
 */
function pixels(page, id) {
  return page.locator(id).evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
    const { width, height } = canvas;
    return {
      width,
      height,
      data: canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [],
    };
  });
}

/**
 * Waits for the filter, and compares a spread of its samples with the definition.
 * @param {Page} page
 * @param {string} size
 * @param {number} side
 * @param {number} trim
 */
async function assertFiltered(page, size, side, trim) {
  await page.getByText(new RegExp(`^${size} pixels in \\d+ ms`)).waitFor();
  const [{ width, height, data }, after] = [
    await pixels(page, "#before"),
    await pixels(page, "#after"),
  ];
  const around = (/** @type {number} */ centre, /** @type {number} */ length) =>
    Array.from({ length: side }, (_, step) => centre + step - (side >> 1)).map((at) =>
      at < 0 ? -1 - at : Math.min(at, 2 * length - 1 - at),
    );
  for (let at = 0; at < data.length; at += 37) {
    const [row, column] = [Math.floor((at >> 2) / width), (at >> 2) % width];
    const window = around(row, height)
      .flatMap((y) => around(column, width).map((x) => data[(y * width + x) * 4 + (at % 4)]))
      .sort((a, b) => a - b);
    const cut = Math.floor(trim * window.length);
    const kept = window.slice(cut, window.length - cut);
    assert.equal(
      after.data[at],
      Math.round(kept.reduce((a, b) => a + b) / kept.length),
      `at ${at}`,
    );
  }
}

test("the page filters its own picture and a dropped one, and follows the sliders", async (context) => {
  const page = await visit(context, ["--enable-unsafe-webgpu"]);
  await assertFiltered(page, "480 × 320", 5, 0.3);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  const notes = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("no picture") };
  await page.getByLabel("Picture").setInputFiles(notes);
  await page.getByText("notes.txt is not a picture").waitFor();

  const dataTransfer = await page
    .locator("#before")
    .evaluateHandle(async (/** @type {HTMLCanvasElement} */ source) => {
      const corner = new OffscreenCanvas(61, 43);
      corner.getContext("2d")?.drawImage(source, -20, -40);
      const transfer = new DataTransfer();
      transfer.items.add(new File([await corner.convertToBlob()], "corner.png"));
      return transfer;
    });
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await assertFiltered(page, "61 × 43", 5, 0.3);
  assert.ok(await page.locator("#problem").isHidden());

  await page.locator("#trim").fill("49");
  await page.locator("#side").fill("15");
  await assertFiltered(page, "61 × 43", 15, 0.49);
  await page.locator("#side").fill("1");
  await page.locator("#trim").fill("0");
  await assertFiltered(page, "61 × 43", 1, 0);
});

/** @type {Record<string, () => void>} */
const LACKS = {
  WebGPU: () => void Reflect.deleteProperty(Navigator.prototype, "gpu"),
  "an adapter": () =>
    void Object.assign(Reflect.get(navigator, "gpu"), { requestAdapter: async () => null }),
};

for (const [lack, prelude] of Object.entries(LACKS)) {
  test(`a browser without ${lack} gets a message`, async (context) => {
    const page = await visit(context, [], prelude);
    await page.getByRole("alert").filter({ hasText: "no WebGPU" }).waitFor();
    assert.ok(await page.locator("#side").isDisabled());
  });
}
