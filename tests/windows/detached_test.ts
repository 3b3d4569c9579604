import assert from "node:assert/strict";
import { startDetached } from "../../src/platform/detached.ts";
import { fakeHome } from "../support/fake_home.ts";
import { until } from "../support/home.ts";

const module = (name) => JSON.stringify(new URL(`../../src/platform/${name}.ts`, import.meta.url).href);

const KERNEL = `const kernel = Deno.dlopen("kernel32.dll", {
  GetConsoleProcessList: { parameters: ["buffer", "u32"], result: "u32" },
  GetConsoleWindow: { parameters: [], result: "usize" },
  GetStdHandle: { parameters: ["i32"], result: "isize" },
  SetHandleInformation: { parameters: ["isize", "u32", "u32"], result: "i32" },
  GetHandleInformation: { parameters: ["isize", "buffer"], result: "i32" },
}).symbols;`;
/** The state in which a compiled executable starts. */
const AS_COMPILED =
  `${KERNEL} for (const n of [-10, -11, -12]) kernel.SetHandleInformation(kernel.GetStdHandle(n), 1, 1);`;

function script(home, name, text) {
  home.write(name, text);
  return [Deno.execPath(), "run", "-A", "--no-config", home.path(name)];
}

Deno.test("a detached process has a console without a window, and gets its arguments and variables as given", async () => {
  await using home = fakeHome();
  const child = script(
    home,
    "child.js",
    `${KERNEL} Deno.writeTextFileSync("new.json", JSON.stringify({
      args: Deno.args, word: Deno.env.get("WORD"), isTerminal: Deno.stdout.isTerminal() || Deno.stdin.isTerminal(),
      hasConsole: kernel.GetConsoleProcessList(new Uint32Array(4), 4) > 0, hasWindow: kernel.GetConsoleWindow() !== 0n,
    })); Deno.renameSync("new.json", "facts.json");`,
  );
  const args = ["", "a b", 'say "hi"', "C:\\My Folder\\", 'x\\"y', "论文 & %PATH%"];
  startDetached([...child, ...args], { env: { ...home.env, WORD: "é=1" }, cwd: home.dir });
  await until(() => home.exists("facts.json"), "the child");
  assert.deepEqual(home.json("facts.json"), {
    args,
    word: "é=1",
    isTerminal: false,
    hasConsole: true,
    hasWindow: false,
  });
  assert.throws(() => startDetached(["no-such-program"], { env: home.env }), /was not found/);
});

Deno.test("a batch file in a folder with a space starts detached", async () => {
  await using home = fakeHome();
  home.write("R&D tools/run.cmd", "@echo %~1>said.txt\r\n");
  startDetached([home.path("R&D tools/run.cmd"), "watch"], { env: home.env, cwd: home.dir });
  await until(() => home.exists("said.txt") && home.read("said.txt").trim() === "watch", "the batch file");
});

Deno.test("the pipes of a compiled aht close when it ends, though its detached child goes on", async () => {
  await using home = fakeHome();
  const wait = `for (let i = 0; i < 400 && ![...Deno.readDirSync(".")].some(({ name }) => name === "go"); i++) {
    await new Promise((done) => setTimeout(done, 50));
  } Deno.writeTextFileSync("ended", "");`;
  const child = JSON.stringify(script(home, "child.js", wait));
  const start = `(await import(${module("detached")})).startDetached(${child}, { env: Deno.env.toObject() });`;
  const { code, err } = await home.exec(script(home, "hook.js", AS_COMPILED + start));
  assert.deepEqual([code, err, home.exists("ended")], [0, "", false]);
  home.write("go", "");
  await until(() => home.exists("ended"), "the child to end");
});

Deno.test("a compiled aht keeps its standard handles from its children", async () => {
  await using home = fakeHome();
  const check = `(await import(${module("start")})).prepareProcess();
    const flags = new Uint32Array(1);
    console.log([-10, -11, -12].map((n) => (kernel.GetHandleInformation(kernel.GetStdHandle(n), flags), flags[0] & 1)).join());`;
  assert.equal((await home.exec(script(home, "start.js", AS_COMPILED + check))).out.trim(), "0,0,0");
});
