import * as fc from "fast-check";
import { sleep } from "../../src/base/locks.ts";
import { fakeHome, MOVABLE_AGENTS } from "../support/fake_home.ts";
import { Model, NAMES, pick } from "../support/model.ts";

const index = fc.nat(99);
const action = fc.oneof(
  ...["move", "mv", "swap", "copy", "session", "open", "turn", "close", "reconcile", "look"].map((kind) =>
    fc.tuple(fc.constant(kind), index, index)
  ),
);

/** Plays actions on a home and on a model of it. */
async function play(home, agents, actions) {
  const model = new Model(home, agents), { opened } = model;
  const relink = () => home.aht("reconcile", "--apply");
  for (const [i, folder] of NAMES.slice(0, 3).entries()) model.begin(folder, pick(agents, i));
  await home.aht("adopt", "--apply");

  // What no watcher saw cannot be known: a folder that has left again, or the moment of one of several renames.
  const look = () => home.aht("reconcile", "--moves", "ignore");
  for (const [kind, m, n] of actions) {
    const folder = pick(model.used(), m), target = pick(model.free(), n), other = pick(model.used(), n);
    if (kind === "move" && target) {
      await home.rename(folder, target);
      model.renamed([folder, target]);
    } else if (kind === "mv" && target) {
      await relink();
      await home.aht("mv", folder, target);
      model.renamed([folder, target]);
    } else if (kind === "swap" && other !== folder) {
      await home.swap(folder, other);
      model.renamed([folder, other], [other, folder]);
    } else if (kind === "copy" && target) {
      await sleep(12);
      home.copy(folder, target);
      model.copied(folder, target);
      await relink();
    } else if (kind === "session" || kind === "open") {
      await (kind === "open" ? relink() : look());
      const session = model.begin(folder, pick(agents, n));
      if (kind === "open") model.open(session);
    } else if (kind === "turn" && opened.length > 0) model.turn(pick(opened, m).session);
    else if (kind === "close" && opened.length > 0) model.close(m);
    else await (kind === "look" ? look() : relink());
  }
  model.closeAll();
  await relink();
  return model;
}

// The seed is fixed so that a failure repeats. SEED and RUNS try others.
for (const [i, agents] of Map.groupBy(MOVABLE_AGENTS, (_, n) => n >> 1)) {
  Deno.test(`any moves, swaps and copies leave each session whole and with its folder: ${agents.join(", ")}`, async () => {
    const property = fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 16 }), async (actions) => {
      await using home = fakeHome();
      await (await play(home, agents, actions)).check();
    });
    await fc.assert(property, {
      seed: Number(Deno.env.get("SEED") ?? 2027) + i,
      numRuns: Number(Deno.env.get("RUNS") ?? 10),
    });
  });
}
