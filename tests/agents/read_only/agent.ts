// The smallest agent: one that aht can only read. Its store has a JSONL file for each session.
import { join } from "node:path";
import { packFile, packSession } from "../../../src/agents/contract/bundle.ts";
import { readRecords } from "../../../src/agents/shared/read_records.ts";
import { list, stampOf } from "../../../src/base/files.ts";
import { lines } from "../../../src/base/lines.ts";

export const jotter = {
  name: "jotter",
  label: "Jotter",
  look: { color: [90, 90, 90], sign: "square" },
  programs: ["jotter"],
  provenOn: null,
  keyedBy: "cwd",
  roots: ({ home }) => [join(home, ".jotter", "chats")],
  reader: () => Promise.resolve({ history, pack, read }),
};

function history({ root }) {
  return { sessions: list(root).map(({ name }) => sessionAt(join(root, name))), folders: [] };
}

function sessionAt(path) {
  const [first] = lines({ path });
  const { id, cwd, time } = first.record();
  const info = Deno.statSync(path);
  return { id, folder: cwd, began: time, updated: info.mtime.getTime(), bytes: info.size, stamp: stampOf(info), path };
}

function pack(_store, _history, { sessions }) {
  const packOne = (session) => packSession(session, packFile("chat.jsonl", session.path, "log"));
  return { sessions: sessions.map(packOne), folders: [] };
}

function read(file, cursor) {
  return readRecords(file, cursor, function* ({ user, assistant, shell, time }) {
    if (user) yield { kind: "prompt", text: user, time };
    if (shell) yield { kind: "call", tool: "shell", text: shell, shell: true, time };
    if (assistant) yield { kind: "answer", text: assistant, time };
  });
}
