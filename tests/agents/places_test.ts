// What lies around a store that is not in the usual place.
import assert from "node:assert/strict";
import { agentNamed } from "../../src/agents/mod.ts";
import { openStore } from "../../src/projects/stores.ts";
import { fakeHome } from "../support/fake_home.ts";

const storeAt = (home, name, root) => openStore(home.context(), agentNamed(name), home.path(root));

for (
  const [name, root, file, variable] of [
    ["qwen", "runtime/projects", ".qwen/file-history/id/abc@v1", "QWEN_RUNTIME_DIR"],
    ["qwen", "runtime/projects", ".qwen/plans/id.md", "QWEN_RUNTIME_DIR"],
    ["copilot", "elsewhere/sessions", "elsewhere/sessions/id/plan.md"],
    ["aethon", ".aethon", ".aethon/session_ui_snapshot"],
  ]
) {
  Deno.test(`${name}: a redaction reaches ${file}`, async () => {
    await using home = fakeHome();
    if (variable) home.env[variable] = home.path("runtime");
    home.write(file, "said");
    const store = storeAt(home, name, root), { places } = await agentNamed(name).records(store);
    assert.ok(places.some((place) => store.platform.spelling.contains(place, home.path(file))));
  });
}

Deno.test("qwen: each account's clean-up goes by its own settings, and a runtime folder's by the home's", async () => {
  await using home = fakeHome();
  home.write(".qwen/settings.json", { general: { cleanupPeriodDays: 5 } });
  home.write("work/settings.json", { general: { cleanupPeriodDays: 9 } });
  const { retention } = await import("../../src/agents/drivers/qwen/retention.ts");
  const days = (...folders) => folders.map((folder) => retention(storeAt(home, "qwen", `${folder}/projects`)).days);
  assert.deepEqual(days(".qwen", "work", "runtime"), [5, 9, 5]);
  home.env.QWEN_HOME = home.path("work");
  assert.deepEqual(days(".qwen", "work", "runtime"), [5, 9, 9]);
});
