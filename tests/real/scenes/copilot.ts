import { call, PROJECT } from "../support/recorder.ts";

export const releases = ["0.0.400", "0.0.423", "1.0.12", "1.0.40", "1.0.70", "1.0.102"];
export const kept = /^\.copilot\/session-state\/.*(\.jsonl|workspace\.yaml|rewind[^/]*\/.*)$/;
export const boilerplate = /^\{"type":"(system\.message|model\.\w+)"/;

const HEADLESS = ["copilot", "--allow-all-tools", "-p"];
const MODELS = ["claude-sonnet-4.5", "gpt-5.1-codex", "claude-haiku-4.5", "gpt-5-mini", "gpt-4.1"];

export function aside(request) {
  if (/detailed summary|compact/i.test(request.slice(-6000))) return "<overview>The story so far.</overview>";
}

export function setUp(recorder) {
  const { home } = recorder;
  home.env.COPILOT_MODEL = MODELS[0];
  delete home.env.COPILOT_ALLOW_ALL;
  home.write(".copilot/config.json", { trusted_folders: [PROJECT], trustedFolders: [PROJECT], banner: "never" });
  if (recorder.since("1.0.7")) return;
  // Before a provider could be set, the address of Copilot's own API could.
  delete home.env.COPILOT_OFFLINE;
  delete home.env.COPILOT_PROVIDER_BASE_URL;
  Object.assign(home.env, {
    COPILOT_ENABLE_ALT_PROVIDERS: "true",
    COPILOT_AGENT_MODEL: `capi:${MODELS[0]}`,
    COPILOT_API_URL: home.model.url,
    GITHUB_COPILOT_API_TOKEN: "mock",
  });
  const limits = { max_prompt_tokens: 128_000, max_context_window_tokens: 144_000, max_output_tokens: 16_000 };
  const capabilities = { limits, supports: { tool_calls: true, streaming: true, vision: true } };
  const data = MODELS.map((id) => ({
    id,
    name: id,
    model_picker_enabled: true,
    policy: { state: "enabled" },
    capabilities,
  }));
  home.model.pages.push([/\/models/, { data }]);
}

async function start(recorder, ...args) {
  const terminal = await recorder.open(["copilot", ...args], /Type @|@ files|\/ commands|Enter @/);
  await recorder.quiet();
  return terminal;
}

async function quit(terminal) {
  await terminal.type("/exit");
  await terminal.ended();
}

async function edits(recorder) {
  const path = recorder.file("notes.txt");
  await recorder.headless(
    HEADLESS,
    "Write the notes",
    call("create", { path, file_text: "apple\npear\nfig\n" }, { thinking: "Fruit first.", text: "Writing." }),
    call("edit", { path, old_str: "pear", new_str: "plum" }),
    call("edit", { path, old_str: "not there", new_str: "never" }),
    call("bash", { command: "echo done", description: "Say so" }),
  );
}

async function resume(recorder) {
  await recorder.headless(["copilot", "--continue", ...HEADLESS.slice(1)], "Go on with the notes");
}

async function patches(recorder) {
  recorder.file("old.txt", "one\ntwo\n");
  recorder.file("gone.txt", "bye\n");
  const patch = (body) => ({ apply_patch }) => {
    const input = `*** Begin Patch\n${body}\n*** End Patch\n`;
    return apply_patch && call("apply_patch", apply_patch.type === "custom" ? input : { input });
  };
  await recorder.headless(
    ["env", "COPILOT_PROVIDER_WIRE_API=responses", "copilot", "--model", MODELS[1], ...HEADLESS.slice(1)],
    "Patch the files",
    patch("*** Add File: added.txt\n+new"),
    patch("*** Update File: added.txt\n@@\n-not there\n+never"),
    patch("*** Update File: old.txt\n*** Move to: new.txt\n@@\n one\n-two\n+three\n*** Delete File: gone.txt"),
  );
}

async function subagent(recorder) {
  const prompt = "Count the quokkas";
  const delegate = () => {
    recorder.task(prompt, call("create", { path: recorder.file("count.txt"), file_text: "7\n" }));
    return call("task", { name: "count", description: "Count", prompt, agent_type: "general-purpose", mode: "sync" });
  };
  await recorder.headless(HEADLESS, "Ask a helper", delegate);
}

async function skills(recorder) {
  recorder.file(".github/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up\n---\nPut things in order.\n");
  await recorder.headless(HEADLESS, "Use the skill", call("skill", { skill: "tidy" }));
  const terminal = await start(recorder);
  const answered = recorder.script("the garage");
  recorder.truth.typed.push("/tidy the garage");
  await terminal.send("/tidy the garage");
  await answered();
  await recorder.quiet();
  await quit(terminal);
}

async function images(recorder) {
  recorder.truth.images++;
  await recorder.headless(HEADLESS, "Look at the dot", call("view", { path: recorder.image() }));
}

async function typingDuringTurn(recorder) {
  const terminal = await start(recorder, "--allow-all-tools");
  const command = call("bash", { command: "echo timed", description: "Time" });
  await recorder.interject(terminal, "Time the tests", command, "also water the begonias");
  await quit(terminal);
}

async function permissionNote(recorder) {
  const terminal = await start(recorder);
  recorder.prompt("Make a mess", call("create", { path: recorder.file("mess.txt"), file_text: "mess\n" }));
  await terminal.send("Make a mess");
  await terminal.shows(/Do you want to/);
  await recorder.quiet();
  await terminal.press("Down", "Down");
  recorder.truth.typed.push("keep it tidy instead");
  await terminal.type("keep it tidy instead");
  await recorder.quiet();
  await quit(terminal);
}

async function question(recorder) {
  const terminal = await start(recorder);
  const ask = ({ ask_user }) =>
    ask_user.parameters.properties.question ? call("ask_user", { question: "Which colour?" }) : call("ask_user", {
      message: "Which colour?",
      requestedSchema: { properties: { colour: { type: "string", title: "Colour" } } },
    });
  const answered = recorder.prompt("Paint the door", ask);
  await terminal.send("Paint the door");
  await terminal.shows(/Which colour/);
  await recorder.quiet();
  recorder.truth.typed.push("a shade of teal");
  await terminal.type("a shade of teal");
  await answered();
  await recorder.quiet();
  await quit(terminal);
}

async function compaction(recorder) {
  const terminal = await start(recorder);
  await recorder.say(terminal, "Tell a long story");
  await terminal.send("/compact ");
  recorder.truth.compactions++;
  await recorder.quiet();
  await recorder.say(terminal, "And the ending");
  await terminal.type("/rename Long story");
  recorder.truth.titles.push("Long story");
  await recorder.quiet();
  await quit(terminal);
}

async function fork(recorder) {
  const terminal = await start(recorder);
  await recorder.say(terminal, "Plan the garden");
  await terminal.type("/fork ");
  await terminal.shows(/forked/i);
  await recorder.quiet();
  await recorder.quiet();
  await recorder.say(terminal, "Try onions");
  // Leaving the fork leads back to its parent.
  await terminal.type("/exit");
  await recorder.quiet();
  await quit(terminal);
}

export const scenes = [
  { name: "edits", play: edits },
  { name: "resume", play: resume },
  { name: "patches", play: patches, since: "1.0.7" },
  { name: "subagent", play: subagent },
  { name: "images", play: images },
  { name: "skills", play: skills },
  { name: "typing", play: typingDuringTurn },
  { name: "permission", play: permissionNote },
  { name: "question", play: question },
  { name: "compaction", play: compaction },
  { name: "fork", play: fork, since: "1.0.100" },
];
