// What the `deno` command does at its start (cli/lib.rs), and the runtime of a compiled executable does not.

/** macOS refuses a soft limit above this, even where the hard limit is infinite. */
const MACOS_OPEN_MAX = 10_240n;
const STD_HANDLES = [-10, -11, -12];
const INHERIT = 1;

/** launchd and Terminal start a program with room for 256 open files. */
function raiseOpenFileLimit(): void {
  const isMac = Deno.build.os === "darwin";
  const resource = isMac ? 8 : 7;
  const call = { parameters: ["i32", "buffer"], result: "i32" } as const;
  const system = Deno.dlopen(isMac ? "/usr/lib/libSystem.B.dylib" : "libc.so.6", { getrlimit: call, setrlimit: call });
  const limits = new BigUint64Array(2);
  if (system.symbols.getrlimit(resource, limits) === 0) {
    const [soft, hard] = limits;
    const wanted = isMac && hard > MACOS_OPEN_MAX ? MACOS_OPEN_MAX : hard;
    if (wanted > soft) system.symbols.setrlimit(resource, BigUint64Array.of(wanted, hard));
  }
  system.close();
}

/** Otherwise each child would hold aht's own pipes, and whoever reads them would wait for that child too. */
function keepStreamsFromChildren(): void {
  const kernel = Deno.dlopen("kernel32.dll", {
    GetStdHandle: { parameters: ["i32"], result: "isize" },
    SetHandleInformation: { parameters: ["isize", "u32", "u32"], result: "i32" },
  });
  for (const stream of STD_HANDLES) {
    kernel.symbols.SetHandleInformation(kernel.symbols.GetStdHandle(stream), INHERIT, 0);
  }
  kernel.close();
}

export function prepareProcess(): void {
  if (Deno.build.os === "windows") keepStreamsFromChildren();
  else raiseOpenFileLimit();
}
