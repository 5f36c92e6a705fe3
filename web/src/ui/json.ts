// Documents as people edit them.
import { jsonLanguage } from "@codemirror/lang-json";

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

/** Where a text stops being JSON, if it does. */
export function findSyntaxError(text: string): number | undefined {
  const cursor = jsonLanguage.parser.parse(text).cursor();
  do if (cursor.type.isError) return cursor.from;
  while (cursor.next());
  return undefined;
}

/** Where the value that an RFC 6901 pointer names begins, or the nearest one round it. Of a key given twice, the last. */
export function findPointer(text: string, pointer: string): number {
  let value = jsonLanguage.parser.parse(text).topNode.firstChild;
  let at = 0;
  for (const step of pointer.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    const children = [];
    for (let child = value?.firstChild; child; child = child.nextSibling)
      if (/^\w/.test(child.name)) children.push(child);
    const found =
      value?.name === "Array"
        ? children[Number(key)]
        : children.findLast(({ firstChild: name }) => name && JSON.parse(text.slice(name.from, name.to)) === key);
    if (!found) break;
    [at, value] = [found.from, found.name === "Property" ? found.lastChild : found];
  }
  return at;
}

/** Both count from 1, and a column counts characters. */
export function findLine(text: string, line: number, column: number): number {
  const lines = text.split("\n");
  return [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n").length;
}
