// Times the debugger on a match of 2,000 units that are all on the move, at 1920×1080 and with no GPU.
// Exits with 1 if a figure misses its target.
import { drawn, launch, openPage, Service } from "./support.mjs";

const UNITS = 2000;
const TICKS = 4000;
const JUMPS = 60;
const PLAY_MS = 8000;
const SIDE = 128;

/** Two armies patrol past each other and fight. Their hit points outlast the match. */
function record(service) {
  const types = ["soldier", "brute", "grenadier", "worker"];
  const units = Array.from({ length: UNITS }, (_, i) => ({
    type: types[(i >> 1) % types.length],
    player: 1 + (i % 2),
    x: (i % 2 ? SIDE - 24 : 4) + ((i >> 1) % 20) + 0.5,
    y: 14.5 + Math.floor(i / 40) * 2,
  }));
  const commands = [];
  for (let first = 0; first < UNITS; first += 200)
    for (const player of [1, 2]) {
      const ids = Array.from({ length: 100 }, (_, i) => first + player + i * 2);
      const ends = player === 1 ? [SIDE - 14, 14] : [14, SIDE - 14];
      for (let leg = 0; leg < 8; leg++)
        commands.push({
          player,
          action: first % 1000 ? "move" : "attack_move",
          units: ids,
          x: ends[leg % 2],
          y: units[first].y + 4,
          mode: "queue",
        });
    }
  const rules = { extends: "skirmish", units: Object.fromEntries(types.map((type) => [type, { hp: 100_000 }])) };
  return service.record({ rules, map: { width: SIDE, height: SIDE }, units, max_ticks: TICKS }, TICKS, commands);
}

const quantile = (values, share) => [...values].sort((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** In the page: plays for so long, and gives the time from each frame to the next. */
function watchFrames(milliseconds) {
  const stamps = [];
  return new Promise((resolve) => {
    requestAnimationFrame(function frame(now) {
      stamps.push(now);
      if (now - stamps[0] < milliseconds) requestAnimationFrame(frame);
      else resolve(stamps.slice(1).map((stamp, i) => stamp - stamps[i]));
    });
  });
}

/** In the page: the time from entering a tick until the frame that shows it has been made. */
function jump(tick) {
  const canvas = document.querySelector(".ground canvas");
  const field = document.querySelector(".position input");
  const start = performance.now();
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (Number(canvas.dataset.tick) !== tick) return;
      observer.disconnect();
      setTimeout(() => resolve(performance.now() - start));
    });
    observer.observe(canvas, { attributeFilter: ["data-tick"] });
    field.value = tick;
    field.form.requestSubmit();
  });
}

function report(what, value, unit, target) {
  const verdict = target === undefined ? "" : `  (target ${target}: ${value <= target ? "met" : "MISSED"})`;
  console.log(`${what.padEnd(52)}${value.toFixed(1).padStart(7)} ${unit}${verdict}`);
  if (value > target) process.exitCode = 1;
}

const service = await new Service().start();
const browser = await launch();
try {
  await record(service);
  const page = await openPage(browser, service, "#/matches/1?tick=600&unit=1", {
    viewport: { width: 1920, height: 1080 },
  });
  await drawn(page, 600);
  await page.waitForLoadState("networkidle");
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const metric = async (name) =>
    (await tools.send("Performance.getMetrics")).metrics.find((one) => one.name === name).value;
  const heap = async () => {
    await tools.send("HeapProfiler.collectGarbage");
    return (await metric("JSHeapUsedSize")) / 2 ** 20;
  };

  await page.keyboard.press("Space");
  const before = await metric("TaskDuration");
  const gaps = await page.evaluate(watchFrames, PLAY_MS);
  report(
    "Page's processor time per frame, all work included",
    (((await metric("TaskDuration")) - before) * 1000) / gaps.length,
    "ms",
    16,
  );
  report("Time between frames, median", quantile(gaps, 0.5), "ms");
  report("Time between frames, 95th percentile", quantile(gaps, 0.95), "ms");

  const jumps = [];
  for (let i = 1; i <= JUMPS; i++) {
    jumps.push(await page.evaluate(jump, (i * 2477) % TICKS));
    await page.waitForTimeout(250);
  }
  report("Jump to a tick, median", quantile(jumps, 0.5), "ms");
  report(`Jump to a tick, slowest of ${JUMPS}`, quantile(jumps, 1), "ms", 150);

  const heaps = [];
  await page.getByLabel("Speed of playback").selectOption("32");
  for (let pass = 0; pass < 4; pass++) {
    await page.evaluate(jump, 1);
    await page.keyboard.press("Space");
    await page.locator(`canvas[data-tick="${TICKS}"]`).waitFor({ timeout: 300_000 });
    await page.waitForTimeout(1000);
    heaps.push(await heap());
  }
  report(`Heap after playing ${TICKS} ticks`, heaps[0], "MiB");
  report(`Its growth over ${TICKS * 3} more`, heaps[3] - heaps[0], "MiB", 2);
  if (page.faults.length) throw new Error(page.faults.join("\n"));
} finally {
  await browser.close();
  await service.close();
}
