import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { FIELD, move, scenario } from "./suite.mjs";
import { button, drawn, eventually, intercept, panelOf, placeOf, shows, tickOnMap, visit, write } from "./support.mjs";

const BUSY = { status: 503, json: { detail: "the service is busy" } };

/** Delays each reply by a seeded chance, so that they overtake each other, and fails one in five. */
async function makeUnreliable(page, seed) {
  const draw = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  await intercept(page, "**/api/v1/**", async (route) => {
    const [delay, fails] = [draw() ** 2 * 200, draw() < 0.2];
    await sleep(delay);
    await (fails ? route.fulfill(BUSY) : route.continue()).catch(() => {});
  });
}

/** In the page: keeps every text that the panel shows, with the name of the match that it stands under. */
function watchPanel() {
  window.sightings = new Set();
  new MutationObserver(() => {
    const [title, tab, panel] = ["h1", "[aria-selected=true]", ".panel"].map(
      (some) => document.querySelector(some)?.textContent,
    );
    if (panel) window.sightings.add(JSON.stringify([title, tab, panel]));
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}

scenario(
  "with replies late, out of order and failing, no panel mixes two ticks or two matches",
  async (service, open) => {
    // Every 10 ticks the bot sends worker 1 to a point that names the match and the tick.
    const pacer = (y) => ({
      name: `pacer${y}`,
      graphs: {
        pace: {
          every: 10,
          nodes: { [`go${y}`]: { do: { action: "move", units: "units(worker)", point: `at(10 + tick / 10, ${y})` } } },
        },
      },
    });
    const lanes = { north: 11, south: 20 };
    for (const [name, y] of Object.entries(lanes))
      await service.record({ ...FIELD, name, units: FIELD.units.slice(0, 1), players: [{ bot: pacer(y) }, {}] }, 100);
    const page = await open("#/matches/1?tick=5&unit=1&panel=sql&vs=2");
    await write(page, "SQL", "SELECT 'of ' || name AS whose, :tick AS tick FROM matches WHERE match_id = :match");
    await page.evaluate(watchPanel);
    await makeUnreliable(page, 7);

    const go = (match, tick, panel) =>
      visit(
        page,
        `#/matches/${match}?tick=${tick}&unit=1&panel=${panel}&vs=${3 - match}&watch=tick&watch=place_of(unit(1))`,
      );
    for (const [panel, settled] of Object.entries({
      unit: /at tick 95/,
      groups: /at tick 95/,
      bot: /tick 91/,
      report: /pacer20/,
      watch: /at tick 95/,
      sql: /of south\s+95|busy/,
    })) {
      for (const [match, tick] of [
        [1, 15],
        [1, 75],
        [1, 35],
        [2, 35],
        [2, 55],
        [1, 85],
        [2, 25],
        [2, 95],
      ]) {
        await go(match, tick, panel);
        if (panel === "sql") await button(page, "Run").click();
        await sleep(130);
      }
      await shows(panelOf(page), settled);
    }
    await drawn(page, 95);

    const sightings = (await page.evaluate(() => [...window.sightings])).map((text) => JSON.parse(text));
    const checked = new Set();
    for (const [name, tab, text] of sightings) {
      const [match, other] = name === "north" ? [1, "south"] : [2, "north"];
      assert.doesNotMatch(text, new RegExp(`of ${other}|(pacer|go)${lanes[other]}`), name);
      const tick = /at tick (\d+)/.exec(text)?.[1];
      if (!tick || !["Unit", "Groups", "Watch"].includes(tab)) continue;
      const [{ x, y, stack }] = (await service.api(`matches/${match}/state?tick=${tick}`)).units;
      const parts =
        tab === "Watch" ? [`player 1${tick}`, `(${x}, ${y})`] : [`(${stack[0].x.toFixed(1)}, ${lanes[name]}.0)`];
      if (tab === "Unit") parts.push(`${x.toFixed(2)}, ${y.toFixed(2)}`, `decisiontick ${tick - 4}`);
      for (const part of parts) assert.ok(text.includes(part), `${name} lacks "${part}" in: ${text}`);
      checked.add(tab);
    }
    assert.equal(checked.size, 3);
  },
  /503/,
);

scenario(
  "after a 503 a panel drops the old tick and tries again, and playback goes on",
  async (service, open) => {
    await service.record({ ...FIELD, max_ticks: 600 }, 600, [move([1], 20, 3.5)]);
    const page = await open("#/matches/1?tick=10&unit=1");
    await page.getByLabel("body stack").waitFor();
    await intercept(page, "**/state?*", (route) => route.fulfill(BUSY));
    await page.keyboard.press("End");
    await shows(panelOf(page), /^the service is busy\s*$/);
    await page.unrouteAll();
    await shows(panelOf(page), /idle\s+at tick 600/);

    await intercept(page, "**/frames?*", (route) => route.fulfill(BUSY));
    await page.getByLabel("Speed of playback").selectOption("32");
    await button(page, "Play backwards").click();
    await shows(page.locator(".map").getByRole("alert"), /busy/);
    await page.unrouteAll();
    await drawn(page, 0);
  },
  /503/,
);

scenario("a query's rows stay with their match, and a slow query yields to a newer", async (service, open) => {
  for (const tick of [3, 7]) await service.record(FIELD, 9, [{ action: "destroy", units: [2], tick }]);
  const page = await open("#/matches/1?tick=1&panel=sql");
  const table = panelOf(page).getByRole("table");
  const run = async (sql) => {
    await write(page, "SQL", sql);
    await page.keyboard.press("Control+Enter");
  };
  await button(page, "Run").click();
  await shows(table, /3\s+2\s+died/);
  await visit(page, "#/matches/2?tick=2&panel=sql");
  await drawn(page, 2);
  await shows(panelOf(page), /Ctrl\+Enter runs/);

  let slow;
  await intercept(page, "**/sql", (route) => {
    if (route.request().postData().includes("tortoise")) slow = route;
    else route.continue();
  });
  await run("SELECT 'tortoise'");
  await run("SELECT 'hare'");
  await shows(table, /hare/);
  await Promise.all([page.waitForEvent("requestfinished", (request) => request === slow.request()), slow.continue()]);
  await button(page, "One tick on").click();
  await drawn(page, 3);
  await shows(table, /hare/);

  await run("SELECT match_id, died_tick FROM units WHERE died_tick");
  await table.getByRole("link", { name: "3" }).click();
  await shows(page.getByRole("heading", { level: 1 }), /Match 1/);
  await table.getByRole("link", { name: "7" }).click();
  await shows(page.getByRole("heading", { level: 1 }), /Match 2/);
  await drawn(page, 7);
});

scenario("the Tick field drops what was abandoned, and a bad tick is named", async (service, open) => {
  await service.record({ ...FIELD, max_ticks: 50 }, 50);
  const page = await open("#/matches/1?tick=20");
  const field = page.getByLabel("Tick", { exact: true });
  await field.fill("33");
  await page.keyboard.press("Escape");
  await eventually(async () => assert.equal(await field.inputValue(), "20"));
  await field.fill("soon");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("status"), /“soon” is not a tick/);
  assert.equal(await field.inputValue(), "20");

  await visit(page, "#/matches/1?tick=1e3&panel=bots");
  await shows(page.getByRole("status"), /tick, “1e3”, is not understood.*panel, “bots”/s);
  await visit(page, "#/matches/1?tick=1000");
  await shows(page.getByRole("status"), /no tick 1,000. The last is 50/);
});

scenario("a seat that is taken over is followed, held by Pause, and kept under its fog", async (service, open) => {
  await service.record({ players: [{ bot: "idle" }, { bot: "idle" }], fog: true, max_ticks: 5000 }, 5000);
  const page = await open("#/matches/1?tick=3000&panel=fork");
  await page.getByLabel("Then").selectOption("let me play as player 2");
  await button(page, "Fork at tick 3,000").click();
  await button(page, "Run match").click();
  await eventually(async () => assert.ok((await tickOnMap(page)) > 3003));
  assert.equal(await page.getByLabel("See as").inputValue(), "2");

  await button(page, "Pause").click();
  await button(page, "Run match").waitFor();
  const tick = await eventually(async () => {
    const { tick } = await service.api("matches/2");
    assert.deepEqual(placeOf(page), { tick: `${tick}`, panel: "fork", fog: "2", vs: "1" });
    return tick;
  });
  await page.keyboard.press("End");
  await page.getByRole("tab", { name: "SQL" }).click();
  await page.locator('canvas[data-tick="5000"]').waitFor();
  await shows(panelOf(page), new RegExp(`:match 2 · :tick ${tick} `));
  assert.equal((await service.api("matches/2")).tick, tick);
});

scenario("under See as, the panels and charts still show every player", async (service, open) => {
  await service.record({ ...FIELD, fog: true }, 5);
  const page = await open("#/matches/1?tick=5&fog=1");
  await shows(page.getByLabel("Players"), /red\s+hidden/);
  await eventually(async () => assert.equal(await page.locator(".readings").first().locator("> span").count(), 2));
  await page.getByRole("region", { name: "red" }).getByRole("link", { name: "4" }).click();
  await shows(panelOf(page), /^worker 4\s+red\s+idle.*health\s+\d+ \/ \d+\s+at\s+21.50, 21.50/s);
});
