// The readers on what real releases wrote. `deno task record:agents` makes the recordings anew.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fakeHome } from "../support/fake_home.ts";
import { checkReading, readStores } from "./reading_checks.ts";

const RECORDINGS = join(import.meta.dirname, "recordings");

const PASTED_IMAGE = { unrecorded: ["[Image #1] what colour is it"], instead: ["what colour is it"] };
const EXPANDED_COMMAND = { unrecorded: ["/design a kennel"], instead: ["Draw this: a kennel"] };
/** What happened and is nowhere in a release's transcripts. */
const GAPS = {
  "claude 1.0.0": { textless: ["book.ipynb"] },
  "claude 1.0.128": { textless: ["book.ipynb"], unrecorded: ["also water the begonias"] },
  "claude 2.0.77": PASTED_IMAGE,
  "claude 2.1.50": { ...PASTED_IMAGE, titles: ["Shed"] },
  "codex 0.20.0": { calls: 9, compactions: 0 },
  "codex 0.150.1": { titles: ["Plan the garden"] },
  // A prompt that is typed during a turn ends the call that is under way.
  "codex 0.177.4": { titles: ["Plan the garden"], unrecorded: ["Counted."], calls: 1 },
  // Up to 0.28, tool calls that follow each other are one message, with the tokens of the first.
  "gemini 0.6.1": {
    ...EXPANDED_COMMAND,
    unrecorded: [...EXPANDED_COMMAND.unrecorded, "src/notes.txt", "other.txt"],
    calls: 6,
    images: 1,
  },
  "gemini 0.17.1": { ...EXPANDED_COMMAND, calls: 5, textless: ["other.txt"] },
  "gemini 0.28.2": { calls: 6 },
  "gemini 0.72.0": { images: 1 },
  "copilot 0.0.400": { calls: 23, modelless: true },
  "copilot 0.0.423": { outputOnly: true, titles: ["Go on with the notes"] },
};

async function conversations(home) {
  const said = ({ kind, text, sidechain }) => kind === "prompt" || kind === "answer" ? [[kind, text, sidechain]] : [];
  return Object.fromEntries((await readStores(home)).map(({ id, events }) => [id, events.flatMap(said)]));
}

for (const agent of ["claude", "codex", "gemini", "copilot"]) {
  const { releases } = await import(`../real/scenes/${agent}.ts`);
  for (const release of releases) {
    Deno.test(`${agent} ${release} is read as it happened`, async (test) => {
      await using home = fakeHome();
      home.copy(join(RECORDINGS, agent, release, agent), `.${agent}`);
      const truth = home.json(join(RECORDINGS, agent, release, "truth.json"));
      await checkReading(test, home, truth, GAPS[`${agent} ${release}`]);
      await test.step("a backup brings every session back", async () => {
        const before = await conversations(home);
        await home.aht("backup");
        home.remove(`.${agent}`);
        await home.aht("restore", "--all", "--apply");
        assert.deepEqual(await conversations(home), before);
      });
    });
  }
}
