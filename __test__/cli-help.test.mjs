import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { commandsIn, everyHelp, piped, section } from "./cli/index.mjs";
import { openHub, POSIX_ONLY, runCli } from "./support/index.mjs";

/** The words of each example, without the program and a redirection. */
function examplesIn(help) {
  const lines = section(help, "Examples").match(/(?<=^ {2}rfphub-mcp ).*/gm) ?? [];
  return lines.map((line) =>
    line.split(" > ")[0].replace("APPROVAL_ID", "a".repeat(64)).split(" "),
  );
}

const HELPS = await everyHelp();
const [[, OVERVIEW]] = HELPS;
const [, SEARCH_HELP] = HELPS.find(([[name]]) => name === "search");

test("the overview lists the commands for people", () => {
  for (const name of ["search", "show", "doctor", "completions", "approve", "validate"]) {
    assert.ok(commandsIn(OVERVIEW).includes(name), name);
  }
});

describe("help has examples, and each parses", { concurrency: 3 }, () => {
  for (const [words, help] of HELPS) {
    test(["rfphub-mcp", ...words].join(" "), async () => {
      const examples = examplesIn(help);

      assert.notDeepEqual(examples, []);
      for (const example of examples) {
        assert.deepEqual(example.slice(0, words.length), words);
        // The words before --help are judged first, and nothing is then run.
        await piped(example[0] === "help" ? example : [...example, "--help"], { stateDir: null });
      }
    });
  }
});

test("a wrong word before --help is refused, so that examples are really judged", async () => {
  for (const wrong of [["--nope"], ["--min-award", "lots"]]) {
    assert.equal((await runCli(["search", ...wrong, "--help"])).code, 2);
  }
});

test("the examples of search run", async (t) => {
  const hub = await openHub(t);

  for (const example of examplesIn(SEARCH_HELP)) await piped(example, { hub });
});

test("help search is search --help", async () => {
  assert.equal((await piped(["help", "search"])).stdout, SEARCH_HELP);
});

describe("completions", { concurrency: 3 }, () => {
  const flags = section(SEARCH_HELP, "Options").match(/(?<=^ {2}(?:-\w,| {3}) --)[a-z-]+/gm);

  for (const shell of ["bash", "zsh", "fish", "PowerShell", "elvish"]) {
    test(`for ${shell} name every command and each flag of search`, async () => {
      const { stdout, stderr } = await piped(["completions", shell]);

      assert.ok(flags.includes("min-award"));
      for (const word of [...commandsIn(OVERVIEW), ...flags])
        assert.ok(stdout.includes(word), word);
      assert.equal(stderr, "");
    });
  }

  test("complete commands, flags and values in bash", POSIX_ONLY, async () => {
    const { stdout: script } = await piped(["completions", "bash"]);
    const complete = (...words) => {
      const input = `${script}
        COMP_WORDS=(rfphub-mcp ${words.join(" ")}); COMP_CWORD=${words.length}
        handler=$(complete -p rfphub-mcp); handler=\${handler#*-F }
        \${handler%% *} rfphub-mcp ${words.at(-1)} ${words.at(-2) ?? "rfphub-mcp"}
        echo "\${COMPREPLY[*]}"`;
      return execFileSync("bash", ["--norc", "--noprofile"], { input, encoding: "utf8" }).trim();
    };

    assert.equal(complete("doc"), "doctor");
    assert.equal(complete("search", "--min-a"), "--min-award");
    assert.equal(complete("search", "--type", "hack"), "hackathon");
    assert.equal(complete("search", "--format", "i"), "ics");
  });

  test("for an unknown shell are refused, with the known ones", async () => {
    const { code, stdout, stderr } = await runCli(["completions", "cmd"]);

    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /bash.*zsh/);
  });
});
