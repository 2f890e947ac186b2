// The process that `spawnHub` starts.

import { records } from "../data/records.mjs";
import { startHub } from "./support.mjs";

const [size, latencyMs] = process.argv.slice(2).map(Number);
const hub = await startHub({
  records: records(size),
  latencyMs,
  record: false,
  pendingLimit: Infinity,
});

// However the benchmark ends, the Hub ends with it.
process.on("disconnect", () => process.exit());
process.send?.({ origin: hub.origin, key: hub.addKey() });
