import assert from "node:assert/strict";
import { NewPlaces } from "../../src/daemon/places.ts";
import { loadState } from "../../src/projects/state.ts";
import { fakeHome } from "../support/fake_home.ts";

Deno.test("a project that has left the place where it was just found is looked for, once", async () => {
  await using home = fakeHome();
  for (const name of ["paper", "other"]) home.session("claude", `code/${name}`, name);
  await home.aht("adopt", "--apply");
  const places = new NewPlaces(), left = () => places.left(loadState(home.context()));
  assert.deepEqual(left(), []);
  await home.aht("mv", "code/other", "code/stays");
  await home.aht("mv", "code/paper", "code/thesis");
  await home.rename("code/thesis", "code/paper");
  assert.deepEqual(left(), [home.read("code/paper/.aht/.project-id").trim()]);
  assert.deepEqual(left(), []);
});

Deno.test("a project that was found back at a checked place, and has left it again, is looked for", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "hello");
  await home.aht("adopt", "--apply");
  const places = new NewPlaces(), left = () => places.left(loadState(home.context()));
  const id = home.read("code/a/.aht/.project-id").trim();
  assert.deepEqual(left(), []);
  for (const [from, to] of [["code/a", "code/b"], ["code/b", "code/a"]]) {
    await home.aht("mv", from, to);
    places.moved(id, home.path(to));
  }
  await home.rename("code/a", "code/b");
  assert.deepEqual(left(), [id]);
});
