import { agentNamed } from "../../agents/mod.ts";
import { attempt } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import { failedWith } from "../../base/program_failures.ts";
import { findProgram, run } from "../../base/programs.ts";
import { count, shellWord, tilde } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import { dialogProgram } from "../../platform/dialogs.ts";
import { hookProblem } from "../setup/hook_problems.ts";
import { launcherOf } from "../setup/installation.ts";
import { earlierWatchers } from "../setup/login.ts";
import { filesWithoutFunctions, loadingLine } from "../setup/shell_functions.ts";
import { type Check, failed, orPassed, passed, warned } from "./check.ts";

const INSTALL = "aht install";

/** The checks of what `aht install` puts in place. */
export const INSTALL_CHECKS: readonly Check[] = [{
  name: "data folder",
  run({ dataFolder, home, platform }) {
    const info = stat(dataFolder), shown = tilde(dataFolder, home);
    if (!info) return failed(`${shown} does not exist yet`, "aht setup");
    const isOpen = platform.name !== "windows" && (info.mode! & 0o077) !== 0;
    return isOpen ? failed(`others can read ${shown}`, `chmod 700 ${shellWord(dataFolder)}`) : passed(shown);
  },
}, {
  name: "program",
  async run(context) {
    const launcher = launcherOf(context), { env, home } = context;
    if (!stat(launcher)) return failed("not installed", INSTALL);
    const { ok, stdout, stderr } = await run([launcher, "version"], { env, timeoutMs: 30_000 });
    if (!ok) return failed(failedWith(`${tilde(launcher, home)} does not run`, stderr), INSTALL);
    return orPassed([
      !stdout.startsWith(`aht ${VERSION} `) && warned(`hooks run another version: ${stdout.trim()}`, INSTALL),
      !findProgram("aht", env) &&
      warned("aht is not on this terminal's PATH", `Open a new terminal, or run ${INSTALL}`),
    ], `aht ${VERSION}`);
  },
}, {
  name: "watcher",
  run(context, { watcher }) {
    const { running, installed, paused, polling, denied, owner, detail } = watcher, wanted = owner !== "none";
    const more = "sudo sysctl fs.inotify.max_user_watches=524288 fs.inotify.max_user_instances=1024, then aht reload";
    return orPassed([
      wanted && !running && failed(detail, INSTALL),
      wanted && running && !installed && warned("running, but not set to start at login", INSTALL),
      paused && warned("paused", "aht resume"),
      polling !== null && warned(`polling: ${polling}`, context.platform.name === "linux" ? more : "aht reload"),
      denied !== null &&
      failed(denied.problem, `${denied.fix}${denied.permission ? ". aht doctor --open-privacy goes there" : ""}`),
      earlierWatchers(context).length > 0 && failed("an earlier aht's watcher is running too", INSTALL),
    ], running || wanted ? detail : "off, as watcher_owner says");
  },
}, {
  name: "hooks",
  run: (context, { hooks }) =>
    orPassed(
      hooks.map((hook) => {
        const agent = agentNamed(hook.agent)!;
        const where = `${agent.label} in ${tilde(hook.file, context.home)}`;
        const problem = hookProblem(context, hook);
        if (problem) return failed(`${problem} for ${where}`, INSTALL);
        const step = agent.hooks!.trustStep;
        return passed(step ? `${where}. ${step}` : where);
      }),
      "no agent with hooks is in use",
    ),
}, {
  name: "shell functions",
  run(context) {
    if (!context.settings.shell_functions) return passed("off, as shell_functions says");
    const lacking = filesWithoutFunctions(context).map(({ shell, path }) =>
      warned(`${tilde(path, context.home)} does not load them`, `${INSTALL}, or add: ${loadingLine(context, shell)}`)
    );
    return orPassed(lacking, "loaded by every shell that is set up here");
  },
}, {
  name: "dialogs",
  run(context, { policies }) {
    const program = dialogProgram(context), asks = policies.moves === "ask" || policies.copies === "ask";
    if (program || !asks) return passed(program ?? "not needed, as nothing is asked");
    const install = context.platform.name === "linux" ? "On a desktop, install zenity or kdialog. " : "";
    return warned(
      "none can be shown from here, so questions wait in aht status",
      `${install}To go without questions: aht config --set move_policy=apply copy_policy=duplicate`,
    );
  },
}, {
  name: "roots",
  run({ home, settings }, { watch_roots }) {
    const absent = watch_roots.filter((root) => attempt(() => stat(root) === undefined));
    const present = watch_roots.filter((root) => !absent.includes(root));
    return orPassed([
      ...present.filter((root) => !attempt(() => list(root))).map((root) =>
        failed(`${tilde(root, home)} cannot be read`, `Allow access to it, or aht roots --remove ${shellWord(root)}`)
      ),
      ...(settings.watch_roots ? absent : []).map((root) =>
        warned(`${tilde(root, home)} does not exist`, `Mount it, or aht roots --remove ${shellWord(root)}`)
      ),
      present.length === 0 && warned("no root exists, so copies are found late", "aht roots --add FOLDER"),
    ], count(present.length, "folder"));
  },
}];
