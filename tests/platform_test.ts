import assert from "node:assert/strict";
import { isInTrash } from "../src/platform/disks.ts";
import * as macos from "../src/platform/macos/processes.ts";
import * as windows from "../src/platform/windows/processes.ts";
import { fakeHome } from "./support/fake_home.ts";

Deno.test("macOS processes are read from ps, lsof and the kernel's record of their arguments", () => {
  const ps = `  512     1 Sat Jan  2 07:12:55 2027     /Users/me/Library/Application Support/x/codex app-server
  513     1 Sat Jan  2 07:12:55 2027     /usr/libexec/guarded --now
  514   512 Sat Jan  2 07:12:55 2027     <defunct>
${Deno.pid} 1 Sat Jan  2 07:12:55 2027     aht\n`;
  const lsof = String.raw`p512
fcwd
n/Users/me/My Paper \xf0\x9f\xaa\xbf a\\nb\tc
p513
fcwd
ncwd|rtd info error: Operation not permitted
p${Deno.pid}
fcwd
n/
`;
  const args = ["/Users/me/Library/Application Support/x/codex", "app-server"];
  const table = macos.tableFrom(
    (program) => program.endsWith("ps") ? ps : lsof,
    (pid) => pid === 512 ? args : undefined,
  );
  const startedAt = new Date(2027, 0, 2, 7, 12, 55).getTime();
  assert.deepEqual(table.all().slice(0, -1), [
    { pid: 512, parent: 1, name: "codex", args, cwd: "/Users/me/My Paper 🪿 a\\nb\tc", startedAt },
    { pid: 513, parent: 1, name: "guarded", args: ["/usr/libexec/guarded", "--now"], cwd: undefined, startedAt },
  ]);
});

Deno.test("Windows processes are read from the output of tasklist", () => {
  assert.deepEqual(windows.parseProcesses('"claude.exe","4312","Console","1","120,004 K"\r\n'), [{
    pid: 4312,
    parent: 0,
    name: "claude",
    args: [],
  }]);
  assert.deepEqual(windows.parseProcesses("INFO: No tasks are running which match the specified criteria.\r\n"), []);
});

Deno.test("tasklist is read in any language and code page", () => {
  const bytes = (text) => new TextDecoder().decode(Uint8Array.from(text, (sign) => sign.charCodeAt(0)));
  const listing = bytes(
    `"Leerlaufproze\xe1","0","Services","0","8 K"\r\n"\x83\x5c\x83\xe1.exe","7","Console","1","1\xff204 Ko"\r\n` +
      `"aht.exe","${Deno.pid}","Console","1","22.196 kB"\r\n`,
  );
  const none = bytes("INFORMACI\xe0N: no hay tareas ejecut\xa0ndose que coincidan con los\r\ncriterios.\r\n");
  const table = windows.tableFrom((_, ...args) => args.includes("/fi") ? none : listing);
  assert.deepEqual(table.all().map(({ pid }) => pid), [0, 7, Deno.pid]);
  assert.equal(table.get(8), undefined);
});

Deno.test("a listing that fails is an error, and not a machine without processes", () => {
  const ps = `${Deno.pid} 1 Sat Jan  2 07:12:55 2027 aht\n`, lsof = `p${Deno.pid}\nfcwd\nn/\n`;
  const mac = (ps, lsof) =>
    macos.tableFrom(
      (program, ...args) => args.includes("-p") ? "" : program.endsWith("ps") ? ps : lsof,
      () => undefined,
    );
  const tasklist = (all) => windows.tableFrom((_, ...args) => args.includes("/fi") ? "" : all);
  for (const table of [mac(ps, lsof), tasklist(`"aht.exe","${Deno.pid}"\r\n`)]) {
    assert.deepEqual([table.all().length, table.get(Deno.pid + 1)], [1, undefined]);
  }
  for (const table of [mac("", lsof), tasklist(""), tasklist('"System","0"\r\n')]) {
    assert.throws(() => table.all(), /(ps|tasklist) did not list/);
    assert.throws(() => table.get(Deno.pid + 1), /(ps|tasklist) did not list/);
  }
  assert.throws(() => mac(ps, "").all(), /lsof did not list/);
});

Deno.test("a relink is held while processes cannot be listed", async () => {
  await using home = fakeHome();
  home.session("gemini", "code/paper", "hello");
  await home.aht("adopt", "--apply");
  await home.rename("code/paper", "code/thesis");
  home.write(home.env.AHT_PROCESS_TABLE, "broken");
  assert.equal((await home.run(["reconcile", "--apply"])).code, 1);
  assert.deepEqual(home.prompts("gemini", "code/thesis"), []);
  assert.equal((await home.aht("projects")).notes.length, 1);
  home.write(home.env.AHT_PROCESS_TABLE, "[]");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(home.prompts("gemini", "code/thesis"), ["hello"]);
});

Deno.test("every system's Trash is known, and a folder that is merely called so is not", () => {
  const paths = [
    "/Users/me/.Trash/p",
    "/Volumes/x/.Trashes/501/p",
    "/mnt/x/.Trash-1000/files/p",
    "D:\\$RECYCLE.BIN\\S-1\\p",
    "/home/me/code/trash",
  ];
  assert.deepEqual(paths.map(isInTrash), [true, true, true, true, false]);
});

Deno.test({ name: "a compiled aht raises its limit of open files", ignore: Deno.build.os !== "linux" }, async () => {
  await using home = fakeHome();
  const script = `const call = { parameters: ["i32", "buffer"], result: "i32" };
    Deno.dlopen("libc.so.6", { setrlimit: call }).symbols.setrlimit(7, BigUint64Array.of(256n, 1000n));
    (await import(${JSON.stringify(import.meta.resolve("../src/platform/start.ts"))})).prepareProcess();
    console.log(Array.from({ length: 900 }, () => Deno.openSync("/dev/null")).length);`;
  assert.equal(
    (await home.exec([Deno.execPath(), "eval", "--no-config", script], { env: { NO_COLOR: "1" } })).out,
    "900\n",
  );
});
