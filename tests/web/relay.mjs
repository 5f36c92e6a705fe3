// Stands between curl and the service. It writes each request as a call of a generated client, and runs that call.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const AsyncFunction = (async () => {}).constructor;

/** A number or a truth is written as one, so a parameter that is described with the wrong type does not compile. */
const typed = (word) => (/^(\d+|true|false)$/.test(word) ? JSON.parse(word) : word);

const typedObject = (entries) => Object.fromEntries([...entries].map(([name, word]) => [name, typed(word)]));

/** Such as `client.GET("/api/v1/matches/{match}", {"params": {"path": {"match": 1}}})`. */
function callOf(description, method, target, body) {
  const url = new URL(target, "http://relay");
  for (const [route, operations] of Object.entries(description.paths)) {
    const found = url.pathname.match(`^${route.replace(/{(\w+)}/g, "(?<$1>[^/]+)")}$`);
    const operation = operations[method.toLowerCase()];
    if (!found || !operation) continue;
    const path = found.groups && typedObject(Object.entries(found.groups));
    const query = url.search ? typedObject(url.searchParams) : undefined;
    const [success] = Object.values(operation.responses);
    const parseAs = success.content["application/json"] ? undefined : "text";
    const options = { params: (path || query) && { path, query }, body: body ? JSON.parse(body) : undefined, parseAs };
    return `client.${method}("${route}", ${JSON.stringify(options)})`;
  }
  throw new Error(`${method} ${target} is not described`);
}

/** Each exchange is kept in `source`: the call, and its reply as a value of the type that the call gives. */
export class Relay {
  source = [];

  constructor(description, client) {
    this.server = createServer(async (request, response) => {
      const call = callOf(description, request.method, request.url, await text(request));
      const { data, error, response: reply } = await new AsyncFunction("client", `return ${call}`)(client);
      const [member, value] = reply.ok ? ["data", data] : ["error", error];
      const json = JSON.stringify(value);
      this.source.push(`{\n  let { ${member} } = await ${call};\n  ${member} = ${json};\n}\n`);
      response.writeHead(reply.status).end(typeof value === "string" ? value : `${json}\n`);
    });
  }

  /** Gives its address, as HOST:PORT. */
  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${this.server.address().port}`;
  }
}
