// The SDK's stateless idiom: a server and a transport for each request. It answers in JSON rather
// than as an event stream, and has no sign-in, no ledger and no log of requests.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { createBaseline } from "./tools.mjs";

const listener = createServer(async (request, response) => {
  const parsedBody = await json(request);
  const server = createBaseline();
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.on("close", () => server.close());
  await server.connect(transport);
  const headers = /** @type {Record<string, string>} */ (request.headers);
  const head = new Request(`http://${headers.host}${request.url}`, { method: "POST", headers });
  const reply = await transport.handleRequest(head, { parsedBody });
  response.statusCode = reply.status;
  for (const [name, value] of reply.headers) response.setHeader(name, value);
  response.end(await reply.text());
});

// Its connections sit idle while the other contenders take their turns.
listener.keepAliveTimeout = 60_000;
listener.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (listener.address());
  console.error(JSON.stringify({ event: "listening", url: `http://127.0.0.1:${port}/api/mcp` }));
});
