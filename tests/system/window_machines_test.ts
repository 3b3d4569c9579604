import assert from "node:assert/strict";
import { transcript } from "../agents/claude/fake.ts";
import { installClaude } from "../handover/support.ts";
import { Computer, PASSPHRASE, quickStore } from "../offsite/support.ts";
import { fakeHome } from "../support/fake_home.ts";
import { linkBySsh } from "../support/ssh_machine.ts";
import { install, installStandIns, windowTest } from "../window/driver.ts";

/** The cause shows in plain words, and the other program's own only once Details is opened. */
async function explains(user, within, cause, output) {
  await user.sees(cause, within);
  assert.doesNotMatch(await within.innerText(), output);
  await user.pressByKeyboard(within.getByText("Details", { exact: true }));
  await user.sees(output, within);
}

windowTest("what a program says as it fails is under Details", async (home, open) => {
  const far = fakeHome();
  await linkBySsh(home, far);
  installStandIns(home);
  installClaude(far);
  install(far, "claude", '[ "$1" = --version ] && echo "2.1.358 (Claude Code)" || echo "Please log in. E1042"');
  install(home, "codex", "echo 'panic: No space left on device' >&2; exit 1");
  home.session("claude", "code/paper", "one");
  home.write("code/paper/draft.txt", "first");
  await home.aht("adopt", "--apply");
  await home.aht("config", "--set", "second_opinion=true");
  const user = await open(), { page, dialog } = user;

  await user.plan("Second Opinion", { Task: "try it" });
  await user.confirm();
  await user.ends("Partly done");
  await explains(user, dialog, "Codex ended with an error: a disk is full.", /panic/);
  await user.click("Close");
  await user.click("Compare Opinions");
  await explains(user, page.getByRole("region", { name: "Codex", exact: true }), "a disk is full", /panic/);

  await user.tab("Projects");
  await user.plan("Hand Over");
  await user.confirm();
  await user.ends("Failed");
  await explains(user, dialog, "ended as soon as it started: it needs a login.", /E1042/);
  await user.click("Close");

  home.write("../ssh/user.pub", "");
  const refused = ["box cannot be reached: the login was refused.", /Permission denied/];
  await user.plan("Take Back");
  await explains(user, dialog, ...refused);
  await user.click("Cancel");
  await user.tab("Machines");
  await user.click("Check");
  await explains(user, page.getByRole("region", { name: "box" }), ...refused);
  await user.tab("Sessions");
  await explains(user, page.locator("main"), ...refused);
  await user.isAccessible();
});

windowTest("what another computer has deleted is kept, and that computer is retired", async (home, open) => {
  await using desk = new Computer("desk");
  const store = home.mkdir("../store"), id = home.session("claude", "code/paper", "remember otter17");
  await quickStore(store);
  home.env.AHT_PASSWORD = PASSPHRASE;
  await home.aht("offsite", "add", store, "--apply");
  await home.aht("offsite", "sync");
  await desk.add(store);
  await desk.sync();
  await desk.aht("delete", id, "--apply");
  await home.aht("offsite", "sync");
  const user = await open();

  await user.tab("Backups");
  await user.sees("was removed on desk");
  await user.does("Keep");
  await user.does("Sync Now");
  await desk.sync();
  assert.deepEqual(desk.mirrored(), [id]);

  await user.does("Retire");
  assert.deepEqual((await home.aht("offsite")).stores[0].computers, []);
  assert.deepEqual(home.prompts("claude", "code/paper"), ["remember otter17"]);
});

windowTest("another computer's session is given a folder here, and resumed", async (home, open) => {
  await using desk = new Computer("desk");
  const started = installStandIns(home), store = home.mkdir("../store");
  const id = desk.session("claude", "code/paper", "remember otter17");
  await quickStore(store);
  await desk.add(store);
  await desk.sync();
  home.env.AHT_PASSWORD = PASSPHRASE;
  await home.aht("offsite", "add", store, "--apply");
  await home.aht("offsite", "sync");
  home.mkdir("work/thesis");
  const user = await open();

  await user.tab("Search");
  await user.page.getByRole("option", { name: "otter17" }).click();
  await user.plan("Restore and Resume", { Folder: "~/work/thesis" }, "1 session");
  await user.confirm();
  await user.ends("Done");
  await user.click("Resume", user.dialog);
  await user.agree();
  await started(new RegExp(`thesis: claude --resume ${id}`));
  assert.deepEqual(home.prompts("claude", "work/thesis"), ["remember otter17"]);
});

windowTest("the copy of the backups on another machine is fetched", async (home, open) => {
  await linkBySsh(home, fakeHome());
  const id = home.session("claude", "code/paper", "remember otter17");
  await home.aht("config", "--set", "offsite_backup=box");
  await home.aht("backup", "--offsite");
  home.remove(transcript(home, home.path("code/paper"), id));
  home.remove(".aht/backups");
  const user = await open();

  await user.tab("Backups");
  await user.does("Fetch");
  await user.does("Restore Everything");
  assert.deepEqual(home.prompts("claude", "code/paper"), ["remember otter17"]);
});
