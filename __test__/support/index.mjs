export * from "./cleanup.mjs";
export * from "./client.mjs";
export * from "./process.mjs";
export * from "./raw.mjs";
export * from "./results.mjs";
