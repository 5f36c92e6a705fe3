import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { scenario } from "./suite.mjs";
import { coloursAt, drawn, eventually, mapOf, panelOf, pixelOf, placeOf, shows, visit } from "./support.mjs";

const SIDE = 16;
const [BLUE, SHIELD, SHELL, CHILL] = [/5aa9ff/, /00ffff/, /ff00ff/, /00ff00/];

const RULES = {
  extends: "skirmish",
  ground: {
    hill: { letter: "^", height: 1 },
    water: { letter: "~", speed: 0 },
    tar: { letter: ",", speed: 0.5, look: { colour: "#301020" } },
  },
  ways: { air: { flies: true } },
  stats: { shield: { rate: 0.5, delay: 10, absorbs: true, look: { colour: "#00ffff" } } },
  statuses: { chilled: { duration: 20, bonus: { hp: 50 }, look: { shape: "square", colour: "#00ff00" } } },
  weapons: {
    shell: {
      damage: 10,
      range: 14,
      cooldown: 500,
      projectile: { speed: 0.25, look: { colour: "#ff00ff" } },
      effects: [{ apply: "chilled" }],
    },
  },
  actions: { take: { order: [["target"]], step: "apply", effects: [{ load: true }] } },
  units: {
    post: { hp: 5, sight: 5, look: { shape: "circle", glyph: "" } },
    guard: { hp: 50, stats: { shield: 20 } },
    mortar: { hp: 9, speed: 0.1, weapons: ["shell"] },
    spy: { hp: 9, radius: 1, hidden: true, look: { shape: "circle", glyph: "" } },
    balloon: { hp: 9, sight: 5, radius: 0.6, moves: "air", holds: 1, look: { shape: "circle", glyph: "" } },
    rampart: { kind: "building", size: [1, 5], hp: 9, look: { glyph: "" } },
  },
};

/** `units` are each [type, player, x, y]. */
const setupOf = (units, more) => ({
  rules: RULES,
  map: { width: SIDE, height: SIDE },
  victory: "none",
  units: units.map(([type, player, x, y]) => ({ type, player, x, y })),
  ...more,
});

const SHOOT = { player: 1, action: "attack", units: [1], target: 2 };

const has = (page, x, y, colour, expected = true) =>
  eventually(async () =>
    assert.equal(colour.test(await coloursAt(page, SIDE, x, y)), expected, `${colour} at ${x}, ${y}`),
  );

/** Red, green and blue. */
async function colourAt(page, x, y) {
  const middle = (await coloursAt(page, SIDE, x, y)).split(" ")[7 * 14 + 7];
  return middle.match(/../g).map((byte) => Number.parseInt(byte, 16));
}

const lightAt = async (page, x, y) => (await colourAt(page, x, y)).reduce((sum, byte) => sum + byte);

/** In the page: the tick, and the first column of pixels that has the shell's colour. */
function findShell(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, canvas.height * (0.5 + 0.96 / 32), canvas.width, 1);
  const at = data.findIndex((red, i) => i % 4 === 0 && red > 240 && data[i + 1] < 20);
  return `${canvas.dataset.tick} ${at / 4}`;
}

async function picks(page, x, y, unit) {
  await page.mouse.click(...(await pixelOf(page, SIDE, x, y)));
  await eventually(() => assert.equal(placeOf(page).unit, unit));
}

async function goTo(page, tick, more = "") {
  await visit(page, `#/matches/1?tick=${tick}${more}`);
  await drawn(page, tick);
}

scenario("mechanics: ground is drawn by its kind, and fog by height and team", async (service, open) => {
  const rows = Array.from({ length: SIDE }, (_, y) => (y < 14 ? "....^^^^........" : "~~~~,,,,........"));
  const units = [
    ["post", 1, 2.5, 2.5],
    ["post", 2, 15.5, 0.5],
    ["post", 3, 14.5, 14.5],
    ["balloon", 1, 1.5, 11.5],
  ];
  await service.record(setupOf(units, { map: { rows }, fog: true, players: [{ team: 1 }, {}, { team: 1 }] }), 2);
  const page = await open("#/matches/1?tick=1");
  await drawn(page, 1);
  assert.deepEqual(await colourAt(page, 5.5, 15.5), [0x30, 0x10, 0x20]);
  const [red, , blue] = await colourAt(page, 1.5, 15.5);
  assert.ok(blue > red * 2, "water is blue");
  const [hill, plain] = [await lightAt(page, 5.5, 2.5), await lightAt(page, 10.5, 2.5)];
  assert.ok(hill > plain, "a hill is lighter");
  assert.ok((await lightAt(page, 8.12, 2.5)) < plain, "a hill throws a shadow");
  await shows(page.getByRole("region", { name: "Legend" }), /water.*tar.*hill.*shield.*chilled.*shell/s);
  await shows(page.getByRole("list", { name: "Players" }), /team 1.*team 1/s);

  await visit(page, "#/matches/1?tick=1&fog=1");
  await eventually(async () => assert.ok((await lightAt(page, 13.5, 2.5)) < plain));
  assert.equal(await lightAt(page, 0.5, 2.5), plain);
  assert.ok((await lightAt(page, 5.5, 2.5)) < hill, "a walker does not see up the hill");
  assert.equal(await lightAt(page, 5.5, 11.5), hill, "a flyer does");
  assert.equal(await lightAt(page, 12.5, 12.5), plain, "a team-mate's sight counts");
});

scenario("mechanics: flyers, oblongs, cloaks and passengers are drawn and picked", async (service, open) => {
  const units = [
    ["balloon", 1, 3.5, 3.5],
    ["post", 2, 3.5, 3.5],
    ["rampart", 1, 10.5, 4.5],
    ["spy", 1, 3.5, 12.5],
    ["post", 1, 7.5, 8.5],
  ];
  await service.record(setupOf(units), 9, [{ tick: 3, player: 1, action: "take", units: [1], target: 5 }]);
  const page = await open("#/matches/1?tick=1");
  await drawn(page, 1);
  await has(page, 3.5, 3.5, /^(5aa9ff )+$/);
  assert.ok((await lightAt(page, 3.85, 4.3)) < (await lightAt(page, 3.15, 2.7)), "a flyer throws a shadow");
  await has(page, 10.5, 6.5, BLUE);
  await has(page, 11.8, 4.5, BLUE, false);
  await has(page, 7.5, 8.5, BLUE);
  const [spy] = await colourAt(page, 3.5, 12.5);
  assert.ok(spy > 45 && spy < 75, `a spy is faint, with ${spy} of blue's 90 in red`);
  await picks(page, 10.5, 6.8, "3");
  await picks(page, 12, 4.5, undefined);
  await picks(page, 3.5, 12.5, "4");
  await picks(page, 3.5, 3.5, "1");

  await goTo(page, 8);
  await has(page, 7.5, 8.5, BLUE, false);
  await picks(page, 3.5, 3.5, "1");
  await panelOf(page).locator(".facts").getByRole("link", { name: "post 5" }).click();
  await shows(panelOf(page), /post 5.*inside\s+balloon 1/s);
  await goTo(page, 9, "&fog=2");
  await eventually(async () => assert.ok((await colourAt(page, 3.5, 12.5))[0] < 30, "an enemy does not see the spy"));
});

scenario(
  "mechanics: a shell flies, and its stat and status show on the map and in the panel",
  async (service, open) => {
    await service.record(
      setupOf([
        ["mortar", 1, 2.5, 8.5],
        ["guard", 2, 12.5, 8.5],
      ]),
      120,
      [SHOOT],
    );
    const [{ tick: hit }] = (await service.api("matches/1/events?view=unit_events&event=hit")).events;
    const page = await open(`#/matches/1?tick=${hit - 20}`);
    await drawn(page, hit - 20);
    await has(page, 7.5, 8.5, SHELL);
    await has(page, 12.5, 7.75, SHIELD, false);

    await goTo(page, hit + 2);
    await has(page, 7.5, 8.5, SHELL, false);
    await has(page, 12.3, 7.75, SHIELD);
    await has(page, 12.5, 9, CHILL);
    await picks(page, 12.5, 8.5, "2");
    await shows(panelOf(page).locator(".facts"), /health\s+\d+ \/ 100.*shield\s+10 \/ 20.*under\s+chilled/s);
    await panelOf(page).getByRole("heading", { name: "Events" }).click();
    await shows(panelOf(page), /Came under chilled, put on by mortar 1/);
    await shows(panelOf(page), /Lost 10 shield through mortar 1/);

    await goTo(page, hit + 60);
    await has(page, 12.3, 7.75, SHIELD, false);
    await has(page, 12.5, 9, CHILL, false);
  },
);

scenario("mechanics: a unit that changes sides is not said to die, nor to be made", async (service, open) => {
  const { setup, ticks, inputs } = JSON.parse(readFileSync("examples/mechanics/mind_control.json"));
  await service.record(setup, ticks, inputs);
  const page = await open("#/matches/1?tick=5&unit=2");
  await panelOf(page).getByRole("heading", { name: "Events" }).click();
  await shows(panelOf(page), /Was handed to another player by worker 1, under a new id/);
  await visit(page, "#/matches/1?tick=5&unit=3");
  await shows(panelOf(page), /Came into the world in place of worker 2, from another side/);
});

scenario("mechanics: a unit that is revived as another type goes by that type", async (service, open) => {
  const { setup, ticks, inputs } = JSON.parse(readFileSync("examples/mechanics/resurrection.json"));
  await service.record(setup, ticks, inputs);
  const page = await open("#/matches/1?tick=20&unit=1");
  await panelOf(page).getByRole("heading", { name: "Events" }).click();
  await shows(panelOf(page), /^egg 1\s.*Turned into egg.*Regained 10 health.*phoenix on dying/s);
  await shows(page.locator(".flame .head"), /egg 1/);
});

scenario("mechanics: a unit that lists its weapons is a fighter", async (service, open) => {
  const mortar = { ...RULES.units.mortar, cost: { minerals: 777 } };
  await service.record(setupOf([["mortar", 1, 2.5, 8.5]], { rules: { ...RULES, units: { mortar } } }), 2);
  const page = await open("#/matches/1?tick=live&unit=1");
  await page.getByRole("button", { name: /^attack(?! move)/ }).waitFor();
  await shows(page.locator(".chart").nth(1), /777/);
});

scenario("mechanics: a death leads back through the shell to its gunner", async (service, open) => {
  await service.record(
    setupOf(
      [
        ["mortar", 1, 2.5, 8.5],
        ["post", 2, 12.5, 8.5],
      ],
      { rules: { ...RULES, statuses: { chilled: {} } } },
    ),
    80,
    [SHOOT],
  );
  const [{ tick: fired }] = (await service.api("matches/1/events?view=unit_events&event=fired")).events;
  const page = await open("#/matches/1?tick=80&unit=2");
  const fate = page.getByRole("region", { name: "What ended it" });
  await shows(fate, /effect.*projectile.*weapon.*command.*input/s);
  await fate.getByRole("link", { name: /^weapon/ }).click();
  await drawn(page, fired);
  await shows(panelOf(page).getByRole("heading", { level: 2 }), /mortar 1/);
});

scenario("mechanics: a shell moves between ticks", async (service, open) => {
  const units = [
    ["mortar", 1, 2.5, 8.5],
    ["guard", 2, 12.5, 8.5],
  ];
  await service.record(setupOf(units, { rules: { ...RULES, ticks_per_second: 1 } }), 60, [SHOOT]);
  const page = await open("#/matches/1?tick=10");
  await drawn(page, 10);
  await page.keyboard.press("Space");
  const places = new Set();
  await eventually(async () => {
    places.add(await mapOf(page).evaluate(findShell));
    const ticks = [...places].map((place) => place.split(" ")[0]);
    assert.ok(
      ticks.some((tick, i) => tick === ticks[i + 2]),
      "it is seen in three places in one tick",
    );
  });
});

scenario("mechanics: a team's win is told as the team's", async (service, open) => {
  const units = [
    ["mortar", 1, 2.5, 8.5],
    ["post", 2, 12.5, 8.5],
    ["post", 3, 2.5, 2.5],
  ];
  const more = {
    rules: { ...RULES, statuses: { chilled: {} } },
    players: [{ team: 7 }, {}, { team: 7 }],
    victory: undefined,
  };
  await service.record(setupOf(units, more), 80, [SHOOT]);
  await (await open("#/matches/1")).getByText("team 7 won").waitFor();
});
