// Deno detaches a process by giving it no console, and Windows then opens a window for each console program that it
// starts. A process that is made here has a console without a window, which all of its descendants share.
import { isAbsolute, join } from "node:path";
import { definedVariables, findProgram, type RunOptions } from "../../base/programs.ts";
import { wideText } from "./wide_text.ts";

const NEW_PROCESS_GROUP = 0x200;
const UNICODE_ENVIRONMENT = 0x400;
const EXTENDED_STARTUP_INFO = 0x80000;
const NO_WINDOW = 0x8000000;
const USE_STD_HANDLES = 0x100;
const HANDLE_LIST = 0x20002n;
const READ_AND_WRITE = 0xc0000000;
const SHARED = 3;
const OPEN_EXISTING = 3;
const INHERIT = 1;
/** STARTUPINFOEXW on 64-bit Windows. */
const STARTUP = { size: 112, flags: 60, streams: [80, 88, 96], attributes: 104 };
/** Ample for a list of one attribute, which takes 48 bytes. */
const ATTRIBUTES_SIZE = 256;

const SYMBOLS = {
  CreateFileW: { parameters: ["buffer", "u32", "u32", "pointer", "u32", "u32", "pointer"], result: "isize" },
  SetHandleInformation: { parameters: ["isize", "u32", "u32"], result: "i32" },
  InitializeProcThreadAttributeList: { parameters: ["buffer", "u32", "u32", "buffer"], result: "i32" },
  UpdateProcThreadAttribute: {
    parameters: ["buffer", "u32", "usize", "buffer", "usize", "pointer", "pointer"],
    result: "i32",
  },
  DeleteProcThreadAttributeList: { parameters: ["buffer"], result: "void" },
  CreateProcessW: {
    parameters: ["buffer", "buffer", "pointer", "pointer", "i32", "u32", "buffer", "buffer", "buffer", "buffer"],
    result: "i32",
  },
  CloseHandle: { parameters: ["isize"], result: "i32" },
} as const;

type Kernel = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

/** An argument as the C runtime reads it: backslashes count double only before a quote. */
function quoted(word: string): string {
  return /^[^\s"]+$/.test(word)
    ? word
    : `"${word.replace(/(\\*)("|$)/g, (_, run, quote) => run + run + (quote && '\\"'))}"`;
}

/** The executable and its command line. A batch file goes through cmd, which has no safe form for some characters. */
function commandLine([name, ...args]: readonly string[], env: RunOptions["env"]): [string, string] {
  const system = join(env.SystemRoot ?? env.SYSTEMROOT ?? "C:\\Windows", "System32");
  const search = { PATH: `${env.PATH ?? env.Path ?? ""};${system};${join(system, "..")}`, PATHEXT: ";.exe;.cmd" };
  const program = isAbsolute(name) ? name : findProgram(name, search);
  if (!program) throw new Error(`${name} was not found.`);
  const words = [program, ...args];
  if (!/\.(cmd|bat)$/i.test(program)) return [program, words.map(quoted).join(" ")];
  if (words.some((word) => /["%\r\n]/.test(word))) throw new Error(`${program} cannot be given these arguments.`);
  return [join(system, "cmd.exe"), `cmd.exe /d /v:off /s /c "${words.map((word) => `"${word}"`).join(" ")}"`];
}

function environmentBlock(env: RunOptions["env"]): string {
  const entries = Object.entries(definedVariables(env));
  entries.sort(([a], [b]) => a.toUpperCase() < b.toUpperCase() ? -1 : 1);
  return `${entries.map(([name, value]) => `${name}=${value}`).join("\0")}\0`;
}

/**
 * A STARTUPINFOEXW, followed by what it points to. The process gets `handle` as its three streams and inherits nothing
 * else, so it holds open no pipe that an agent is waiting on.
 */
function startupInfo(kernel: Kernel, handle: bigint, cleanUp: DisposableStack): ArrayBuffer {
  const memory = new ArrayBuffer(STARTUP.size + 8 + ATTRIBUTES_SIZE);
  const handles = new BigInt64Array(memory, STARTUP.size, 1).fill(handle);
  const attributes = new Uint8Array(memory, STARTUP.size + 8);
  const isMade = kernel.InitializeProcThreadAttributeList(attributes, 1, 0, BigUint64Array.of(BigInt(ATTRIBUTES_SIZE)));
  if (isMade) cleanUp.defer(() => kernel.DeleteProcThreadAttributeList(attributes));
  if (!isMade || !kernel.UpdateProcThreadAttribute(attributes, 0, HANDLE_LIST, handles, 8n, null, null)) {
    throw new Error("Windows refused a list of handles for a new process.");
  }
  const fields = new DataView(memory);
  fields.setUint32(0, STARTUP.size, true);
  fields.setUint32(STARTUP.flags, USE_STD_HANDLES, true);
  for (const offset of STARTUP.streams) fields.setBigInt64(offset, handle, true);
  fields.setBigUint64(STARTUP.attributes, Deno.UnsafePointer.value(Deno.UnsafePointer.of(attributes)), true);
  return memory;
}

export function startWithHiddenConsole(command: readonly string[], { env, cwd }: RunOptions): void {
  const [program, line] = commandLine(command, env);
  using cleanUp = new DisposableStack();
  const kernel = cleanUp.adopt(Deno.dlopen("kernel32.dll", SYMBOLS), (library) => library.close()).symbols;
  const nothing = kernel.CreateFileW(wideText("NUL"), READ_AND_WRITE, SHARED, null, OPEN_EXISTING, 0, null);
  cleanUp.defer(() => kernel.CloseHandle(nothing));
  kernel.SetHandleInformation(nothing, INHERIT, INHERIT);

  const made = new BigInt64Array(3);
  const isStarted = kernel.CreateProcessW(
    wideText(program),
    wideText(line),
    null,
    null,
    1,
    NO_WINDOW | NEW_PROCESS_GROUP | UNICODE_ENVIRONMENT | EXTENDED_STARTUP_INFO,
    wideText(environmentBlock(env)),
    cwd ? wideText(cwd) : null,
    startupInfo(kernel, nothing, cleanUp),
    made,
  );
  if (!isStarted) throw new Error(`${program} could not be started.`);
  // The handles of the process and of its first thread.
  for (const handle of made.subarray(0, 2)) kernel.CloseHandle(handle);
}
