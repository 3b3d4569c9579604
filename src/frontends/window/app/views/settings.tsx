import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Json } from "../../../../base/json.ts";
import { count } from "../../../../base/text.ts";
import type { BackendRow } from "../../../../features/overview/backends.ts";
import type { ConfigView } from "../../../../features/settings/config.ts";
import type { About } from "../../protocol.ts";
import type { Action } from "../actions/action.ts";
import { ActionButton } from "../actions/dialog.tsx";
import { doctor } from "../actions/general.ts";
import { about, changes, line, useData } from "../api.ts";
import { Disc, Header, Pending, Select } from "../parts/basics.tsx";
import { route, setParams } from "../route.ts";
import { asTitle, shortPath } from "../words.ts";

/** A setting goes under the first heading that fits its name, so a new one needs no entry here. */
const HEADINGS: [string, RegExp][] = [
  ["Following folders", /^watch|_policy$|^scan|_prune_|^debounce|^dialog/],
  ["Backups", /backup/],
  ["Notices", /^notif|^chime/],
  ["Terminal and window", /^terminal|^tab_|^workspace|^session_/],
  ["Other machines", /remote|^mirror|^handover|^rsync/],
  ["Checkpoints", /^checkpoint/],
  ["What spends tokens", /^informed|^limit_|^second|^night/],
  ["More", /./],
];

/** As `aht config --set` takes it. */
function asTyped(value: Json): string {
  if (Array.isArray(value) && !value.join("").includes(",")) {
    return value.map((item) => shortPath(`${item}`)).join(", ");
  }
  return value === null ? "" : typeof value === "object" ? JSON.stringify(value) : `${value}`;
}

/** An empty value in `edits` is empty text, and null goes back to the default. */
function save(edits: [string, string | null][]): Action {
  return {
    title: "Save Settings",
    icon: "check",
    command: "config",
    topic: "window#settings",
    about: "The watcher takes them up by itself.",
    course: () => ({
      plan: edits.map(([name, value]) => `${asTitle(name)}: ${value === null ? "the default" : value || "empty"}`).join(
        "\n",
      ),
      apply: line("config", {
        set: edits.filter(([, value]) => value !== null).map((edit) => edit.join("=")),
        unset: edits.filter(([, value]) => value === null).map(([name]) => name),
      }),
      verb: "Save",
    }),
  };
}

function moveStore({ name, label, root, root_source }: BackendRow): Action {
  return {
    title: "Store Location",
    icon: "folder",
    command: "backends",
    subject: label,
    about: "Where aht looks for this agent's history. No file is moved.",
    fields: [{
      name: "root",
      label: "Folder",
      kind: "text",
      hint: "The usual place",
      initial: root_source === "config" ? root : "",
    }],
    course: ({ root }) => ({
      plan: `aht looks in ${root || "the agent's usual place"}.`,
      apply: line("backends", root ? { "set-root": `${name}=${root}` } : { "clear-root": name }),
      verb: "Save",
    }),
  };
}

export function Settings(): VNode {
  const round = changes.use(), { params: { find = "" } } = route.use();
  const asked = useData<ConfigView>(line("config"), { round }), config = asked.data;
  const stores = useData<{ backends: BackendRow[] }>(line("backends"), { round }).data?.backends ?? [];
  const [edits, setEdits] = useState<Record<string, string | null>>({}), edited = Object.entries(edits);
  useEffect(() => setEdits({}), [JSON.stringify(config?.explicit)]);
  const fits = (...texts: string[]) => texts.join(" ").toLowerCase().includes(find.trim().toLowerCase());
  const settings = about.settings.filter(({ name, meaning }) => fits(name, asTitle(name), meaning));
  const headed = Map.groupBy(settings, ({ name }) => HEADINGS.find(([, names]) => names.test(name))![0]);
  const agents = stores.filter(({ label }) => fits(label, "agent stores"));
  return (
    <section class="column">
      <Header title="Settings" topic="window#settings" note={config && shortPath(config.path)}>
        <input
          type="search"
          aria-label="Find a setting"
          placeholder="Find"
          value={find}
          onInput={(event) => setParams({ find: event.currentTarget.value })}
        />
        <ActionButton action={doctor} />
      </Header>
      <div class="page">
        <Pending of={asked} />
        {settings.length + agents.length === 0 && <p class="muted">No setting has these words.</p>}
        {config && HEADINGS.filter(([heading]) => headed.has(heading)).map(([heading]) => (
          <section key={heading}>
            <h2 class="label">{heading}</h2>
            <div class="card">
              {headed.get(heading)!.map((setting) => (
                <Setting
                  key={setting.name}
                  {...{ setting, config }}
                  edit={edits[setting.name]}
                  onEdit={(value) => setEdits({ ...edits, [setting.name]: value })}
                />
              ))}
            </div>
          </section>
        ))}
        {config && agents.length > 0 && (
          <section>
            <h2 class="label">Agent stores</h2>
            <div class="card">
              {agents.map((store) => (
                <div class="row" key={store.name}>
                  <Disc agent={store.name} />
                  <span class="grow two-lines">
                    <strong>{store.label}</strong>
                    <small>{(store.available ? store.roots : [store.root]).map(shortPath).join(", ")}</small>
                  </span>
                  <small>
                    {!store.enabled ? "Off" : store.available ? count(store.sessions, "session") : "Not found"}
                  </small>
                  <ActionButton action={moveStore(store)} label="Change" kind="plain" />
                </div>
              ))}
            </div>
          </section>
        )}
      </div>
      {edited.length > 0 && (
        <div class="unsaved">
          <span class="grow">{count(edited.length, "change is", "changes are")} not saved.</span>
          <button type="button" onClick={() => setEdits({})}>Discard</button>
          <ActionButton action={save(edited)} kind="primary" />
        </div>
      )}
    </section>
  );
}

interface SettingProps {
  setting: About["settings"][number];
  config: ConfigView;
  edit: string | null | undefined;
  onEdit(value: string | null): void;
}

function Setting({ setting: { name, meaning, expects }, config, edit, onEdit }: SettingProps): VNode {
  const usual = config.defaults[name], label = asTitle(name), choices = /^one of (.*)/.exec(expects)?.[1].split(", ");
  const value = edit ?? asTyped(edit === null ? usual : config.effective[name]);
  return (
    <div class="row setting">
      <span class="grow two-lines">
        <strong>{label}</strong>
        <small>{meaning}</small>
      </span>
      {edit !== null && config.sources[name] === "config" && (
        <button
          type="button"
          class="plain"
          aria-label={`Reset ${label}`}
          onClick={() => onEdit(null)}
        >
          Reset
        </button>
      )}
      {typeof usual === "boolean"
        ? (
          <input
            type="checkbox"
            role="switch"
            aria-label={label}
            checked={value === "true"}
            onChange={(event) => onEdit(`${event.currentTarget.checked}`)}
          />
        )
        : choices
        ? <Select {...{ label, value }} options={choices.map((choice) => [choice, asTitle(choice)])} onPick={onEdit} />
        : (
          <input
            type="text"
            class={typeof usual === "number" ? "number" : ""}
            aria-label={label}
            title={`Takes ${expects}`}
            placeholder={usual === null ? "Default" : "None"}
            spellcheck={false}
            value={value}
            onInput={({ currentTarget: { value } }) => onEdit(value || (usual === null ? null : ""))}
          />
        )}
    </div>
  );
}
