// What people type for a command, where that is no slip of the fingers.
import { isSettingName } from "../../base/settings.ts";
import { didYouMean, shellWord } from "../../base/text.ts";

const OTHER_NAMES: Readonly<Record<string, readonly string[]>> = {
  mv: ["move", "rename"],
  cp: ["copy", "clone", "duplicate"],
  tag: ["add", "track"],
  forget: ["untrack", "remove", "rm"],
  reconcile: ["relink", "fix", "repair"],
  projects: ["ls", "list"],
  sessions: ["history", "chats"],
  search: ["find", "grep"],
  show: ["read", "cat", "view"],
  "resume-here": ["continue"],
  report: ["cost", "usage", "stats", "tokens"],
  changes: ["diff"],
  board: ["ps", "top", "running"],
  config: ["settings", "set", "get"],
  setup: ["init"],
  update: ["upgrade"],
  window: ["ui", "gui", "app", "open"],
  backends: ["agents"],
  operations: ["activity"],
};

const SESSION_ID = /^([0-9a-f]{8}(-[0-9a-f-]*)?|ses(sion)?_[\w-]+)$/i;
const OPERATION_ID = /^\d{8}-\d{6}(-\d+)?$/;
const PATH = /^[.~]|[\\/]/;

/** ` Did you mean X?` for a name that is no command, or nothing. */
export function hintForName(typed: string, names: readonly string[]): string {
  const meant = Object.keys(OTHER_NAMES).find((name) => OTHER_NAMES[name].includes(typed.toLowerCase()));
  return meant ? ` Did you mean ${meant}?` : didYouMean(typed, names);
}

/** The line that was probably meant by one that a command has turned down. */
export function likelyLine(name: string, words: readonly string[]): string | undefined {
  const operand = words.find((word) => !word.startsWith("-"));
  if (operand === undefined || words[0] !== operand) return undefined;
  const word = shellWord(operand);
  const isOperation = OPERATION_ID.test(operand);
  const isSession = !isOperation && SESSION_ID.test(operand);
  switch (name) {
    case "resume":
      return `aht resume-here ${isSession ? "--session " : ""}${word}`;
    case "undo":
      // Checkpoints and operations have ids of one form.
      if (isOperation) return `aht undo --checkpoint ${word}, or aht rollback ${word}`;
      return isSession ? `aht undo --session ${word}` : undefined;
    case "rollback":
      if (isSession) return `aht undo --session ${word}`;
      return PATH.test(operand) ? `aht undo ${word}` : undefined;
    case "resume-here":
    case "restore":
    case "changes":
    case "share":
    case "switch":
      return isSession ? `aht ${name} --session ${word}` : undefined;
    case "backup":
    case "report":
      return `aht ${name} --project ${word}`;
    case "config":
      return likelyConfigLine(words);
    case "roots":
      return withActionAsFlag(name, ["add", "remove"], words);
  }
}

function likelyConfigLine(words: readonly string[]): string | undefined {
  const [key, value] = words[0] === "set" ? words.slice(1) : words;
  if (key?.includes("=")) return `aht config --set ${shellWord(key)}`;
  if (!isSettingName(key)) return withActionAsFlag("config", ["unset", "reset"], words);
  return value === undefined || value.startsWith("-")
    ? "aht config"
    : `aht config --set ${shellWord(`${key}=${value}`)}`;
}

/** `roots add X` for `roots --add X`. */
function withActionAsFlag(name: string, actions: string[], [action, ...rest]: readonly string[]): string | undefined {
  return actions.includes(action) ? ["aht", name, `--${action}`, ...rest.map(shellWord)].join(" ") : undefined;
}
