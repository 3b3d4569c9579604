import assert from "node:assert/strict";
import { TABS } from "../../src/frontends/window/app/views/tabs.ts";
import { message, transcript } from "../agents/claude/fake.ts";
import { KEY, openClaude } from "../live/support.ts";
import { until } from "../support/home.ts";
import { install, windowTest } from "../window/driver.ts";
import { controlsOutOfPlace } from "../window/in_page.ts";
import { workedSession } from "../window/made_up.ts";

const DAY = 86_400_000;
const LONG = "code/a-folder-with-a-name-that-goes-on-and-on-and-never-seems-to-come-to-an-end";

windowTest("links go to the open window, which has a guide and fits into 640 px", async (home, open) => {
  workedSession(home, LONG, "the oldest chore", { end: Date.now() - 3 * DAY });
  const id = workedSession(home, LONG, `the newest chore, which has a long title and the key ${KEY} in it`);
  const session = openClaude(home, LONG, "", {}, id);
  await home.aht("adopt", "--apply");
  await home.aht("remote", "add", "workstation", "me@workstation.invalid");
  await home.aht("checkpoint", LONG);
  home.env.DISPLAY = ":99";
  install(home, "chromium", 'echo "${1#--app=}" >>"$HOME/opened"');
  const user = await open();
  const { page } = user;
  await user.sees("the newest chore");

  await home.aht("link", `aht://journal?path=${home.path(LONG)}`);
  await user.sees("the oldest chore", user.dialog);
  assert.match(await user.dialog.innerText(), /the newest chore[^]*the oldest chore/);
  await home.aht("link", "aht://search?q=chore");
  await user.sees("2 sessions");
  assert.ok(!home.exists("opened"));
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true, configurable: true }));
  await page.evaluate(() => globalThis.close = () => globalThis.wasClosed = true);
  await home.aht("link", "aht://sessions");
  await until(() => home.exists("opened") && page.evaluate("globalThis.wasClosed"), "another window in its place");
  assert.equal(new URL(home.read("opened")).port, new URL(page.url()).port);
  await page.evaluate(() => delete document.hidden && document.dispatchEvent(new Event("visibilitychange")));

  await user.tab("Sessions");
  session.is("busy");
  await user.sees("Working");
  session.is("idle");
  await user.sees("Finished");
  const limit = { isApiErrorMessage: true, apiError: "usage_limit_reached" };
  home.append(transcript(home, home.path(LONG), id), message(home.path(LONG), id, "assistant", "Limit", limit));
  await user.sees("At its limit");

  await user.click("Help on Sessions");
  const guide = page.getByRole("dialog", { name: "Guide" });
  await user.sees("Go to Tab", guide);
  await guide.getByRole("link", { name: "the window", exact: true }).click();
  await until(() => guide.locator("img").first().evaluate((image) => image.naturalWidth > 0), "the picture");
  await user.isAccessible();
  await guide.getByLabel("On this page").selectOption({ label: "Who gets in" });
  const heading = await guide.getByRole("heading", { name: "Who gets in" }).boundingBox();
  assert.ok(heading.y > 0 && heading.y < page.viewportSize().height);
  await guide.getByLabel("Page", { exact: true }).selectOption("backups");
  await guide.getByRole("heading", { name: "Backups", exact: true }).waitFor();
  await user.click("Back", guide);
  await guide.getByRole("heading", { name: "The window" }).waitFor();
  await page.keyboard.press("Escape");

  await user.tab("Projects");
  await user.plan("Undo a Session");
  assert.match(await user.dialog.locator("option").nth(1).textContent(), /^\w+ \d+, \d{4}, \d+:\d\d:\d\d.* by hand$/);
  await page.keyboard.press("Escape");

  await page.setViewportSize({ width: 640, height: 720 });
  for (const fontSize of ["", "18px"]) {
    await page.evaluate((size) => document.documentElement.style.fontSize = size, fontSize);
    for (const place of [...TABS.map(([view]) => view), `search?open=${id}`, `read?agent=claude&session=${id}`]) {
      await page.evaluate((place) => location.hash = place, place);
      await page.locator("main :is(.row, .hit, .turn, .bars)").first().waitFor();
      if (place.includes(id)) await page.locator(".turn").first().waitFor();
      assert.deepEqual(await page.locator("main").evaluate(controlsOutOfPlace), [], `${place} ${fontSize}`);
    }
  }
});
