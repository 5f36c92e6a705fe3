import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIELD, FIELD_SIDE, move, scenario } from "./suite.mjs";
import {
  button,
  coloursAt,
  dragMouse,
  drawn,
  eventually,
  intercept,
  mapOf,
  panelOf,
  pixelOf,
  placeOf,
  shows,
  tickOnMap,
  visit,
} from "./support.mjs";

const WALK = [{ ...FIELD, max_ticks: 400 }, 400, [move([1], 20, 3.5), move([1], 20, 15, { mode: "queue" })]];

async function showsPosition(page, service, tick) {
  const { x, y } = (await service.api(`matches/1/state?tick=${tick}`)).units[0];
  await drawn(page, tick);
  await shows(panelOf(page), new RegExp(`${x.toFixed(2)}, ${y.toFixed(2)}`));
}

scenario("the timeline scrubs, steps and plays both ways", async (service, open) => {
  await service.record(...WALK);
  const page = await open("#/matches/1?tick=300&unit=1");
  await showsPosition(page, service, 300);

  const lane = await page.locator(".chart .lane").first().boundingBox();
  const at = (tick) => [lane.x + (lane.width * tick) / 400, lane.y + 10];
  await dragMouse(page, at(280), at(60));
  await showsPosition(page, service, 60);
  await page.keyboard.press("ArrowLeft");
  await showsPosition(page, service, 59);
  await button(page, "One tick on").click();
  await showsPosition(page, service, 60);

  await page.getByLabel("Speed of playback").selectOption("32");
  await button(page, "Play backwards").click();
  await showsPosition(page, service, 0);
  await button(page, "Play backwards").waitFor();
  await page.keyboard.press("Space");
  await showsPosition(page, service, 400);

  await page.getByTitle("Tick 1: Player 1: move").click();
  await showsPosition(page, service, 1);
  const [, second] = (await service.api("matches/1/events?view=action_spans&unit_id=1")).events;
  const flame = await page.getByLabel("Flame chart of 2 actions").boundingBox();
  await page.mouse.move(at(second.pushed_tick + 20)[0], flame.y + 5);
  await shows(page.getByRole("tooltip"), /^move · .*ordered → .*arrived/);
  await page.mouse.click(at(second.pushed_tick + 20)[0], flame.y + 5);
  await showsPosition(page, service, second.pushed_tick);
});

scenario("a link holds the match, tick, unit and panel through a reload", async (service, open) => {
  await service.record(...WALK);
  const page = await open("#/matches/1?tick=0");
  await drawn(page, 0);
  await page.mouse.click(...(await pixelOf(page, FIELD_SIDE, 3.5, 3.5)));
  await page.getByLabel("Tick", { exact: true }).fill("42");
  await page.keyboard.press("Enter");
  await page.getByRole("tab", { name: "Groups" }).click();
  await eventually(() => assert.deepEqual(placeOf(page), { tick: "42", unit: "1", panel: "groups" }));

  await page.reload();
  await drawn(page, 42);
  await shows(page.getByLabel("Blob 1"), /move\s+\(20\.0, 3\.5\)\s+processing\s+1\s.*\(20\.0, 15\.0\)\s+queued\s+1/s);
  await page.keyboard.press("1");
  await shows(panelOf(page), /^worker 1\s/);
});

scenario("fog hides what a player does not see, and a user's type draws as its rules say", async (service, open) => {
  const rules = { extends: "skirmish", units: { obelisk: { kind: "building", hp: 9, look: { colour: "#123456" } } } };
  // Player 2 is drawn hollow, and on a unit as small as a worker no pixel has its colour exactly.
  const larger = FIELD.units.map((unit) => (unit.player === 2 ? { ...unit, type: "brute" } : unit));
  await service.record({ ...FIELD, rules, fog: true, units: [...larger, { type: "obelisk", x: 12.5, y: 18.5 }] });
  const page = await open("#/matches/1");
  await drawn(page, 0);
  const [red, reddish] = [/ff8a5c/, /\b[d-f].[78].[45].\b/];
  await eventually(async () => assert.match(await coloursAt(page, FIELD_SIDE, 21.5, 21.5), red));
  assert.match(await coloursAt(page, FIELD_SIDE, 12.5, 18.5), /123456/);

  await page.getByLabel("See as").selectOption("1");
  await shows(page.getByLabel("Players"), /blue\s+3 units · 5,000 minerals.*red\s+hidden/s);
  await eventually(async () => assert.doesNotMatch(await coloursAt(page, FIELD_SIDE, 21.5, 21.5), reddish));
  await page.keyboard.press("v");
  await shows(page.getByLabel("Players"), /blue\s+hidden\s+red\s+1 unit\b/);
  await eventually(async () => assert.match(await coloursAt(page, FIELD_SIDE, 21.5, 21.5), red));

  await page.getByLabel("Minimap").waitFor({ state: "hidden" });
  await mapOf(page).hover();
  await page.mouse.wheel(0, -600);
  await page.getByLabel("Minimap").waitFor();
});

scenario(
  "a lost service is shown, and following goes on when it is back",
  async (service, open) => {
    await service.record(FIELD, 5);
    const page = await open("#/matches/1");
    await drawn(page, 5);
    await service.stop();
    await shows(page.getByRole("status"), /connection to the service is lost/);
    await service.start();
    await service.api("matches/1/step", { to: 30 });
    await drawn(page, 30);
    await shows(page.getByRole("status"), /^$/);
    await shows(page.getByLabel("Players"), /blue\s+3 units/);

    await intercept(page, "**/frames?*", (route) =>
      route.fulfill({ status: 500, json: { detail: "the tape is torn" } }),
    );
    await service.api("matches/1/step", { to: 40 });
    await shows(page.locator(".map").getByRole("alert"), /the tape is torn/);
    await page.unrouteAll();
    await page.keyboard.press("Home");
    await drawn(page, 0);
    await page.locator(".map").getByRole("alert").waitFor({ state: "detached" });

    await visit(page, "#/matches/9");
    await page.getByRole("alert").filter({ hasText: "there is no match 9" }).waitFor();
  },
  /net::ERR_|404|500/,
);

scenario(
  "the page asks for a token, and keeps it for the tab",
  async (service, open) => {
    await service.record({ ...FIELD, clock: "realtime" });
    await service.stop();
    writeFileSync(join(service.folder, "token"), "a-token-for-this-test\n", { mode: 0o600 });
    await service.start("--token-file", "token");
    const page = await open("#/matches/1");
    await page.getByLabel("Token", { exact: true }).fill("wrong");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("dialog"), /refused the last token/);
    await page.getByLabel("Token", { exact: true }).fill("a-token-for-this-test");
    await page.keyboard.press("Enter");
    await mapOf(page).waitFor();

    await page.reload();
    const first = await tickOnMap(page);
    await eventually(async () => assert.ok((await tickOnMap(page)) > first + 3));
    assert.equal(await page.getByRole("dialog").count(), 0);
  },
  /401/,
);
