import assert from "node:assert/strict";
import { FIELD, move, scenario, WITH_BOT } from "./suite.mjs";
import { button, drawn, eventually, panelOf, placeOf, shows, write } from "./support.mjs";

const nodes = (page, state) => page.locator(`.node.${state} b`).allInnerTexts();

scenario("a why chain leads into the bot graph, where decisions can be stepped", async (service, open) => {
  await service.record(WITH_BOT, 60);
  const page = await open("#/matches/1?tick=50&unit=2");
  await shows(page.getByLabel("body stack"), /move/);
  await eventually(async () =>
    assert.deepEqual(await page.locator(".chain b").allInnerTexts(), ["action", "blob", "command", "decision"]),
  );
  await page.getByRole("link", { name: /^decision/ }).click();
  await drawn(page, 21);
  await shows(panelOf(page), /Decision 3\s*tick 21\s*send/);
  assert.deepEqual((await nodes(page, "taken")).sort(), ["send", "start"]);
  assert.deepEqual(await nodes(page, "failed"), ["splurge"]);
  await shows(
    page.getByLabel("Trace"),
    /bank\(minerals\) > 9000\s+70 > 9000.*21 > 15\s+\$runner\s+worker 2\s+issued command 1/s,
  );

  await page.keyboard.press("]");
  await shows(panelOf(page), /Decision 4\s*tick 31.*\$runner\s+worker 1/s);
  await page.getByLabel("Acted").uncheck();
  await button(page, "Previous decision").click();
  await button(page, "Previous decision").click();
  await shows(panelOf(page), /Decision 2\s*tick 11\s*did nothing/);
  await drawn(page, 11);

  await button(page, "Coverage").click();
  await shows(page.locator("[data-node=send]"), /passed 2 of 6/);
  assert.deepEqual(await nodes(page, "cold"), ["never"]);

  for (let jumps = 0; jumps < 4; jumps++) await page.goBack();
  await drawn(page, 50);
  await shows(panelOf(page), /^worker 2\s/);
});

scenario(
  "a SQL row jumps to its tick and unit",
  async (service, open) => {
    await service.record(FIELD, 40, [{ action: "destroy", units: [2], tick: 25 }, move([1], 9, 3)]);
    const page = await open("#/matches/1?tick=3&panel=sql");
    await button(page, "Run").click();
    await page.getByRole("cell", { name: "destroyed" }).click();
    await drawn(page, 25);
    await eventually(() => assert.deepEqual(placeOf(page), { tick: "25", unit: "2", panel: "sql" }));

    await page.getByLabel("Cookbook").selectOption("unit_story");
    await shows(panelOf(page).getByRole("table"), /born.*died/s);

    await write(page, "SQL", "SELECT nonsense");
    await page.keyboard.press("Control+Enter");
    await shows(page.getByRole("alert"), /^no such column: nonsense/);
    await write(page, "SQL", "SELECT ");
    await page.keyboard.type("pop_rea");
    await page
      .getByRole("option", { name: /^pop_reason/ })
      .first()
      .click();
    await page.keyboard.type(" FROM action_sp");
    await page.getByRole("option", { name: "action_spans" }).click();
    await page.keyboard.press("Control+Enter");
    await shows(panelOf(page).getByRole("table"), /pop_reason/);
  },
  /422|400/,
);

scenario("a program's graph is drawn like any other, and grows as it plays", async (service, open) => {
  await service.record(FIELD);
  const decide = (unit_id, steps, nodes) =>
    service.api("matches/1/step", {
      ticks: 5,
      commands: { player: 1, decision: { graph: "mind", unit_id, nodes, steps } },
    });
  const root = { node: "root", depth: 0, condition: "calm > fear", value: 8, bound: 2 };
  const page = await open("#/matches/1?panel=bot");
  await shows(panelOf(page), /No bot with a graph/);
  const walk = { node: "walk", depth: 1, do: { action: "move", units: [1], x: 9, y: 3 } };
  await decide(1, [root, { node: "flee", depth: 1, condition: "hurt", passed: false }, walk], {
    root: ["flee", "walk", "nap"],
  });
  await shows(page.getByLabel("Trace"), /calm > fear\s+8 > 2.*hurt.*issued command 1/s);
  assert.deepEqual(
    [await nodes(page, "taken"), await nodes(page, "failed"), await nodes(page, "acts")],
    [["root", "walk"], ["flee"], ["walk"]],
  );
  await page.getByTitle("Tick 1: Player 1: move").waitFor();

  // A walk may come back to a node.
  await decide(2, [
    root,
    { node: "muse", depth: 1, wrote: "goal", value: [4, 5] },
    { node: "muse", depth: 2 },
    { ...root, depth: 3 },
    { ...walk, depth: 4 },
  ]);
  await shows(page.locator("[data-node=muse]"), /muse/);
  await shows(panelOf(page), /Decision 2.*goal\s+\(4, 5\)/s);
  await page.keyboard.press("n");
  await shows(panelOf(page), /Decision 1\s*tick 1\s*worker 1/);
  await button(page, "Coverage").click();
  await shows(page.locator("[data-node=nap]"), /never reached/);
});
