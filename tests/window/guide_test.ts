import assert from "node:assert/strict";
import { join } from "node:path";
import { filesBelow } from "../../src/base/files.ts";
import { findTopic, guidePages } from "../../src/features/guide/guide.ts";
import { fakeHome } from "../support/fake_home.ts";
import { CHECKOUT } from "../support/home.ts";

Deno.test("every page in docs is in src/features/guide/pages.ts", () => {
  const pages = filesBelow(join(CHECKOUT, "docs")).filter((name) => name.endsWith(".md"));
  assert.deepEqual(guidePages().map(({ page }) => `${page}.md`).sort(), pages.sort());
});

Deno.test("every ? in the window leads somewhere", () => {
  const app = join(CHECKOUT, "src", "frontends", "window", "app");
  const topics = filesBelow(app).flatMap((name) =>
    [...Deno.readTextFileSync(join(app, name)).matchAll(/(?:topic=|^ +topic: )"([a-z][\w#-]*)"/gm)].map((
      [, topic],
    ) => topic)
  );
  assert.ok(topics.length > 30);
  for (const topic of topics) assert.ok(findTopic(topic).markdown.length > 0, topic);
});

Deno.test("aht guide takes a page, a heading or a command", async () => {
  await using home = fakeHome();
  assert.match(await home.shows("guide"), /^window +The window$/m);
  assert.match(await home.shows("guide", "backups"), /^# Backups\n[^]*## Restoring/);
  assert.match(
    await home.shows("guide", "who", "gets", "in"),
    /^## Who gets in\n[^#]*The whole page: aht guide window/,
  );
  assert.equal((await home.aht("guide", "restore")).section.heading, "Restoring");
  assert.match(home.read((await home.aht("guide", "moving", "--path")).path), /^# Moving/);
  const { code, err } = await home.run(["guide", "bakups"]);
  assert.deepEqual([code, /Did you mean backups/.test(err)], [2, true]);
});
