// What is done with a scenario, whether it was staged or shrunk.
import { send } from "../api/client";
import type { Command, Match } from "../api/types";
import { download } from "../ui/download";
import { pretty } from "../ui/json";

export interface Scenario {
  setup: object;
  inputs: Command[];
  ticks: number;
}

export function saveScenario(name: string, scenario: Scenario): void {
  download(name, new Blob([`${pretty(JSON.parse(JSON.stringify(scenario)))}\n`], { type: "application/json" }));
}

/** Records it as a match, and gives the match's id. `first` is the tick of its kept state. */
export async function playScenario(name: string, { setup, inputs, ticks }: Scenario, first = 0): Promise<number> {
  const { id } = await send<Match>("POST", "matches", { seed: 1, ...setup, name, label: "scenario" });
  await send("POST", `matches/${id}/step`, { to: first + ticks, ...(inputs.length && { commands: inputs }) });
  return id;
}
