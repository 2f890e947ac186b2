// The listening socket and its connections.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";

export async function listen(tls, handle) {
  const options = { keepAliveTimeout: 72_000, ...tls };
  const server = (tls ? https : http).createServer(options, handle);
  server.on("clientError", refuseUnreadable);

  // `closeAllConnections` misses sockets that are still in their TLS handshake.
  const sockets = new Set();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

/** Node's parser gives up on a request head over 16 KB, before there is a response object. */
function refuseUnreadable(error, socket) {
  if (error.code !== "HPE_HEADER_OVERFLOW" || !socket.writable) {
    socket.destroy(error);
    return;
  }
  const phrase = http.STATUS_CODES[431];
  const message = "Exceeded maximum allowed HTTP header size";
  const body = JSON.stringify({ error: phrase, message, statusCode: 431 });
  const head = [
    `HTTP/1.1 431 ${phrase}`,
    "content-type: application/json",
    `content-length: ${body.length}`,
    "connection: close",
  ];
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`);
}
