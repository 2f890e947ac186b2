export * from "./issuer.mjs";
export * from "./server.mjs";
