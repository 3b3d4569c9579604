import assert from "node:assert/strict";
import { attributes } from "../../src/platform/windows/folder_icons.ts";
import { wideText } from "../../src/platform/windows/wide_text.ts";
import { fakeHome } from "../support/fake_home.ts";

const test = (name, fn) => Deno.test({ name, ignore: Deno.build.os !== "windows" }, fn);

test("Windows loads the icon at each size, desktop.ini is hidden, and a user's gets its attributes back", async () => {
  await using home = fakeHome();
  for (const folder of ["code/päper", "code/own"]) await home.session("claude", folder, "hello");
  home.write("code/own/desktop.ini", "[ViewState]\r\nMode=4\r\n");
  attributes(home.path("code/own/desktop.ini"), () => 0x21);
  await home.aht("adopt", "--apply");
  await home.aht("icons", "--refresh");
  assert.equal(attributes(home.path("code/päper/desktop.ini")) & 6, 6);

  const [, icon] = home.read("code/päper/desktop.ini").match(/^\[\.ShellClassInfo\]\r\nIconResource=(.*),0\r\n$/);
  const user = Deno.dlopen("user32.dll", {
    LoadImageW: { parameters: ["pointer", "buffer", "u32", "i32", "i32", "u32"], result: "pointer" },
  });
  const ICON = 1, FROM_FILE = 0x10, path = wideText(home.path("code/päper", icon));
  for (const size of [16, 48, 256]) assert.ok(user.symbols.LoadImageW(null, path, ICON, size, size, FROM_FILE));
  user.close();

  await home.aht("icons", "--clear");
  assert.deepEqual([attributes(home.path("code/own/desktop.ini")), attributes(home.path("code/own")) & 1], [0x21, 0]);
});
