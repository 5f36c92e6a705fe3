// The key to all on the map that is no unit. Rules with no mechanics have none.
import type { JSX } from "preact";
import type { GroundKind } from "../api/types";
import { Section } from "../ui/section";
import { Badge } from "./badge";
import type { Looks } from "./looks";
import type { Terrain } from "./terrain";

type Entry = [name: string, sign: JSX.Element, about?: string];

const tellGround = ({ about, height = 0, speed = 1 }: GroundKind): string =>
  `Height ${height}. ${speed ? `Walkers go at ${Math.round(speed * 100)}%.` : "No walker crosses it."} ${about ?? ""}`.trim();

export function Legend({ looks, terrain }: { looks: Looks; terrain: Terrain }): JSX.Element | null {
  const { stats = {}, statuses = {}, weapons = {} } = looks.rules;
  const parts: Record<string, Entry[]> = {
    Ground: terrain.kinds.map(({ name, rule, colour }) => [
      name,
      <i key={name} class="swatch" style={{ background: colour }} />,
      tellGround(rule),
    ]),
    Stats: Object.entries(stats)
      .filter(([name]) => looks.hasBar(name))
      .map(([name, { about }]) => [
        name,
        <i key={name} class="swatch thin" style={{ background: looks.statColour(name) }} />,
        about,
      ]),
    Statuses: Object.entries(statuses).map(([name, { about }]) => [
      name,
      <Badge key={name} player={0} look={looks.status(name)} size={12} />,
      about,
    ]),
    Projectiles: Object.entries(weapons)
      .filter(([, { projectile }]) => projectile)
      .map(([name, { about }]) => [
        name,
        <Badge key={name} player={0} look={looks.projectile(name)} size={12} />,
        about,
      ]),
  };
  const shown = Object.entries(parts).filter(([, entries]) => entries.length);
  if (!shown.length) return null;
  return (
    <Section title="Legend">
      {shown.map(([title, entries]) => (
        <div key={title} class="signs">
          <span class="dim">{title}</span>
          <ul>
            {entries.map(([name, sign, about]) => (
              <li key={name} title={about}>
                {sign}
                {name}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </Section>
  );
}
