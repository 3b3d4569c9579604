const CTL_KERN = 1;
const KERN_PROCARGS2 = 49;
const ARG_MAX = 1 << 20;

const SYMBOLS = {
  sysctl: { parameters: ["buffer", "u32", "buffer", "buffer", "pointer", "usize"], result: "i32" },
} as const;

let system: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;
let record: Uint8Array<ArrayBuffer> | undefined;

/** The kernel's record: the number of arguments, the program's path, padding, the arguments, then the environment. */
export function parseArguments(record: Uint8Array): string[] {
  const count = new DataView(record.buffer, record.byteOffset).getInt32(0, true);
  const words = new TextDecoder().decode(record.subarray(4)).replace(/^[^\0]*\0+/, "").split("\0", count);
  // A program that sets its title blanks the arguments after it.
  return words.slice(0, words.findLastIndex((word) => word !== "") + 1);
}

/** Unlike `ps`, the kernel marks where each argument ends. Undefined if it refuses. */
export function exactArguments(pid: number): string[] | undefined {
  system ??= Deno.dlopen("/usr/lib/libSystem.B.dylib", SYMBOLS);
  record ??= new Uint8Array(ARG_MAX);
  const size = BigUint64Array.of(BigInt(ARG_MAX));
  const failed = system.symbols.sysctl(Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid), 3, record, size, null, 0n);
  return failed ? undefined : parseArguments(record.subarray(0, Number(size[0])));
}
