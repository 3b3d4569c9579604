import assert from "node:assert/strict";
import { FIELD } from "../../src/features/terminals/iterm/scripts.ts";
import { fakeHome } from "../support/fake_home.ts";
import { itermStandIn, seat } from "./iterm_stand_in.ts";

Deno.test(
  "sessions take their tabs' titles, and the latest rename wins",
  { ignore: Deno.build.os === "windows" },
  async () => {
    await using home = fakeHome();
    const iterm = itermStandIn(home), folder = home.mkdir("code/paper");
    const ids = ["one", "two", "three"].map((prompt) => home.session("claude", folder, prompt));
    const titles = ["Paper", "Paper", "Paper"],
      show = () => iterm.show(titles.map((title, i) => ({ id: `p${i}`, pid: 50 + i, folder, title })));
    iterm.start([]);
    show();
    ids.forEach((id, i) => seat(home, 50 + i, folder, id));
    const transcript = (i) => home.path(".claude/projects", folder.replace(/\W|_/g, "-"), `${ids[i]}.jsonl`);
    const rename = (i, customTitle) => home.append(transcript(i), { type: "custom-title", customTitle });
    const prompt = async (i, call = {}, variables = {}) => {
      // A recent look keeps the hook from starting a snapshot that would outlive the test.
      home.write(".aht/run/workspace-look.json", {});
      iterm.answer("titles", ["1", titles[i], ""].join(FIELD));
      const input = JSON.stringify({
        hook_event_name: "UserPromptSubmit",
        session_id: ids[i],
        transcript_path: transcript(i),
        ...call,
      });
      const env = { TERM_PROGRAM: "iTerm.app", ITERM_SESSION_ID: `w0t0p0:p${i}`, ...variables };
      const { out } = await home.run(["hook"], { input, env }),
        name = out && JSON.parse(out).hookSpecificOutput.sessionTitle;
      if (name) rename(i, name);
      return name;
    };

    assert.equal(await prompt(0, {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }), "");
    assert.deepEqual([await prompt(0), await prompt(0), await prompt(1)], ["Paper", "", "Paper · 2"]);
    assert.equal(await prompt(2, { hook_event_name: "SessionStart", source: "fork" }), "Paper ⑂ 2");
    titles[0] = "Thesis";
    assert.equal(await prompt(0), "Thesis");
    rename(0, "Mine");
    assert.deepEqual([await prompt(0), iterm.calls("title")], ["", [["p0", "Mine"]]]);
    titles[0] = "Mine";
    show();

    const renaming = async (...more) =>
      (await home.aht("tab-names", "--rename", ids[1].slice(0, 8), "--to", "Own", ...more)).outcome;
    assert.deepEqual([await renaming("--dry-run"), await prompt(1)], ["planned", ""]);
    assert.deepEqual([await renaming(), await renaming()], ["done", "nothing to do"]);
    assert.deepEqual([await prompt(1), await prompt(1)], ["Own", ""]);
    assert.deepEqual((await home.aht("tab-names", "--sync-all")).sessions.map(({ next }) => next), [
      null,
      "Paper",
      null,
    ]);
    assert.equal(await prompt(1), "", "that was a dry run");
    await home.aht("tab-names", "--rename", ids[1], "--to=");
    assert.equal(await prompt(1), "Paper");
    assert.equal((await home.run(["tab-names", "--rename", "none", "--to", "x"])).code, 2);

    await home.aht("config", "--set", "tab_names=false");
    titles[1] = "Other";
    assert.equal(await prompt(1), "");
  },
);
