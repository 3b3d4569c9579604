// Prints a table of processes as macOS's ps (adv_cmds, ps/print.c) and lsof (lib/misc.c) do.
import assert from "node:assert/strict";

/** `strftime("%c")` in the C locale. */
function startTime(time) {
  const [weekday, month, day, year, clock] = new Date(time).toString().split(" ");
  return `${weekday} ${month} ${day.replace(/^0/, " ")} ${clock} ${year}`;
}

function psLine({ pid, parent, name, args, startedAt = 0 }) {
  const command = (args.join(" ") || name).replaceAll("\t", "\\011").replaceAll("\n", "\\012");
  return `${`${pid}`.padStart(5)} ${`${parent}`.padStart(5)} ${startTime(startedAt)}     ${command}\n`;
}

function escaped(path) {
  const asBytes = (text) => new TextEncoder().encode(text).toHex().replace(/../g, "\\x$&");
  return path.replaceAll("\\", "\\\\").replaceAll("\n", "\\n").replaceAll("\t", "\\t")
    .replace(/\p{Emoji_Presentation}/gu, asBytes);
}

function lsofEntry({ pid, cwd }) {
  return `p${pid}\nfcwd\nn${cwd ? escaped(cwd) : "cwd|rtd info error: Operation not permitted"}\n`;
}

function openFiles({ pid, writes = [] }) {
  const files = writes.map((path, i) => `f${3 + i}\naw\ntREG\nn${escaped(path)}\n`);
  return `p${pid}\nfcwd\na \ntDIR\nn/\n${files.join("")}`;
}

/** What the two programs print for the command lines that aht uses. */
export function psAndLsof(table) {
  return (program, ...args) => {
    if (args[0] === "-t") return `${table.lockHolder(args.at(-1)) ?? ""}\n`;
    const listed = table.all();
    if (args.includes("-Fpfatn")) return listed.map(openFiles).join("");
    const self = { pid: Deno.pid, parent: 1, name: "deno", args: [], cwd: "/" };
    const all = listed.some(({ pid }) => pid === Deno.pid) ? listed : [...listed, self];
    const wanted = args.includes("-p") ? all.filter(({ pid }) => `${pid}` === args[args.indexOf("-p") + 1]) : all;
    assert.ok(["/bin/ps", "/usr/sbin/lsof"].includes(program));
    return wanted.map(program === "/bin/ps" ? psLine : lsofEntry).join("");
  };
}
