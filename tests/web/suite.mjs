// One browser for all tests, and a fresh service for each.
import assert from "node:assert/strict";
import { after } from "node:test";
import { testIfPicked } from "./only.mjs";
import { launch, openPage, Service } from "./support.mjs";

let launched;
after(async () => (await launched)?.close());

/** The body gets a service and a way to open a page. It fails if the console has an error that `allowed` does not fit. */
export function scenario(name, body, allowed = /^$/) {
  testIfPicked(name, async () => {
    launched ??= launch();
    const browser = await launched;
    const service = await new Service().start();
    const pages = [];
    const open = async (hash) => pages[pages.push(await openPage(browser, service, hash)) - 1];
    try {
      await body(service, open);
      const faults = pages.flatMap((page) => page.faults).filter((fault) => !allowed.test(fault));
      assert.deepEqual(faults, []);
    } finally {
      await Promise.all(pages.map((page) => page.close()));
      await service.close();
    }
  });
}

export const FIELD_SIDE = 24;

/** Player 1 has workers 1 and 2 and base 3; player 2 has worker 4. Unit 5 is a node. */
export const FIELD = {
  map: { width: FIELD_SIDE, height: FIELD_SIDE },
  victory: "none",
  players: [{ name: "blue", bank: { minerals: 5000 } }, { name: "red" }],
  units: [
    { type: "worker", player: 1, x: 3.5, y: 3.5 },
    { type: "worker", player: 1, x: 5.5, y: 3.5 },
    { type: "base", player: 1, x: 3.5, y: 9.5 },
    { type: "worker", player: 2, x: 21.5, y: 21.5 },
    { type: "minerals", x: 9.5, y: 9.5 },
  ],
};

/** Every 10 ticks it sends one idle worker to the far side of the field, once tick 15 has passed. */
export const ERRAND = {
  name: "errand",
  parameters: { far: 20 },
  graphs: {
    chores: {
      every: 10,
      nodes: {
        start: { then: ["splurge", "send"] },
        splurge: { if: "bank(minerals) > 9000", then: ["never"] },
        never: { do: { action: "wait" } },
        send: {
          if: "tick > 15",
          pick: { runner: { from: "idle(worker)", min: "distance(it, centre)" } },
          do: { action: "move", units: "$runner", point: "toward($runner, centre, far)" },
        },
      },
    },
  },
};

export const WITH_BOT = { ...FIELD, players: [{ bot: ERRAND, bank: { minerals: 70 } }, {}] };

export const move = (units, x, y, more) => ({ player: 1, action: "move", units, x, y, ...more });
