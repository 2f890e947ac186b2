// The official conformance suite. It is written for a server with every capability and the suite's
// own fixture tools, so what cannot apply here is listed, and all else must pass.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tool } from "../../scripts/lib/tools.mjs";
import { startServe } from "../remote/index.mjs";
import { openHub, STATELESS_VERSION, scratchDir } from "../support/index.mjs";

const FIXTURES = "it needs the suite's fixture tools";
const CAPABILITY = "it needs a capability other than tools";
const SESSIONS = "it needs sessions, which are optional";
const EXTENSION = "it needs the tasks extension";

const under = (prefix, names) => names.map((name) => `${prefix}-${name}`);

/** By reason: a scenario, or `scenario/check` where the rest of the scenario applies. */
const IN_BOTH_ERAS = {
  [FIXTURES]: [
    "json-schema-2020-12",
    ...under("tools-call", ["simple-text", "image", "audio", "embedded-resource"]),
    ...under("tools-call", ["mixed-content", "error", "with-progress"]),
  ],
  [CAPABILITY]: [
    "completion-complete",
    "prompts-list",
    ...under("prompts-get", ["simple", "with-args", "embedded-resource", "with-image"]),
    ...under("resources", ["list", "read-text", "read-binary", "templates-read"]),
  ],
};

const WITH_HANDSHAKE = {
  [FIXTURES]: [
    ...under("tools-call", ["with-logging", "sampling", "elicitation"]),
    ...under("elicitation", ["sep1034-defaults", "sep1330-enums"]),
  ],
  [CAPABILITY]: ["logging-set-level", "resources-subscribe", "resources-unsubscribe"],
  [SESSIONS]: ["server-sse-multiple-streams", "server-sse-polling"],
};

const STATELESS = {
  [FIXTURES]: [
    "http-custom-header-server-validation",
    ...under("input-required-result", [
      "basic-elicitation",
      "basic-list-roots",
      "basic-sampling",
      "capability-check",
      "ignore-extra-params",
      "missing-input-response",
      "multi-round",
      "multiple-input-requests",
      "request-state",
      "result-type",
      "tampered-state",
      // It passes, but only because an unknown tool is refused.
      "validate-input",
    ]),
    ...under("server-stateless/sep-2575", [
      "server-rejects-undeclared-capability",
      "missing-capability-http-400",
      "http-server-no-independent-requests-on-stream",
      "server-no-log-without-loglevel",
    ]),
  ],
  [CAPABILITY]: [
    "input-required-result-non-tool-request",
    "sep-2164-resource-not-found",
    ...under("caching/sep-2549", [
      "prompts-list-caching-hints",
      "resources-list-caching-hints",
      "resources-templates-list-caching-hints",
      "resources-read-caching-hints",
    ]),
    ...under("server-stateless/sep-2575-server", [
      "sends-subscription-ack",
      "tags-subscription-id",
      "honors-notification-filter",
      "sends-prompts-list-changed-on-subscription",
      "sends-tools-list-changed-on-subscription",
    ]),
  ],
  [EXTENSION]: under("tasks", [
    "capability-negotiation",
    "dispatch-and-envelope",
    "lifecycle",
    "mrtr-composition",
    "mrtr-input",
    "request-headers",
    "request-state-removal",
    "required-task-error",
    "status-notifications",
    "wire-fields",
  ]),
};

const HANDSHAKE_PASSES = ["dns-rebinding-protection", "ping", "server-initialize", "tools-list"];

const RUNS = [
  {
    title: "2025-11-25, by the suite's release",
    suite: "conformance",
    args: ["--suite", "all"],
    inapplicable: [IN_BOTH_ERAS, WITH_HANDSHAKE],
    passes: HANDSHAKE_PASSES,
  },
  {
    title: "2025-11-25, by its prerelease",
    suite: "conformance-next",
    args: ["--requirements", "2025-11-25"],
    inapplicable: [IN_BOTH_ERAS, WITH_HANDSHAKE, { [SESSIONS]: ["server-session-lifecycle"] }],
    passes: HANDSHAKE_PASSES,
  },
  {
    title: `${STATELESS_VERSION}, by its prerelease`,
    suite: "conformance-next",
    args: ["--requirements", STATELESS_VERSION],
    inapplicable: [IN_BOTH_ERAS, STATELESS],
    passes: [
      "caching",
      "dns-rebinding-protection",
      "http-header-validation",
      "input-required-result-unsupported-methods",
      "server-sse-multiple-streams",
      "server-stateless",
      "tools-list",
    ],
  },
];

/** Every check that the suite made, each with its `scenario`. */
async function runSuite(t, suite, args) {
  const [node, program] = [join(tool("node-lts"), "node"), join(tool(suite), "conformance")];
  const server = await startServe(t, { hub: await openHub(t) });
  const directory = scratchDir(t);
  const words = [program, "server", "--url", server.url, "--output-dir", directory, ...args];
  // Its exit code counts what does not apply, so its reports are read instead.
  const { error, stderr } = await new Promise((resolve) => {
    const options = { cwd: directory, env: {}, timeout: 90_000 };
    execFile(node, words, options, (error, _stdout, stderr) => resolve({ error, stderr }));
  });
  assert.ok(!error?.killed, "the suite did not finish");
  const reports = readdirSync(directory);
  assert.ok(reports.length > 0, `no scenario ran: ${stderr}`);
  return reports.flatMap((report) => {
    const [, scenario] = report.match(/^server-(.+)-\d{4}-\d\d-\d\dT/);
    const checks = JSON.parse(readFileSync(join(directory, report, "checks.json"), "utf8"));
    return checks.map((check) => ({ ...check, scenario }));
  });
}

const scenariosOf = (checks) => [...new Set(checks.map(({ scenario }) => scenario))].sort();
const namesOf = ({ scenario, id }) => [scenario, `${scenario}/${id}`];

for (const { title, suite, args, inapplicable, passes } of RUNS) {
  test(`every scenario that applies passes: ${title}`, async (t) => {
    const excused = inapplicable.flatMap(Object.values).flat();

    const checks = await runSuite(t, suite, args);

    const applying = checks.filter((check) => !namesOf(check).some((n) => excused.includes(n)));
    // Even the refusal of a scenario that does not apply must fit the protocol's schema.
    const onTheWire = checks.filter(({ id }) => id.startsWith("wire-schema"));
    const faults = [...applying, ...onTheWire]
      .filter(({ status }) => status !== "SUCCESS" && status !== "INFO")
      .map((check) => `${check.status} ${namesOf(check)[1]}: ${check.errorMessage}`);
    assert.deepEqual(faults, []);
    const passed = applying.filter((c) => c.status === "SUCCESS" && !onTheWire.includes(c));
    assert.deepEqual(scenariosOf(passed), passes);
    const ran = checks.flatMap(namesOf);
    const stale = excused.filter((name) => !ran.includes(name));
    assert.deepEqual(stale, [], "these are listed, but the suite did not run them");
    const counts = `${passes.length} of ${scenariosOf(checks).length} scenarios apply`;
    t.diagnostic(`${counts}: ${passed.length} checks, and ${onTheWire.length} of the wire schema`);
  });
}
