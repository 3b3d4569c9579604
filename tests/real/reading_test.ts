// The scenes of the recordings, on the releases that are installed: with --latest, today's.
import assert from "node:assert/strict";
import { discard } from "../../src/base/files.ts";
import { checkReading } from "../agents/reading_checks.ts";
import { RealHome } from "./support/real_home.ts";
import { playScenes, PROJECT } from "./support/recorder.ts";

/** The scenes that need no terminal, since screens change more often than files do. */
const SCENES = {
  claude: ["edits", "resume", "fork", "subagent", "skills", "images"],
  codex: ["edits", "resume", "images", "subagent", "skills"],
  gemini: ["edits", "resume", "subagent", "skills"],
  copilot: ["edits", "resume", "patches", "subagent", "images"],
};

for (const [name, wanted] of Object.entries(SCENES)) {
  Deno.test({ name: `${name} is read as it happened`, sanitizeOps: false, sanitizeResources: false }, async (test) => {
    const agent = await import(`./scenes/${name}.ts`);
    discard(PROJECT);
    await using home = new RealHome(name);
    const { truth, failures } = await playScenes(home, agent.releases.at(-1), agent, wanted);
    assert.deepEqual(failures, []);
    await checkReading(test, home, truth);
  });
}
