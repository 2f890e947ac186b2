import { once } from "node:events";
import { Agent, get } from "node:http";
import { finished } from "node:stream/promises";

const agent = new Agent({ keepAlive: true });

/**
 * Times a request with no server in between: the floor for any call that asks the Hub. It uses
 * `node:http` and discards the body, because `fetch` or parsing would raise that floor.
 * @param {string} url
 */
export async function direct(url) {
  const start = performance.now();
  const [response] = await once(get(url, { agent }), "response");
  await finished(response.resume());
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  return { ms: performance.now() - start };
}
