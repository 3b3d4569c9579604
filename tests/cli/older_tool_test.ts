import assert from "node:assert/strict";
import { flagName } from "../../src/commands/contract/fields.ts";
import { acceptedFlags } from "../../src/frontends/cli/flags.ts";
import { specGroups } from "../../src/frontends/cli/catalog.ts";
import { bucket, transcript } from "../agents/claude/fake.ts";
import { remoteTest } from "../handover/support.ts";
import { fakeHome } from "../support/fake_home.ts";

// What people and their scripts bring along from the Python aht.

const COMMAND_LINES = `status; doctor; projects; reload; keys; encode; hook; version; watch; remote; goto
  adopt apply roots; reconcile apply notify moves copies news only clear-declines roots; orphans match roots limit
  suggest-matches store roots limit; bind apply store to; prune apply; forget apply uuid remove-marker; tag apply
  backup project uuid list prune auto offsite fetch-offsite quiet; restore apply uuid stamp
  backends set-root clear-root; config set unset reset no-reload; roots add remove no-reload; icons refresh roots
  logs lines errors watcher; guide path; install src; uninstall remove-icons purge
  mirror apply on off to all run due quiet; attach print window
  handover apply to session include task no-start attach allow-processes status-file
  reclaim apply stop prefer allow-processes ignore-version status-file; resume-here handed-over session agent print
  search project agent limit update no-update rebuild quiet; board local; switch apply to session no-window
  journal days write; rules apply unify prefer; secrets apply redact; notices test quiet
  changes apply session diff all revert; report since until project by statement; share session agent format tools out
  tidy apply show relink to remove-history; limits hours auto-continue; checkpoint coverage max top session agent quiet
  undo apply list checkpoint session diff; loose-ends days; second-opinion apply task agents list show diff take from discard
  night-shift apply task start back to list cancel; sessions limit; tab-names apply fresh refresh rename to sync-all quiet
  workspace apply save auto restore quiet; checkup apply close restart`;

const missing = (object, fields) => fields.split(/\s+/).filter((field) => !(field in object));

/** Tracks folders as the older tool did, each under its own name as the id. */
function track(home, entries) {
  const projects = Object.entries(entries).map(([id, more]) => {
    home.write(`code/${id}/.aht/.project-id`, `${id}\n`);
    return [id, { real_path: home.path("code", id), updated_at: "2026-01-01T10:00:00", stores: {}, ...more }];
  });
  home.write(".aht/registry.json", { version: 2, declined_moves: {}, projects: Object.fromEntries(projects) });
}

Deno.test("every command and flag of the older tool exists", () => {
  const commands = specGroups().flatMap(({ specs }) => specs);
  for (const [name, ...flags] of COMMAND_LINES.split(/[;\n]/).map((line) => line.trim().split(" "))) {
    const command = commands.find((command) => command.name === name);
    assert.ok(command, name);
    const accepted = Object.keys(acceptedFlags(command)).map(flagName);
    assert.deepEqual(flags.filter((flag) => !accepted.includes(`--${flag}`)), [], name);
  }
});

Deno.test("JSON answers have the fields that scripts for the older tool read", async () => {
  await using home = fakeHome();
  for (const name of ["a", "b", "gone", "lost"]) home.session("claude", `code/${name}`, name);
  await home.rename("code/lost", "code/found/lost");
  const has = (object, fields) => assert.deepEqual(missing(object, fields), []);

  const adopted = await home.aht("adopt", "--apply");
  has(adopted, "applied planned adopted already orphans_claude");
  has(adopted.planned[0], "real uuid stores");
  const [orphan] = (await home.aht("orphans", "--match", "--roots", "code")).orphans;
  has(orphan, "store orig_path orig_exists");
  has(orphan.candidates[0], "path score reasons");
  has(await home.aht("suggest-matches", `--store=${orphan.store}`), "store orig_path orig_leaf n_file_refs candidates");

  const listed = await home.aht("projects");
  has(listed, "limit_switch_to");
  has(
    listed.projects[0],
    `uuid real_path exists stores agents updated_at is_git away away_remote away_since mirror mirror_synced_at
    mirror_status open limit sessions bytes last_activity`,
  );
  has((await home.aht("sessions")).sessions[0], "agent session project title started updated");
  has(await home.aht("config"), "path effective explicit defaults");
  const { backends: keys } = await home.aht("keys", "code/a");
  has(keys.claude, "root keys exists");
  has(keys.codex, "root keyed_by");

  const status = await home.aht("status");
  has(status.backends[0], "name label kind confidence enabled available root root_source tracked_stores");
  has(status.watcher, "platform owner installed running kind detail");
  has(status.backups, "enabled interval_hours keep dir last_run projects snapshots bytes");
  has(status.handover, "supported remotes default_remote rsync away mirrored");
  has(status.policies, "moves copies news");
  has(status.log, "path recent_problems");
  has(status.terminals, "installed chosen used");

  await home.aht("backup");
  has(
    await home.aht("restore", "code/a"),
    "status folder uuid stamp from backends note added existing_kept cwd_rewrites per_backend",
  );

  home.write("code/new/.aht/.project-id", "new\n");
  home.remove("code/gone");
  home.copy("code/a", "code/copy");
  await home.rename("code/b", "code/moved");
  const done = await home.aht("reconcile", "--apply");
  has(done, "applied policies asked did_moves did_copies copy_choice declined_moves moves copies conflicts");
  has(done.applied_moves[0], "uuid from to status stores");
  has(done.applied_copies[0], "uuid src copy_path new_uuid status stores");
  has(done.news[0], "uuid path");
  has(done.missing[0], "uuid real_path");
});

Deno.test("the older tool's log goes on, and its other files outlast upkeep and a purge", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  track(home, { a: {} });
  home.write(".aht/config.json", { checkpoint_keep: 1, backup_keep: 1, workspace_keep: 40, backup_dir: null });
  home.write(".aht/aht.log.1", "[2026-01-01 10:00:00] [ERROR] first\n");
  home.write(".aht/aht.log", "[2026-01-02 10:00:00] [INFO ] second\n[2026-01-02 10:00:01] [WARN ] third\n");
  const folders = ["checkpoints/a", "handover/a/replaced", "undo", "opinions", "rules-backups", "changes-backups"];
  const files = [...folders, "redacted"].map((folder) => `.aht/${folder}/20250101-100000/notes.txt`)
    .concat(".aht/backups/a/20250101-100000.snap");
  for (const file of files) home.write(file, "mine");

  assert.match(await home.shows("logs", "--errors"), /^[^\n]*first\n[^\n]*third\n$/);
  for (const text of ["1", "2"]) {
    home.write("code/a/notes.txt", text);
    await home.aht("checkpoint", "code/a");
  }
  await home.aht("backup");
  await home.aht("backup", "--prune");
  assert.deepEqual((await home.aht("second-opinion", "--list")).opinions, []);
  await home.aht("uninstall", "--purge");
  assert.deepEqual(files.filter((file) => home.read(file) !== "mine"), []);
});

Deno.test("a folder that the older tool duplicated, with the same session ids, keeps its own turns", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "shared");
  track(home, { a: {}, copy: {} });
  home.copy(bucket(home, home.path("code/a")), bucket(home, home.path("code/copy")));
  home.carryOn("claude", "code/copy", id, "only here");
  await home.rename("code/a", "code/b");
  await home.rename("code/copy", "code/c");
  await home.aht("reconcile", "--apply");
  assert.deepEqual([home.prompts("claude", "code/b"), home.prompts("claude", "code/c")], [
    ["shared"],
    ["only here", "shared"],
  ]);
});

Deno.test("a store that the older tool left in its staging folder reaches the moved project", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  track(home, { a: {} });
  await home.rename("code/a", "code/b");
  await home.rename(bucket(home, home.path("code/a")), ".claude/projects/.aht-staging-a-claude");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(home.prompts("claude", "code/b"), ["one"]);
});

remoteTest("a project that the older tool handed over comes back with both versions", async ({ home, far }) => {
  const session = home.session("claude", "code/a", "here"), there = far.path("code/a");
  track(home, { a: { away: { remote: "box", host: "box", since: "2026-01-01T10:00:00", path: there, session } } });
  home.write("code/a/notes.txt", "as it left");
  home.write("code/a/deleted.txt", "as it left");
  far.write("code/a/notes.txt", "edited there");
  const left = home.read(transcript(home, home.path("code/a"), session));
  far.write(transcript(far, there, session), left.replaceAll(home.dir, far.dir));
  far.carryOn("claude", "code/a", session, "there");

  await home.aht("reclaim", "code/a", "--apply");
  const texts = Object.values(home.snapshot("code/a")).map(atob).sort();
  assert.deepEqual(texts, ["as it left", "as it left", "edited there"]);
  assert.deepEqual(home.sessions("claude", "code/a"), [{ id: session, prompts: ["here", "there"] }]);
});

remoteTest(
  "the older tool's mirror goes on once a copy there that differs is out of the way",
  async ({ home, far }) => {
    track(home, { a: { mirror: { enabled: true, remote: "box", status: "ok", path: far.path("code/a") } } });
    home.write("code/a/notes.txt", "newer");
    far.write("code/a/notes.txt", "older");
    assert.deepEqual([(await home.run(["mirror", "--run"])).code, far.read("code/a/notes.txt")], [1, "older"]);
    await far.rename("code/a", "code/a.old");
    await home.aht("mirror", "--run");
    assert.equal(far.read("code/a/notes.txt"), "newer");
  },
);
