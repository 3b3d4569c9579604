import { stat } from "../../base/files.ts";
import type { Browsers } from "../contract/browser.ts";

const APPS = ["Google Chrome", "Microsoft Edge", "Chromium"];

export const browsers: Browsers = (env) => {
  if (env.SSH_CONNECTION) return {};
  const programs = APPS.flatMap((name) =>
    ["", env.HOME].map((base) => `${base}/Applications/${name}.app/Contents/MacOS/${name}`)
  );
  return { app: programs.find((path) => stat(path)), usual: ["open"] };
};
