import assert from "node:assert/strict";
import { FIELD, FIELD_SIDE, move, scenario, WITH_BOT } from "./suite.mjs";
import {
  button,
  dragMouse,
  drawn,
  eventually,
  listsIds,
  mapOf,
  panelOf,
  pixelOf,
  placeOf,
  rowsOf,
  shows,
  tickOnMap,
  visit,
  write,
} from "./support.mjs";

const entries = (page) => page.evaluate(() => navigation.currentEntry.index);

scenario("every kind of jump is one entry, and Back returns from it", async (service, open) => {
  await service.record(WITH_BOT, 400, [{ action: "destroy", units: [4], tick: 300 }, move([1], 9, 3, { tick: 200 })]);
  await service.api("matches/1/fork", { tick: 50, rules: { units: { worker: { speed: 0.01 } } } });
  await service.api("matches/2/step", { to: 400 });
  const page = await open("#/");
  const pixelAt = async (tick, track = ".chart .lane") => {
    const { x, y, width } = await page.locator(track).first().boundingBox();
    return [x + (width * tick) / 400, y + 6];
  };
  const onBar = async () => {
    await page.getByLabel(/^Flame chart of [1-9]/).waitFor();
    return pixelAt(60, ".flame canvas");
  };
  const link = (name) => panelOf(page).getByRole("link", { name });
  const press = (key) => () => page.keyboard.press(key);
  const type = async (tick) => {
    await page.getByLabel("Tick", { exact: true }).fill(tick);
    await page.keyboard.press("Enter");
  };
  const query = async () => {
    await button(page, "Run").click();
    await page.getByRole("cell", { name: "destroyed" }).dblclick();
  };
  const spot = async () => {
    await write(page, "SQL", "SELECT 300 AS tick, 4 AS unit_id, 18 AS x, 4 AS y");
    await button(page, "Run").click();
    await shows(panelOf(page), /1 row in [^:]*$/);
    await page.getByRole("toolbar", { name: "Rows on the map" }).waitFor();
    await page.mouse.dblclick(...(await pixelOf(page, FIELD_SIDE, 18, 4)));
  };
  const obstacle = async () => {
    await page.getByLabel("Action", { exact: true }).selectOption("move");
    await link(/^decision \d+$/).click();
  };
  const compared = { panel: "fork", vs: "1" };

  // biome-ignore format: a table
  const jumps = [
    ["a typed tick", {}, () => type("250"), { tick: "250" }],
    ["End", {}, press("End"), { tick: "400" }],
    ["the first tick", {}, () => button(page, "First tick").dblclick(), { tick: "0" }],
    ["Live", {}, press("l"), { tick: "live" }],
    ["a click on the timeline", {}, async () => page.mouse.dblclick(...(await pixelAt(150))), { tick: "150" }],
    ["a drag", {}, async () => dragMouse(page, await pixelAt(150), await pixelAt(350)), { tick: "350" }],
    ["a flame bar", {}, async () => page.mouse.click(...(await onBar())), { tick: "21" }],
    ["a mark", {}, () => page.getByTitle("worker 4 died").dblclick(), { tick: "299", unit: "4" }],
    ["the next mark", {}, press("."), { tick: "200" }],
    ["a cause", {}, () => link(/^decision/).dblclick(), { tick: "21", panel: "bot", decision: "3" }],
    ["a blob", {}, () => link(/^blob/).click(), { tick: "21", panel: "groups", group: "blob" }],
    ["a chip", { panel: "groups" }, () => link(/^1$/).click(), { unit: "1" }],
    ["a decision", { panel: "bot" }, () => button(page, "Previous decision").click(), { tick: "31", decision: "4" }],
    ["an input", { panel: "report" }, () => link(/^tick 200$/).click(), { tick: "200", unit: "1" }],
    ["a row", { panel: "sql" }, query, { tick: "300", unit: "4" }],
    ["the parent", { panel: "fork" }, () => link(/^Compare/).click(), { tick: "50", vs: "1" }],
    ["a difference", compared, () => link(/^tick 51$/).click(), { tick: "51" }],
    ["closing a map", compared, () => button(page, "Close match 1").click(), { vs: undefined }],
    ["a fork", { panel: "fork" }, () => button(page, "Fork at tick 100").click(), { vs: "2" }],
    ["where a watch next holds", { panel: "watch", watch: "tick > 320" }, () => button(page, "Next").dblclick(), { tick: "321" }],
    ["an obstacle", {}, obstacle, { panel: "bot", decision: "10" }],
    ["a row on the map", { panel: "sql" }, spot, { tick: "300", unit: "4" }],
    ["a flame bar, twice", {}, async () => page.mouse.dblclick(...(await onBar())), { tick: "21" }],
    ["a run until a watch", { panel: "watch", watch: "tick == 405" }, () => button(page, "Run until").click(), { tick: "405" }],
    ["a step of the match", {}, () => button(page, "Step match").click(), { tick: "live" }],
  ];
  for (const [name, from, jump, to] of jumps) {
    const start = { tick: "100", unit: "2", panel: "unit", ...from };
    // The last step is taken just before the jump, too late for the URL to show it.
    await visit(page, `#/matches/2?${new URLSearchParams({ ...start, tick: "99" })}`);
    await drawn(page, 99);
    await page.keyboard.press("ArrowRight");
    const before = await entries(page);
    await jump();
    const end = JSON.parse(JSON.stringify({ ...start, ...to }));
    await eventually(() => assert.deepEqual(placeOf(page), end, name));
    assert.equal(await entries(page), before + 1, name);
    await page.goBack();
    await drawn(page, 100);
    assert.deepEqual(placeOf(page), start, name);
  }
});

scenario("Back finds the list as it was left, also from a match that is playing", async (service, open) => {
  await service.record({ ...FIELD, max_ticks: 4000 }, 4000);
  for (let i = 0; i < 120; i++) await service.record({ map: { width: 8, height: 8 }, units: [], victory: "none" });
  const page = await open("#/");
  await button(page, "Show older matches").click();
  const oldest = page.getByRole("link", { name: "Match 1", exact: true });
  await oldest.click();
  await eventually(async () => assert.ok((await tickOnMap(page)) > 2));

  // No write is made that could cancel a Back.
  const url = page.url();
  const seen = await tickOnMap(page);
  await eventually(async () => assert.ok((await tickOnMap(page)) > seen + 20));
  assert.equal(page.url(), url);
  await page.goBack();
  await eventually(async () => assert.ok((await oldest.boundingBox()).y < page.viewportSize().height));
  assert.equal(await rowsOf(page).count(), 121);

  await page.goForward();
  await mapOf(page).and(page.locator("[data-tick]")).waitFor();
  assert.ok((await tickOnMap(page)) > seen + 20);
});

scenario("the filter keeps every letter, and Back keeps the filter", async (service, open) => {
  const name = "a long name that is typed at great speed";
  await service.record({ ...FIELD, name });
  await service.record(FIELD);
  const page = await open("#/");
  await page.getByLabel("Filter").pressSequentially(name);
  assert.equal(await page.getByLabel("Filter").inputValue(), name);
  await listsIds(page, [1]);
  await page.getByRole("link", { name }).click();
  await drawn(page, 0);
  await page.goBack();
  assert.equal(await page.getByLabel("Filter").inputValue(), name);
});

scenario("the Bot panel keeps its graph and its settings", async (service, open) => {
  await service.record({ players: [{ bot: "rush" }, { bot: "macro" }] }, 30);
  const page = await open("#/matches/1?tick=20&panel=bot");
  await page.getByLabel("Graph").selectOption("2: macro · labour");
  await page.getByLabel("Acted").uncheck();
  await button(page, "Coverage").click();
  await page.getByRole("tab", { name: "Unit" }).click();
  await shows(panelOf(page), /Choose a unit/);
  await page.reload();
  await page.getByRole("tab", { name: "Bot" }).click();
  await page.getByLabel("Coverage by node").waitFor();
  assert.equal(await page.getByLabel("Graph").inputValue(), "2 labour");
  assert.equal(await page.getByLabel("Acted").isChecked(), false);
});
