import { call, PROJECT } from "../support/recorder.ts";

export const releases = ["0.6.1", "0.17.1", "0.28.2", "0.38.2", "0.51.0", "0.72.0"];
export const kept = /^\.gemini\/(projects\.json$|tmp\/[^/]+\/(\.project_root$|chats\/|logs\.json$))/;

const HEADLESS = ["gemini", "--yolo", "-p"];

export function aside(request) {
  if (request.includes("next_speaker")) return '{"reasoning":"Done.","next_speaker":"user"}';
  if (request.includes("noChangesRequired")) return '{"search":"x","replace":"y","explanation":"None."}';
  if (request.includes("corrected_")) return "{}";
  if (request.includes("<state_snapshot>")) return "<state_snapshot>The story so far.</state_snapshot>";
}

export function setUp({ home }) {
  home.write(".gemini/trustedFolders.json", { [PROJECT]: "TRUST_FOLDER" });
}

function start(recorder, ...args) {
  return recorder.open(["gemini", ...args], /Type your message/);
}

async function quit(terminal) {
  await terminal.type("/quit ");
  await terminal.ended();
}

function replace(file_path, old_string, new_string, everywhere) {
  return ({ replace }) => {
    const { instruction, allow_multiple } = replace.parametersJsonSchema.properties;
    const count = everywhere && (allow_multiple ? { allow_multiple: true } : { expected_replacements: 2 });
    return call("replace", {
      file_path,
      old_string,
      new_string,
      ...instruction && { instruction: "Change" },
      ...count,
    });
  };
}

async function edits(recorder) {
  const file_path = recorder.file("src/notes.txt");
  const other = recorder.file("other.txt", "one\ntwo\n");
  const content = "apple\npear\napple\nfig\n";
  await recorder.headless(
    HEADLESS,
    "Write the notes",
    call("write_file", { file_path, content }, { thinking: "Fruit first.", text: "Writing." }),
    replace(file_path, "pear", "plum"),
    replace(file_path, "not there", "never"),
    replace(file_path, "apple", "lime", true),
    call("write_file", { file_path: other, content: "three\n" }),
    call("run_shell_command", { command: "echo done" }),
  );
}

async function resume(recorder) {
  await recorder.headless(["gemini", "--resume", "latest", "-p"], "Go on with the notes");
}

async function images(recorder) {
  recorder.truth.images += 2;
  const path = recorder.image();
  const read = ({ read_file }) => call("read_file", { [read_file.parametersJsonSchema.required[0]]: path });
  const answered = recorder.script("Look at", read);
  recorder.truth.typed.push("Look at @dot.png please");
  const terminal = await start(recorder, "--yolo");
  await recorder.paste("Look at @dot.png");
  await terminal.send(" please");
  await answered();
  await recorder.quiet();
  await quit(terminal);
}

async function subagent(recorder) {
  const objective = "Count the quokkas";
  const report = { SummaryOfFindings: "Seven.", ExplorationTrace: ["Counted."], RelevantLocations: [] };
  const delegate = ({ invoke_agent, delegate_to_agent }) => {
    recorder.task(objective, call("complete_task", { report }, { text: "Seven quokkas.", isLast: true }));
    const agent_name = "codebase_investigator";
    if (invoke_agent) return call("invoke_agent", { agent_name, prompt: objective });
    return delegate_to_agent ? call("delegate_to_agent", { agent_name, objective }) : call(agent_name, { objective });
  };
  await recorder.headless(HEADLESS, "Ask a helper", delegate);
}

async function commands(recorder) {
  recorder.home.write(".gemini/commands/design.toml", 'prompt = "Draw this: {{args}}"\n');
  const terminal = await start(recorder);
  const answered = recorder.script("Draw this: a kennel");
  recorder.truth.typed.push("/design a kennel");
  await terminal.send("/design a kennel");
  await answered();
  await recorder.quiet();
  if (recorder.since("0.38.0")) await recorder.say(terminal, "/etc/hosts is wrong");
  await recorder.interject(terminal, "Count the files", { text: "Counted." }, "then feed the cat");
  await quit(terminal);
}

async function skills(recorder) {
  const skill = "---\nname: tidy\ndescription: Tidies up\n---\nPut things in order.\n";
  recorder.home.write(".gemini/skills/tidy/SKILL.md", skill);
  await recorder.headless(HEADLESS, "Use the skill", call("activate_skill", { name: "tidy" }));
}

async function question(recorder) {
  const terminal = await start(recorder);
  const questions = [{ question: "Which colour?", header: "Colour", type: "text" }];
  const answered = recorder.prompt("Paint the door", call("ask_user", { questions }));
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
  for (const prompt of ["Tell a long story", "Tell more of it"]) await recorder.say(terminal, prompt);
  await terminal.send("/compress ");
  await terminal.shows(/compress(ed|ion)/i);
  await recorder.quiet();
  await recorder.say(terminal, "And the ending");
  await terminal.type("/clear ");
  await recorder.quiet();
  await quit(terminal);
}

export const scenes = [
  { name: "edits", play: edits },
  { name: "resume", play: resume, since: "0.17.0" },
  { name: "subagent", play: subagent, since: "0.17.0" },
  { name: "skills", play: skills, since: "0.28.0" },
  { name: "images", play: images },
  { name: "commands", play: commands },
  { name: "question", play: question, since: "0.30.0" },
  { name: "compaction", play: compaction },
];
