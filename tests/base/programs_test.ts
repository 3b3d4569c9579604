import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { findProgram } from "../../src/base/programs.ts";
import { Home } from "../support/home.ts";
import { WINDOWS } from "../support/system.ts";

Deno.test("a file that is not executable, or a folder, hides no program later on the PATH", async () => {
  await using home = new Home();
  const program = WINDOWS ? "tool.cmd" : "tool";
  home.write("plain/tool", "", { mode: 0o644 });
  home.mkdir(`folder/${program}`);
  home.write(`real/${program}`, "", { mode: 0o755 });
  const find = (...folders) =>
    findProgram("tool", { ...home.env, PATH: folders.map((folder) => home.path(folder)).join(delimiter) });
  assert.equal(find("plain", "folder", "real"), home.path("real", program));
  assert.equal(find("plain", "folder"), undefined);
});
