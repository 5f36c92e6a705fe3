// Takes the pictures in docs/, from matches between shipped bots.
import { drawn, launch, mapOf, openPage, Service } from "./support.mjs";

const service = await new Service().start();
const browser = await launch();
const firstRow = async (sql, params) => (await service.api("sql", { sql, params })).rows[0];

async function shoot(file, hash, prepare) {
  const page = await openPage(browser, service, hash, {
    viewport: { width: 1440, height: 900 },
    deviceScaleFactor: 1.5,
  });
  await prepare(page);
  await page.mouse.move(0, 0);
  await page.waitForLoadState("networkidle");
  await page.waitForTimeout(2000);
  await page.screenshot({ path: file });
  console.log(file);
}

async function closeIn(page, tick, steps) {
  await drawn(page, tick);
  await mapOf(page).hover();
  await page.keyboard.press("c");
  for (let i = 0; i < steps; i++) await page.keyboard.press("ArrowUp");
}

try {
  await service.record({ name: "tactician against macro", players: [{ bot: "tactician" }, { bot: "macro" }] }, 36_000);
  const [peak] = await firstRow(`
    SELECT tick / 40 * 40 FROM unit_events e JOIN units u USING (match_id, unit_id)
    WHERE event = 'damaged' AND type = 'soldier' AND tick < (SELECT tick * 0.95 FROM matches)
    GROUP BY 1 ORDER BY count(*) DESC LIMIT 1`);
  const [tick, unit] = await firstRow(
    `SELECT tick, unit_id FROM decisions d JOIN units USING (match_id, unit_id)
     WHERE action_node = 'focus_fire' AND type = 'soldier' AND abs(tick - :peak) < 200
     ORDER BY (SELECT count(*) FROM action_spans s WHERE s.unit_id = d.unit_id AND pushed_tick < :peak) DESC, abs(tick - :peak)
     LIMIT 1`,
    { peak },
  );
  await shoot("docs/debugger.png", `#/matches/1?tick=${tick + 2}&unit=${unit}`, async (page) => {
    await closeIn(page, tick + 2, 5);
    const lane = await page.locator(".chart .lane").first().boundingBox();
    const last = (await service.api("matches/1")).tick;
    await page.mouse.move(lane.x + (lane.width * tick) / last, lane.y + 5);
    await page.mouse.wheel(0, -1400);
  });
  const [when, decision] = await firstRow(
    "SELECT tick, decision_id FROM decisions WHERE player = 1 AND action_node = 'brute' ORDER BY tick DESC LIMIT 1",
  );
  await shoot("docs/debugger-bot.png", `#/matches/1?tick=${when}&unit=${unit}&panel=bot&decision=${decision}`, (page) =>
    drawn(page, when),
  );

  const players = [1, 2, 1, 2].map((team) => ({ bot: "pioneer", team }));
  await service.record({ name: "two against two", rules: "frontier", map: "fords", players }, 8000);
  const [volley, gunner] = await firstRow(`
    SELECT max(tick) + 3, unit_id FROM unit_events WHERE match_id = 2 AND event = 'fired'
    GROUP BY tick / 20, round(at_x / 16), round(at_y / 16) ORDER BY count(DISTINCT detail) DESC, min(tick) LIMIT 1`);
  await shoot("docs/debugger-frontier.png", `#/matches/2?tick=${volley}&unit=${gunner}`, async (page) => {
    await closeIn(page, volley, 4);
    await page.keyboard.press("Escape");
  });
} finally {
  await browser.close();
  await service.close();
}
