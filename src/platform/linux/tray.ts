import { defineInterface, sessionBus, Variant } from "dbus-native";
import { Failure, messageOf } from "../../base/errors.ts";
import {
  reordered,
  type Tray,
  type TrayEvents,
  type TrayHost,
  type TrayItem,
  type TrayView,
} from "../contract/tray.ts";
import { sessionBusAddress } from "./session_bus.ts";

const WATCHER = "org.kde.StatusNotifierWatcher", MENU_PATH = "/MenuBar", NODE = "(ia{sv}av)", TIMEOUT_MS = 5000;

const fixed = (type: string, get: () => unknown) => ({ type, access: "read" as const, get });
const flat = (item: TrayItem): TrayItem[] => [item, ...item.items?.flatMap(flat) ?? []];

function propertiesOf({ label, enabled, checked, items }: TrayItem): Record<string, Variant> {
  if (label === undefined) return { type: new Variant("s", "separator") };
  return {
    // A single underscore would mark the letter after it as a shortcut.
    label: new Variant("s", label.replaceAll("_", "__")),
    enabled: new Variant("b", enabled),
    ...items && { "children-display": new Variant("s", "submenu") },
    ...checked !== undefined &&
      { "toggle-type": new Variant("s", "checkmark"), "toggle-state": new Variant("i", Number(checked)) },
  };
}

function layoutOf(item: TrayItem, depth: number): unknown[] {
  const children = depth === 0 ? [] : item.items ?? [];
  return [item.id, propertiesOf(item), children.map((child) => new Variant(NODE, layoutOf(child, depth - 1)))];
}

/** A StatusNotifierItem with a dbusmenu. */
export async function openTray({ env }: TrayHost, view: TrayView, events: TrayEvents): Promise<Tray> {
  const busAddress = sessionBusAddress(env), name = `org.kde.StatusNotifierItem-${Deno.pid}-1`;
  if (!busAddress) throw new Failure("There is no desktop here to show a tray icon on: it has no session bus.");
  let revision = 1;
  const all = () => flat({ id: 0, label: "", enabled: true, items: view.items });
  const happened = (id: number, event: string) => void (event === "clicked" && events.clicked(id));
  const icon = defineInterface({
    name: "org.kde.StatusNotifierItem",
    properties: {
      Category: fixed("s", () => "ApplicationStatus"),
      Id: fixed("s", () => "aht"),
      Title: fixed("s", () => "aht"),
      Status: fixed("s", () => "Active"),
      IconName: fixed("s", () => ""),
      IconPixmap: fixed("a(iiay)", () => [[view.icon.size, view.icon.size, [...reordered(view.icon, "argb")]]]),
      ToolTip: fixed("(sa(iiay)ss)", () => ["", [], view.tooltip, ""]),
      ItemIsMenu: fixed("b", () => true),
      Menu: fixed("o", () => MENU_PATH),
    },
    signals: { NewIcon: {}, NewToolTip: {} },
  });
  const menu = defineInterface({
    name: "com.canonical.dbusmenu",
    properties: { Version: fixed("u", () => 3), Status: fixed("s", () => "normal") },
    methods: {
      GetLayout: {
        in: { parent: "i", depth: "i", names: "as" },
        out: { revision: "u", layout: NODE },
        handler: ({ parent, depth }) => ({
          revision,
          layout: layoutOf(all().find(({ id }) => id === parent) ?? { id: parent, enabled: false }, depth),
        }),
      },
      GetGroupProperties: {
        in: { ids: "ai", names: "as" },
        out: { properties: "a(ia{sv})" },
        handler: ({ ids }) =>
          all().filter(({ id }) => ids.length === 0 || ids.includes(id)).map((item) => [item.id, propertiesOf(item)]),
      },
      Event: { in: { id: "i", event: "s", data: "v", time: "u" }, handler: ({ id, event }) => happened(id, event) },
      EventGroup: {
        in: { group: "a(isvu)" },
        out: { unknown: "ai" },
        handler: ({ group }) => (group.forEach(([id, event]: [number, string]) => happened(id, event)), []),
      },
      AboutToShow: { in: { id: "i" }, out: { outdated: "b" }, handler: () => false },
      AboutToShowGroup: {
        in: { ids: "ai" },
        out: { outdated: "ai", unknown: "ai" },
        handler: () => ({ outdated: [], unknown: [] }),
      },
    },
    signals: {
      LayoutUpdated: { args: { revision: "u", parent: "i" } },
      ItemsPropertiesUpdated: { args: { updated: "a(ia{sv})", removed: "a(ias)" } },
    },
  });

  const bus = sessionBus({ busAddress, timeout: TIMEOUT_MS }), broken = Promise.withResolvers<never>();
  bus.connection.on("error", broken.reject);
  bus.connection.on("end", events.ended);
  const register = () =>
    bus.invoke({
      destination: WATCHER,
      path: "/StatusNotifierWatcher",
      interface: WATCHER,
      member: "RegisterStatusNotifierItem",
      signature: "s",
      body: [name],
    }).then(
      () => {},
      () => events.problem("No panel shows tray icons yet. On GNOME, turn the AppIndicator extension on."),
    );
  // At login the panel may start after aht, and it can be restarted.
  bus.connection.on("message", ({ member, body }) => {
    if (member === "NameOwnerChanged" && body?.[0] === WATCHER && body[2]) register();
  });
  async function publish(): Promise<void> {
    await bus.export("/StatusNotifierItem", icon);
    await bus.export(MENU_PATH, menu);
    await bus.requestName(name, 0);
    await bus.addMatch(`type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='${WATCHER}'`);
    await register();
  }
  await Promise.race([publish(), broken.promise]).catch((error) => {
    bus.connection.end();
    throw new Failure(`The desktop's session bus could not be reached: ${messageOf(error)}`);
  });
  return {
    show(next) {
      view = next;
      icon.emit.NewIcon();
      icon.emit.NewToolTip();
      // Some panels take only the order of the items from a new layout.
      menu.emit.ItemsPropertiesUpdated(all().map((item) => [item.id, propertiesOf(item)]), []);
      menu.emit.LayoutUpdated(++revision, 0);
    },
    close: () => void bus.connection.end(),
  };
}
