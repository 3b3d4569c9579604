import assert from "node:assert/strict";
import { realTest } from "../real/support/real_home.ts";
import { PROGRAM, until } from "../support/home.ts";

realTest(
  "started as a file manager does it, aht opens its window, and from a shell it prints the status",
  [],
  async (home) => {
    home.write("../bin/google-chrome", '#!/bin/sh\necho "$1" >"$HOME/opening" && mv "$HOME/opening" "$HOME/opened"\n', {
      mode: 0o755,
    });
    home.env.DISPLAY = ":99";
    assert.match(await home.must([PROGRAM]), /Projects +0 tracked/);
    assert.ok(!home.exists("opened"));

    const { TERM: _, ...env } = home.env;
    const child = new Deno.Command(PROGRAM, { env, clearEnv: true, stdin: "null", stdout: "null", stderr: "null" })
      .spawn();
    await until(() => home.exists("opened"), "the browser");
    const url = home.read("opened").trim().replace("--app=", "");
    assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\//);
    assert.ok((await fetch(url, { redirect: "manual" })).status < 400);
    child.kill();
    await child.status;
  },
);
