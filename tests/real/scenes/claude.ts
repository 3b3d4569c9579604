import { call, PROJECT } from "../support/recorder.ts";

export const releases = ["1.0.0", "1.0.128", "2.0.77", "2.1.50", "2.1.200", "2.1.358"];
export const cacheWrites = true;
export const kept = /^\.claude\/(projects\/.*\.jsonl(\.record)?$|file-history\/)/;
export const boilerplate =
  /^\{"type":"(api-request[\w-]*|cost-state|last-prompt|atis-latch|tools-used|call-started)"|"attachment":\{"type":"(?!queued_command|model_call)\w+"/;

const TOOLS = "Bash Edit MultiEdit NotebookEdit Write Read Task Agent Skill TodoWrite".split(" ");
const HEADLESS = ["claude", "--allowedTools", ...TOOLS, "-p"];
const NOTEBOOK = {
  cells: [{ id: "one", cell_type: "code", source: "print(1)", metadata: {}, outputs: [], execution_count: null }],
  metadata: { language_info: { name: "python" } },
  nbformat: 4,
  nbformat_minor: 5,
};

export function aside(request) {
  if (/detailed summary of the conversation/.test(request)) return "<summary>The story so far.</summary>";
}

export function setUp(recorder) {
  const { home } = recorder;
  const trusted = { hasTrustDialogAccepted: true, hasCompletedProjectOnboarding: true, allowedTools: [], history: [] };
  // The first releases take a key from the environment only without a terminal.
  const key = recorder.since("1.0.100") ? {} : { primaryApiKey: "mock" };
  home.write(".claude.json", { ...home.json(".claude.json"), ...key, projects: { [PROJECT]: trusted } });
  Object.assign(home.env, { DISABLE_AUTOUPDATER: "1", CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false" });
}

function start(recorder, ...args) {
  return recorder.open(["claude", ...args], /for shortcuts|shift\+tab|for agents/);
}

async function quit(terminal) {
  await terminal.type("/exit");
  await terminal.ended();
}

async function edits(recorder) {
  const file_path = recorder.file("notes.txt");
  const other = recorder.file("other.txt", "one\ntwo\n");
  const notebook_path = recorder.file("book.ipynb", JSON.stringify(NOTEBOOK, null, 1));
  const several = [{ old_string: "pear", new_string: "plum" }, { old_string: "fig", new_string: "date" }];
  await recorder.headless(
    HEADLESS,
    "Write the notes",
    call("Write", { file_path, content: "apple\npear\napple\nfig\n" }, { thinking: "Fruit first.", text: "Writing." }),
    call("Read", { file_path }),
    call("Edit", { file_path, old_string: "apple\npear", new_string: "\tapple $1\npear" }),
    call("Edit", { file_path, old_string: "not there", new_string: "never" }),
    ({ Edit }) =>
      Edit.input_schema.properties.replace_all &&
      call("Edit", { file_path, old_string: "apple", new_string: "lime", replace_all: true }),
    ({ MultiEdit }) => MultiEdit && call("MultiEdit", { file_path, edits: several }),
    call("Read", { file_path: other }),
    call("Write", { file_path: other, content: "three\n" }),
    ({ NotebookRead }) =>
      NotebookRead ? call("NotebookRead", { notebook_path }) : call("Read", { file_path: notebook_path }),
    ({ NotebookEdit }) => {
      const cell = NotebookEdit?.input_schema.properties.cell_number ? { cell_number: 0 } : { cell_id: "one" };
      return NotebookEdit && call("NotebookEdit", { notebook_path, ...cell, new_source: "print(2)" });
    },
    call("Bash", { command: "echo done" }),
  );
}

async function resume(recorder) {
  await recorder.headless(["claude", "-c", "-p"], "Go on with the notes");
}

async function fork(recorder) {
  await recorder.headless(["claude", "-c", "--fork-session", "-p"], "Try another way");
}

async function subagent(recorder) {
  const prompt = "Count the quokkas";
  const delegate = ({ Agent }) => {
    recorder.task(prompt, call("Write", { file_path: recorder.file("count.txt"), content: "7\n" }));
    return call(Agent ? "Agent" : "Task", {
      description: "Count",
      prompt,
      ...recorder.since("1.0.60") && { subagent_type: "general-purpose" },
    });
  };
  await recorder.headless(HEADLESS, "Ask a helper", delegate);
}

async function commands(recorder) {
  recorder.file(".claude/commands/design.md", "Draw this: $ARGUMENTS\n");
  recorder.file(".claude/commands/standup.md", "List what was done.\n");
  const prefix = recorder.since("1.0.31") ? "/" : "/project:";
  const terminal = await start(recorder);
  for (const [typed, sent] of [["design a kennel", "Draw this: a kennel"], ["standup", "List what was done."]]) {
    const answered = recorder.script(sent);
    recorder.truth.typed.push(prefix + typed);
    await terminal.send(`${prefix}${typed} `);
    await answered();
    await recorder.quiet();
  }
  await quit(terminal);
}

async function skills(recorder) {
  recorder.file(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up\n---\nPut things in order.\n");
  await recorder.headless(HEADLESS, "Use the skill", call("Skill", { skill: "tidy" }));
}

async function images(recorder) {
  recorder.truth.images++;
  await recorder.headless(HEADLESS, "Look at the dot", call("Read", { file_path: recorder.image() }));
}

async function pastedImage(recorder) {
  const terminal = await start(recorder);
  const answered = recorder.script("what colour is it");
  await recorder.paste(recorder.image());
  await terminal.shows(/\[Image #1\]/);
  await terminal.send(" what colour is it");
  await answered();
  recorder.truth.typed.push("[Image #1] what colour is it");
  recorder.truth.images++;
  await recorder.quiet();
  await quit(terminal);
}

async function typingDuringTurn(recorder) {
  const terminal = await start(recorder, "--allowedTools", "Bash");
  // Before a tool call it joins the running turn, and before the last answer it starts the next.
  await recorder.interject(
    terminal,
    "Time the tests",
    call("Bash", { command: "echo timed" }),
    "also water the begonias",
  );
  await recorder.interject(terminal, "Count the files", { text: "Counted." }, "then feed the cat");
  await quit(terminal);
}

async function permissionNote(recorder) {
  const terminal = await start(recorder, "--permission-mode", "default");
  recorder.prompt("Make a mess", call("Write", { file_path: recorder.file("mess.txt"), content: "mess\n" }));
  await terminal.send("Make a mess");
  await terminal.shows(/Do you want to/);
  await recorder.quiet();
  await terminal.press("Down", "Down");
  if (/tab to/i.test(await terminal.screen())) await terminal.press("Tab");
  recorder.truth.typed.push("keep it tidy instead");
  await terminal.type("keep it tidy instead");
  await recorder.quiet();
  await quit(terminal);
}

async function plan(recorder) {
  const terminal = await start(recorder, "--permission-mode", "plan");
  const text = "# Shed\nUse cedar shingles";
  const writePlan = (_tools, request) => {
    const file_path = /\/[\w./-]+\/plans\/[\w-]+\.md/.exec(request)?.[0];
    return file_path && call("Write", { file_path, content: text });
  };
  recorder.truth.answers.push(text);
  recorder.prompt("Plan the shed", writePlan, call("ExitPlanMode", recorder.since("2.0.51") ? {} : { plan: text }));
  await terminal.send("Plan the shed");
  await terminal.shows(/Would you like to proceed|Exit plan mode\?|Ready to code/);
  await recorder.quiet();
  await terminal.press("Enter");
  await recorder.quiet();
  await recorder.quiet();
  await quit(terminal);
}

async function question(recorder) {
  const terminal = await start(recorder);
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const questions = [{ question: "Which colour?", header: "Colour", options, multiSelect: false }];
  const answered = recorder.prompt("Paint the door", call("AskUserQuestion", { questions }));
  await terminal.send("Paint the door");
  await terminal.shows(/Type something/);
  await recorder.quiet();
  await terminal.press("Down", "Down");
  recorder.truth.typed.push("a shade of teal");
  await terminal.type("a shade of teal");
  await answered();
  await recorder.quiet();
  await quit(terminal);
}

async function compaction(recorder) {
  const terminal = await start(recorder);
  await recorder.say(terminal, "Tell a long story");
  await terminal.press("!");
  await terminal.type("echo from the shell");
  await recorder.quiet();
  await terminal.type("/compact ");
  await terminal.shows(/Compacted|compacted/);
  recorder.truth.compactions++;
  await recorder.quiet();
  await recorder.say(terminal, "And the ending");
  if (recorder.since("2.0.64")) {
    await terminal.type("/rename Long story");
    recorder.truth.titles.push("Long story");
    await recorder.quiet();
  }
  await terminal.type("/clear ");
  await recorder.quiet();
  await quit(terminal);
}

export const scenes = [
  { name: "edits", play: edits },
  { name: "resume", play: resume },
  { name: "fork", play: fork, since: "1.0.128" },
  { name: "subagent", play: subagent },
  { name: "skills", play: skills, since: "2.0.20" },
  { name: "images", play: images },
  { name: "commands", play: commands },
  { name: "pasted-image", play: pastedImage },
  { name: "typing", play: typingDuringTurn },
  { name: "permission", play: permissionNote, since: "2.0.57" },
  { name: "plan", play: plan, since: "1.0.128" },
  { name: "question", play: question, since: "2.0.21" },
  { name: "compaction", play: compaction },
];
