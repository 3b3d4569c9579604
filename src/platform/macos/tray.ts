import { join } from "node:path";
import { Failure, messageOf } from "../../base/errors.ts";
import { discard, writeAtomic } from "../../base/files.ts";
import { definedVariables, findProgram } from "../../base/programs.ts";
import { HOTKEY_TAKEN, type Tray, type TrayEvents, type TrayHost, type TrayView } from "../contract/tray.ts";
import { watchHotkey } from "./hotkey.ts";

/** JavaScript for Automation. It draws the menu that is in a file, and prints the id of each item that is clicked. */
export const MENU_BAR_SCRIPT = `ObjC.import("Cocoa");
ObjC.bindFunction("getppid", ["int", []]);
function run([file]) {
  const app = $.NSApplication.sharedApplication, parent = $.getppid();
  let shown;
  app.setActivationPolicy($.NSApplicationActivationPolicyAccessory);
  ObjC.registerSubclass({ name: "AhtMenuTarget", methods: {
    "clicked:": { types: ["void", ["id"]], implementation(sender) {
      $.NSFileHandle.fileHandleWithStandardOutput.writeData($(sender.tag + "\\n").dataUsingEncoding($.NSUTF8StringEncoding));
    } },
    "look:": { types: ["void", ["id"]], implementation: () => look() },
  } });
  const target = $.AhtMenuTarget.alloc.init, status = $.NSStatusBar.systemStatusBar.statusItemWithLength(-1);
  function menuOf(items) {
    const menu = $.NSMenu.alloc.init;
    menu.autoenablesItems = false;
    for (const { id, label, enabled, checked, items: children } of items) {
      if (label === undefined) { menu.addItem($.NSMenuItem.separatorItem); continue; }
      const item = $.NSMenuItem.alloc.initWithTitleActionKeyEquivalent(label, "clicked:", "");
      item.target = target;
      item.tag = id;
      item.enabled = enabled;
      item.state = checked ? 1 : 0;
      if (children) item.submenu = menuOf(children);
      menu.addItem(item);
    }
    return menu;
  }
  function look() {
    const text = $.NSString.stringWithContentsOfFileEncodingError(file, $.NSUTF8StringEncoding, null).js;
    if (!text || $.getppid() !== parent) return app.terminate(null);
    if (text === shown) return;
    const view = JSON.parse(shown = text);
    status.button.title = view.title;
    status.button.toolTip = view.tooltip;
    status.menu = menuOf(view.items);
  }
  look();
  $.NSTimer.scheduledTimerWithTimeIntervalTargetSelectorUserInfoRepeats(0.5, target, "look:", null, true);
  app.run;
}`;

/** The menu bar item has a process of its own, since AppKit needs the main thread's run loop. */
export function openTray({ env, folder }: TrayHost, first: TrayView, events: TrayEvents): Tray {
  const program = !env.SSH_CONNECTION && findProgram("osascript", env), file = join(folder, "tray-menu.json");
  if (!program) throw new Failure("There is no desktop here to show a menu bar item on.");
  let keys: string | undefined, watch: Disposable | undefined;
  function show({ title, tooltip, items, hotkey }: TrayView): void {
    writeAtomic(file, JSON.stringify({ version: 1, title, tooltip, items }), { durable: false });
    if (keys === (keys = JSON.stringify(hotkey))) return;
    watch?.[Symbol.dispose]();
    watch = undefined;
    try {
      if (hotkey && !(watch = watchHotkey(hotkey, events.hotkey))) events.problem(HOTKEY_TAKEN);
    } catch (error) {
      events.problem(`The hotkey could not be set: ${messageOf(error)}`);
    }
  }
  show(first);
  const child = new Deno.Command(program, {
    args: ["-l", "JavaScript", "-e", MENU_BAR_SCRIPT, file],
    env: definedVariables(env),
    clearEnv: true,
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const complaints = new Response(child.stderr).text();
  (async () => {
    for await (const ids of child.stdout.pipeThrough(new TextDecoderStream())) {
      for (const id of ids.match(/\d+/g) ?? []) events.clicked(Number(id));
    }
    if (!(await child.status).success) events.problem(`The menu bar item failed: ${(await complaints).trim()}`);
  })().finally(events.ended);
  return {
    show,
    close() {
      watch?.[Symbol.dispose]();
      discard(file);
    },
  };
}
