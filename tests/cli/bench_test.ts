import assert from "node:assert/strict";
import { specGroups } from "../../src/frontends/cli/catalog.ts";
import { ELSEWHERE, usesOf } from "../../tasks/support/wide/commands.ts";

Deno.test("the wide benchmark times every command, or says why not", () => {
  const subject = { home: "/h", busy: "/h/a", quiet: "/h/b", agent: "claude", session: "s", file: "/h/a/f" };
  const covered = new Set([...usesOf(subject).map(({ words }) => words[0]), ...Object.keys(ELSEWHERE), "help"]);
  const names = specGroups().flatMap(({ specs }) => specs.map(({ name }) => name));
  assert.deepEqual(covered, new Set([...names, "help"]));
});
