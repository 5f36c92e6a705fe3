import assert from "node:assert/strict";
import { FIELD, FIELD_SIDE, scenario } from "./suite.mjs";
import { button, dragMouse, drawn, eventually, panelOf, pixelOf, shows, tickOnMap } from "./support.mjs";

/** Waits for the nth input, and gives its body with the point rounded to tiles. */
const inputOf = (service, n) =>
  eventually(async () => {
    const { x, y, ...rest } = (await service.api("matches/1/inputs")).inputs[n - 1].body;
    return x === undefined ? rest : { ...rest, x: Math.round(x), y: Math.round(y) };
  });

scenario("a player selects, orders, queues, interrupts, builds and trains by mouse", async (service, open) => {
  await service.record(FIELD);
  const page = await open("#/matches/1");
  await drawn(page, 0);
  await page.getByRole("toolbar", { name: "Orders" }).waitFor();
  const at = (x, y) => pixelOf(page, FIELD_SIDE, x, y);
  const rightClick = async (x, y, key) => {
    if (key) await page.keyboard.down(key);
    await page.mouse.click(...(await at(x, y)), { button: "right" });
    if (key) await page.keyboard.up(key);
  };

  await dragMouse(page, await at(1, 1), await at(12, 12));
  await shows(panelOf(page), /2 selected/i);
  const order = { player: 1, action: "smart", units: [1, 2] };
  await rightClick(20, 4);
  assert.deepEqual(await inputOf(service, 1), { ...order, mode: "replace", x: 20, y: 4 });
  await rightClick(9.5, 9.5, "Shift");
  assert.deepEqual(await inputOf(service, 2), { ...order, mode: "queue", target: 5 });
  await rightClick(12, 2, "Control");
  assert.deepEqual(await inputOf(service, 3), { ...order, mode: "interrupt", x: 12, y: 2 });
  await button(page, "Step match").click();
  await drawn(page, 1);
  await page.getByRole("tab", { name: "Groups" }).click();
  await shows(page.getByLabel("Blob 1"), /minerals 5\s+queued\s+1\s+2\s.*interrupt\s+processing\s+1\s+2/s);

  await button(page, "build barracks").click();
  await page.mouse.click(...(await at(14.4, 14.4)));
  assert.deepEqual(await inputOf(service, 4), {
    ...order,
    action: "build",
    type: "barracks",
    mode: "replace",
    x: 14,
    y: 14,
  });
  await page.mouse.click(...(await at(3.5, 9.5)));
  await button(page, "train worker").click();
  await inputOf(service, 5);
  assert.equal(await button(page, "move").count(), 0);
  await page.getByRole("tab", { name: "Unit" }).click();
  await button(page, "Run match").click();
  await shows(page.getByLabel("work stack"), /train\s+worker/);
  await shows(page.getByLabel("Players"), /blue\s+4 units/);
  await button(page, "Hold match").click();

  await page.keyboard.press("Home");
  await drawn(page, 0);
  await button(page, "train worker").click();
  await shows(page.getByRole("status"), /This is the past/);
  assert.equal((await service.api("matches/1/inputs")).inputs.length, 5);
});

scenario("a player may switch from one interrupt to another", async (service, open) => {
  await service.record(FIELD);
  const page = await open("#/matches/1?unit=1");
  await drawn(page, 0);
  await page.getByLabel("Mode").selectOption("switch");
  await page.mouse.click(...(await pixelOf(page, FIELD_SIDE, 20, 4)), { button: "right" });
  assert.deepEqual(await inputOf(service, 1), { player: 1, action: "smart", units: [1], mode: "switch", x: 20, y: 4 });
});

scenario("a refused order says why", async (service, open) => {
  await service.record({ ...FIELD, players: [{ bank: { minerals: 0 } }, {}], clock: "realtime" });
  const page = await open("#/matches/1?unit=3");
  await button(page, "train worker").waitFor();
  await page.keyboard.press("w");
  await shows(page.getByRole("status"), /train was refused: too poor/);
  await button(page, "Hold match").click();
  await shows(page.getByRole("banner"), /paused/);
  await drawn(page, (await service.api("matches/1")).tick);
});

scenario("a village is started from the form, and a faction order is dealt to its members", async (service, open) => {
  const page = await open("#/");
  await button(page, "New match").click();
  await page.getByRole("combobox", { name: "Rules" }).selectOption("village");
  await button(page, "Start").click();
  await page.getByLabel("Who gets the order").selectOption("Faction");
  await page.getByLabel("Amount").fill("900");
  await button(page, "stockpile wood").click();
  const order = { player: 1, faction: true, action: "stockpile", type: "wood", amount: 900, mode: "replace" };
  assert.deepEqual(await inputOf(service, 1), order);
  await page.getByRole("tab", { name: "Groups" }).click();
  await shows(page.getByLabel("Faction 1"), /stockpile\s+900\s+wood.*dealt to\s+family 1, family 2/s);
  await shows(page.getByLabel("Family 1"), /stockpile.*harvest, running\s+\d/s);
  assert.ok((await tickOnMap(page)) > 0);
});

scenario("an order that takes any arguments has a button", async (service, open) => {
  await service.record({ ...FIELD, rules: { extends: "skirmish", actions: { stop: { order: true } } } });
  const page = await open("#/matches/1?unit=1");
  await button(page, "stop").click();
  assert.deepEqual(await inputOf(service, 1), { player: 1, action: "stop", units: [1], mode: "replace" });
});

scenario("a formation goes with each order to a point, and with no other", async (service, open) => {
  await service.record(FIELD);
  const page = await open("#/matches/1");
  await drawn(page, 0);
  await page.getByRole("toolbar", { name: "Orders" }).waitFor();
  const at = (x, y) => pixelOf(page, FIELD_SIDE, x, y);
  await dragMouse(page, await at(1, 1), await at(7, 6));
  await page.getByLabel("Formation").selectOption("line");
  const orders = [
    ["build barracks", 14.4, 14.4],
    [null, 9.5, 9.5],
    ["move", 20, 8],
    [null, 20, 4],
  ];
  const formations = [];
  for (const [name, x, y] of orders) {
    if (name) await button(page, name).click();
    await page.mouse.click(...(await at(x, y)), { button: name ? "left" : "right" });
    formations.push((await inputOf(service, formations.length + 1)).formation);
  }
  assert.deepEqual(formations, [undefined, undefined, "line", "line"]);
  await button(page, "Step match").click();
  await drawn(page, 1);
  const [one, other] = (await service.api("matches/1/state")).units.map(({ stack }) => stack?.at(-1));
  assert.notDeepEqual([one.x, one.y], [other.x, other.y]);
});
