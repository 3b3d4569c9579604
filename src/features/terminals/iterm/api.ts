// iTerm2's own API, for the one thing that no script can do: giving a tab a title that programs do not overwrite.

const TIMEOUT_MS = 3000;
/** Field numbers in iTerm2's api.proto. */
const INVOKE_FUNCTION = 132;
const INVOCATION = 5;
const METHOD = 7;
const RECEIVER = 1;

function varint(value: number): number[] {
  return value < 128 ? [value] : [value & 127 | 128, ...varint(value >>> 7)];
}

function field(number: number, content: string | number[]): number[] {
  const bytes = typeof content === "string" ? [...new TextEncoder().encode(content)] : content;
  return [...varint(number << 3 | 2), ...varint(bytes.length), ...bytes];
}

/** Whether iTerm2 answered. `pass` is the cookie and the key that it handed out, with a space between them. */
export async function setTabTitle(socket: string, pass: string, tab: string, title: string): Promise<boolean> {
  const [cookie, key] = pass.split(" ");
  // iTerm2 evaluates `\(…)` in a title.
  const call = `iterm2.set_title(title: ${JSON.stringify(title.replaceAll("\\", "⧵"))})`;
  const request = field(INVOKE_FUNCTION, [...field(INVOCATION, call), ...field(METHOD, field(RECEIVER, tab))]);
  using client = Deno.createHttpClient({ proxy: { transport: "unix", path: socket } });
  const headers = {
    origin: "ws://localhost/",
    "x-iterm2-cookie": cookie,
    "x-iterm2-key": key,
    "x-iterm2-library-version": "python 2.7",
    "x-iterm2-advisory-name": "aht",
    "x-iterm2-disable-auth-ui": "true",
  };
  // The window's app is checked with a browser's types, which lack Deno's options, and its types lead here.
  const options = { protocols: ["api.iterm2.com"], headers, client } as never;
  const connection = new WebSocket("ws://localhost/", options);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => resolve(false), TIMEOUT_MS);
  connection.onopen = () => connection.send(Uint8Array.from(request));
  connection.onmessage = () => resolve(true);
  connection.onclose = () => resolve(false);
  const answered = await promise;
  clearTimeout(timer);
  connection.close();
  return answered;
}
