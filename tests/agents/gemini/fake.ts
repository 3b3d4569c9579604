import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { basename, join } from "node:path";
import { list } from "../../../src/base/files.ts";
import { lowered } from "../../support/system.ts";
import { damageLines } from "../pi/fake.ts";

const DAY = 86_400_000, REGISTRY = ".gemini/projects.json";
const now = () => new Date().toISOString();
const marker = (base, slug) => `.gemini/${base}/${slug}/.project_root`;
const fileName = (id, time) => `session-${time.slice(0, 16).replace(":", "-")}-${id.slice(0, 8)}`;

export const hashed = (home, folder) => home.path(".gemini/tmp", hash("sha256", folder));

function findSlug(home, folder) {
  const owners = (slug) =>
    ["tmp", "history"].filter((base) => home.exists(marker(base, slug))).map((base) => home.read(marker(base, slug)));
  const fits = (slug) => owners(slug).every((owner) => lowered(owner) === lowered(folder));
  const registered = home.exists(REGISTRY) && home.json(REGISTRY).projects[lowered(folder)];
  if (registered && fits(registered)) return registered;
  return list(home.path(".gemini/tmp")).map(({ name }) => name).find((slug) => owners(slug).length > 0 && fits(slug));
}

/** The folder whose files a start would show: the slug's, or the hashed one while the slug is unused. */
export function place(home, folder) {
  const slug = findSlug(home, folder), path = slug && home.path(".gemini/tmp", slug);
  return path && list(path).some(({ name }) => name !== ".project_root") ? path : hashed(home, folder);
}

/** What a start does: it takes a slug, and copies the hashed folder into an unused one. */
function start(home, folder) {
  const projects = home.exists(REGISTRY) ? home.json(REGISTRY).projects : {}, shown = place(home, folder);
  const leaf = basename(folder).toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "") || "project";
  let slug = findSlug(home, folder);
  for (let n = 0; !slug; n++) {
    const next = n ? `${leaf}-${n}` : leaf;
    if (!Object.values(projects).includes(next) && !home.exists(marker("tmp", next))) slug = next;
  }
  if (shown === hashed(home, folder)) home.copy(shown, `.gemini/tmp/${slug}`);
  for (const name of ["tmp", "history"].map((base) => marker(base, slug))) {
    if (!home.exists(name)) home.write(name, lowered(folder));
  }
  home.write(REGISTRY, { projects: { ...projects, [lowered(folder)]: slug } });
  return home.path(".gemini/tmp", slug);
}

export function message(type, content, more) {
  const answer = { model: "test", tokens: { input: 120, output: 8, cached: 30, thoughts: 2, tool: 0 } };
  return { id: crypto.randomUUID(), timestamp: now(), type, content, ...type === "gemini" ? answer : {}, ...more };
}

/** A session as earlier releases wrote it. */
export function writeDocument(home, folder, prompt, { daysOld = 0, id = crypto.randomUUID(), at, more = [] } = {}) {
  const time = new Date(Date.now() - daysOld * DAY).toISOString();
  home.write(join(at ?? hashed(home, folder), "chats", `${fileName(id, time)}.json`), {
    sessionId: id,
    projectHash: hash("sha256", folder),
    startTime: time,
    lastUpdated: time,
    messages: [message("user", prompt), message("gemini", "Noted."), ...more],
  });
  return id;
}

function conversations(home, folder) {
  const chats = join(place(home, folder), "chats");
  return list(chats).filter(({ name }) => /^session-.*\.jsonl?$/.test(name)).map(({ name }) => {
    const path = join(chats, name), [header, ...rest] = name.endsWith("l") ? home.records(path) : [home.json(path)];
    const messages = [...header.messages ?? [], ...rest.filter(({ type }) => type)];
    return Object.assign({ path }, header, ...rest.map(({ $set }) => $set), { messages });
  }).sort((a, b) => Date.parse(b.lastUpdated) - Date.parse(a.lastUpdated));
}

export const transcript = (home, folder, id) => conversations(home, folder).find((one) => one.sessionId === id).path;

export function logPrompt(home, folder, sessionId, message) {
  const path = join(folder, "logs.json"), entry = { sessionId, type: "user", message, timestamp: now() };
  home.write(path, [...home.exists(path) ? home.json(path) : [], entry]);
}

export const fake = {
  begin(home, folder, prompt) {
    const id = crypto.randomUUID(), path = join(start(home, folder), "chats", `${fileName(id, now())}.jsonl`);
    home.append(
      path,
      { sessionId: id, projectHash: hash("sha256", folder), startTime: now(), lastUpdated: now(), kind: "main" },
      message("user", [{ text: `<session_context>\n${folder}\n</session_context>` }]),
    );
    this.carryOn(home, folder, id, prompt);
    const reply = message("gemini", ""), call = { id: "call_1", name: "run_shell_command", args: { command: "ls" } };
    const result = [{ functionResponse: { id: call.id, response: { output: "notes.txt" } } }];
    home.append(
      path,
      reply,
      { ...reply, toolCalls: [{ ...call, status: "scheduled" }] },
      { ...reply, toolCalls: [{ ...call, status: "success", result }] },
      message("user", result),
    );
    return id;
  },

  carryOn(home, folder, id, prompt) {
    logPrompt(home, start(home, folder), id, prompt);
    home.append(
      transcript(home, folder, id),
      { $set: { sessionId: id } },
      message("user", [{ text: prompt }]),
      message("gemini", "Noted."),
      { $set: { lastUpdated: now() } },
    );
  },

  /** After the clean-up of a start, in which one expired file takes all of its session's along. */
  sessions(home, folder) {
    return [...Map.groupBy(conversations(home, folder), ({ sessionId }) => sessionId)].flatMap(([id, versions]) => {
      if (versions.some(({ lastUpdated }) => Date.now() - Date.parse(lastUpdated) > 30 * DAY)) return [];
      const [{ path, projectHash, messages }] = versions;
      assert.ok(projectHash && path.includes(`-${id.slice(0, 8)}.json`), `${path} names another session`);
      const texts = messages.filter(({ type }) => type === "user").map(({ content }) =>
        typeof content === "string" ? content : content[0].text
      );
      return [{ id, prompts: texts.filter((text) => text && !text.startsWith("<session_context>")) }];
    });
  },

  open: (home, folder) =>
    home.addProcess({ name: "MainThread", args: ["node", "/usr/bin/gemini"], cwd: folder, startedAt: 1 }),

  logIn: (home, secret) => home.write(".gemini/oauth_creds.json", { access_token: secret }),

  damage: (home, folder, id) => damageLines(home, transcript(home, folder, id)),
};
