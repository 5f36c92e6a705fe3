import assert from "node:assert/strict";
import { FIELD, FIELD_SIDE, move, scenario, WITH_BOT } from "./suite.mjs";
import {
  ask,
  button,
  coloursAt,
  drawn,
  eventually,
  intercept,
  panelOf,
  pixelOf,
  placeOf,
  shows,
  visit,
  write,
} from "./support.mjs";

const cardOf = (page, name) => page.getByRole("article", { name, exact: true });
const watchesOf = (page) => new URLSearchParams(page.url().split("?")[1]).getAll("watch");

scenario(
  "a query's rows are drawn on their own match's map, as points that lead there or as heat",
  async (service, open) => {
    const walk = (y) => [move([1], 15.5, y), { action: "destroy", units: [1], tick: 300 }];
    for (const y of [15.5, 4.5]) await service.record({ ...FIELD, max_ticks: 310 }, 310, walk(y));
    const [[x, y]] = (
      await service.api("sql", { sql: "SELECT at_x, at_y FROM unit_events WHERE event = 'died' AND match_id = 1" })
    ).rows;
    const page = await open("#/matches/1?tick=0&panel=sql");
    await drawn(page, 0);
    const paints = (pattern, check = assert.match) =>
      eventually(async () => check(await coloursAt(page, FIELD_SIDE, x, y), pattern));
    const [blue, yellow] = [/5aa9ff/, /\bd.[bc].2.\b/];
    const legend = page.getByRole("toolbar", { name: "Rows on the map" });
    await paints(blue, assert.doesNotMatch);
    await page.getByLabel("Cookbook").selectOption("death_places");
    await shows(legend, /^1 row /);
    await paints(blue);

    await write(page, "SQL", "SELECT match_id, tick, unit_id, at_x, at_y FROM unit_events WHERE event = 'died'");
    await button(page, "Run").click();
    await shows(panelOf(page), /2 rows in/);
    await shows(legend, /^1 row /);
    await page.mouse.click(...(await pixelOf(page, FIELD_SIDE, x, y)));
    await eventually(() => assert.deepEqual(placeOf(page), { tick: "300", unit: "1", panel: "sql" }));

    await page.getByRole("tab", { name: "Unit" }).click();
    await button(page, "Heat").click();
    await paints(yellow);
    await button(page, "Take the rows off the map").click();
    await paints(yellow, assert.doesNotMatch);

    // Two maps share one camera, so rows on one of them must not make it the smaller.
    await visit(page, "#/matches/1?tick=0&panel=sql&vs=2");
    await page.getByLabel("Cookbook").selectOption("death_places");
    await shows(panelOf(page), /1 row in/);
    // The earlier query had a row for match 2, which must not pass for one of this query's.
    await shows(legend, /^1 row /);
    const [a, b] = await Promise.all([1, 2].map((id) => page.getByLabel(`Map of match ${id}`).boundingBox()));
    assert.equal(a.height, b.height);
  },
);

scenario(
  "a watch completes, shows its parts, is charted, leads to where it holds, and is part of the link",
  async (service, open) => {
    await service.record({ ...FIELD, max_ticks: 300 }, 300, [
      move([2], 9, 3.5, { tick: 50 }),
      move([1], 9, 5, { tick: 200 }),
    ]);
    const page = await open("#/matches/1?tick=10&panel=watch");
    await page.getByRole("textbox", { name: "Expression" }).click();
    for (const [typed, name] of [
      ["ban", /^bank/],
      ["(miner", /^minerals\s*resource/],
    ]) {
      await page.keyboard.type(typed);
      await page.getByRole("option", { name }).click();
    }
    await page.keyboard.type(") + tock * 2");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), /tock/);
    await shows(page.getByRole("textbox", { name: "Expression" }), /^bank\(minerals\) \+ tock \* 2$/);

    const sum = "bank(minerals) + tick * 2";
    await ask(page, "Watch", sum);
    await shows(cardOf(page, sum), /player 1\s+5020\s+bank\(minerals\)\s*5000\s+tick\s*10\s/);
    await page.getByRole("img", { name: `${sum}: 5,000 to 5,600` }).waitFor();

    await button(page, "Last tick").click();
    await ask(page, "Watch", "not is_idle", { "Asked of": "each worker" });
    await page.getByRole("img", { name: "not is_idle: 2 times" }).waitFor();
    await page.goBack();
    await drawn(page, 10);
    const busy = cardOf(page, "not is_idle");
    for (const [name, tick, unit] of [
      ["Next", 50, 2],
      ["Next", 200, 1],
      ["Previous", 50, 2],
    ]) {
      await button(busy, name).click();
      await shows(panelOf(page), new RegExp(`at tick ${tick}\\s.*each worker\\s+${unit}\\s`, "s"));
      assert.equal(placeOf(page).unit, `${unit}`);
    }
    await button(busy, "Previous").click();
    await shows(page.getByRole("status"), /no earlier tick/);

    assert.deepEqual(watchesOf(page), [sum, '{"if":"not is_idle","for":"worker"}']);
    const other = await open(`${new URL(page.url()).hash}&watch={&watch=gone`);
    await shows(other.getByRole("status"), /watch, “{”, is not understood/);
    await shows(cardOf(other, sum), /5100/);
    await shows(cardOf(other, "gone").getByRole("alert"), /^in "gone"/);
    await button(cardOf(other, sum), "Remove").click();
    await eventually(() => assert.equal(watchesOf(other).length, 2));
  },
  /422/,
);

scenario("a panel and a watch's track say that their answers are awaited", async (service, open) => {
  await service.record(FIELD, 20);
  const page = await open("#/");
  const held = [];
  await intercept(page, /\/(state|find)\b/, (route) => held.push(route));
  await visit(page, "#/matches/1?tick=5&panel=groups&watch=tick > 9");
  const says = () => panelOf(page).evaluate((panel) => getComputedStyle(panel, "::after").content);
  await eventually(async () => assert.deepEqual([held.length > 1, await says()], [true, '"Loading…"']));
  await page.getByText("Searching…").waitFor();
  await page.unrouteAll();
  await shows(panelOf(page), /Factions/i);
  assert.equal(await says(), "none");
  await page.getByText("Searching…").waitFor({ state: "detached" });
});

scenario("a watch stops a live match, on either clock", async (service, open) => {
  const page = await open("#/");
  for (const clock of ["step", "realtime"]) {
    const id = await service.record({ ...FIELD, clock, paused: clock === "realtime" });
    await visit(page, `#/matches/${id}?panel=watch&watch=tick == 17`);
    await button(page, "Run until").click();
    await shows(page.getByRole("status"), /Stopped at tick 17/);
    await drawn(page, 17);
    await shows(cardOf(page, "tick == 17"), /true/);
    await button(page, "Run match").waitFor();
    const { tick, status } = await service.api(`matches/${id}`);
    assert.ok(clock === "step" ? tick === 17 : status === "paused", `${status} at ${tick}`);
  }
});

scenario("why not names what stood in the way, and conditions show their values", async (service, open) => {
  await service.record(WITH_BOT, 60);
  const page = await open("#/matches/1?tick=12&unit=1");
  await page.getByLabel("Action", { exact: true }).selectOption("move");
  await shows(page.getByLabel("Why not"), /not running move.*node send.*tick > 15 is false \(tick = 11\)/s);
  await page.getByLabel("Why not").getByRole("link", { name: "decision 2" }).click();
  await shows(panelOf(page), /Decision 2\s*tick 11/);
  await page.keyboard.press("]");
  await shows(page.getByLabel("Trace"), /\$runner\s+worker 2\s.*centre\s*\(12, 12\)/s);

  await service.record(FIELD, 30, [{ player: 1, action: "gather", units: [1], target: 5 }]);
  const { checks } = await service.api("matches/2/units/1/why?tick=1&checks=true");
  const { text, value } = checks.flatMap(({ parts }) => parts).find(({ type }) => type === "number");
  await visit(page, "#/matches/2?tick=1&unit=1");
  const tried = page.getByLabel("Conditions tried");
  await shows(tried, new RegExp(`${text.replace(/\W/g, "\\$&")}\\s*${value}`));
  assert.equal(await tried.getByRole("listitem").count(), checks.length);
});

scenario("odds fill in, and a turn leads to its ticks and to a run that went the other way", async (service, open) => {
  // In its second run, at tick 201, the bot gives up or does not.
  const nodes = { toss: { if: ["tick > 100", "tick < 300", "chance(30)"], do: { action: "resign" } } };
  const setup = {
    ...FIELD,
    victory: "conquest",
    max_ticks: 400,
    players: [{ bot: { name: "moody", graphs: { mood: { every: 200, nodes } } } }, { name: "red" }],
  };
  let id;
  for (let seed = 1; !id || !(await service.api(`matches/${id}`)).winner; seed++)
    id = await service.record({ ...setup, seed }, 400);

  const page = await open(`#/matches/${id}?tick=0&panel=odds`);
  const held = [];
  await intercept(page, "**/odds", (route) => held.push(route));
  await button(page, "Work out").click();
  for (const name of ["Odds at 1 tick", "Odds at 2 ticks"]) {
    await (await eventually(() => held.shift() ?? assert.fail())).continue();
    await page.getByRole("img", { name }).waitFor();
  }
  await button(page, "Stop").click();
  await shows(panelOf(page), /It was stopped/);
  await page.unrouteAll();
  await page.getByLabel("Runs").selectOption("64");
  await button(page, "Work out").click();
  await shows(page.getByLabel(/^Turn at/), /^Up.*chance\(30\) held/s);

  const [{ from, to }] = (await service.api(`matches/${id}/odds`, { runs: 64 })).turns;
  await page
    .getByLabel(/^Turn at/)
    .getByRole("link", { name: `tick ${to}` })
    .click();
  await drawn(page, to);
  await page.locator(".track .turn").click();
  await drawn(page, from);
  await button(page, "See it go the other way").click();
  await page.getByLabel(`Map of match ${id + 1}`).waitFor();
  const { status, winner, fork_tick } = await service.api(`matches/${id + 1}`);
  assert.deepEqual([status, winner, fork_tick], ["finished", null, from]);
  await page.reload();
  await page.getByLabel(/^Turn at/).waitFor();
  for (const tick of [from, to, 0]) {
    await page.goBack();
    await eventually(() => assert.deepEqual(placeOf(page), { tick: `${tick}`, panel: "odds" }));
  }
});
