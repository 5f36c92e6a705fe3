// The real service on a scratch database, and real Chromium pointed at it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const playwright = createRequire(new URL("../../web/", import.meta.url))("playwright-core");

export const DEBRIEF = resolve(process.env.DEBRIEF ?? "build/debrief");
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);

export class Service {
  folder = mkdtempSync(join(tmpdir(), "debrief-web-"));
  url = "http://127.0.0.1:0";
  token = null;

  /** After a stop, it comes back on the same port. */
  async start(...options) {
    this.process = spawn(DEBRIEF, ["serve", "--listen", new URL(this.url).host, "--quiet", ...options], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "pipe"],
    });
    createInterface(this.process.stderr).on("line", (line) => line.endsWith(" stopping") || console.error(line));
    for await (const line of createInterface(this.process.stdout)) {
      this.url = line.match(/http:\S+/)[0];
      return this;
    }
    throw new Error("the service ended before it listened");
  }

  async stop() {
    if (this.process.exitCode === null && this.process.kill()) await once(this.process, "exit");
  }

  async close() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  cli(...words) {
    return JSON.parse(execFileSync(DEBRIEF, [...words, "--json"], { cwd: this.folder, stdio: "pipe" }));
  }

  /** A GET, or a POST if there is a body. */
  async api(path, body) {
    const reply = await fetch(`${this.url}/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { connection: "close", ...(this.token && { authorization: `Bearer ${this.token}` }) },
      body: body && JSON.stringify(body),
    });
    assert.ok(reply.ok, `${path}: ${reply.ok || (await reply.text())}`);
    return reply.json();
  }

  /** Creates a match, gives the commands, runs it, and returns its id. */
  async record(setup, ticks = 0, commands = []) {
    const { id } = await this.api("matches", { seed: 1, ...setup });
    if (ticks) await this.api(`matches/${id}/step`, { ticks, ...(commands.length && { commands }) });
    return id;
  }
}

const onPath = (name) => execFileSync("sh", ["-c", 'command -v "$0"', name]).toString().trim();

/** CHROMIUM names the browser. FIREFOX names one to use instead, which is driven over WebDriver BiDi. */
export function launch() {
  const { FIREFOX, CHROMIUM = "chromium-headless-shell" } = process.env;
  if (FIREFOX) return playwright._bidiFirefox.launch({ executablePath: onPath(FIREFOX) });
  return playwright.chromium.launch({ executablePath: onPath(CHROMIUM), args: ["--disable-gpu", "--disable-quic"] });
}

/** `page.faults` collects errors in the console, and requests to any other host. */
export async function openPage(browser, service, hash, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  page.faults = [];
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("request", (request) => {
    const url = request.url();
    if (url.startsWith("http") && !url.startsWith(service.url)) page.faults.push(`a request to ${url}`);
  });
  await page.goto(`${service.url}/${hash}`);
  return page;
}

/** As when the user edits the URL. */
export const visit = (page, hash) => page.evaluate((hash) => location.assign(hash), hash);

/** Tries a check until it holds, and returns its result. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(40)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The browser lets requests slip past a new route for a moment, so this waits until one of its own is caught. */
export async function intercept(page, pattern, handle) {
  await page.route(pattern, handle);
  await page.route("**/healthz", (route) => route.fulfill({ body: "caught" }));
  await eventually(async () =>
    assert.equal(await page.evaluate(async () => (await fetch("healthz")).text()), "caught"),
  );
}

export const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));

export const mapOf = (page) => page.getByLabel(/^Map of match/).last();

export const tickOnMap = async (page) => Number(await mapOf(page).getAttribute("data-tick"));

export const drawn = (page, tick) =>
  mapOf(page)
    .and(page.locator(`[data-tick="${tick}"]`))
    .waitFor();

/** Where a point of a square map is on the screen, while the whole map is fitted. */
export async function pixelOf(page, side, x, y) {
  const box = await mapOf(page).boundingBox();
  const scale = (Math.min(box.width, box.height) / side) * 0.96;
  return [box.x + box.width / 2 + (x - side / 2) * scale, box.y + box.height / 2 + (y - side / 2) * scale];
}

/** The colours that the map has within a few pixels of a point of it. */
export async function coloursAt(page, side, x, y) {
  const [box, pixel] = [await mapOf(page).boundingBox(), await pixelOf(page, side, x, y)];
  const read = (canvas, [left, top]) => [...canvas.getContext("2d").getImageData(left - 7, top - 7, 14, 14).data];
  const bytes = await mapOf(page).evaluate(read, [pixel[0] - box.x, pixel[1] - box.y]);
  return bytes.map((byte, i) => (i % 4 === 3 ? " " : byte.toString(16).padStart(2, "0"))).join("");
}

export async function dragMouse(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const panelOf = (page) => page.getByRole("tabpanel");

export const placeOf = (page) => Object.fromEntries(new URLSearchParams(page.url().split("?")[1]));

/** Replaces all that an editor holds. */
export async function write(page, label, text) {
  await page.getByRole("textbox", { name: label, exact: true }).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

export const rowsOf = (page) => page.getByRole("table", { name: "Matches" }).locator("tbody tr");

export const listsIds = (page, ids) =>
  eventually(async () =>
    assert.deepEqual((await rowsOf(page).locator("td:first-child").allInnerTexts()).map(Number), ids),
  );

/** Adds a watch or an expectation. `menus` maps the labels of the form's menus to what is chosen in them. */
export async function ask(page, verb, expression, menus = {}) {
  await write(page, "Expression", expression);
  await page.keyboard.press("Escape");
  for (const [label, choice] of Object.entries(menus))
    await page.getByLabel(label, { exact: true }).selectOption(choice);
  await button(page, verb).click();
  await page.getByRole("textbox", { name: "Expression" }).getByText("such as").waitFor();
}
