// Runs in the sandbox: plays an agent's scenes, and leaves its home and the truth in /tmp for tasks/record_agents.ts.
// Usage: record.ts AGENT RELEASE [SCENE...]
import { RealHome } from "./real_home.ts";
import { playScenes } from "./recorder.ts";

const [name, release, ...wanted] = Deno.args;
const agent = await import(`../scenes/${name}.ts`);
const home = new RealHome(name);
const { truth, failures } = await playScenes(home, release, agent, wanted);
await home[Symbol.asyncDispose]();
Deno.writeTextFileSync("/tmp/played.json", JSON.stringify({ home: home.dir, truth }));
Deno.writeTextFileSync("/tmp/requests.jsonl", home.model.requests.join("\n"));
for (const failure of failures) console.error(failure);
Deno.exit(failures.length > 0 ? 1 : 0);
