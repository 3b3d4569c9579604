import assert from "node:assert/strict";
import { join } from "node:path";
import { filesBelow } from "../../src/base/files.ts";
import { findCommand } from "../../src/commands/catalog.ts";
import * as blocks from "../../src/commands/contract/blocks.ts";
import { fieldsOf, isOpenTo } from "../../src/commands/contract/spec.ts";
import { draw } from "../../src/frontends/text/draw.ts";
import { COMMAND_NAMES } from "../../src/frontends/window/app/wording/names.ts";
import { inPlainWords, reword, textOf } from "../../src/frontends/window/app/wording/sentences.ts";
import { viewForWindow } from "../../src/frontends/window/app/wording/view.ts";
import { CHECKOUT } from "../support/home.ts";
import { TERMINAL_TEXT } from "./terminal_text.ts";

const home = "/home/me";
const UUID = "0b6f3c1e-5a7d-4e0a-9c55-3f1d2e8b7a90";

Deno.test("a sentence names the window's buttons, and loses its ids", () => {
  for (
    const [written, shown] of [
      [
        "/home/me/a is gone. If it was moved, run aht reconcile.",
        "~/a is gone. If it was moved, use Find Moved Folders.",
      ],
      ["Turn them on with aht config --set night_shift=true.", "Turn them on in Settings."],
      ["aht reclaim --from nas can still do that.", "Fetch Work can still do that."],
      ["git failed. The message was: “fatal: use --force. See aht undo”", "git failed."],
      ["Read-only file system (os error 30): open '/mnt/aht-6946aa01be77/1.tmp'", "Read-only file system: /mnt"],
      ["Permission denied (os error 13): rename '/home/me/a' -> '/b'", "Permission denied: ~/a"],
      ["Take it back first with aht reclaim.", "Take it back first."],
      ["It left on 2027-01-02T03:04:05.", "It left on 2027-01-02 03:04."],
      ["Run aht reconcile --apply --only '/a b' first.", "Use Find Moved Folders first."],
      ["There is no agent x. aht backends lists them.", "There is no agent x."],
      ["Night shift 3fa9c2d1 of /p on nas", "Night shift of /p on nas"],
      [`The session ${UUID} is open already.`, "The session is open already."],
      ["It is in /home/me/.aht/kept/20270102-030405/a.", "It is in ~/.aht/kept/…/a."],
      [
        "/home/meg/20270102-030405 has a--b, and aht backs it up.",
        "/home/meg/20270102-030405 has a--b, and aht backs it up.",
      ],
    ]
  ) assert.equal(inPlainWords(written, home), shown);
});

Deno.test("advice can be followed with a click, for the same project", () => {
  const origin = { command: "reclaim", input: { folder: "/p" } };
  const spans = reword([{ text: "Quit it with aht attach, or pass --allow-processes." }], { home, origin });
  assert.equal(textOf(spans), "Quit it with Open Session, or choose Go Ahead Anyway.");
  assert.deepEqual(spans.flatMap(({ step }) => step ? [[step.command, step.input]] : []), [
    ["attach", { folder: "/p", window: true }],
    ["reclaim", { folder: "/p", allowProcesses: true }],
  ]);
});

Deno.test("every name that can be clicked is a command that the window may run", () => {
  for (const [words, { input }] of Object.entries(COMMAND_NAMES)) {
    const { spec } = findCommand(words.split(" ")[0]);
    if (!input) continue;
    assert.ok(isOpenTo(spec, "window"), words);
    for (const key of Object.keys(typeof input === "function" ? input("/p") : input)) {
      assert.ok(key in fieldsOf(spec), `${words}: ${key}`);
    }
  }
});

Deno.test("users' text stays, a failure keeps its reason, and what is left out is under Details", async () => {
  const { t, quoted, idText, inWindow, paragraph, notice, pathText, table, windowPart } = blocks;
  const prompt = `run aht reconcile --apply on session ${UUID} in /home/me`;
  const view = [
    paragraph(t`${quoted(prompt)} in ${pathText("/a/aht undo --all")}`),
    table([[t`${inWindow("a ")}session${idText(UUID)}`]]),
    windowPart("Only here."),
    notice("bad", ["rsync: unknown option --info"]),
  ];
  const { blocks: [failure, text, { rows }], details } = viewForWindow(view, { home });
  assert.equal(textOf(failure.lines[0]), "rsync: unknown option --info");
  assert.equal(textOf(text.lines[0]), `${prompt} in /a/aht undo --all`);
  assert.equal(textOf(rows[0][0]), "a session");
  assert.deepEqual(details, [`session ${UUID}`]);
  assert.equal(
    await draw(view, { colour: false }),
    `${prompt} in /a/aht undo --all\n\nsession ${UUID}\n\nrsync: unknown option --info\n`,
  );
});

Deno.test("a setting's value is given in the words of its field", () => {
  const view = [blocks.table([[blocks.settingText("move_policy"), "ask", "→", blocks.pathText("apply")]])];
  const [{ rows: [row] }] = viewForWindow(view, { home }).blocks;
  assert.deepEqual(row.slice(1).map(textOf), ["Always ask", "→", "Relink without asking"]);
});

Deno.test("no sentence in the source keeps a command or a flag in the window", () => {
  const kept = [];
  let advising = 0;
  for (const layer of ["commands", "features", "projects", "agents"]) {
    for (const name of filesBelow(join(CHECKOUT, "src", layer)).filter((name) => /(?<!specs)\.ts$/.test(name))) {
      const source = Deno.readTextFileSync(join(CHECKOUT, "src", layer, name)).replace(/^\s*(\/?\*|\/\/).*/gm, "");
      for (const [, , text] of source.replace(/\$\{[^{}]*\}/g, "7").matchAll(/(["`])((?:(?!\1).)* (?:(?!\1).)*)\1/g)) {
        if (!/(?<!<!-- )\baht /.test(text) || !TERMINAL_TEXT.test(text)) continue;
        advising++;
        const shown = inPlainWords(text.replaceAll("\\n", "\n"), home);
        if (TERMINAL_TEXT.test(shown)) kept.push(`${name}: ${shown}`);
      }
    }
  }
  assert.ok(advising > 200);
  assert.deepEqual(kept, []);
});
