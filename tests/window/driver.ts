import assert from "node:assert/strict";
import axe from "axe-core";
import { RAW_OUTPUT } from "../../src/frontends/window/app/wording/sentences.ts";
import { startBrowser, startWindow } from "../../tasks/support/browser.ts";
import { fakeHome } from "../support/fake_home.ts";
import { PROGRAM, until } from "../support/home.ts";
import { ownWords } from "./in_page.ts";
import { TERMINAL_TEXT } from "./terminal_text.ts";

const MOST_TABS = 200;

/** Puts a script on the home's PATH. */
export function install(home, name, body) {
  home.write(`../bin/${name}`, `#!/bin/sh\nPATH=$PATH:/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
}

/** A terminal app and two agents, which note where and how they are started. Gives a wait for such a note. */
export function installStandIns(home) {
  home.env.DISPLAY = ":99";
  install(home, "x-terminal-emulator", '"$2" </dev/null');
  for (const name of ["claude", "codex"]) {
    install(
      home,
      name,
      `echo "\${PWD##*/}: ${name} $*" >>"$HOME/../starts"; case "$*" in *opine*) echo ${name} >opinion
until [ -e ~/../may-end ]; do sleep 0.05; done;; esac`,
    );
  }
  const starts = () => home.exists("../starts") ? home.read("../starts") : "";
  return (pattern) => until(() => pattern.test(starts()), () => `${pattern} in ${starts()}`);
}

/** What a user does in the window. */
class Driver {
  constructor(page) {
    this.page = page;
    this.dialog = page.getByRole("dialog").first();
  }

  /** Unfolds a project's other actions if the button is among them. */
  async click(name, within = this.page) {
    const button = within.getByRole("button", { name, exact: true });
    const folded = within.locator(`.detail details:not([open]):has(button:text-is(${JSON.stringify(name)}))`);
    await button.or(folded).first().waitFor();
    if (await button.count() === 0) await folded.locator("summary").click();
    await button.first().click();
  }

  tab(name) {
    return this.page.getByRole("navigation").getByRole("link", { name }).click();
  }

  sees(text, within = this.page) {
    return within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Opens an action, fills its form, and waits until it shows something. */
  async plan(title, form = {}, shown = undefined) {
    await this.click(title);
    for (const [label, value] of Object.entries(form)) {
      const field = this.dialog.locator("label", { hasText: new RegExp(`^${label}`) }).locator(
        "input, select, textarea",
      );
      await (value === true
        ? field.check()
        : typeof value === "string"
        ? field.fill(value)
        : field.selectOption(value));
    }
    if (shown) await this.sees(shown, this.dialog.locator(".body"));
  }

  /** Presses Tab until the control has the focus, and then Enter. */
  async pressByKeyboard(control) {
    for (let tabs = 0; !await control.evaluate((control) => control === document.activeElement); tabs++) {
      assert.ok(tabs < MOST_TABS, `Tab does not reach ${control}`);
      await this.page.keyboard.press("Tab");
    }
    await this.page.keyboard.press("Enter");
  }

  /** The dialog shows no command, flag, id or other program's output. */
  async isPlain() {
    const text = await this.dialog.evaluate(ownWords);
    assert.doesNotMatch(text, TERMINAL_TEXT);
    assert.equal(text.match(RAW_OUTPUT), null);
  }

  async confirm() {
    const button = this.dialog.locator("footer").locator(":is(.primary:not(.next), .danger):enabled");
    await button.waitFor();
    await this.isPlain();
    await this.pressByKeyboard(button);
  }

  /** Waits until the dialog has ended, which has to be in this way. */
  async ends(outcome) {
    await this.dialog.locator("footer:not(:has(.primary:not(.next), .danger))").getByRole("button", {
      name: "Close",
      exact: true,
    })
      .waitFor();
    assert.equal(await this.dialog.locator(".outcome b").innerText(), outcome);
    await this.isPlain();
  }

  async agree(outcome = "Done") {
    await this.confirm();
    await this.ends(outcome);
    await this.pressByKeyboard(this.dialog.getByRole("button", { name: "Close", exact: true }));
  }

  /** Takes the palette's first entry for these words. */
  async pick(words) {
    await this.page.keyboard.press("Control+k");
    await this.page.keyboard.type(words);
    await this.page.keyboard.press("Enter");
  }

  async does(title, form, shown) {
    await this.plan(title, form, shown);
    await this.agree();
  }

  async fromPalette(title, shown) {
    await this.page.keyboard.press("Control+k");
    await this.page.getByRole("option", { name: title }).first().click();
    if (shown) await this.sees(shown, this.dialog.locator(".body"));
    await this.agree();
  }

  async looks(title, shown) {
    await this.plan(title, {}, shown);
    await this.isPlain();
    await this.page.keyboard.press("Escape");
  }

  /** No serious finding of axe-core, in light or in dark. */
  async isAccessible(part = "html") {
    if (!await this.page.evaluate("'axe' in window")) await this.page.evaluate(axe.source);
    for (const [colorScheme, options] of [["dark", { runOnly: ["color-contrast"] }], ["light", {}]]) {
      await this.page.emulateMedia({ colorScheme });
      const { violations } = await this.page.evaluate(`axe.run("${part}", ${JSON.stringify(options)})`);
      const serious = violations.filter(({ impact }) => /serious|critical/.test(impact));
      assert.deepEqual(serious.map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`), []);
    }
  }
}

/** `body` fills the home, and calls `open` for the window. No script error or request to elsewhere may happen. */
export function windowTest(name, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    assert.ok(Deno.env.get("AHT_TEST_SANDBOX"), "Run this with deno task test:system.");
    await using running = new AsyncDisposableStack();
    const home = fakeHome(), faults = [];
    let page;
    async function open() {
      const { url } = running.use(await startWindow([PROGRAM], home.env));
      const browser = running.use(await startBrowser(home.mkdir("../browser")));
      page = await (await browser.newContext({ viewport: { width: 1280, height: 800 } })).newPage();
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
      await page.goto(url);
      return new Driver(page);
    }
    try {
      await body(home, open);
    } catch (error) {
      console.log(
        "The window shows:",
        await page?.locator("dialog, body:not(:has(dialog))").last().innerText(),
        faults,
      );
      throw error;
    }
    assert.deepEqual(faults, []);
  });
}
