/** A stand-in for an ntfy server on loopback. `messages` has what was posted to it. */
export function ntfyServer(status = 200) {
  const messages = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const [title, login] = ["title", "authorization"].map((name) => request.headers.get(name));
    messages.push({ path: new URL(request.url).pathname, title, login, text: await request.text(), at: Date.now() });
    return Response.json({}, { status });
  });
  return { url: `http://127.0.0.1:${server.addr.port}/mine`, messages, [Symbol.asyncDispose]: () => server.shutdown() };
}

export const KEY = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;

/** An open Claude Code session. `is` writes its state as Claude Code does, begun so many milliseconds ago. */
export function openClaude(home, folder, prompt, process = {}, id = home.session("claude", folder, prompt)) {
  const end = home.addProcess({
    name: "claude",
    args: ["claude"],
    cwd: home.path(folder),
    startTicks: "77",
    ...process,
  });
  const pid = process.pid ?? end.pid,
    record = { pid, sessionId: id, cwd: home.path(folder), startedAt: Date.now(), procStart: "77" };
  const is = (status, more = {}, agoMs = 0) =>
    home.write(`.claude/sessions/${pid}.json`, { ...record, status, statusUpdatedAt: Date.now() - agoMs, ...more });
  is("idle", {}, 24 * 3600_000);
  return { id, pid, is, end };
}

/** Puts a shell script on the home's PATH. */
export function program(home, name, script) {
  home.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

export const posix = (name, fn) => Deno.test({ name, ignore: Deno.build.os === "windows" }, fn);
export const linux = (name, fn) => Deno.test({ name, ignore: Deno.build.os !== "linux" }, fn);
