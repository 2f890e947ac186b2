// An issuer that signs whatever a test asks for. `../full/` signs in at a real one.
import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { listen } from "../support/index.mjs";

export const SCOPES = ["opportunities:read", "organizations:read", "account:read"];

/** A signing key, and its public half as an issuer lists it. */
export async function signingKey(kid, alg = "ES256") {
  const { privateKey, publicKey } = await generateKeyPair(alg);
  return { kid, alg, privateKey, jwk: { ...(await exportJWK(publicKey)), kid, alg, use: "sig" } };
}

/** Change `keys` to rotate them, and set `isDown` to drop every connection. */
export async function startIssuer(t, { alg } = {}) {
  const issuer = { keys: [await signingKey("first", alg)], requests: [], isDown: false, token };
  const server = createServer((request, response) => {
    issuer.requests.push(request.url);
    if (issuer.isDown) return request.socket.destroy();
    const body = {
      "/.well-known/oauth-authorization-server": {
        issuer: issuer.url,
        jwks_uri: `${issuer.url}/keys`,
      },
      "/keys": { keys: issuer.keys.map((key) => key.jwk) },
    }[request.url];
    response.writeHead(body ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify(body ?? {}));
  });
  issuer.url = `http://127.0.0.1:${await listen(t, server)}`;
  return issuer;

  /** A good token for `aud`, unless `claims` or `header` spoil it. `undefined` removes a member. */
  function token(aud, claims = {}, { key = issuer.keys[0], header } = {}) {
    const exp = Math.floor(Date.now() / 1000) + 3600;
    const usual = { iss: issuer.url, aud, sub: "account-1", scope: SCOPES.join(" "), exp };
    return new SignJWT({ ...usual, ...claims })
      .setProtectedHeader({ alg: key.alg, kid: key.kid, typ: "at+jwt", ...header })
      .sign(key.privateKey);
  }
}
