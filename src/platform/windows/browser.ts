import { join } from "node:path";
import { stat } from "../../base/files.ts";
import type { Browsers } from "../contract/browser.ts";

const APPS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

export const browsers: Browsers = (env) => {
  const bases = Object.entries(env).filter(([name]) => /^(ProgramFiles(\(x86\))?|LocalAppData)$/i.test(name));
  const programs = APPS.flatMap((app) => bases.map(([, base = ""]) => join(base, app)));
  return { app: programs.find((path) => stat(path)), usual: ["rundll32", "url.dll,FileProtocolHandler"] };
};
