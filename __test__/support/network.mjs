import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { scratchDir } from "./cleanup.mjs";
import { listen } from "./process.mjs";

/** A name that resolves nowhere, so only the proxy below can lead to it. */
export const PROXIED_HOST = "hub.example.test";

/** A new certificate authority in `caFile`, and `tls`, its certificate for the fake Hub. */
export async function makeCertificates(t) {
  const { generate } = await import("selfsigned");
  const issue = (name, options) =>
    generate([{ name: "commonName", value: name }], {
      keyType: "ec",
      algorithm: "sha256",
      notBeforeDate: new Date(Date.now() - 60_000),
      ...options,
    });
  const ca = await issue("Test authority", {
    extensions: [
      { name: "basicConstraints", cA: true, critical: true },
      { name: "keyUsage", keyCertSign: true, critical: true },
    ],
  });
  const altNames = [
    { type: 2, value: PROXIED_HOST },
    { type: 7, ip: "127.0.0.1" },
  ];
  const leaf = await issue(PROXIED_HOST, {
    ca: { key: ca.private, cert: ca.cert },
    extensions: [
      { name: "extKeyUsage", serverAuth: true },
      { name: "subjectAltName", altNames },
    ],
  });
  const caFile = join(scratchDir(t), "ca.pem");
  writeFileSync(caFile, ca.cert);
  return { caFile, tls: { key: leaf.private, cert: leaf.cert } };
}

/**
 * A proxy that tunnels every CONNECT to `hub`, whichever host it names, and refuses the rest.
 * `requests` lists what it was asked, and `visible()` is all that it could read from clients.
 */
export async function startProxy(t, hub) {
  const requests = [];
  let visible = "";
  const note = (request) => {
    requests.push(`${request.method} ${request.url}`);
    visible += request.rawHeaders.join("\n");
  };
  const server = createServer((request, response) => {
    note(request);
    response.writeHead(502).end();
  });
  server.on("connect", (request, socket) => {
    note(request);
    const upstream = connect(Number(new URL(hub.origin).port), "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
      socket.on("data", (chunk) => {
        visible += chunk.toString("latin1");
      });
      socket.pipe(upstream).pipe(socket);
    });
    upstream.on("error", () => socket.destroy());
    socket.on("close", () => upstream.destroy());
  });
  return { url: `http://127.0.0.1:${await listen(t, server)}`, requests, visible: () => visible };
}
