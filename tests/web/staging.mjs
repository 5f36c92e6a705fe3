import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { FIELD, move, scenario } from "./suite.mjs";
import { ask, button, dragMouse, drawn, panelOf, shows, visit, write } from "./support.mjs";

/** Downloads the scenario, and gives it with the failures that `debrief test` finds in it. */
async function download(page, service) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  const path = `${service.folder}/${file.suggestedFilename()}`;
  await file.saveAs(path);
  let report;
  try {
    report = service.cli("test", path, "--db", "tests.db");
  } catch ({ stdout }) {
    report = JSON.parse(stdout);
  }
  const [{ code, failures }] = report.scenarios;
  assert.equal(code, undefined);
  return { failures, ...JSON.parse(readFileSync(path)) };
}

/** Where a point of the first stage, of 32 by 20 tiles, is on the screen. */
async function pixelOf(page, x, y) {
  const box = await page.getByLabel("Stage", { exact: true }).boundingBox();
  const scale = Math.min(box.width / 32, box.height / 20) * 0.96;
  return [box.x + box.width / 2 + (x - 16) * scale, box.y + box.height / 2 + (y - 10) * scale];
}

const mouseOf = (page) => ({
  click: async (x, y, options) => page.mouse.click(...(await pixelOf(page, x, y)), options),
  drag: async (from, to) => dragMouse(page, await pixelOf(page, ...from), await pixelOf(page, ...to)),
});

scenario("a finding is shrunk to a failing scenario, which is downloaded and played", async (service, open) => {
  const rows = Array.from({ length: 24 }, (_, y) => (y === 14 ? "#" : ".").repeat(24));
  await service.record({ ...FIELD, map: { rows } }, 200, [move([2], 9, 3), move([1], 4, 20, { tick: 40 })]);
  const page = await open("#/matches/1?tick=0&panel=report");
  await button(page.getByRole("listitem").filter({ hasText: "unreachable" }), "Shrink to a test").click();
  await shows(page.getByRole("dialog"), /1 unit, 1 input and \d+ ticks, from tick 39/);
  const { failures } = await download(page, service);
  assert.deepEqual(
    failures.map(({ unit_id, expectation }) => [unit_id, expectation.never.reason]),
    [[1, "unreachable"]],
  );

  await button(page, "Play it").click();
  await shows(panelOf(page), /^worker 1\s.*at tick 39/s);
  await button(page, "Last tick").click();
  await shows(page.getByLabel("Why", { exact: true }), /unreachable/);
  await button(page, "First tick").click();
  await drawn(page, 39);

  await visit(page, '#/matches/1?tick=0&panel=watch&watch={"if":"x > 8","unit":2}');
  await button(page, "Shrink to a test").click();
  assert.deepEqual(
    (await download(page, service)).failures.map(({ unit_id }) => unit_id),
    [2],
  );
});

scenario(
  "a scenario is staged by mouse, tried, run and kept",
  async (_, open) => {
    const page = await open("#/");
    await page.getByRole("link", { name: "Stage" }).click();
    const { click, drag } = mouseOf(page);
    const expectation = (n) => page.getByRole("article", { name: `Expectation ${n}` });
    await button(page, "Wall").click();
    await drag([15.5, 0.5], [15.5, 19.5]);
    await button(page, "worker").click();
    for (const y of [2.5, 10.5]) await click(5.5, y);
    await click(15.5, 4.5);
    await shows(page.getByRole("status"), /no room for the worker/);
    await page.getByLabel("Owner").selectOption("player 2");
    await button(page, "base").click();
    await click(27.4, 3.4);

    await button(page, "Select").click();
    await click(5.5, 10.5);
    await button(page, "move").click();
    await click(25, 10);
    await write(page, "Expression", "ex > 20");
    await button(page, "Expect").click();
    await shows(page.getByRole("alert"), /"ex"/);
    await ask(page, "Expect", "x > 20", { "Asked of": "unit 2", When: "finally" });
    await ask(page, "Expect", "hp(unit(3)) == 0", { "Asked of": "the player", When: "never" });
    await shows(expectation(1), /fails.*Fails at tick 600/s);
    await shows(expectation(2), /holds/);

    // The units after one that is removed get new ids.
    await click(5.5, 2.5);
    await page.keyboard.press("Delete");
    await shows(page.getByRole("complementary"), /unit 1: move.*x > 20 unit 1\s.*hp\(unit\(2\)\)/s);
    await button(page, "Fails at tick 600").click();
    await shows(panelOf(page), /^worker 1\s.*at tick 600.*unreachable/s);
    await page.goBack();
    await page.reload();
    await shows(expectation(1), /fails/);

    await button(page, "Erase").click();
    await drag([15.5, 15.5], [16.5, 17.5]);
    await shows(expectation(1), /holds/);
    await button(page, "Clear").click();
    await expectation(1).waitFor({ state: "detached" });
    await page.keyboard.press("Control+z");
    await shows(expectation(1), /holds/);
  },
  /422/,
);

scenario(
  "the stage's download is what was drawn, and `debrief test` judges it as the page does",
  async (service, open) => {
    const page = await open("#/stage");
    const { click, drag } = mouseOf(page);
    await page.getByLabel("Rules").selectOption("village");
    await button(page, "villager").click();
    await click(5.2, 10.9);
    await button(page, "tree").click();
    await click(8.5, 10.5);
    await button(page, "Wall").click();
    await drag([1.5, 1.5], [3.5, 1.5]);
    await button(page, "Select").click();
    await click(5.5, 10.5);
    await page.getByLabel("At tick").fill("30");
    await click(8.5, 10.5, { button: "right" });
    await page.getByLabel("Bank").first().fill("7");
    await page.getByLabel("About").fill("It chops.");
    await ask(page, "Expect", "carried > 0", { "Asked of": "each villager" });
    await ask(page, "Expect", "is_idle", { When: "always" });
    await shows(page.getByRole("article", { name: "Expectation 2" }), /Fails at tick 30:/);

    const { failures, about, setup, inputs } = await download(page, service);
    assert.deepEqual(
      failures.map(({ index, tick }) => [index, tick]),
      [[1, 30]],
    );
    assert.equal(about, "It chops.");
    assert.match(setup.map.rows[1], /^\.###\.{28}$/);
    assert.equal(setup.players[0].bank.wood, 7);
    assert.deepEqual(setup.units, [
      { type: "villager", player: 1, x: 5.5, y: 10.5 },
      { type: "tree", x: 8.5, y: 10.5 },
    ]);
    assert.deepEqual(inputs, [{ tick: 30, player: 1, action: "smart", mode: "replace", target: 2, units: [1] }]);
  },
);

scenario(
  "the stage draws the rules' kinds of ground, and offers a unit its own orders alone",
  async (service, open) => {
    const page = await open("#/stage");
    const { click, drag } = mouseOf(page);
    await page.getByLabel("Rules").selectOption("frontier");
    await button(page, "water").click();
    await drag([2.5, 2.5], [9.5, 4.5]);
    for (const [type, y] of [
      ["gunboat", 3.5],
      ["bombard", 10.5],
      ["settler", 15.5],
    ]) {
      await button(page, type).click();
      await click(5.5, y);
    }
    await button(page, "Select").click();
    await click(5.5, 10.5);
    await button(page, "dig in").waitFor();
    assert.equal(await button(page, "repair").count(), 0);
    await click(5.5, 15.5);
    await button(page, "repair").waitFor();
    assert.ok(await page.locator(".offers").evaluate((bar) => bar.scrollHeight <= bar.clientHeight));

    await ask(page, "Expect", "y < 5", { "Asked of": "each gunboat", When: "always" });
    const { failures, setup } = await download(page, service);
    assert.deepEqual([failures, setup.map.rows[3].slice(0, 11)], [[], "..~~~~~~~~."]);
  },
);
