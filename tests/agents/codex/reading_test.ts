// Forms of Codex's history that the recordings cannot have: those of its editor extension, and of early forks.
import assert from "node:assert/strict";
import { fakeHome } from "../../support/fake_home.ts";
import { happened } from "../traps.ts";

const [PARENT, FORK] = ["a", "b"].map((digit) => `019${digit}0000-0000-7000-8000-000000000000`);
const at = (minute, [type, payload]) => ({ timestamp: `2026-01-05T10:${minute}:00.000Z`, type, payload });
const header = (home, id) => ["session_meta", { id, cwd: home.mkdir("code/paper"), source: "cli" }];
const prompt = (message) => ["event_msg", { type: "user_message", message }];
const fileOf = (id) => `.codex/sessions/2026/01/05/rollout-2026-01-05T10-00-00-${id}.jsonl`;

function count(input_tokens, total_tokens) {
  const info = { last_token_usage: { input_tokens }, total_token_usage: { total_tokens } };
  return ["event_msg", { type: "token_count", info }];
}

Deno.test("codex: the editor's context above a request is no part of the prompt", async () => {
  await using home = fakeHome();
  const typed = "# Context from my IDE setup:\n\n## Open tabs:\n- a.txt\n\n## My request for Codex:\nSort it";
  home.append(fileOf(PARENT), at(10, header(home, PARENT)), at(11, prompt(typed)), at(12, prompt("# Plan\nMine")));
  assert.deepEqual((await happened(home, "codex", "prompt")).map(({ text }) => text), ["Sort it", "# Plan\nMine"]);
});

Deno.test("codex: turns that a fork repeats under new times count once, also in a copy of both", async () => {
  await using home = fakeHome();
  const past = [header(home, PARENT), prompt("Plan the garden"), count(1000, 1000)];
  home.append(fileOf(PARENT), ...past.map((record, index) => at(10 + index, record)));
  home.append(fileOf(FORK), ...[header(home, FORK), ...past].map((record) => at(30, record)));
  home.append(fileOf(FORK), at(31, prompt("Try onions")), at(32, count(50, 1050)));
  const input = async () => (await home.aht("report", "--since", "2026-01-01")).totals.tokens.input;
  assert.equal(await input(), 1050);
  assert.equal((await home.shows("journal", "--since", "2026-01-01")).match(/Plan the garden/g).length, 1);
  await home.aht("cp", "code/paper", "code/twin");
  assert.equal(await input(), 1050);
});
