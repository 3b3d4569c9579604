import { Failure } from "../../base/errors.ts";
import { modifierBits } from "../hotkey.ts";
import {
  HOTKEY_TAKEN,
  reordered,
  type Tray,
  type TrayEvents,
  type TrayHost,
  type TrayItem,
  type TrayView,
} from "../contract/tray.ts";
import { wideText } from "./wide_text.ts";

const WM_ENDSESSION = 0x16, WM_LBUTTONUP = 0x202, WM_RBUTTONUP = 0x205, WM_HOTKEY = 0x312, WM_ICON = 0x8001;
const ADD = 0, MODIFY = 1, DELETE = 2, MESSAGE_ICON_AND_TIP = 7, LONGEST_TIP = 127;
const GRAYED = 1, CHECKED = 8, POPUP = 0x10, SEPARATOR = 0x800, RETURN_CHOICE = 0x100;
const MODIFIERS = { alt: 1, ctrl: 2, shift: 4, cmd: 8 }, NO_REPEAT = 0x4000, PUMP_MS = 50;

const PROCEDURE = { parameters: ["usize", "u32", "usize", "isize"], result: "isize" } as const;
const USER = {
  RegisterClassExW: { parameters: ["buffer"], result: "u16" },
  CreateWindowExW: {
    parameters: ["u32", "buffer", "buffer", "u32", "i32", "i32", "i32", "i32", "usize", "usize", "usize", "usize"],
    result: "usize",
  },
  DestroyWindow: { parameters: ["usize"], result: "i32" },
  DefWindowProcW: PROCEDURE,
  RegisterWindowMessageW: { parameters: ["buffer"], result: "u32" },
  PeekMessageW: { parameters: ["buffer", "usize", "u32", "u32", "u32"], result: "i32" },
  DispatchMessageW: { parameters: ["buffer"], result: "isize" },
  CreateIcon: { parameters: ["usize", "i32", "i32", "u8", "u8", "buffer", "buffer"], result: "usize" },
  DestroyIcon: { parameters: ["usize"], result: "i32" },
  CreatePopupMenu: { parameters: [], result: "usize" },
  AppendMenuW: { parameters: ["usize", "u32", "usize", "buffer"], result: "i32" },
  TrackPopupMenu: { parameters: ["usize", "u32", "i32", "i32", "i32", "usize", "usize"], result: "i32" },
  DestroyMenu: { parameters: ["usize"], result: "i32" },
  GetCursorPos: { parameters: ["buffer"], result: "i32" },
  SetForegroundWindow: { parameters: ["usize"], result: "i32" },
  RegisterHotKey: { parameters: ["usize", "i32", "u32", "u32"], result: "i32" },
  UnregisterHotKey: { parameters: ["usize", "i32"], result: "i32" },
} as const;

type User = Deno.DynamicLibrary<typeof USER>["symbols"];

function menuOf(user: User, items: TrayItem[]): bigint {
  const menu = user.CreatePopupMenu();
  for (const { id, label, enabled, checked, items: children } of items) {
    const flags = label === undefined ? SEPARATOR : (enabled ? 0 : GRAYED) | (checked ? CHECKED : 0);
    // A single ampersand would mark the letter after it as a shortcut.
    const text = wideText(label?.replaceAll("&", "&&") ?? "");
    user.AppendMenuW(menu, flags | (children ? POPUP : 0), children ? menuOf(user, children) : BigInt(id), text);
  }
  return menu;
}

/** A window that is never shown, to which the taskbar and the hotkey report. */
function hiddenWindow(user: User, procedure: Deno.PointerValue): bigint {
  const name = wideText("aht-tray"), windowClass = new DataView(new ArrayBuffer(80));
  windowClass.setUint32(0, windowClass.byteLength, true);
  windowClass.setBigUint64(8, Deno.UnsafePointer.value(procedure), true);
  windowClass.setBigUint64(64, Deno.UnsafePointer.value(Deno.UnsafePointer.of(name)), true);
  user.RegisterClassExW(windowClass.buffer);
  const window = user.CreateWindowExW(0, name, name, 0, 0, 0, 0, 0, 0n, 0n, 0n, 0n);
  if (!window) throw new Failure("There is no desktop here to show a tray icon on.");
  return window;
}

/** NOTIFYICONDATAW. */
function iconData(window: bigint, icon: bigint, tooltip: string): ArrayBuffer {
  const data = new DataView(new ArrayBuffer(976));
  data.setUint32(0, data.byteLength, true);
  data.setBigUint64(8, window, true);
  data.setUint32(20, MESSAGE_ICON_AND_TIP, true);
  data.setUint32(24, WM_ICON, true);
  data.setBigUint64(32, icon, true);
  new Uint16Array(data.buffer, 40).set(wideText(tooltip.slice(0, LONGEST_TIP)));
  return data.buffer;
}

export function openTray(_host: TrayHost, view: TrayView, events: TrayEvents): Tray {
  const user = Deno.dlopen("user32.dll", USER).symbols;
  const shell = Deno.dlopen("shell32.dll", { Shell_NotifyIconW: { parameters: ["u32", "buffer"], result: "i32" } });
  const taskbarCreated = user.RegisterWindowMessageW(wideText("TaskbarCreated"));
  let icon = 0n, keys: string | undefined, wantsMenu = false;
  const tell = (what: number) => shell.symbols.Shell_NotifyIconW(what, iconData(window, icon, view.tooltip));
  const procedure = new Deno.UnsafeCallback(PROCEDURE, (window, message, first, second) => {
    if (message === WM_ICON && [WM_LBUTTONUP, WM_RBUTTONUP].includes(Number(second))) wantsMenu = true;
    if (message === WM_HOTKEY) events.hotkey();
    if (message === WM_ENDSESSION && first) events.ended();
    if (message === taskbarCreated) tell(ADD);
    return user.DefWindowProcW(window, message, first, second);
  });
  const window = hiddenWindow(user, procedure.pointer);

  function popUp(): void {
    const menu = menuOf(user, view.items), at = new Int32Array(2);
    user.GetCursorPos(at);
    // Otherwise a click elsewhere would not close the menu.
    user.SetForegroundWindow(window);
    const chosen = user.TrackPopupMenu(menu, RETURN_CHOICE, at[0], at[1], 0, window, 0n);
    user.DestroyMenu(menu);
    wantsMenu = false;
    if (chosen) events.clicked(chosen);
  }
  const message = new Uint8Array(48),
    pump = setInterval(() => {
      while (user.PeekMessageW(message, 0n, 0, 0, 1)) user.DispatchMessageW(message);
      if (wantsMenu) popUp();
    }, PUMP_MS);

  function show(next: TrayView): void {
    const { icon: { size }, hotkey } = view = next, old = icon;
    icon = user.CreateIcon(0n, size, size, 1, 32, new Uint8Array(size * size / 8), reordered(view.icon, "bgra"));
    if (!tell(MODIFY)) tell(ADD);
    if (old) user.DestroyIcon(old);
    if (keys === (keys = JSON.stringify(hotkey))) return;
    user.UnregisterHotKey(window, 1);
    if (!hotkey) return;
    const code = hotkey.key.toUpperCase().charCodeAt(0);
    if (!user.RegisterHotKey(window, 1, modifierBits(hotkey, MODIFIERS) | NO_REPEAT, code)) {
      events.problem(HOTKEY_TAKEN);
    }
  }
  show(view);
  return {
    show,
    close() {
      clearInterval(pump);
      tell(DELETE);
      user.DestroyWindow(window);
      procedure.close();
    },
  };
}
