import assert from "node:assert/strict";
import { failedWith, QUOTED_OUTPUT } from "../../src/base/program_failures.ts";

Deno.test("a failure names its cause where the output tells it, and quotes the output's end on one line", () => {
  for (
    const [output, sentence] of [
      ["", "It failed."],
      ["╭──╮\r\n  odd\r\n\nthing\n", "It failed. The message was: “odd / thing”"],
      [
        "me@box: Permission denied (publickey).",
        "It failed: the login was refused. The message was: “me@box: Permission denied (publickey).”",
      ],
      ["mkdir: Permission denied", "It failed: a permission is missing. The message was: “mkdir: Permission denied”"],
    ]
  ) assert.equal(failedWith("It failed", output), sentence);

  const long = failedWith("It failed", `a rate limit\n${"“noise” ".repeat(5000)}\nthe reason`);
  assert.ok(long.length < 700 && long.endsWith("the reason”"));
  assert.equal(`${long} Try again.`.replace(QUOTED_OUTPUT, ""), "It failed. Try again.");
});
