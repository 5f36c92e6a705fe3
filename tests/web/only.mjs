// ONLY=a,b runs the tests whose name contains a or b. A word that picks no test fails the run.
import { test } from "node:test";

const words = process.env.ONLY ? process.env.ONLY.split(",") : [];
const unused = new Set(words);

process.on("exit", () => {
  for (const word of unused) console.error(`No test has "${word}" in its name.`);
  if (unused.size) process.exitCode = 1;
});

export function testIfPicked(name, body) {
  const pickers = words.filter((word) => word && name.includes(word));
  for (const word of pickers) unused.delete(word);
  if (pickers.length || !words.length) test(name, body);
}
