import assert from "node:assert/strict";
import { TABS } from "../../src/frontends/window/app/views/tabs.ts";
import { KEY, openClaude } from "../live/support.ts";
import { installStandIns, windowTest } from "../window/driver.ts";
import { controlsNeverFocused, controlsOutOfPlace, followFocus } from "../window/in_page.ts";
import { workedSession } from "../window/made_up.ts";

const LONG = "code/a-folder-with-a-name-that-goes-on-and-on-and-never-seems-to-come-to-an-end";

/** Waits until nothing in it is loading, and its text has come to rest. */
async function settled(part) {
  for (let before, now = ""; now !== before;) {
    await part.locator(".working:not(.chip), [aria-busy=true]").first().waitFor({ state: "detached" });
    await part.page().waitForTimeout(100);
    [before, now] = [now, await part.innerText()];
  }
}

/** Goes through the open dialog with Tab, and leaves it with Escape. */
async function inspect(user) {
  const { page, dialog } = user;
  const title = await dialog.getAttribute("aria-label");
  await settled(dialog);
  assert.ok(await dialog.evaluate((dialog) => dialog.contains(document.activeElement)), `${title} has no focus`);
  await dialog.evaluate(followFocus);
  for (let tabs = 0, left; (left = await dialog.evaluate(controlsNeverFocused)).length > 0; tabs += left.length) {
    assert.ok(tabs < 200, `Tab does not reach ${left} in ${title}`);
    for (const _ of left) await page.keyboard.press("Tab");
  }
  assert.deepEqual(await dialog.evaluate(controlsOutOfPlace), [], title);
  assert.ok(await dialog.evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth), `${title} is too wide`);
  await user.isPlain();
  await user.isAccessible("dialog");
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  assert.ok(await page.evaluate(() => document.activeElement !== document.body), `${title} lost the focus`);
}

windowTest("the dialogs of every page and of the palette work by keyboard at 800 px", async (home, open) => {
  installStandIns(home);
  const id = workedSession(home, LONG, `a chore, which has a long title and the key ${KEY} in it`);
  openClaude(home, LONG, "", {}, id);
  workedSession(home, "old/thesis", "about the thesis", { end: Date.now() - 60_000 });
  await home.rename("old/thesis", "code/thesis");
  await home.aht("adopt", "--apply");
  await home.aht("config", "--set", "second_opinion=true", "--set", "night_shift=true");
  await home.aht("remote", "add", "workstation", "me@workstation.invalid");
  await home.aht("checkpoint", LONG);
  await home.aht("backup");
  const user = await open(), { page } = user;
  await page.setViewportSize({ width: 800, height: 700 });
  await user.sees("a chore");
  const seen = new Set();

  for (const view of [...TABS.map(([view]) => view), "tidy", `read?agent=claude&session=${id}`]) {
    await page.evaluate((view) => location.hash = view, view);
    await page.locator("main :is(.row, .hit, .turn, .bars)").first().waitFor();
    await settled(page.locator("main"));
    if (view === "projects") await user.pressByKeyboard(page.getByText("More Actions"));
    const buttons = page.locator("main button[aria-haspopup=dialog]:enabled:visible");
    for (const name of new Set(await buttons.allTextContents()).difference(seen)) {
      await user.pressByKeyboard(
        buttons.filter({ has: page.locator(`:scope:text-is(${JSON.stringify(name)})`) }).first(),
      );
      await inspect(user);
      seen.add(name);
    }
  }

  await page.keyboard.press("Control+k");
  const titles = await page.getByRole("option").locator("span").allTextContents();
  await page.keyboard.press("Escape");
  const pages = new Set([...TABS.map(([, title]) => title), "Blame a File", "Second Opinions", "Tidy Up"]);
  for (const title of new Set(titles).difference(seen).difference(pages)) {
    await user.pick(title);
    await inspect(user);
    seen.add(title);
  }
  assert.ok(seen.size > 60, `only ${seen.size} dialogs`);
});
