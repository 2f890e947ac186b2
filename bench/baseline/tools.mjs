// The yardstick: the least that a server on the official TypeScript SDK must do to offer the same
// two tools. It checks arguments and forwards them, with no budget, audit log or redaction.

import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { recordPath, searchPath } from "./paths.mjs";

const origin = process.env.RFPHUB_API_BASE;
if (!origin) throw new Error("Set RFPHUB_API_BASE to the Hub to forward to.");

const searchArguments = z
  .strictObject({
    q: z.string().max(200),
    organization: z.string().max(200),
    fundingType: z.array(z.enum(["grant", "hackathon", "bounty", "accelerator", "vc_fund", "rfp"])),
    status: z.array(z.enum(["upcoming", "open", "closed", "archived"])),
    ecosystem: z.array(z.string()),
    category: z.array(z.string()),
    minAward: z.number(),
    maxAward: z.number(),
    deadlineAfter: z.string(),
    deadlineBefore: z.string(),
    sort: z.enum(["nextDeadlineAt", "opensAt", "postedAt", "updatedAt", "createdAt"]),
    order: z.enum(["asc", "desc"]),
    page: z.int().min(1),
    limit: z.int().min(1).max(25),
  })
  .partial();

const fetchArguments = z.strictObject({ id: z.string() });

// Whole records would make a page 50 KB, a cost that no sensible server would pay.
const page = z.object({
  total: z.int(),
  items: z.array(
    z.object({ id: z.string(), title: z.string(), fundingType: z.string(), status: z.string() }),
  ),
});

/** @param {string} path */
async function get(path) {
  const response = await fetch(new URL(path, origin), { headers: { accept: "application/json" } });
  if (!response.ok) throw new Error(`The Hub answered ${response.status}.`);
  return response.json();
}

/**
 * @param {Record<string, unknown>} value
 * @returns {import("@modelcontextprotocol/server").CallToolResult}
 */
function result(value) {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value };
}

export function createBaseline() {
  const server = new McpServer({ name: "baseline", version: "1.0.0" });
  server.registerTool(
    "search_opportunities",
    { description: "Search funding opportunities.", inputSchema: searchArguments },
    async (args) => result(page.parse(await get(searchPath(args)))),
  );
  server.registerTool(
    "fetch_opportunity",
    { description: "Fetch one opportunity.", inputSchema: fetchArguments },
    async ({ id }) => result({ opportunity: await get(recordPath(id)) }),
  );
  return server;
}
