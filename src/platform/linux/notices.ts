import { Failure, messageOf } from "../../base/errors.ts";
import { run } from "../../base/programs.ts";
import type { Notices } from "../contract/notices.ts";
import { sessionBusAddress } from "./session_bus.ts";

const SERVICE = "org.freedesktop.Notifications", PATH = "/org/freedesktop/Notifications";
const CALL_TIMEOUT_MS = 5000, CLICK_TIMEOUT_MS = 30_000, SERVERS_OWN_TIME = -1;

export const notices: Notices = {
  available: (env) => sessionBusAddress(env) !== undefined,
  async show({ heading, text }, env, click) {
    const bus = (await import("dbus-native")).default.sessionBus({ busAddress: sessionBusAddress(env) });
    const broken = Promise.withResolvers<never>(), ended = Promise.withResolvers<boolean>();
    bus.connection.on("error", broken.reject);
    bus.connection.on("end", () => ended.resolve(false));
    const call = <T>(member: string, signature?: string, ...body: unknown[]): Promise<T> => {
      const message = { destination: SERVICE, path: PATH, interface: SERVICE, member, signature, body };
      return Promise.race([bus.invoke<T>(message, { timeout: CALL_TIMEOUT_MS }), broken.promise]);
    };
    try {
      const abilities = await call<string[]>("GetCapabilities"), clickable = click && abilities.includes("actions");
      const body = abilities.includes("body-markup")
        ? text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")
        : text;
      const actions = clickable ? ["default", "Go to the session"] : [];
      if (clickable) await bus.addMatch(`type='signal',sender='${SERVICE}',interface='${SERVICE}'`);
      const fields = ["aht", 0, "utilities-terminal", heading, body, actions, [], SERVERS_OWN_TIME];
      const shown = call<number>("Notify", "susssasa{sv}i", ...fields);
      // A signal can arrive along with the reply that tells the id.
      bus.connection.on("message", async ({ member, body }) => {
        if (member !== "ActionInvoked" && member !== "NotificationClosed") return;
        if (body?.[0] === await shown.catch(() => undefined)) ended.resolve(member === "ActionInvoked");
      });
      const id = await shown;
      if (!clickable) return;
      click.until.addEventListener("abort", () => ended.resolve(false));
      if (!click.until.aborted && await Promise.race([ended.promise, broken.promise])) {
        await run(click.command, { env, timeoutMs: CLICK_TIMEOUT_MS });
      } else if (click.until.aborted) await call("CloseNotification", "u", id).catch(() => {});
    } catch (error) {
      throw new Failure(`The desktop's notice service could not be reached: ${messageOf(error)}`);
    } finally {
      bus.connection.end();
    }
  },
};
