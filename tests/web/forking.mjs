import assert from "node:assert/strict";
import { ERRAND, FIELD, scenario, WITH_BOT } from "./suite.mjs";
import { button, drawn, eventually, intercept, panelOf, placeOf, shows, visit, write } from "./support.mjs";

const editorOf = (page, name) => page.getByRole("textbox", { name, exact: true });

/** What a key would be typed in front of. */
async function showsCursorAt(page, label, text) {
  await eventually(async () => assert.ok(await editorOf(page, label).evaluate((editor) => editor.matches(":focus"))));
  await page.keyboard.type("^");
  await eventually(async () =>
    assert.equal((await editorOf(page, label).innerText()).split("^")[1]?.slice(0, text.length), text),
  );
}

scenario(
  "a fork with an edited bot or rules stands beside its parent",
  async (service, open) => {
    await service.record(WITH_BOT, 60);
    const page = await open("#/matches/1?tick=12&panel=fork");
    await button(page, "Bot 1: errand").click();
    await write(page, "Bot 1: errand", JSON.stringify(ERRAND).replace("tick > 15", "tock > 25"));
    await button(page, "Fork at tick 12").click();
    await shows(page.getByRole("alert"), /tock/);
    await write(page, "Bot 1: errand", JSON.stringify(ERRAND).replace("tick > 15", "tick > 25"));
    await button(page, "Fork at tick 12").click();

    await shows(page.getByLabel("First difference"), /tick 21.*unit 2/s);
    await shows(page.locator(".timeline"), /first difference 21/);
    await page.keyboard.press("End");
    await eventually(async () => assert.equal(await page.locator('canvas[data-tick="60"]').count(), 2));
    await eventually(() => assert.deepEqual(placeOf(page), { tick: "60", panel: "fork", vs: "1" }));

    await visit(page, "#/matches/1?tick=40&panel=fork");
    const { rules } = await service.api("matches/1/setup");
    rules.units.worker.speed = 0.01;
    await button(page, "Bot 1: errand •").waitFor();
    await button(page, "Revert").click();
    await button(page, "Rules").click();
    await write(page, "Rules", JSON.stringify(rules, null, 1));
    await button(page, "Fork at tick 40").click();
    await shows(page.getByLabel("First difference"), /tick 41/);
    assert.deepEqual((await service.api("matches/3/setup")).rules, rules);
  },
  /422/,
);

scenario("each tick of a fork of a fork shows the rules and bots that played it", async (service, open) => {
  await service.record(WITH_BOT, 60);
  const heirOf = (name) => ({ name, graphs: { chores: { every: 10, nodes: { [name]: { do: { action: "wait" } } } } } });
  const fork = async (parent, tick, name, cost) => {
    const rules = { units: { worker: { about: `works for ${name}`, hp: cost, cost: { minerals: cost } } } };
    const { id } = await service.api(`matches/${parent}/fork`, { tick, rules, players: [{ bot: heirOf(name) }, null] });
    await service.api(`matches/${id}/step`, { to: 90 });
  };
  await fork(1, 35, "heir", 1000);
  await fork(2, 65, "grandchild", 2000);
  await fork(2, 25, "usurper", 3000);
  const { about, cost } = (await service.api("matches/1/setup")).rules.units.worker;
  const errand = { name: "errand", nodes: ["never", "send", "splurge", "start"], about, cost: cost.minerals };
  const heir = (name, cost) => ({ name, nodes: [name], about: `works for ${name}`, cost });

  const page = await open("#/");
  let others;
  for (const [match, tick, played, coverage] of [
    [3, 35, errand, /send\s+passed 2 of 4/],
    [3, 36, heir("heir", 1000), /passed 3 of 3/],
    [3, 80, heir("grandchild", 2000), /passed 2 of 2/],
    [4, 25, errand, /send\s+passed 1 of 3/],
    [4, 40, heir("usurper", 3000), /passed 6 of 6/],
  ]) {
    await visit(page, `#/matches/${match}?tick=${tick}`);
    await drawn(page, tick);
    await shows(page.getByLabel("Players"), new RegExp(`^${played.name}\\s`));
    await page.getByRole("region", { name: played.name }).getByTitle(played.about).waitFor();
    const economy = Number((await page.locator(".readings > span").first().innerText()).replace(/\D/g, ""));
    others ??= economy - played.cost * 2;
    assert.equal(economy, others + played.cost * 2);

    await page.keyboard.press("3");
    await shows(page.getByLabel("Graph"), new RegExp(`^1: ${played.name} · chores$`));
    assert.deepEqual((await page.locator(".node b").allInnerTexts()).sort(), played.nodes);
    if (tick === 36) await shows(panelOf(page), /No such decision/);
    await button(page, "Coverage").click();
    await shows(page.getByLabel("Coverage by node"), coverage);
    await button(page, "Coverage").click();
  }
  await visit(page, "#/matches/3?tick=80&panel=bot&decision=3");
  await shows(page.getByLabel("Trace"), /tick > 15/);
  assert.deepEqual((await page.locator(".node.taken b").allInnerTexts()).sort(), ["send", "start"]);
});

scenario("a fork plays the text as it was typed, and tells of its warnings", async (service, open) => {
  const graph = (x) => ({ nodes: { go: { do: { action: "move", units: "idle(worker)", point: `at(${x}, 3)` } } } });
  const [west, east] = [graph(1), graph(20)];
  const torn = { name: "torn", graphs: { west, east } };
  await service.record({ ...FIELD, players: [{ bot: torn }, { bot: { ...torn, order: ["west", "east"] } }] }, 30);
  const page = await open("#/matches/1?tick=0&panel=fork");
  const { rules } = await service.api("matches/1/setup");
  const { reflexes, ...soldier } = rules.units.soldier;
  assert.ok(reflexes);
  await write(page, "Rules", JSON.stringify({ ...rules, units: { ...rules.units, soldier } }));
  await button(page, "Bot 1: torn").click();
  await write(page, "Bot 1: torn", JSON.stringify({ ...torn, graphs: { east, west }, parameters: { hots: 3 } }));
  await button(page, "Bot 2: torn").click();
  await write(page, "Bot 2: torn", JSON.stringify({ ...torn, graphs: { east, west }, order: ["west", "east"] }));
  await page.keyboard.press("Control+Enter");
  await shows(page.getByLabel("First difference"), /tick 1\s.*unit 1/s);
  await shows(panelOf(page), /hots.*Bot 2: torn: its graphs run as "order" lists them/s);
  assert.deepEqual((await service.api("matches/2/setup")).rules.units.soldier, soldier);

  await button(page, "Fork match 2 again…").click();
  await page.getByLabel("Replace with").selectOption("skirmish");
  await button(page, "Rules •").waitFor();
  await button(page, "Fork at tick 0").click();
  await page.getByLabel("Map of match 3").waitFor();
  assert.deepEqual((await service.api("matches/3/setup")).rules, rules);
});

scenario(
  "a mistake in a draft is named, and gets the cursor",
  async (service, open) => {
    await service.record(WITH_BOT, 10);
    const page = await open("#/matches/1?tick=5&panel=fork");
    const text = JSON.stringify(ERRAND, null, 1);
    for (const [right, wrong, message, cursor] of [
      ['"every": 10', '"every": 10, "every": 20', /line 8: the key "every" is given twice/, '"every": 20'],
      ['"splurge",', '"splurge", "sent",', /line 12: .*"sent"/, '"sent"'],
      ['"far": 20', '"far": 20 "near": 1', /line 4: /, '"near"'],
      ['"errand"', '"é\\u0000"', /line 2: \\u needs four hex digits/, "\\u0000"],
    ]) {
      await button(page, /^Bot 1/).click();
      await write(page, "Bot 1: errand", text.replace(right, wrong));
      await button(page, "Rules").click();
      await button(page, "Fork at tick 5").click();
      await shows(page.getByRole("alert"), new RegExp(`^Bot 1: errand, ${message.source}`));
      await showsCursorAt(page, "Bot 1: errand", cursor);
    }
    assert.equal((await service.api("matches")).matches.length, 1);
  },
  /400|422/,
);

scenario("a draft outlives a comparison, Back and a reload", async (service, open) => {
  await service.record(WITH_BOT, 10);
  await service.api("matches/1/fork", { tick: 5 });
  const page = await open("#/matches/2?tick=5&panel=fork");
  await button(page, "Bot 1: errand").click();
  await write(page, "Bot 1: errand", "half a thought");
  const isKept = () => shows(editorOf(page, "Bot 1: errand"), /^half a thought$/);
  await page.getByRole("link", { name: /Compare with its parent/ }).click();
  await button(page, "Fork match 2 again…").click();
  await isKept();
  await button(page, "Close match 1").click();
  await page.getByRole("tab", { name: "Fork" }).click();
  await isKept();
  await page.getByRole("link", { name: "Debrief" }).click();
  await button(page, "New match").waitFor();
  await visit(page, "#/matches/2?tick=5&panel=fork");
  await page.reload();
  await isKept();
  await button(page, "Revert").click();
  await shows(editorOf(page, "Bot 1: errand"), /splurge/);
});

scenario("a setup in JSON is kept, and makes one match however often it is sent", async (_, open) => {
  const page = await open("#/");
  await button(page, "New match").click();
  await button(page, "Edit as JSON").click();
  await write(page, "Setup", '{"name": "typed"}');
  await button(page, "Back to the form").click();
  await button(page, "Edit as JSON •").click();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.reload();
  await button(page, "New match").click();
  await editorOf(page, "Setup").click();

  const held = [];
  await intercept(page, "**/api/v1/matches", (route) => held.push(route));
  await page.keyboard.press("Control+Enter");
  await page.keyboard.press("Control+Enter");
  await eventually(() => assert.ok(held.length));
  for (const route of held) await route.continue();
  await shows(page.getByRole("heading", { level: 1 }), /^typed$/);
  assert.equal(held.length, 1);
});

scenario("a decision is traced though the record lacks its graph, as an old fork's may", async (service, open) => {
  await service.record(WITH_BOT, 30);
  const page = await open("#/");
  await intercept(page, "**/events?view=all_bot_nodes*", (route) =>
    route.fulfill({ json: { events: [], next: null } }),
  );
  await visit(page, "#/matches/1?tick=21&panel=bot&decision=3");
  await shows(panelOf(page), /lacks the graph chores.*tick > 15/s);
});
