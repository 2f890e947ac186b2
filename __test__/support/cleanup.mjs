import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const stacks = new WeakMap();

/**
 * Runs `action` when `t` ends, latest first, so that a server stops before its directory goes.
 * Here and in the other helpers, `t` is a test context or any object with `after(fn)`.
 */
export function defer(t, action) {
  if (!stacks.has(t)) {
    const stack = [];
    stacks.set(t, stack);
    t.after(async () => {
      while (stack.length > 0) await stack.pop()();
    });
  }
  stacks.get(t).push(action);
}

/** An empty private directory that is removed when `t` ends. */
export function scratchDir(t) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "rfphub-test-")));
  defer(t, () => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
