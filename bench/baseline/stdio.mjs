import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createBaseline } from "./tools.mjs";

serveStdio(createBaseline);
