import assert from "node:assert/strict";
import { install, installStandIns, windowTest } from "../window/driver.ts";
import { workedSession } from "../window/made_up.ts";

const LONG = "code/a-very-long-name-for-the-quarterly-customer-analytics-dashboard-and-its-data-pipeline";

windowTest("Set Up names the hook that failed, and ends with lost history recovered", async (home, open) => {
  home.session("claude", "code/paper", "remember otter17");
  home.session("codex", "code/paper", "in codex");
  home.mkdir("Documents");
  for (const name of ["thesis", "notes", "slides"]) {
    workedSession(home, `old/${name}`, `about ${name}`);
    await home.rename(`old/${name}`, `Documents/${name}`);
  }
  home.write(".codex/hooks.json", "{ broken");
  await home.aht("config", "--set", "watcher_owner=none");
  const user = await open(), { page, dialog } = user;

  await user.plan("Set Up", {}, "Track 1 project");
  await user.sees("Codex hook cannot be installed in ~/.codex/hooks.json", dialog);
  await user.isPlain();
  await user.isAccessible();
  await page.keyboard.press("Enter");
  await user.ends("Partly done");
  assert.match(await dialog.getByRole("alert").innerText(), /^Codex hook was not installed[^]*not valid JSON/);
  assert.match(home.read(".claude/settings.json"), /hook/);
  assert.equal(home.read(".codex/hooks.json"), "{ broken");
  await user.isPlain();

  await page.keyboard.press("Enter");
  await user.sees("3 sessions", dialog.locator(".totals"));
  await user.sees("It has files that the sessions worked on", dialog);
  await dialog.getByRole("checkbox", { name: "slides" }).uncheck();
  await user.sees("2 sessions", dialog.locator(".totals"));
  await user.isAccessible();
  await user.confirm();
  await user.ends("Done");
  const recovered = () => ["thesis", "notes", "slides"].flatMap((name) => home.prompts("claude", `Documents/${name}`));
  assert.deepEqual(recovered(), ["about thesis", "about notes"]);
  await user.click("Roll Back", user.dialog);
  await user.agree();
  assert.deepEqual(recovered(), []);

  await user.pick("tidy up");
  await user.sees("Very likely it is now ~/Documents/slides");
  assert.doesNotMatch(await page.locator(".page").innerText(), /\d\/\d|\d of \d|only-here/);
  await user.isAccessible();
  await user.does("Recover All", {}, "3 sessions");
  assert.equal(recovered().length, 3);
});

windowTest("many moves are one question, and a move that was left can be relinked alone", async (home, open) => {
  const names = Array.from({ length: 14 }, (_, i) => `p${i + 10}`);
  for (const name of names) home.session("claude", `work/${name}`, name);
  await home.aht("adopt", "--apply");
  await home.rename("work", "clients");
  await home.aht("reconcile", "--moves", "ask");
  const user = await open(), { page, dialog } = user;
  const left = () => names.filter((name) => home.prompts("claude", `clients/${name}`).length === 0);

  await user.sees("14 projects have moved from ~/work to ~/clients");
  assert.equal(await page.locator(".notice").count(), 1);
  await user.plan("Relink All", {}, "14 sessions");
  for (const name of ["p10", "p11", "p12"]) await dialog.getByRole("checkbox", { name }).uncheck();
  await user.sees("11 sessions", dialog);
  await user.agree();
  assert.deepEqual(left(), ["p10", "p11", "p12"]);

  await user.sees("3 projects have moved");
  await user.click("One by One");
  await user.click("Relink", page.locator(".notice", { hasText: "p12" }));
  await user.agree();
  await user.sees("2 projects have moved");
  await user.does("Leave All");
  await page.locator(".notice").first().waitFor({ state: "detached" });

  await page.getByRole("option", { name: "p10" }).click();
  await user.sees("It has moved to ~/clients/p10");
  await user.sees("1 prompt", page.locator(".detail"));
  await user.does("Relink");
  assert.deepEqual(left(), ["p11"]);
  await user.pick("tidy up");
  await user.sees("its history was left under the old path");
  await user.does("Relink");
  assert.deepEqual(left(), []);
  await user.sees("All history has its folder");
});

windowTest("forms, with the keyboard alone and in a small window", async (home, open) => {
  installStandIns(home);
  workedSession(home, LONG, "Fix the test");
  home.session("codex", "code/lost", "a lost thought");
  home.remove("code/lost");
  await home.aht("adopt", "--apply");
  for (const folder of ["Documents/thesis", "Documents/talks", "Documents/.hidden"]) home.mkdir(folder);
  home.write("Documents/text.txt", "");
  const user = await open(), { page, dialog } = user, { keyboard } = page;
  const offers = () => dialog.getByRole("option").allInnerTexts();
  await page.getByRole("option").first().waitFor();

  await user.pick("add project");
  await keyboard.type("~/doc");
  await user.sees("Documents", dialog.getByRole("listbox"));
  await keyboard.press("Tab");
  await user.sees("thesis", dialog.getByRole("listbox"));
  assert.deepEqual(await offers(), ["talks", "thesis"]);
  await user.isAccessible();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await keyboard.press(key);
  await user.sees("the history of ~/Documents/thesis will", dialog);
  assert.ok(!home.exists("Documents/thesis/.aht"));
  await keyboard.press("Enter");
  await user.ends("Done");
  assert.ok(home.exists("Documents/thesis/.aht"));
  await keyboard.press("Enter");

  // Enter alone destroys nothing.
  await user.pick("forget thesis");
  await dialog.locator(".danger:enabled").waitFor();
  await keyboard.press("Enter");
  await dialog.locator(".danger:focus").waitFor();
  assert.equal((await home.aht("status")).tracked, 2);
  await keyboard.press("Escape");

  await user.pick("tidy up");
  for (const place of ["~", "/"]) {
    await user.plan("Attach", { Folder: place }, "cannot be a project");
    assert.ok(await dialog.locator("footer .primary").isDisabled());
    await user.click("Cancel");
  }
  await user.plan("Attach", { Folder: "~/Documents/thesis" });
  await user.click("Browse…");
  for (const name of ["Up One Folder", "talks"]) await dialog.getByRole("option", { name }).click();
  await user.click("Choose");
  await user.sees("~/Documents/talks", dialog.locator(".table"));
  await user.agree();
  assert.deepEqual(home.prompts("codex", "Documents/talks"), ["a lost thought"]);

  install(home, "kimi", "true");
  await user.tab("Projects");
  await user.plan("New Session", { Agent: { label: "Kimi Code" }, Task: "tidy the figures" }, "Kimi Code starts");
  await dialog.locator(".primary:enabled").waitFor();
  await keyboard.press("Control+Enter");
  await user.ends("Left to you");
  await user.sees("tidy the figures", dialog.locator(".code"));
  await user.click("Close");

  const registry = home.json(".aht/registry.json");
  Object.values(registry.projects).find(({ real_path }) => real_path === home.path(LONG)).away = {
    remote: "desk",
    host: "desk",
    since: "2027-01-01T22:00:00",
    path: "there",
  };
  home.write(".aht/registry.json", registry);
  await page.setViewportSize({ width: 640, height: 600 });
  await page.locator("html").evaluate((root) => root.style.fontSize = "18px");
  await page.getByRole("option", { name: "On desk" }).click();
  /** The names of the controls that are cut off at a side, or too narrow for their text. */
  const cutOff = (scope) =>
    scope.locator("button:visible, input:visible, select:visible").evaluateAll((all) =>
      all.filter((one) => {
        const { left, right } = one.getBoundingClientRect();
        const frame = one.closest("dialog, .detail, .column").getBoundingClientRect();
        return left < frame.left || right > frame.right || (one.matches("button") && one.scrollWidth > one.clientWidth);
      }).map((one) => one.outerHTML)
    );
  await page.getByText("More Actions").click();
  assert.deepEqual(await cutOff(page.locator("main")), []);
  for (const title of ["Continue", "New Session", "Switch Agent"]) {
    await user.plan(title, {}, "This project is on desk");
    assert.deepEqual(await cutOff(dialog), []);
    await user.isPlain();
    await keyboard.press("Escape");
  }
  await keyboard.press("Control+k");
  await keyboard.type("new session");
  const title = dialog.getByText("New Session", { exact: true });
  assert.ok(await title.evaluate(({ scrollWidth, clientWidth }) => clientWidth > 0 && scrollWidth <= clientWidth));
});
