import assert from "node:assert/strict";
import { nextStep, pathText, table, toned } from "../../src/commands/contract/blocks.ts";
import { many, text } from "../../src/commands/contract/fields.ts";
import { commandLineOf } from "../../src/frontends/text/command_line.ts";
import { draw } from "../../src/frontends/text/draw.ts";

const STYLE = { home: "/home/me", colour: false };

Deno.test("columns line up with emoji, wide and combining characters", async () => {
  const rows = [["🚀", "a"], ["论文", "b"], ["e\u0301", "c"], ["👨‍👩‍👧", "d"], [pathText("/home/me/x"), "e"]];
  assert.equal(await draw(table(rows), STYLE), "🚀    a\n论文  b\ne\u0301     c\n👨‍👩‍👧    d\n~/x   e\n");
});

Deno.test("only aht's own colours reach the terminal", async () => {
  const drawn = await draw(table([[toned("bad", "\x1b[2Jx\n"), "", "y"]]), { ...STYLE, colour: true });
  assert.equal(drawn, "\x1b[31m\\u001b[2Jx\\n\x1b[39m  y\n");
});

Deno.test("a next step is a line that a shell reads back as it was meant", () => {
  const spec = {
    name: "bind",
    operands: { what: text("WHAT", "") },
    flags: { storeName: text("NAME", ""), only: many(text("PATH", "")) },
  };
  const lineOf = (input, options) => commandLineOf(spec, nextStep("", spec, input, options).steps[0], STYLE.home);
  assert.equal(
    lineOf({ what: "/home/me/my $paper", only: ["a", "~/b"] }, { apply: true }),
    "aht bind ~/'my $paper' --only a '~/b' --apply",
  );
  assert.equal(lineOf({ what: "-x", storeName: "-home-me" }), "aht bind --store-name=-home-me -- -x");
});

Deno.test("every character that is measured without the library gets the library's width", async () => {
  const { default: stringWidth } = await import("string-width");
  const { widthMeasure } = await import("../../src/frontends/text/width.ts");
  let quick = 0;
  for (let code = 0x20; code <= 0xffff; code++) {
    const text = `e${String.fromCharCode(code)}`;
    const widthOf = await widthMeasure([text]);
    if (widthOf === stringWidth) continue;
    assert.equal(widthOf(text), stringWidth(text), `U+${code.toString(16)}`);
    quick++;
  }
  assert.ok(quick > 30_000);
});
