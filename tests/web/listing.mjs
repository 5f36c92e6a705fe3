import assert from "node:assert/strict";
import { FIELD, move, scenario } from "./suite.mjs";
import { button, drawn, eventually, listsIds, panelOf, rowsOf, shows, visit } from "./support.mjs";

scenario("four seats of one bot are told apart, and their names are whole", async (service, open) => {
  const players = [1, 2, 1, 2].map((team) => ({ bot: "pioneer", team }));
  await service.record({ rules: "frontier", map: "fords", players }, 2);
  const page = await open("#/");
  const isWhole = async (locator) => {
    await locator.first().waitFor();
    const cut = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);
    await eventually(async () => assert.deepEqual(await locator.evaluateAll(cut), []));
  };
  await isWhole(page.locator(".seats .clip"));
  await visit(page, "#/matches/1?tick=1&panel=fork");
  await isWhole(page.locator(".fork .bar button"));
  await page.setViewportSize({ width: 1920, height: 1080 });
  for (const name of ["Unit", "Groups", "Report"]) {
    await page.getByRole("tab", { name }).click();
    await shows(page.getByRole("tabpanel"), /1: pioneer.*4: pioneer/is);
  }
  await shows(page.getByLabel("Players").first(), /1: pioneer.*4: pioneer/s);
  await isWhole(page.locator(".scores .clip"));
});

scenario("a name with HTML in it shows as text", async (service, open) => {
  const name = '<img src=x onerror="alert(1)"><b>bold</b>';
  await service.record({ ...FIELD, name, label: name, players: [{ name }, {}] }, 5, [move([1], 9, 3, { note: name })]);
  const page = await open("#/");
  await page.getByRole("link", { name }).click();
  await drawn(page, 5);
  assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), name);
  await eventually(async () => assert.equal(await page.title(), `${name} · Debrief`));
  await page.keyboard.press("n");
  await shows(page.getByLabel("Why", { exact: true }), /<img src=x/);
  for (const tab of ["Groups", "Report"]) {
    await page.getByRole("tab", { name: tab }).click();
    await shows(panelOf(page), /<b>bold<\/b>/);
    assert.equal(await page.locator('img[src="x"], b b').count(), 0);
  }
});

scenario("matches are filtered, exported, deleted and imported", async (service, open) => {
  await service.record({ ...FIELD, name: "Ambush", max_ticks: 9 }, 9);
  await service.record({ ...FIELD, name: "Siege", label: "trial" });
  const page = await open("#/");
  await listsIds(page, [2, 1]);
  await page.getByLabel("Label").selectOption("trial");
  await listsIds(page, [2]);
  await page.getByLabel("Label").selectOption("");
  await page.getByLabel("Filter").pressSequentially("ambush");
  await listsIds(page, [1]);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  const file = await download.path();
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await page.getByText("No match fits the filter.").waitFor();
  await page.locator("input[type=file]").setInputFiles(file);
  await listsIds(page, [3]);
  await shows(rowsOf(page), /Ambush.*draw\s+9\s/s);
});

scenario("standings lead to the matches behind them", async (service, open) => {
  const quitter = (name) => ({ name, graphs: { [name]: { nodes: { quit: { do: { action: "resign" } } } } } });
  const duel = (...bots) => service.record({ players: bots.map((bot) => ({ bot })) }, 20);
  await duel("idle", quitter("meek"));
  await duel("idle", quitter("shy"));
  await duel(quitter("meek"), "idle");
  const page = await open("#/standings");
  await shows(page.getByRole("row").nth(1), /^idle\s+\d+\s+3\s+3\s+0\s+0\s/);
  await page.getByRole("link", { name: "0–2" }).click();
  await listsIds(page, [3, 1]);
  await shows(rowsOf(page).first(), /idle won/);
});

scenario("standings tell remote players apart, and lead to the matches won and lost", async (service, open) => {
  const duel = (players, loser) => service.record({ players }, 2, [{ player: loser, action: "resign" }]);
  const [ann, bob, idle] = [{ name: "ann" }, { name: "bob" }, { bot: "idle" }];
  await duel([ann, bob], 2);
  await duel([bob, ann], 1);
  await duel([{ name: "idle" }, idle], 1);
  await duel([idle, idle], 2);
  await duel([ann, idle], 1);
  await service.record({ players: [ann, bob] });
  const page = await open("#/standings");
  const follow = async (title, text, ids) => {
    const link = page.getByTitle(title);
    await shows(link, text);
    await link.click();
    await listsIds(page, ids);
    await page.goBack();
  };
  await follow(/^ann against bob/, /^2–0$/, [2, 1]);
  await follow(/^bob against ann/, /^0–2$/, [2, 1]);
  await follow(/^idle \(remote\) against idle/, /^0–1$/, [3]);
  await follow(/against itself/, /^1–0$/, [4]);
  await follow("The matches that ann has lost", /^1$/, [5]);
  await follow("The matches that ann has won", /^2$/, [2, 1]);
  await page.getByRole("link", { name: "Matches", exact: true }).click();
  await shows(rowsOf(page).nth(2), /^4\s.*player 1 won/s);
});

scenario("the filter finds what the list shows, in any case and script", async (service, open) => {
  for (const name of [undefined, "Überfall", "ΝΊΚΗ [a*b]^?", "aab"]) await service.record({ ...FIELD, name });
  const page = await open("#/");
  for (const [text, id] of [
    ["Match 1", 1],
    ["überfall", 2],
    ["νίκη", 3],
    ["match 4", 4],
    ["[a*b]^?", 3],
    ["ÜBER", 2],
    ["a*b", 3],
  ]) {
    await page.getByLabel("Filter").fill(text);
    await listsIds(page, [id]);
  }
});

scenario("long names leave every button on the screen", async (service, open) => {
  const long = (letter, length) => letter.repeat(length);
  const setup = {
    name: long("N", 100),
    label: long("L", 60),
    players: [{ name: long("A", 60) }, { name: long("B", 60) }],
  };
  await service.record(setup, 2, [{ player: 2, action: "resign" }]);
  await service.api("matches/1/fork", { tick: 0, name: long("F", 100) });
  const page = await open("#/");
  const fits = async (locator) => {
    const { x, width } = await locator.boundingBox();
    assert.ok(x + width <= page.viewportSize().width);
  };
  await fits(button(page, "Delete").first());
  await page.getByRole("link", { name: "compare with 1" }).click({ trial: true });
  await page.getByRole("link", { name: setup.name }).click();
  await fits(button(page, /^Keys/));
});

scenario(
  "an import of many files tells of each, until that is dismissed",
  async (service, open) => {
    await service.record(FIELD);
    const buffer = Buffer.from(await (await fetch(`${service.url}/api/v1/matches/1/export`)).arrayBuffer());
    const file = (name, bytes = buffer) => ({ name, mimeType: "application/octet-stream", buffer: bytes });
    const page = await open("#/");
    await page
      .locator("input[type=file]")
      .setInputFiles([file("torn", Buffer.from("no database")), ...[..."abcde"].map((name) => file(name))]);
    await shows(page.getByLabel("Imported"), /e: read 0 matches; 1 already here/);
    await shows(page.getByRole("alert"), /^torn: /);
    await button(page, "Dismiss").click();
    await page.getByRole("alert").waitFor({ state: "detached" });
  },
  /400/,
);
