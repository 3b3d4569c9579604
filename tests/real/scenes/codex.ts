import { filesBelow } from "../../../src/base/files.ts";
import { call, PROJECT } from "../support/recorder.ts";

export const releases = ["0.20.0", "0.46.0", "0.80.0", "0.120.0", "0.150.1", "0.177.4"];
export const kept = /^\.codex\/(sessions\/.*\.jsonl|session_index\.jsonl)$/;
export const boilerplate = /"type":"world_state"|(?<="payload":\{"type":"message",("id":"[\w-]+",)?)"role":"developer"/;

const HEADLESS = ["codex", "exec"];

export function aside(request) {
  if (/CONTEXT CHECKPOINT|summarization assistant|memento/.test(request)) return "The story so far.";
}

export function setUp({ home }) {
  const config = home.read(".codex/config.toml").replace('model = "mock"', 'model = "gpt-5-codex"');
  home.write(".codex/config.toml", `${config}\n[projects."${PROJECT}"]\ntrust_level = "trusted"\n`);
}

function shell(tools, line, more) {
  if (tools.exec_command) return call("exec_command", { cmd: line }, more);
  if (tools.shell_command) return call("shell_command", { command: line }, more);
  return call("shell", { command: ["bash", "-lc", line] }, more);
}

const wrapped = (body) => `*** Begin Patch\n${body}\n*** End Patch`;

/** A patch through the shell, which every release takes. */
function shellPatch(body) {
  return (tools) => shell(tools, `apply_patch <<'EOF'\n${wrapped(body)}\nEOF\n`);
}

/** A patch through the tool that the release has for it. */
function patch(body) {
  return (tools) => {
    if (tools.apply_patch?.type === "custom") return call("apply_patch", wrapped(body));
    if (tools.apply_patch) return call("apply_patch", { input: wrapped(body) });
    return tools.shell ? call("shell", { command: ["apply_patch", wrapped(body)] }) : shellPatch(body)(tools);
  };
}

async function start(recorder, ...args) {
  const terminal = await recorder.open(["codex", ...args], /context left|for shortcuts|send|gpt-5|Codex/);
  if (/Try new model|existing model/.test(await terminal.screen())) await terminal.press("Down", "Enter");
  await recorder.quiet();
  return terminal;
}

async function quit(terminal) {
  await terminal.type("/quit");
  await terminal.ended();
}

async function edits(recorder) {
  recorder.file("old.txt", "one\ntwo\n");
  recorder.file("gone.txt", "bye\n");
  await recorder.headless(
    HEADLESS,
    "Write the notes",
    (tools) => shell(tools, "echo building; exit 2", { thinking: "Fruit first.", text: "Writing." }),
    patch("*** Add File: notes.txt\n+apple\n+pear\n+a\n+b\n+c\n+d\n+fig"),
    patch("*** Update File: notes.txt\n@@\n apple\n-pear\n+plum\n@@\n d\n-fig\n+date"),
    patch("*** Update File: notes.txt\n@@\n-not there\n+never"),
    patch("*** Update File: old.txt\n*** Move to: new.txt\n@@\n one\n-two\n+three\n*** Delete File: gone.txt"),
    shellPatch("*** Update File: notes.txt\n@@\n-apple\n+lime"),
    ({ update_plan }) => update_plan && call("update_plan", { plan: [{ step: "Ship", status: "pending" }] }),
  );
}

async function resume(recorder) {
  const [name] = filesBelow(recorder.home.path(".codex/sessions"));
  const id = name.slice(-42, -6);
  await recorder.headless([...HEADLESS, "resume", id], "Go on with the notes");
}

async function images(recorder) {
  const path = recorder.image();
  // Without a terminal, earlier releases never end once they are given an image.
  const attached = recorder.since("0.60.0") ? [`--image=${path}`] : [];
  recorder.truth.images += attached.length + 1;
  await recorder.headless([...HEADLESS, ...attached, "--"], "Look at the dot", call("view_image", { path }));
}

async function subagent(recorder) {
  const message = "Count the quokkas";
  let counted;
  const spawn = ({ spawn_agent }) => {
    counted = recorder.task(message, patch("*** Add File: count.txt\n+7"));
    const { task_name, fork_context } = spawn_agent.parameters.properties;
    return call("spawn_agent", {
      message,
      ...task_name && { task_name: "count" },
      ...fork_context && { fork_context: true },
    });
  };
  const afterwards = () => counted().then(() => recorder.quiet()).then(() => ({ text: "The helper has counted." }));
  await recorder.headless(HEADLESS, "Ask a helper", (tools) => shell(tools, "true"), spawn, afterwards);
}

async function skills(recorder) {
  const skill = "---\nname: tidy\ndescription: Tidies up\n---\nPut things in order.\n";
  recorder.file(".codex/skills/tidy/SKILL.md", skill);
  await recorder.headless(HEADLESS, "Use $tidy on the shed");
}

async function typingDuringTurn(recorder) {
  const terminal = await start(recorder);
  await recorder.interject(terminal, "Count the files", { text: "Counted." }, "then feed the cat");
  await quit(terminal);
}

async function fork(recorder) {
  const terminal = await start(recorder);
  await recorder.say(terminal, "Plan the garden", patch("*** Add File: garden.txt\n+beans"));
  await quit(terminal);
  const forked = await start(recorder, "fork", "--last");
  await recorder.say(forked, "Try onions");
  await quit(forked);
}

async function plan(recorder) {
  const terminal = await start(recorder);
  await terminal.type("/plan");
  await terminal.shows(/Plan mode/i);
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const questions = [{ id: "colour", header: "Colour", question: "Which colour?", options }];
  const text = "# Shed\nUse cedar shingles";
  const answered = recorder.prompt(
    "Plan the shed",
    call("request_user_input", { questions }),
    { text: `<proposed_plan>\n${text}\n</proposed_plan>` },
  );
  await terminal.send("Plan the shed");
  await terminal.shows(/Which colour/);
  await terminal.press("Tab");
  recorder.truth.typed.push("a shade of teal");
  await terminal.type("a shade of teal");
  await answered();
  await terminal.shows(/Implement this plan/);
  recorder.truth.answers.splice(-1, 1, text);
  await terminal.press("Escape");
  await quit(terminal);
}

async function compaction(recorder) {
  const terminal = await start(recorder);
  await recorder.say(terminal, "Tell a long story");
  if (recorder.since("0.55.0")) {
    await terminal.type("!echo from the shell");
    await recorder.quiet();
  }
  await terminal.send("/compact");
  recorder.truth.compactions++;
  await recorder.quiet();
  await recorder.say(terminal, "And the ending");
  if (recorder.since("0.95.0")) {
    await terminal.type("/rename Long story");
    recorder.truth.titles.push("Long story");
    await recorder.quiet();
  }
  await quit(terminal);
}

export const scenes = [
  { name: "edits", play: edits },
  { name: "resume", play: resume, since: "0.39.0" },
  { name: "images", play: images, since: "0.28.0" },
  { name: "subagent", play: subagent, since: "0.115.0" },
  { name: "skills", play: skills, since: "0.77.0" },
  { name: "typing", play: typingDuringTurn, since: "0.25.0" },
  { name: "fork", play: fork, since: "0.87.0" },
  { name: "plan", play: plan, since: "0.95.0" },
  { name: "compaction", play: compaction },
];
