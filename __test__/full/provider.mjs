// A real authorization server on loopback, and a browser to sign in to it with.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import { chromium } from "playwright-core";
import { SCOPES } from "../remote/index.mjs";
import { defer, listen } from "../support/index.mjs";
import { findProgram } from "./programs.mjs";

// The provider's own pages load a font from the internet.
const PAGES = {
  login: () => `<label>Name <input name="name"></label><button>Sign in</button>`,
  consent: (scopes) =>
    `<ul>${scopes.map((scope) => `<li>${scope}</li>`).join("")}</ul><button>Allow</button>`,
};

async function interact(provider, request, response) {
  const { prompt, params, session } = await provider.interactionDetails(request, response);
  const asked = prompt.details.missingResourceScopes ?? {};
  if (request.method === "GET") {
    const form = PAGES[prompt.name](Object.values(asked).flat());
    response.writeHead(200, { "content-type": "text/html" });
    return response.end(`<!doctype html><form method="post">${form}</form>`);
  }
  if (prompt.name === "login") {
    const accountId = new URLSearchParams(await text(request)).get("name");
    return provider.interactionFinished(request, response, { login: { accountId } });
  }
  const grant = new provider.Grant({ accountId: session.accountId, clientId: params.client_id });
  grant.addOIDCScope(prompt.details.missingOIDCScope ?? []);
  for (const [resource, scopes] of Object.entries(asked)) grant.addResourceScope(resource, scopes);
  const consent = { grantId: await grant.save() };
  return provider.interactionFinished(request, response, { consent });
}

/** oidc-provider, which knows no client in advance and takes anyone's word for their name. */
export async function startProvider(t) {
  const server = createServer();
  const url = `http://127.0.0.1:${await listen(t, server)}`;
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  const provider = new Provider(url, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: [randomUUID()] },
    // Without `offline_access` there are no refresh tokens, and client 2.x cannot register.
    scopes: ["openid", "offline_access", ...SCOPES],
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    renderError(context, error) {
      context.body = error;
    },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_context, audience) => ({
          audience,
          scope: SCOPES.join(" "),
          accessTokenFormat: "jwt",
        }),
      },
    },
  });
  const answer = provider.callback();
  server.on("request", (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    interact(provider, request, response).catch((error) => response.writeHead(500).end(`${error}`));
  });
  return { url };
}

/** Headless Chromium, for which no host but 127.0.0.1 exists. */
export async function openBrowser(t) {
  const browser = await chromium.launch({
    executablePath: findProgram("chromium", "chromium"),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  defer(t, () => browser.close());
  return browser;
}
