import { Failure } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import type { Account } from "./contract/autostart.ts";
import type { Click, DesktopNotice } from "./contract/notices.ts";
import { notices as linux } from "./linux/notices.ts";
import { notices as macos } from "./macos/notices.ts";
import { notices as windows } from "./windows/notices.ts";

export type * from "./contract/notices.ts";

type Desktop = Pick<Account, "platform" | "env">;

const SYSTEMS = { linux, macos, windows };

export function canShowNotices({ platform, env }: Desktop): boolean {
  return SYSTEMS[platform.name].available(env);
}

/** Shows a notice. With `click`, it may not return until the notice is gone. Throws Failure. */
export async function showNotice(desktop: Desktop, { heading, text }: DesktopNotice, click?: Click): Promise<void> {
  if (!canShowNotices(desktop)) throw new Failure("There is no desktop here to show a notice on.");
  const notice = { heading: printable(heading), text: text.split("\n").map(printable).join("\n") };
  await SYSTEMS[desktop.platform.name].show(notice, desktop.env, click);
}

/** Sends an iMessage. Throws Failure. */
export async function sendMessage({ platform, env }: Desktop, recipient: string, text: string): Promise<void> {
  const { message } = SYSTEMS[platform.name];
  if (!message) throw new Failure("iMessage can only be sent from a Mac. Set notify_phone to ntfy:TOPIC.");
  await message(recipient, text, env);
}
