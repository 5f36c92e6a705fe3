import assert from "node:assert/strict";
import { FIELD, move, scenario } from "./suite.mjs";
import { button, drawn, eventually, panelOf, shows } from "./support.mjs";

const rowsOf = (page) => page.getByRole("table", { name: "Matches" }).locator("tbody tr");

const listsIds = (page, ids) =>
  eventually(async () =>
    assert.deepEqual((await rowsOf(page).locator("td:first-child").allInnerTexts()).map(Number), ids),
  );

scenario("a name with HTML in it shows as text", async (service, open) => {
  const name = '<img src=x onerror="alert(1)"><b>bold</b>';
  await service.record({ ...FIELD, name, label: name, players: [{ name }, {}] }, 5, [move([1], 9, 3, { note: name })]);
  const page = await open("#/");
  await page.getByRole("link", { name }).click();
  await drawn(page, 5);
  assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), name);
  await eventually(async () => assert.equal(await page.title(), `${name} · Debrief`));
  await page.keyboard.press("n");
  await shows(page.getByLabel("Why"), /<img src=x/);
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
