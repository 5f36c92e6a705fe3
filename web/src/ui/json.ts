// Documents as people edit them.

const WIDTH = 88;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${oneLine(item)}`);
  return `{${members.join(", ")}}`;
}

/** Indented JSON in which whatever fits on a line stays on one. */
export function pretty(value: unknown, indent = "", lead = 0): string {
  const line = oneLine(value);
  if (typeof value !== "object" || value === null || indent.length + lead + line.length <= WIDTH) return line;
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(([key, item]) => {
    const name = Array.isArray(value) ? "" : `${JSON.stringify(key)}: `;
    return inner + name + pretty(item, inner, name.length);
  });
  return `${line[0]}\n${lines.join(",\n")}\n${indent}${line.at(-1)}`;
}

export function parse(text: string, what: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new Error(`${what}: ${(error as Error).message}`);
  }
}

/** The RFC 7396 merge patch that turns `from` into `to`; undefined if they are the same. */
export function mergePatch(from: unknown, to: unknown): unknown {
  if (!isObject(from) || !isObject(to)) return JSON.stringify(from) === JSON.stringify(to) ? undefined : to;
  const changes = [...new Set([...Object.keys(from), ...Object.keys(to)])]
    .map((key) => [key, Object.hasOwn(to, key) ? mergePatch(from[key], to[key]) : null])
    .filter(([, change]) => change !== undefined);
  return changes.length ? Object.fromEntries(changes) : undefined;
}
