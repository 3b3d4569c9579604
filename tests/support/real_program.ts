import assert from "node:assert/strict";
import { findProgram } from "../../src/base/programs.ts";
import { shellWord } from "../../src/base/text.ts";

/** Gives a home the first program of a name on a PATH, and returns its path. A test may overwrite it, so it is no link. */
export function installReal(home, name, PATH = Deno.env.get("PATH")) {
  const program = findProgram(name, { PATH });
  assert.ok(program, `These tests need ${name}.`);
  home.write(`../bin/${name}`, `#!/bin/sh\nexec ${shellWord(program)} "$@"\n`, { mode: 0o755 });
  return program;
}
