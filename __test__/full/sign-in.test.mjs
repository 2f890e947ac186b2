// What a hosted assistant does when a person gives it the server's URL and nothing else.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import * as version2 from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { decodeJwt } from "jose";
import { SCOPES, startServe } from "../remote/index.mjs";
import {
  CLIENT_INFO,
  CLIENTS,
  defer,
  listen,
  openHub,
  RECORD,
  STATELESS_VERSION,
  succeeded,
} from "../support/index.mjs";
import { openBrowser, startProvider } from "./provider.mjs";

const inMode = (mode) => ({ ...version2, options: { versionNegotiation: { mode } } });
const LIBRARIES = {
  sdk: { Client, StreamableHTTPClientTransport, UnauthorizedError },
  legacy: inMode("legacy"),
  stateless: inMode({ pin: STATELESS_VERSION }),
};

/** What an application remembers for the client, which is nothing at first. */
function emptyKeychain(redirectUrl) {
  const kept = {};
  const keep = (name) => (value) => {
    kept[name] = value;
  };
  return {
    kept,
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    redirectToAuthorization: keep("authorizationUrl"),
  };
}

/** Signs in as `name` and consents. Gives the parameters that the browser is sent back with. */
async function signIn(browser, { kept, redirectUrl }, name) {
  const page = await browser.newPage();
  const hosts = new Set();
  page.on("request", (request) => hosts.add(new URL(request.url()).hostname));
  await page.goto(kept.authorizationUrl.href);
  await page.getByLabel("Name").fill(name);
  await page.getByRole("button", { name: "Sign in" }).click();
  const allow = page.getByRole("button", { name: "Allow" });
  await allow.waitFor();
  assert.deepEqual(await page.getByRole("listitem").allTextContents(), SCOPES);
  await allow.click();
  await page.waitForURL((url) => url.href.startsWith(redirectUrl));
  assert.deepEqual([...hosts], ["127.0.0.1"]);
  return new URL(page.url()).searchParams;
}

test("from the bare URL to an Organization Card, through a real issuer", async (t) => {
  const [hub, issuer, browser] = [await openHub(t), await startProvider(t), await openBrowser(t)];
  const server = await startServe(t, { hub, issuer });
  const application = createServer((_request, response) => response.end("Signed in."));
  const redirectUrl = `http://127.0.0.1:${await listen(t, application)}/callback`;

  for (const kind of CLIENTS) {
    await t.test(`with the ${kind} client`, async (t) => {
      const library = LIBRARIES[kind];
      const authProvider = emptyKeychain(redirectUrl);
      const exchanges = [];
      const noting = async (url, init) => {
        const response = await fetch(url, init);
        exchanges.push(`${init?.method ?? "GET"} ${url} ${response.status}`);
        return response;
      };
      const newTransport = () =>
        new library.StreamableHTTPClientTransport(new URL(server.url), {
          authProvider,
          fetch: noting,
        });
      const connect = async (transport) => {
        const client = new library.Client(CLIENT_INFO, library.options);
        defer(t, () => client.close());
        await client.connect(transport);
        return client;
      };

      const refused = newTransport();
      await assert.rejects(connect(refused), library.UnauthorizedError);
      assert.deepEqual(exchanges.slice(0, 2), [
        `POST ${server.url} 401`,
        `GET ${server.origin}/.well-known/oauth-protected-resource/api/mcp 200`,
      ]);
      assert.equal(exchanges.at(-1), `POST ${issuer.url}/reg 201`);
      const asked = authProvider.kept.authorizationUrl.searchParams;
      assert.equal(asked.get("code_challenge_method"), "S256");
      assert.equal(asked.get("resource"), server.url);

      const name = `person-${kind}`;
      const returned = await signIn(browser, authProvider, name);
      await refused.finishAuth(kind === "sdk" ? returned.get("code") : returned);
      const token = authProvider.kept.tokens.access_token;
      const { iss, aud, sub } = decodeJwt(token);
      assert.deepEqual({ iss, aud, sub }, { iss: issuer.url, aud: server.url, sub: name });

      const client = await connect(newTransport());
      const { tools } = await client.listTools();
      assert.deepEqual(tools.map((tool) => tool.name).sort(), ["fetch", "search"]);
      const call = async (name, args) =>
        succeeded(await client.callTool({ name, arguments: args }));

      const found = await call("search", { operation: "organization.search", query: "example" });
      assert.deepEqual(
        found.results.map(({ id }) => id),
        ["rfphub://organizations/example-org"],
      );
      const card = await call("fetch", { id: found.results[0].id });
      assert.deepEqual([card.type, card.title], ["organization.card", "Example Org"]);
      assert.deepEqual(
        card.data.operates.map(({ uri }) => uri),
        [`rfphub://opportunities/${RECORD.id}`],
      );

      const credits = await call("fetch", { id: "rfphub://account/credits" });
      assert.equal(credits.data.monthly.used, 2, "each person pays for their own two calls");
      assert.ok(!JSON.stringify(hub.requests).includes(token), "the Hub was sent the token");
      assert.ok(!server.stderr().includes(token), "the token was logged");
    });
  }
});
