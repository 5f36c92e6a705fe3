import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIELD, move, scenario } from "./suite.mjs";
import { button, drawn, eventually, listsIds, panelOf, placeOf, shows, visit } from "./support.mjs";

/** Keeps every text that a canvas is given, in `window.painted`. */
async function watchCanvases(page) {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.painted = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      window.painted.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  await page.reload();
}

const paints = (page, pattern) =>
  eventually(async () => assert.match(await page.evaluate(() => [...window.painted].join("\n")), pattern));

scenario("why shows what a unit does alongside", async (service, open) => {
  const rules = { extends: "skirmish", units: { worker: { makes: ["worker"] } }, actions: { train: { refuse: [] } } };
  await service.record({ ...FIELD, rules }, 5, [
    move([1], 20, 3),
    { player: 1, action: "train", units: [1], type: "worker" },
  ]);
  const page = await open("#/matches/1?tick=5&unit=1");
  await shows(page.getByLabel("Why", { exact: true }), /move/);
  await shows(page.getByLabel("Alongside, on work"), /train.*input/s);
});

scenario("each of several deaths in a tick is reached, by key and by mouse", async (service, open) => {
  await service.record(FIELD, 40, [{ action: "destroy", units: [1, 2, 4], tick: 20 }]);
  const page = await open("#/matches/1?tick=0");
  const mark = page.getByTitle("worker 1 died, and 2 more");
  await mark.waitFor();
  for (const [key, unit] of [
    [".", 1],
    [".", 2],
    [".", 4],
    [",", 2],
  ]) {
    await page.keyboard.press(key);
    await shows(panelOf(page), new RegExp(`^worker ${unit}\\s.*at tick 19`, "s"));
  }
  await mark.click();
  await page.getByRole("link", { name: "worker 4 died" }).click();
  await eventually(() => assert.deepEqual(placeOf(page), { tick: "19", unit: "4", panel: "unit" }));
});

scenario("the last of a blob, of a comparison and of an input's text can be read", async (service, open) => {
  const units = Array.from({ length: 250 }, (_, i) => ({
    type: "worker",
    player: 1,
    x: 2 + (i % 20),
    y: 2 + Math.floor(i / 20),
  }));
  await service.record({ ...FIELD, units });
  const order = JSON.stringify(
    move(
      units.map((_, i) => i + 1),
      12,
      22,
      { note: "stamp" },
    ),
  ).replace('"stamp"', "1700000000123456789");
  await fetch(`${service.url}/api/v1/matches/1/commands`, { method: "POST", body: order });
  await service.api("matches/1/fork", { inputs: "drop" });
  for (const match of [1, 2]) await service.api(`matches/${match}/step`, { to: 2 });

  const page = await open("#/matches/1?tick=2&panel=groups");
  await button(page, "210 more…").click();
  await button(page, "50 more…").click();
  await page.getByRole("link", { name: "250", exact: true }).click();
  await page.getByRole("tab", { name: "Report" }).click();
  await page.locator("summary").click();
  await shows(page.locator("details > code"), /249,250\].*note: 1700000000123456789$/s);

  await visit(page, "#/matches/1?tick=1&panel=fork&vs=2");
  const { fields, more } = (await service.api("matches/1/diff/2")).divergence;
  assert.ok(more);
  const difference = page.getByLabel("First difference");
  for (let most = 60; most < fields.length + more; most *= 5) await button(difference, /more…/).click();
  await eventually(async () => {
    const rows = await difference.locator("tbody tr").allInnerTexts();
    assert.equal(new Set(rows).size, fields.length + more);
  });
});

scenario("the family link brings the unit's family into view", async (service, open) => {
  await service.record({ rules: "village", map: "valley", players: [{ bot: "elder" }] }, 200);
  const { id, units } = (await service.api("matches/1/state")).families.at(-1);
  const page = await open(`#/matches/1?tick=200&unit=${units[0]}`);
  await page.setViewportSize({ width: 1280, height: 500 });
  await page.locator(".facts div").filter({ hasText: "family" }).getByRole("link").click();
  await eventually(async () => {
    const [card, panel] = [await page.getByLabel(`Family ${id}`).boundingBox(), await panelOf(page).boundingBox()];
    assert.ok(await panelOf(page).evaluate(({ scrollTop }) => scrollTop));
    assert.ok(card.y > panel.y - 1 && card.y < panel.y + panel.height / 2);
  });
});

scenario("a node is labelled with what is left, and the deepest flame bar with its action", async (service, open) => {
  const actions = Object.fromEntries(
    Array.from({ length: 12 }, (_, i) => [
      `level${i}`,
      { order: true, stack: [{ push: i < 11 ? `level${i + 1}` : "hold" }] },
    ]),
  );
  await service.record({ ...FIELD, rules: { extends: "skirmish", actions } }, 30, [
    { player: 1, action: "level0", units: [1] },
  ]);
  const { amount } = (await service.api("matches/1/state")).units[4];
  const page = await open("#/matches/1?tick=9&unit=5");
  await watchCanvases(page);
  const left = `${amount.toLocaleString("en")} left`;
  await shows(panelOf(page), new RegExp(`^minerals 5\\s+neutral\\s+${left}`));
  await paints(page, new RegExp(`minerals 5 · ${left}`));
  await page.keyboard.press("n");
  await paints(page, /level11/);
});

scenario(
  "a seat's token can be changed for the owner's",
  async (service, open) => {
    await service.stop();
    service.token = "a-token-for-this-test";
    writeFileSync(join(service.folder, "token"), `${service.token}\n`, { mode: 0o600 });
    await service.start("--token-file", "token");
    await service.record(FIELD, 3);
    const { players } = await service.api("matches/1/fork", {});
    const page = await open("#/matches/2");
    const enter = async (token) => {
      await page.getByLabel("Token", { exact: true }).fill(token);
      await page.keyboard.press("Enter");
    };
    await enter(players[0].token);
    await drawn(page, 3);
    await page.getByRole("link", { name: "Debrief" }).click();
    await button(page, "Enter another token").first().click();
    await enter(service.token);
    await listsIds(page, [2, 1]);
  },
  /401|403/,
);
