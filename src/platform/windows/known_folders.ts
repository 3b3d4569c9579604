/** The GUIDs of FOLDERID_Desktop and FOLDERID_Documents, with their bytes in the order that they have in memory. */
const IDS = ["3accbfb42cdb4c42b0297fe99a87c641", "d09ad3fd8f23af46adb46c85480369c7"];

function readWideText(text: Deno.PointerObject): string {
  const view = new Deno.UnsafePointerView(text);
  const units: number[] = [];
  for (let at = 0; view.getUint16(at) !== 0; at += 2) units.push(view.getUint16(at));
  return String.fromCharCode(...units);
}

/** Where Windows has the user's Desktop and Documents. OneDrive names its own in the user's language. */
export function desktopAndDocuments(): string[] {
  const shell = Deno.dlopen("shell32.dll", {
    SHGetKnownFolderPath: { parameters: ["buffer", "u32", "pointer", "buffer"], result: "i32" },
  });
  const memory = Deno.dlopen("ole32.dll", { CoTaskMemFree: { parameters: ["pointer"], result: "void" } });
  const folders = IDS.flatMap((id) => {
    const result = new BigUint64Array(1);
    const failure = shell.symbols.SHGetKnownFolderPath(Uint8Array.fromHex(id), 0, null, result);
    const text = Deno.UnsafePointer.create(result[0]);
    const folder = failure === 0 && text ? [readWideText(text)] : [];
    memory.symbols.CoTaskMemFree(text);
    return folder;
  });
  shell.close();
  memory.close();
  return folders;
}
