import { filesBelow } from "../../../src/base/files.ts";

const CHATS = ".jotter/chats";
const chatOf = (id) => `${CHATS}/${id}.jsonl`;

export const fake = {
  begin(home, folder, prompt) {
    const id = crypto.randomUUID();
    const time = Date.now();
    home.append(chatOf(id), { id, cwd: folder, time }, { user: prompt, time }, { shell: "ls", time });
    home.append(chatOf(id), { assistant: "Noted.", time });
    return id;
  },
  carryOn(home, _folder, id, prompt) {
    home.append(chatOf(id), { user: prompt, time: Date.now() }, { assistant: "Noted.", time: Date.now() });
  },
  sessions(home, folder) {
    const chats = filesBelow(home.path(CHATS)).map((name) => home.records(`${CHATS}/${name}`));
    return chats.filter(([{ cwd }]) => cwd === folder)
      .map((records) => ({ id: records[0].id, prompts: records.flatMap(({ user }) => user ?? []) }));
  },
  open: (home, folder) => home.addProcess({ name: "jotter", args: ["jotter"], cwd: folder }),
  logIn: (home, secret) => home.write(".jotter/login.json", { secret }),
  damage: (home, _folder, id) => home.write(chatOf(id), '{"user":\n{}\n{"assistant":"cut', { append: true }),
};
