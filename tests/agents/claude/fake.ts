import assert from "node:assert/strict";
import { join } from "node:path";
import { list } from "../../../src/base/files.ts";

export function bucket(home, folder) {
  const key = folder.replace(/[^a-zA-Z0-9]/g, "-");
  const hash = folder.split("").reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) | 0, 0);
  return home.path(".claude/projects", key.length > 200 ? `${key.slice(0, 200)}-${Math.abs(hash).toString(36)}` : key);
}

export const transcript = (home, folder, id) => join(bucket(home, folder), `${id}.jsonl`);

export function message(cwd, sessionId, type, content, more = {}) {
  const answer = {
    id: `msg_${crypto.randomUUID()}`,
    model: "claude-test",
    usage: { input_tokens: 120, output_tokens: 8 },
  };
  return {
    type,
    message: { role: type, content, ...type === "assistant" ? answer : {} },
    uuid: crypto.randomUUID(),
    timestamp: new Date().toISOString(),
    entrypoint: "cli",
    cwd,
    sessionId,
    version: "2.1.358",
    ...more,
  };
}

export const fake = {
  begin(home, folder, prompt) {
    const id = crypto.randomUUID();
    home.mkdir(".claude/sessions");
    home.append(transcript(home, folder, id), { type: "mode", mode: "normal", sessionId: id });
    this.carryOn(home, folder, id, prompt);
    home.append(
      transcript(home, folder, id),
      message(folder, id, "assistant", [{ type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "ls" } }]),
      message(join(folder, "after-cd"), id, "user", [{
        type: "tool_result",
        tool_use_id: "toolu_1",
        content: "notes.txt",
      }]),
    );
    return id;
  },

  carryOn(home, folder, id, prompt) {
    const path = transcript(home, folder, id);
    // Claude Code ends a cut line before it appends, and repeats its last `relocated` line.
    if (!home.read(path).endsWith("\n")) home.write(path, "\n", { append: true });
    home.append(
      path,
      message(folder, id, "user", prompt),
      message(folder, id, "assistant", [{ type: "text", text: "Noted." }]),
      ...home.records(path).filter(({ type }) => type === "relocated").slice(-1),
    );
    home.append(".claude/history.jsonl", { display: prompt, timestamp: Date.now(), project: folder, sessionId: id });
  },

  sessions(home, folder) {
    return list(bucket(home, folder)).filter(({ name }) => name.endsWith(".jsonl")).flatMap(({ name }) => {
      const id = name.slice(0, -6), records = home.records(transcript(home, folder, id));
      const owner = records.findLast(({ type }) => type === "relocated")?.relocatedCwd ??
        records.find(({ cwd }) => cwd)?.cwd;
      if (owner !== folder && owner && bucket(home, owner) === bucket(home, folder) && home.exists(owner)) return [];
      assert.ok(records.every(({ sessionId = id }) => sessionId === id), `${name} names another session`);
      const typed = records.filter(({ type, message }) => type === "user" && typeof message.content === "string");
      return [{ id, prompts: typed.map(({ message }) => message.content) }];
    });
  },

  open(home, folder, id) {
    const end = home.addProcess({ name: "claude", args: ["claude"], cwd: folder, startTicks: "77" });
    home.write(`.claude/sessions/${end.pid}.json`, {
      pid: end.pid,
      sessionId: id,
      cwd: folder,
      startedAt: Date.now(),
      procStart: "77",
      status: "idle",
    });
    // The file stays, as it does after a kill.
    return end;
  },

  logIn(home, secret) {
    home.write(".claude/.credentials.json", { claudeAiOauth: { accessToken: secret } });
    home.write(".claude.json", { primaryApiKey: secret });
  },

  damage(home, folder, id) {
    const path = transcript(home, folder, id), [first, ...rest] = home.read(path).split("\n");
    home.write(
      path,
      [first, '{"type":"user","cwd":\0\0 damaged', ...rest].join("\n") + '{"type":"assistant","message":{"con',
    );
  },
};
