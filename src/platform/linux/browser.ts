import { findProgram } from "../../base/programs.ts";
import type { Browsers } from "../contract/browser.ts";
import { hasDisplay } from "./dialogs.ts";

const APPS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge"];

export const browsers: Browsers = (env) => {
  if (!hasDisplay(env)) return {};
  const opener = findProgram("xdg-open", env);
  return { app: APPS.map((name) => findProgram(name, env)).find(Boolean), usual: opener ? [opener] : undefined };
};
