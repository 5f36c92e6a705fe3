// The manual's requests, through a client that openapi-typescript and openapi-fetch make with their default options.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { testIfPicked } from "./only.mjs";
import { Relay } from "./relay.mjs";
import { DEBRIEF, Service } from "./support.mjs";

const createClient = createRequire(resolve("web/package.json"))("openapi-fetch").default;

const ADDRESS = "127.0.0.1:8080";
const TSC = "tsc --strict --skipLibCheck --target es2022 --module preserve";
const PREAMBLE = `import createClient from "openapi-fetch";
import type { paths } from "./debrief";
const client = createClient<paths>();
`;

const description = JSON.parse(readFileSync("schema/openapi.json", "utf8"));

/** The code blocks of a page in one language, each with the `text` block that follows it, if one does. */
function blocksOf(page, language) {
  const pattern = new RegExp(`^~${language}\n(.*?)^~\n(?:\\s*~text\n(.*?)^~\n)?`.replaceAll("~", "```"), "gms");
  return [...readFileSync(page, "utf8").matchAll(pattern)].map(([, code, output]) => ({ code, output }));
}

/** As in tests/support/follow.h, `...` matches anything. White space does not count. */
function assertOutput(seen, expected) {
  const parts = expected.split("...").map((part) => part.replace(/\s/g, ""));
  const pattern = parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*?");
  assert.match(seen.replace(/\s/g, ""), new RegExp(`^${pattern}$`));
}

/** Runs a script in the service's folder, and gives all that it printed. */
async function shell({ folder }, script) {
  const PATH = [dirname(DEBRIEF), resolve("web/node_modules/.bin"), process.env.PATH].join(":");
  const running = promisify(execFile)("sh", ["-ec", `exec 2>&1\n${script}`], {
    cwd: folder,
    env: { ...process.env, PATH },
  });
  return (await running.catch((error) => assert.fail(`${script}\n${error.stdout}`))).stdout;
}

let generated;

/** The body gets a service whose folder is a user's project, with the types in debrief.d.ts. */
function project(name, body, ...options) {
  testIfPicked(name, async (context) => {
    const service = await new Service().start(...options);
    context.after(() => service.close());
    symlinkSync(dirname(DEBRIEF), join(service.folder, "build"));
    symlinkSync(resolve("web/node_modules"), join(service.folder, "node_modules"));
    generated ??= await shell(service, `openapi-typescript ${service.url}/openapi.json`);
    writeFileSync(join(service.folder, "debrief.d.ts"), generated);
    await body(service, context);
  });
}

/** Runs shell blocks with their requests relayed, and then compiles those requests and their replies. */
const relayed = (blocks) => async (service, context) => {
  const relay = new Relay(description, createClient({ baseUrl: service.url }));
  const address = await relay.start();
  context.after(() => relay.server.close());
  for (const { code, output } of blocks) {
    const seen = await shell(service, code.replaceAll(ADDRESS, address));
    if (output) assertOutput(seen, output);
  }
  assert.ok(relay.source.length, "no request was relayed");
  context.diagnostic(`${relay.source.length} requests`);
  writeFileSync(join(service.folder, "requests.ts"), PREAMBLE + relay.source.join(""));
  await shell(service, `${TSC} --noEmit requests.ts`);
};

for (const page of ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)]) {
  const blocks = page.endsWith(".md") ? blocksOf(page, "sh") : [];
  const needed = blocks.slice(0, blocks.findLastIndex(({ code }) => code.includes("curl ")) + 1);
  const options = page === "README.md" ? ["--demo"] : [];
  if (needed.length) project(`the requests of ${page} compile and run`, relayed(needed), ...options);
}

project(
  "the requests of examples/walk.sh compile and run",
  relayed([{ code: `'${resolve("examples/walk.sh")}' http://${ADDRESS}` }]),
);

project("the TypeScript example compiles and runs", async (service) => {
  const [{ code, output }] = blocksOf("docs/api.md", "ts");
  writeFileSync(join(service.folder, "example.mts"), code.replace(`http://${ADDRESS}`, service.url));
  assertOutput(await shell(service, `${TSC} example.mts && node example.mjs`), output);
});

project("mistakes do not compile", async (service) => {
  const mistakes = [
    `client.POST("/api/v1/matches", { body: { clock: "fast" } })`,
    `client.POST("/api/v1/matches", { body: { units: [{ type: "worker" }] } })`,
    `client.GET("/api/v1/matches/{match}/events", { params: { path: { match: 1 }, query: { unit_id: "two" } } })`,
    `(await client.POST("/api/v1/matches")).data?.winner.toFixed()`,
  ];
  const lines = mistakes.map((mistake) => `// @ts-expect-error\n${mistake};\n`);
  writeFileSync(join(service.folder, "mistakes.ts"), PREAMBLE + lines.join(""));
  await shell(service, `${TSC} --noEmit mistakes.ts`);
});

testIfPicked("no member has a default, and no object is left without members", () => {
  const check = (node, path) => {
    if ([node.type].flat().includes("object"))
      assert.ok(node.properties || node.additionalProperties, `${path} needs additionalProperties`);
    for (const [name, member] of Object.entries(node.properties ?? {}))
      assert.ok(!("default" in member), `generators make ${path}/${name} required; give its default in words`);
    for (const [key, child] of Object.entries(node)) if (child instanceof Object) check(child, `${path}/${key}`);
  };
  check(description, "#");
});

testIfPicked("a word of ONLY that picks no test fails", () => {
  for (const file of ["tests/web/all.mjs", "tests/web/client.mjs"]) {
    const env = { ...process.env, ONLY: "no member has,tpyo" };
    const { status, stderr } = spawnSync(process.execPath, [file], { env, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stderr, /No test has "tpyo"/);
  }
});
