#!/usr/bin/env node
// CommonJS, and no touch of process.stdin or process.stdout: the addon owns those descriptors.
process.exitCode = require("../index.js").run(process.argv.slice(1));
