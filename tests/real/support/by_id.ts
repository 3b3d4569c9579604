import assert from "node:assert/strict";
import { agentNamed } from "../../../src/agents/mod.ts";
import { survey } from "../../agents/contract.ts";

export const tool = (name, input) => `<<tool ${name} ${JSON.stringify(input)}>>`;

/** The id of a folder's only session. */
export async function sessionIn(home, agent, folder) {
  const { history, problems } = await survey(home, agent, folder);
  const sessions = history.sessions.filter((session) => session.folder === home.path(folder));
  assert.deepEqual([problems, sessions.length], [[], 1]);
  return sessions[0].id;
}

/** Resumes a folder's only session with aht's own command line, as `RealHome.carryOn` does with the latest. */
export async function carryOnById(home, agent, folder, ...flags) {
  const session = await sessionIn(home, agent, folder), launcher = await agentNamed(agent).launcher();
  return await home.carryOn(agent, folder, "- a list item", (prompt) => {
    const [program, ...args] = launcher.command({ do: "headless", session, prompt });
    return home.must([program, ...flags, ...args], folder);
  });
}
