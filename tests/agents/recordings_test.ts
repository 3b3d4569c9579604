// The readers on what real releases wrote. `deno task record:agents` makes the recordings anew.
import { join } from "node:path";
import { fakeHome } from "../support/fake_home.ts";
import { checkReading } from "./reading_checks.ts";

const RECORDINGS = join(import.meta.dirname, "recordings");

/** What happened and is nowhere in a release's transcripts. */
const GAPS = {};

for (const agent of ["claude", "codex", "gemini", "copilot"]) {
  const { releases } = await import(`../real/scenes/${agent}.ts`);
  for (const release of releases) {
    Deno.test(`${agent} ${release} is read as it happened`, async (test) => {
      await using home = fakeHome();
      home.copy(join(RECORDINGS, agent, release, agent), `.${agent}`);
      const truth = home.json(join(RECORDINGS, agent, release, "truth.json"));
      await checkReading(test, home, truth, GAPS[`${agent} ${release}`]);
    });
  }
}
