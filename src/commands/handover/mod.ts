import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

const switchMirrors = async () => (await import("./mirror.ts")).switchMirrors;
const syncMirrors = async () => (await import("./mirror.ts")).syncMirrors;

export const handover = {
  title: "Work on another machine",
  commands: [
    command(specs.remote, async () => (await import("./remote.ts")).listMachines, {
      add: async () => (await import("./remote.ts")).addMachine,
      remove: async () => (await import("./remote.ts")).removeMachine,
      default: async () => (await import("./remote.ts")).chooseDefaultMachine,
      check: async () => (await import("./remote.ts")).checkMachines,
      discover: async () => (await import("./remote.ts")).discoverMachines,
    }),
    command(specs.handover, async () => (await import("./handover.ts")).handOverProject),
    command(specs.attach, async () => (await import("./attach.ts")).attachToSession, {
      print: async () => (await import("./attach.ts")).printAttachLine,
    }),
    command(specs.reclaim, async () => (await import("./reclaim.ts")).reclaimProject),
    command(specs.mirror, async () => (await import("./mirror.ts")).listMirrors, {
      on: switchMirrors,
      off: switchMirrors,
      run: syncMirrors,
      due: syncMirrors,
    }),
    command(specs.nightShift, async () => (await import("./night_shift.ts")).listNightShifts, {
      task: async () => (await import("./night_shift.ts")).scheduleNightShift,
      cancel: async () => (await import("./night_shift.ts")).cancelNightShift,
      due: async () => (await import("./night_shift.ts")).advanceNightShifts,
    }),
  ],
} as const;
