import { join } from "node:path";
import { lineFor } from "../../base/shells.ts";
import type { Account } from "../contract/autostart.ts";
import type { Entrances, MenuEntries, MenuItem } from "../contract/folder_menus.ts";
import { plist } from "./plist.ts";

const FINDER = "com.apple.finder", FOLDERS = "com.apple.Automator.fileSystemObject.folder", AS_ARGUMENTS = 1;

function service(label: string): string {
  return plist({
    NSServices: [{
      NSMenuItem: { default: label },
      NSMessage: "runWorkflowAsService",
      NSIconName: "NSActionTemplate",
      NSRequiredContext: { NSApplicationIdentifier: FINDER },
      NSSendFileTypes: ["public.folder"],
    }],
  });
}

function workflow(script: string): string {
  const strings = { Container: "List", Types: ["com.apple.cocoa.string"] };
  return plist({
    AMApplicationVersion: "2.10",
    AMDocumentVersion: "2",
    actions: [{
      action: {
        AMAccepts: { ...strings, Optional: true },
        AMActionVersion: "2.0.3",
        AMProvides: strings,
        ActionBundlePath: "/System/Library/Automator/Run Shell Script.action",
        ActionName: "Run Shell Script",
        ActionParameters: {
          COMMAND_STRING: script,
          CheckedForUserDefaultShell: true,
          inputMethod: AS_ARGUMENTS,
          shell: "/bin/sh",
          source: "",
        },
        BundleIdentifier: "com.apple.RunShellScript",
        CFBundleVersion: "2.0.3",
        "Class Name": "RunShellScriptAction",
      },
    }],
    connectors: {},
    workflowMetaData: {
      presentationMode: 15,
      serviceApplicationBundleID: FINDER,
      serviceInputTypeIdentifier: FOLDERS,
      serviceOutputTypeIdentifier: "com.apple.Automator.nothing",
      serviceProcessesInput: false,
      workflowTypeIdentifier: "com.apple.Automator.servicesMenu",
    },
  });
}

/** Quick Actions: an Automator workflow for each item. */
export function menuEntries({ home }: Account, items: readonly MenuItem[], { launcher }: Entrances): MenuEntries[] {
  const place = join(home, "Library", "Services");
  const files = items.flatMap(({ label, args }) =>
    Object.entries({
      "Info.plist": service(label),
      "document.wflow": workflow(`exec ${lineFor("bash", [launcher, ...args])} "$@"`),
    }).map(([name, text]) => ({ path: join(place, `${label}.workflow`, "Contents", name), text, mode: 0o644 }))
  );
  return [{ fileManager: "Finder", place, isUsable: true, files }];
}
