import { join } from "node:path";
import type { Agent, Sample } from "../../agents/contract/agent.ts";
import { Failure } from "../../base/errors.ts";
import { makeFolder, readText, stat } from "../../base/files.ts";
import { asList } from "../../base/json.ts";
import { retry } from "../../base/locks.ts";
import { VERSION } from "../../base/version.ts";
import { Registry } from "../../projects/registry.ts";
import { openStore } from "../../projects/stores.ts";
import { tellWatcher, watcherReport } from "../setup/watcher_control.ts";
import type { ScratchHome } from "./scratch_home.ts";

const WORD = "otter17";
/** Less than the half minute after which a watcher compares its folders unprompted. */
const WAIT_MS = 20_000;

function expect(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Failure(message);
}

/** The life of one made-up project. Each step throws if aht does not do its part. */
export class Steps {
  private project: string;
  private sample!: Sample;

  constructor(private readonly home: ScratchHome, private readonly agent: Agent) {
    this.project = join(home.folder, "code", "first");
  }

  async programRuns(): Promise<void> {
    const { version } = await this.home.aht("version");
    expect(version === VERSION, `It is version ${version}, and this aht is ${VERSION}. Run aht install.`);
  }

  async projectIsTracked(): Promise<void> {
    const { context } = this.home;
    const store = openStore(context, this.agent, this.agent.roots(context)[0]);
    makeFolder(this.project);
    this.sample = await this.agent.sample!(store, this.project, `Remember ${WORD}`);
    await this.home.aht("tag", this.project, "--apply");
    expect(this.isRegistered(), "The project is not in the registry.");
  }

  async watcherSeesRename(): Promise<void> {
    const { context } = this.home;
    this.home.start(["watch"]);
    await this.expectSoon(() => watcherReport(context)?.ready, "The watcher did not get ready.");
    this.rename("second résumé");
    await this.expectSoon(() => this.isRegistered(), "The watcher did not notice the rename.");
    const polling = watcherReport(context)?.polling;
    expect(!polling, `The watcher noticed it only by polling: ${polling}`);
  }

  async historyIsRelinked(): Promise<void> {
    await this.expectSoon(() => stat(this.transcript()), "The session did not follow its folder.");
  }

  async hookRelinks(): Promise<void> {
    await tellWatcher(this.home.context, "stop");
    this.rename("third");
    const call = {
      hook_event_name: this.agent.hooks!.events.start,
      session_id: crypto.randomUUID(),
      cwd: this.project,
    };
    const hook = this.home.start(["hook", "--agent", this.agent.name]);
    await new Blob([JSON.stringify(call)]).stream().pipeTo(hook.stdin);
    const { stdout, stderr } = await hook.output();
    const said = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join(" ").trim();
    expect(stat(this.transcript()), `The session did not follow its folder. The hook said: ${said || "nothing"}`);
  }

  async backupAndRestoreAgree(): Promise<void> {
    const before = readText(this.transcript());
    await this.home.aht("backup");
    Deno.removeSync(this.transcript());
    await this.home.aht("restore", this.project, "--apply");
    expect(readText(this.transcript()) === before, "The restored session is not the one that was backed up.");
  }

  async searchFinds(): Promise<void> {
    const { hits } = await this.home.aht("search", WORD);
    expect(asList(hits).some((hit) => hit.session === this.sample.id), "The session was not among the hits.");
  }

  async windowServes(): Promise<void> {
    const server = this.home.start(["window", "--no-open"]);
    const { value } = await server.stdout.getReader().read();
    const address = /http:\/\/127\.0\.0\.1:\S+/.exec(new TextDecoder().decode(value))?.[0];
    if (!address) throw new Failure(`It printed no address: ${await server.stderr.text()}`);
    const entrance = await fetch(address, { redirect: "manual", signal: AbortSignal.timeout(WAIT_MS) });
    const page = new URL(entrance.headers.get("location") ?? "", address);
    const headers = { cookie: entrance.headers.get("set-cookie")?.split(";")[0] ?? "" };
    for (const name of ["", "app.js"]) {
      const response = await fetch(new URL(name, page), { headers, signal: AbortSignal.timeout(WAIT_MS) });
      const text = await response.text();
      expect(response.ok && text, `Its ${name || "page"} came with status ${response.status}: ${text}`);
    }
  }

  /** Throws Failure with the message unless the condition comes to hold. */
  private async expectSoon(condition: () => unknown, message: string): Promise<void> {
    const { interruption } = this.home;
    const holds = await retry(WAIT_MS, () => interruption.aborted || condition() || undefined);
    expect(holds && !interruption.aborted, message);
  }

  private rename(name: string): void {
    const to = join(this.home.folder, "code", name);
    Deno.renameSync(this.project, to);
    this.project = to;
  }

  private transcript(): string {
    return this.sample.transcriptIn(this.project);
  }

  private isRegistered(): boolean {
    return new Registry(this.home.context).at(this.project).length > 0;
  }
}
