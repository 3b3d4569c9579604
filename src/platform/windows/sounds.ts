import { join } from "node:path";
import { wordFor } from "../../base/shells.ts";
import type { Sounds } from "../contract/sounds.ts";

export const sounds: Sounds = {
  folders: (_, env) => [join(env.SystemRoot ?? env.SYSTEMROOT ?? "C:\\Windows", "Media")],
  players(file, volume) {
    const script = [
      "Add-Type -AssemblyName PresentationCore",
      "$player = New-Object System.Windows.Media.MediaPlayer",
      `$player.Open([uri]${wordFor("powershell", file)})`,
      `$player.Volume = ${volume}`,
      "$player.Play()",
      "Start-Sleep -Seconds 3",
    ];
    return [["powershell", "-NoProfile", "-NonInteractive", "-WindowStyle", "Hidden", "-Command", script.join("; ")]];
  },
};
