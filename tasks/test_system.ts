// Runs tests/system: aht against real system programs, each test file in a sandbox of its own. Linux only.
// Usage: deno task test:system [--filter TEXT] [PART_OF_A_FILE_NAME...]
import { parseArgs } from "node:util";
import { DESKTOP_PROGRAMS } from "../tests/desktop/programs.ts";
import { runSandboxed, testFiles } from "./support/sandboxed_tests.ts";
import { fromApt, SYSTEM_PROGRAMS } from "./support/tools.ts";

const { values: { filter }, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { filter: { type: "string" } },
});
const files = testFiles("tests/system", positionals);

await fromApt({ ...SYSTEM_PROGRAMS, ...DESKTOP_PROGRAMS });
Deno.exit(await runSandboxed(files, { filter, withDoubles: true }));
