import assert from "node:assert/strict";
import { testsOf } from "./support.ts";

/** The hook at a session's start. */
export function hooksContract({ name, hooks }) {
  testsOf(name)("its start hook relinks a folder that has moved", async (home, begin) => {
    const id = begin("code/paper", "one");
    await home.aht("adopt", "--apply");
    await home.rename("code/paper", "code/thesis");
    const input = JSON.stringify({
      hook_event_name: hooks.events.start,
      session_id: "new",
      cwd: home.path("code/thesis"),
    });
    assert.equal((await home.run(["hook", "--agent", name], { input })).code, 0);
    const { sessions } = await home.aht("sessions", "--project", "code/thesis");
    assert.deepEqual(sessions.map(({ session }) => session), [id]);
    assert.deepEqual((await home.aht("status")).undecided_moves, []);
  });
}
